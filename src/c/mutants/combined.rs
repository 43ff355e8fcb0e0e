//! One source that behaves as the program does with any of its edits, chosen when it starts.
//!
//! It needs the names in [`PRELUDE`], which the runtime of trials defines.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use itertools::chain;

use super::catalogue::Catalogue;
use super::edit::{EditSite, Switch};
use crate::model::NamedFile;

/// The keywords are redefined so that loops are counted in macros and in edits too.
const PRELUDE: &str = "\
extern unsigned labgrade_choices[], labgrade_hits[];
extern void labgrade_step(void);
extern int labgrade_printed(unsigned, int);
#define while(...) while (labgrade_step(), (__VA_ARGS__))
#define for(...) for (__VA_ARGS__) if (labgrade_step(), 0) {} else
#define goto if (labgrade_step(), 0) {} else goto
";

/// Which way a run takes at one site. Way 0 is the program's own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SiteChoice {
    pub site: u32,
    pub way: u32,
}

/// Made from a [`Catalogue`], for the trials to compile and run.
pub struct Combined {
    pub files: Vec<NamedFile>,
    pub sites: usize,
    /// By the edit's place in the catalogue.
    choices: BTreeMap<usize, Vec<SiteChoice>>,
    /// For each file, the line on which each way's code starts.
    lines: Vec<BTreeMap<u32, SiteChoice>>,
}

/// The ways other than the program's own at one site.
struct Ways<'a> {
    site: u32,
    switches: Vec<&'a Switch>,
}

/// Text to put around some bytes of a file.
struct SiteWrapper {
    range: Range<usize>,
    /// Where two wrap the same bytes, the lower is the outer.
    depth: u8,
    open: Vec<SourcePiece>,
    close: Vec<SourcePiece>,
}

enum SourcePiece {
    Text(String),
    /// On a line of its own, so that the compiler's errors tell which way does not compile.
    Way(SiteChoice, String),
}

impl Combined {
    /// `edits` are places in the catalogue.
    pub fn of(catalogue: &Catalogue, edits: &[usize]) -> Self {
        let mut sites: BTreeMap<(usize, EditSite), Ways> = BTreeMap::new();
        let mut choices = BTreeMap::new();
        for &index in edits {
            let edit = &catalogue.edits[index];
            let own = edit.switches.iter().map(|switch| {
                let site = sites.len() as u32;
                let ways = sites.entry((edit.file, switch.site));
                ways.or_insert(Ways {
                    site,
                    switches: Vec::new(),
                })
                .choice_of(switch)
            });
            choices.insert(index, own.collect());
        }
        let mut files = catalogue.files.clone();
        let mut lines = vec![BTreeMap::new(); files.len()];
        for (file, text) in catalogue.texts.iter().enumerate() {
            if let Some(text) = text {
                let wrappers = wrappers(catalogue, file, &sites);
                files[file].bytes = render(text, &wrappers, &mut lines[file]).into_bytes();
            }
        }
        Self {
            files,
            sites: sites.len(),
            choices,
            lines,
        }
    }

    /// What makes a run behave as with this edit. `None` for one that is not here.
    pub fn choices(&self, edit: usize) -> Option<&[SiteChoice]> {
        self.choices.get(&edit).map(Vec::as_slice)
    }

    /// The edits whose code is on, or last before, this line of a combined file.
    pub fn edits_at(&self, file: &str, line: u32) -> BTreeSet<usize> {
        let place = self.files.iter().position(|other| other.name == file);
        let Some((_, choice)) = place.and_then(|file| self.lines[file].range(..=line).next_back())
        else {
            return BTreeSet::new();
        };
        let users = self.choices.iter().filter(|(_, own)| own.contains(choice));
        users.map(|(edit, _)| *edit).collect()
    }
}

impl<'a> Ways<'a> {
    fn choice_of(&mut self, switch: &'a Switch) -> SiteChoice {
        let known = self.switches.iter().position(|other| *other == switch);
        let place = known.unwrap_or_else(|| {
            self.switches.push(switch);
            self.switches.len() - 1
        });
        SiteChoice {
            site: self.site,
            way: place as u32 + 1,
        }
    }

    fn each(&self) -> impl Iterator<Item = (SiteChoice, &Switch)> {
        (1..).zip(&self.switches).map(|(way, switch)| {
            (
                SiteChoice {
                    site: self.site,
                    way,
                },
                *switch,
            )
        })
    }

    fn around_value(&self, range: Range<usize>) -> SiteWrapper {
        let chosen = format!("labgrade_choices[{}]", self.site);
        let mut close = vec![SourcePiece::Text(")".to_owned())];
        for (choice, switch) in self.each() {
            let is_last = choice.way as usize == self.switches.len();
            let test = if is_last {
                String::new()
            } else {
                format!("{chosen}=={}?", choice.way)
            };
            close.push(SourcePiece::Way(
                choice,
                format!(":{test}({})", switch.code),
            ));
        }
        close.push(SourcePiece::Text(")".to_owned()));
        SiteWrapper {
            range,
            depth: 2,
            open: vec![SourcePiece::Text(format!("(!{chosen}?("))],
            close,
        }
    }

