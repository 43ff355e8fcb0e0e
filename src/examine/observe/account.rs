//! The few lines of a recording that show how a run went wrong. Each says only what happened.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::departure::Departure;
use super::phrases::joined;
use crate::c::recorder::{Note, Recording, Role, SiteKind, Stop};
use crate::model::{Ending, ObservedLine};
use crate::text::{listed, plural};

const MOST_SOURCES: usize = 2;
const MOST_DECISIONS: usize = 2;
const MOST_CALLS: usize = 4;
const MOST_ELEMENTS: usize = 8;
/// How many of a loop's or a recursion's last values are listed.
const LAST_VALUES: usize = 3;

/// What there is to tell of.
pub enum Moment {
    Output(Departure),
    /// The first read of memory that was never set.
    Unset,
    /// A sanitizer stopped it, for a reason that completes "it ...".
    Fault(&'static str),
    /// It was stopped in a loop or a recursion.
    Unfinished,
    FailedTest,
    End(Ending),
}

pub struct Told {
    /// The step of the last line.
    pub focus: usize,
    pub lines: Vec<ObservedLine>,
    pub values: BTreeMap<String, String>,
}

/// `None` if the recording does not show that moment.
pub fn tell(run: &Recording, moment: &Moment) -> Option<Told> {
    let last = run.steps.len() - 1;
    let is_in_own_code = run.calls[run.steps[last].call].exit.is_none();
    let has_own_main = run
        .calls
        .iter()
        .any(|it| run.site(it.entry).function == "main");
    match moment {
        Moment::Output(departure) => {
            let mut steps = run.steps.iter();
            match steps.position(|it| it.printed.contains(&departure.at)) {
                Some(step) => Some(printed(run, step, departure)),
                None if !has_own_main => calls(run, departure.at),
                None if departure.span.is_empty() => {
                    let words = format!("it ends here, and has not printed {}", departure.wanted);
                    Some(at_step(run, last, run.reads(last).collect(), words))
                }
                None => None,
            }
        }
        Moment::Unset => unset(run),
        Moment::Fault(what) if is_in_own_code => Some(stopped(run, format!("here it {what}"))),
        Moment::End(ending @ Ending::Signalled(_)) if is_in_own_code => {
            Some(stopped(run, format!("here it {ending}")))
        }
        Moment::Unfinished if run.stop == Some(Stop::TooDeep) => recursion(run),
        Moment::Unfinished if is_in_own_code => endless_loop(run)
            .or_else(|| recursion(run))
            .or_else(|| Some(stopped(run, "it was here when we stopped it".to_owned()))),
        Moment::End(ending) if has_own_main => Some(at_step(
            run,
            last,
            run.reads(last).collect(),
            format!("here it {ending}"),
        )),
        _ => calls(run, usize::MAX),
    }
}

fn printed(run: &Recording, step: usize, departure: &Departure) -> Told {
    let Departure {
        span,
        found,
        wanted,
        ..
    } = departure;
    let own = &run.steps[step].printed;
    let is_whole = own.start <= span.start && span.end <= own.end;
    let part = if is_whole { "" } else { "part of " };
    let words = format!("this prints {part}{found}, where {wanted} was expected");
    let mut notes = run.reads(step).collect_vec();
    // The value that was printed is the one to trace.
    let is_printed = |note: &&Note| {
        let number = |text: &str| text.parse::<f64>().ok();
        let text = note.text.as_deref().unwrap_or_default();
        text == found
            || number(text)
                .zip(number(found))
                .is_some_and(|(a, b)| (a - b).abs() < 0.051)
    };
    let told = at_step(run, step, notes.clone(), words.clone());
    if notes.iter().any(|it| is_printed(it) && it.source.is_some()) {
        notes.retain(is_printed);
        let focus = told.lines.last().cloned();
        let lines = lead_up(run, step, &notes)
            .into_iter()
            .chain(focus)
            .collect();
        return Told { lines, ..told };
    }
    told
}

fn stopped(run: &Recording, words: String) -> Told {
    let last = run.steps.len() - 1;
    let notes = run.operands(last).collect_vec();
    let traced = notes.iter().rev().copied().filter(|it| it.room.is_none());
    let mut lines = sources(run, last, &traced.collect_vec());
    lines.sort_by_key(|(step, _)| *step);
    let lines = lines.into_iter().map(|(step, words)| run.line(step, words));
    let own = joined(run.list(notes.iter().copied()), "; ", words);
    Told {
        focus: last,
        lines: lines.chain([run.line(last, own)]).collect(),
        values: run.values(last, notes.into_iter()),
    }
}

fn at_step(run: &Recording, step: usize, notes: Vec<&Note>, words: String) -> Told {
    let mut lines = lead_up(run, step, &notes);
    lines.push(run.line(step, joined(run.list(notes.iter().copied()), "; ", words)));
    Told {
        focus: step,
        lines,
        values: run.values(step, notes.into_iter()),
    }
}

/// Where a step's values came from, and the conditions that decided that.
fn lead_up(run: &Recording, focus: usize, notes: &[&Note]) -> Vec<ObservedLine> {
    let mut lines = sources(run, focus, notes);
    let decisions = decisions(run, focus, notes, &lines);
    if let (true, Some(&nearest)) = (lines.is_empty(), decisions.first()) {
        lines = sources(run, nearest, &run.reads(nearest).collect_vec());
        lines.truncate(1);
    }
    lines.extend(decisions.into_iter().map(|it| (it, run.describe(it))));
    let lines = lines.into_iter().unique_by(|(step, _)| *step).sorted();
    lines.map(|(step, words)| run.line(step, words)).collect()
}

/// The steps that set these values, each in words.
fn sources(run: &Recording, focus: usize, notes: &[&Note]) -> Vec<(usize, String)> {
    let steps = notes
        .iter()
        .filter_map(|it| it.source)
        .filter(|&it| it != focus);
    let steps = steps.unique().take(MOST_SOURCES);
    let told = steps.map(|step| {
        let set = notes
            .iter()
            .filter(|it| it.source == Some(step))
            .collect_vec();
        if run.site(step).kind == SiteKind::Entry || run.role(set[0]) == Role::Call {
            return (step, run.describe(step));
        }
        let values = set.iter().map(|it| {
            // What a pointer points to may have been changed or freed since.
            let variable = run.outline.probes[it.probe].variable;
            let mut then = run.steps[step].variables.iter();
            let then = then.find(|(own, _)| it.is_pointer && Some(*own) == variable);
            match then
                .map(|(_, text)| text)
                .or(it.text.as_ref().filter(|_| !it.is_pointer))
            {
                Some(text) => format!("{} becomes {text}", run.name(it)),
                None => format!("{} is set", run.name(it)),
            }
        });
        // What an array held before a library filled it says nothing.
        let is_filled =
            |it: &&Note| it.room.is_some() && set.iter().any(|own| run.name(own) == run.name(it));
        let read = run.list(run.reads(step).filter(|it| !is_filled(it)));
        (step, joined(read, "; ", listed(values)))
    });
    told.collect()
}

/// The last conditions before a step that had a say in what it prints, the nearest first.
fn decisions(
    run: &Recording,
    focus: usize,
    notes: &[&Note],
    sources: &[(usize, String)],
) -> Vec<usize> {
    let sites = &run.outline.sites;
    let variables = notes
        .iter()
        .filter_map(|it| run.outline.probes[it.probe].variable);
    let variables = variables.collect_vec();
    let earlier = (0..focus)
        .rev()
        .filter(|&it| run.steps[it].holds.is_some() || run.site(it).kind == SiteKind::Switch);
    let bearing = earlier.unique_by(|&it| run.steps[it].site).filter(|&step| {
        let guards = &run.site(step).guards;
        let mut guarded = sites[guards.clone()].iter();
        let is_in_call = |(it, _): &(usize, String)| guards.contains(&run.steps[*it].site);
        guards.contains(&run.steps[focus].site)
            || sources.iter().any(is_in_call)
            || guarded.any(|it| {
                it.prints && variables.is_empty()
                    || it.writes.iter().any(|it| variables.contains(it))
            })
    });
    bearing
        .take(if sources.len() < MOST_SOURCES {
            MOST_DECISIONS
        } else {
            1
        })
        .collect()
}

fn unset(run: &Recording) -> Option<Told> {
    let mut steps = run.steps.iter().enumerate();
    let (step, note) =
        steps.find_map(|(step, it)| Some((step, it.notes.iter().find(|it| it.is_unset)?)))?;
    let name = run.name(note);
    let variable = run.outline.probes[note.probe]
        .variable
        .map(|it| &run.outline.variables[it]);
    let declared = variable.map(|it| ObservedLine {
        file: it.file,
        line: it.line,
        words: format!("{name} starts with no value"),
    });
    let others = run.list(run.reads(step).filter(|it| run.name(it) != name));
    let words = joined(
        others,
        "; ",
        format!("this reads {name}, which has not been given a value"),
    );
    Some(Told {
        focus: step,
        lines: declared
            .into_iter()
            .chain([run.line(step, words)])
            .collect(),
        values: run.values(step, run.reads(step).chain([note])),
    })
}

/// The outermost loop that kept turning while the end of the run was recorded.
fn endless_loop(run: &Recording) -> Option<Told> {
    let last = run.steps.len() - 1;
    let tests = (last / 2..=last)
        .filter(|&it| run.site(it).kind == SiteKind::Loop && run.steps[it].holds.is_some());
    let loops = tests.into_group_map_by(|&it| (run.steps[it].call, run.steps[it].site));
    let is_open = |turns: &Vec<usize>| {
        let mut numbers = turns.iter().map(|&it| run.steps[it].turns);
        turns.len() > LAST_VALUES
            && run.calls[run.steps[turns[0]].call].exit.is_none()
            && turns.iter().all(|&it| run.steps[it].holds == Some(true))
            && numbers.by_ref().tuple_windows().all(|(a, b)| b == a + 1)
    };
    let open = loops.into_iter().filter(|(_, turns)| is_open(turns));
    let (_, turns) =
        open.max_by_key(|(_, turns)| turns.last().map(|&it| (run.steps[it].turns, it)))?;
    let focus = *turns.last()?;
    let movements = run.reads(focus).map(|note| {
        let name = run.name(note);
        let values = turns
            .iter()
            .filter_map(|&it| run.reads(it).find(|it| run.name(it) == name)?.text.clone());
        let values = values.collect_vec();
        match (values.iter().all_equal(), run.role(note)) {
            (true, Role::Call) => format!("{name} gives {} each time", values[0]),
            (true, _) => format!("{name} stays {}", values[0]),
            (false, _) => format!("{name} goes {}", values.iter().tail(LAST_VALUES).join(", ")),
        }
    });
    let words = match listed(movements) {
        none if none.is_empty() => "this loop was still going when we stopped it".to_owned(),
        some => format!("this loop was still going when we stopped it; in its last turns, {some}"),
    };
    // A loop with no variable in its condition can end only from inside.
    let inside = (turns[turns.len() - 2]..focus).rfind(|&it| {
        run.site(it).kind == SiteKind::Branch && run.steps[it].call == run.steps[focus].call
    });
    let inside = inside.filter(|_| run.reads(focus).next().is_none());
    let lines = inside.map(|it| run.line(it, run.describe(it))).into_iter();
    Some(Told {
        focus,
        lines: lines.chain([run.line(focus, words)]).collect(),
        values: run.values(focus, run.reads(focus)),
    })
}

fn recursion(run: &Recording) -> Option<Told> {
    let open = run
        .calls
        .iter()
        .filter(|it| it.exit.is_none())
        .collect_vec();
    let [.., caller, innermost] = open[..] else {
        return None;
    };
    let function = &run.site(innermost.entry).function;
    let own = open
        .iter()
        .filter(|it| run.site(it.entry).function == *function)
        .collect_vec();
    let focus =
        (0..innermost.entry).rfind(|&it| run.calls[run.steps[it].call].entry == caller.entry)?;
    let last = own
        .iter()
        .filter(|it| !run.steps[it.entry].notes.is_empty())
        .tail(LAST_VALUES);
    let last = listed(last.map(|it| run.call_of(it.entry)));
    let words = format!(
        "when we stopped it, {} of {function} had not returned",
        plural(own.len(), "call")
    );
    (own.len() > LAST_VALUES).then(|| Told {
        focus,
        lines: vec![run.line(focus, joined(words, "; the last were ", last))],
        values: run.values(focus, run.reads(focus)),
    })
}

/// The last calls that the lab's own code made before it had printed more than `mark` bytes.
fn calls(run: &Recording, mark: usize) -> Option<Told> {
    let outermost = run
        .calls
        .iter()
        .filter(|it| it.depth == 1 && run.steps[it.entry].printed.start <= mark);
    let ended = outermost
        .filter_map(|it| Some((it.entry, it.exit?)))
        .collect_vec();
    // Those after the last result only tidy up.
    let end = ended
        .iter()
        .rposition(|&(_, exit)| run.result(exit).is_some());
    let end = end.or(ended.len().checked_sub(1))?;
    let shown = &ended[(end + 1).saturating_sub(MOST_CALLS)..=end];
    let lines = shown.iter().map(|&(entry, exit)| match run.result(exit) {
        Some(result) => {
            let words = format!("{} returns {result}", run.call_of(entry));
            run.line(
                exit,
                joined(words, "; ", elements_read(run, entry..exit + 1)),
            )
        }
        None => run.line(entry, format!("{} is called", run.call_of(entry))),
    });
    let (entry, exit) = ended[end];
    let focus = if run.result(exit).is_some() {
        exit
    } else {
        entry
    };
    Some(Told {
        focus,
        lines: lines.collect(),
        values: run.values(focus, run.reads(focus)),
    })
}

/// Only the caller knows how long an array is, so this says what the function found in it.
fn elements_read(run: &Recording, steps: std::ops::Range<usize>) -> String {
    let notes = steps.flat_map(|it| run.reads(it));
    let elements = notes.filter(|it| run.role(it) == Role::Read && run.name(it).ends_with(']'));
    let by_name = elements.into_group_map_by(|it| run.name(it));
    let Some((name, notes)) = by_name
        .into_iter()
        .max_by_key(|(name, notes)| (notes.len(), *name))
    else {
        return String::new();
    };
    let values = notes
        .iter()
        .filter_map(|it| it.text.as_deref())
        .dedup()
        .collect_vec();
    let more = if values.len() > MOST_ELEMENTS {
        ", …"
    } else {
        ""
    };
    format!(
        "on the way, {name} is {}{more}",
        values.iter().take(MOST_ELEMENTS).join(", ")
    )
}