    /// A `switch` compiles faster than many `if`s, but would take a way's `break` for its own.
    fn as_statement(&self) -> Vec<SourcePiece> {
        let chosen = format!("labgrade_choices[{}]", self.site);
        let (mut cases, mut breaking) = (Vec::new(), Vec::new());
        for (choice, switch) in self.each() {
            let (way, code) = (choice.way, &switch.code);
            let last = switch.skips_through.as_ref();
            let skip = last.map_or(String::new(), |it| format!("goto {};", end_of(it)));
            let (list, code) = match code.contains("break") {
                true => (
                    &mut breaking,
                    format!("if({chosen}=={way}){{{code} {skip}}}"),
                ),
                false => (&mut cases, format!("case {way}:{{{code} {skip}}}break;")),
            };
            list.push(SourcePiece::Way(choice, code));
        }
        let start = SourcePiece::Text(format!("if({chosen}){{switch({chosen}){{"));
        let end = || SourcePiece::Text("}".to_owned());
        chain!([start], cases, [end()], breaking, [end()]).collect()
    }
}

/// The label behind a statement.
fn end_of(statement: &Range<usize>) -> String {
    format!("labgrade_end_{}", statement.start)
}

fn wrappers(
    catalogue: &Catalogue,
    file: usize,
    sites: &BTreeMap<(usize, EditSite), Ways>,
) -> Vec<SiteWrapper> {
    let mut wrappers = Vec::new();
    let statements = catalogue.statements.iter().enumerate();
    for (index, statement) in statements.filter(|(_, statement)| statement.file == file) {
        let range = statement.range.clone();
        let step = if statement.is_function_body {
            "labgrade_step();"
        } else {
            ""
        };
        let mut open = vec![SourcePiece::Text(format!(
            "{{labgrade_hits[{index}]++;{step}"
        ))];
        open.extend(
            sites
                .get(&(file, EditSite::Before(range.start)))
                .map_or(Vec::new(), Ways::as_statement),
        );
        let close = vec![SourcePiece::Text("}".to_owned())];
        wrappers.push(SiteWrapper {
            range: range.clone(),
            depth: 0,
            open,
            close,
        });
        let close = vec![SourcePiece::Text(format!(" {}:;", end_of(&range)))];
        wrappers.push(SiteWrapper {
            range,
            depth: 2,
            open: Vec::new(),
            close,
        });
    }
    for ((_, site), ways) in sites.iter().filter(|((owner, _), _)| *owner == file) {
        match *site {
            EditSite::Value { start, end } => wrappers.push(ways.around_value(start..end)),
            EditSite::After { start, end } => {
                let close = ways.as_statement();
                wrappers.push(SiteWrapper {
                    range: start..end,
                    depth: 1,
                    open: Vec::new(),
                    close,
                });
            }
            EditSite::Before(_) => {}
        }
    }
    for (index, print) in catalogue
        .prints
        .iter()
        .enumerate()
        .filter(|(_, print)| print.file == file)
    {
        wrappers.push(SiteWrapper {
            range: print.range.clone(),
            depth: 3,
            open: vec![SourcePiece::Text(format!(" labgrade_printed({index},"))],
            close: vec![SourcePiece::Text(")".to_owned())],
        });
    }
    wrappers
}

fn render(text: &str, wrappers: &[SiteWrapper], lines: &mut BTreeMap<u32, SiteChoice>) -> String {
    let mut outer_first: Vec<_> = wrappers.iter().collect();
    outer_first.sort_by_key(|wrapper| {
        (
            wrapper.range.start,
            Reverse(wrapper.range.end),
            wrapper.depth,
        )
    });
    let closings = outer_first
        .iter()
        .rev()
        .map(|wrapper| (wrapper.range.end, &wrapper.close));
    let openings = outer_first
        .iter()
        .map(|wrapper| (wrapper.range.start, &wrapper.open));
    // The sort is stable: at one place the inner ones close first, and then the outer ones open.
    let mut insertions: Vec<_> = closings.chain(openings).collect();
    insertions.sort_by_key(|(at, _)| *at);

    let mut result = PRELUDE.to_owned();
    let mut copied = 0;
    let mut counted = 0;
    let mut line = 1;
    for (at, pieces) in insertions {
        result += &text[copied..at];
        copied = at;
        for piece in pieces {
            match piece {
                SourcePiece::Text(code) => result += code,
                SourcePiece::Way(choice, code) => {
                    result.push('\n');
                    line += result[counted..].matches('\n').count() as u32;
                    counted = result.len();
                    lines.insert(line, *choice);
                    result += code;
                }
            }
        }
    }
    result + &text[copied..]
}
