//! Finds where in a download the students are, and whose each entry is.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::lms::{self, Claim, Claims};
use super::names::{self, Wanted};
use super::scan::{Content, Entry};
use crate::error::Result;
use crate::model::BY_HAND;

/// More programs than this in one folder are a class, even if one of them is called `test`.
const MOST_VERSIONS: usize = 4;

/// A file or folder at one level of the download, with all that is in it.
pub struct Item<'a> {
    pub name: &'a str,
    /// At least one.
    pub entries: Vec<&'a Entry>,
    is_folder: bool,
}

impl Item<'_> {
    pub fn holds_code(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| matches!(entry.content, Content::Code(_) | Content::Unusable(_)))
    }

    /// Whether it can be all of one student's work.
    fn may_be_student(&self) -> bool {
        let holds = |file: &str| self.entries.iter().any(|entry| entry.path.ends_with(file));
        let is_our_output = holds("/results.json") && holds("/grades.csv") && !self.holds_code();
        let is_nameless = ["", ".."].contains(&self.name) || names::is_clutter(self.name);
        !is_nameless
            && !is_our_output
            && (self.is_folder || self.holds_code() && !names::is_header(self.name))
    }

    fn defines_main(&self) -> bool {
        matches!(&self.entries[0].content, Content::Code(source) if source.outline.defines_main)
    }
}

pub struct Layout<'a> {
    /// The LMS that it came from.
    pub lms: Option<&'static str>,
    /// The wrapping folders, with a last slash.
    pub root: String,
    pub items: Vec<Item<'a>>,
    pub claims: Claims,
}

impl Layout<'_> {
    pub fn describe(&self) -> String {
        let inside = if self.root.is_empty() {
            String::new()
        } else {
            format!(", in {}", self.root)
        };
        format!(
            "{}{}",
            self.lms.unwrap_or(BY_HAND),
            crate::text::escape(inside)
        )
    }
}

pub struct Finder<'a> {
    pub entries: &'a [Entry],
    pub wanted: &'a Wanted<'a>,
    /// The download's own name, without an archive's extension.
    pub download: &'a str,
    /// Whether the roster or the overrides know of this id.
    pub is_known: &'a dyn Fn(&str) -> bool,
}

impl<'a> Finder<'a> {
    pub fn find(&self) -> Result<Layout<'a>> {
        let mut best = self.at(String::new())?;
        let mut wrapper = self.sole_folder(&best);
        while let Some((root, name)) = wrapper {
            let inner = self.at(root)?;
            wrapper = self.sole_folder(&inner);
            if inner.lms.is_some() || self.is_class(name, &inner) {
                best = inner;
            }
        }
        Ok(best)
    }

    fn at(&self, root: String) -> Result<Layout<'a>> {
        let mut items: BTreeMap<&str, Item> = BTreeMap::new();
        for entry in self.entries {
            let Some(path) = entry.path.strip_prefix(&root) else {
                continue;
            };
            let name = path.split('/').next().unwrap_or(path);
            let item = items.entry(name).or_insert_with(|| Item {
                name,
                entries: Vec::new(),
                is_folder: false,
            });
            item.is_folder |= name != path || matches!(entry.content, Content::Folder);
            item.entries.push(entry);
        }
        let items: Vec<_> = items
            .into_values()
            .filter(|item| !names::is_clutter(item.name))
            .collect();
        // Names made by hand can look like an LMS's. If the roster has them as they stand, they are not.
        let is_known = |claim: &Claim| (self.is_known)(&claim.id);
        let is_by_hand = |claims: &Claims| {
            let named = items.iter().filter(|item| claims.contains_key(item.name));
            !claims.values().flatten().any(is_known)
                && named
                    .filter_map(|item| self.by_hand(item))
                    .any(|claim| is_known(&claim))
        };
        let (lms, claims) = lms::recognise(&items, self.is_known)?
            .filter(|(_, claims)| !is_by_hand(claims))
            .unzip();
        let mut claims = claims.unwrap_or_default();
        // Work that came by email is often added to an LMS's download by hand.
        for item in items
            .iter()
            .filter(|item| lms.is_none() || item.holds_code())
        {
            if !claims.contains_key(item.name) {
                claims.extend(
                    self.by_hand(item)
                        .map(|claim| (item.name.to_owned(), vec![claim])),
                );
            }
        }
        Ok(Layout {
            lms,
            root,
            items,
            claims,
        })
    }

    /// The path and name of a folder or archive that stands alone, and so may only wrap the class.
    fn sole_folder(&self, layout: &Layout<'a>) -> Option<(String, &'a str)> {
        let mut students = layout.items.iter().filter(|item| item.may_be_student());
        let sole = students
            .next()
            .filter(|item| item.is_folder && layout.lms.is_none())?;
        let is_student = (self.is_known)(names::without_archive_extension(sole.name));
        (students.next().is_none() && !is_student)
            .then(|| (format!("{}{}/", layout.root, sole.name), sole.name))
    }

    /// Whether a lone folder holds a class, and not one student's files or versions.
    fn is_class(&self, name: &str, inner: &Layout) -> bool {
        static WORDS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
            let class =
                "submission|download|export|^(class|students|handins?|lab|hw|assignment)[ _0-9-]*$";
            let own = "^(src|source|code|lib|include|tests?|old|new|final|draft|backup|copy|v|version|try|attempt|lab)[ _0-9-]*$";
            [class, own]
                .map(|words| Regex::new(&format!("(?i){words}")).expect("the pattern is valid"))
        });
        let [class_word, own_word] = &*WORDS;
        let students: Vec<_> = inner
            .items
            .iter()
            .filter(|item| inner.claims.contains_key(item.name))
            .collect();
        if students
            .iter()
            .any(|item| (self.is_known)(&inner.claims[item.name][0].id))
        {
            return true;
        }
        let programs = students
            .iter()
            .filter(|item| item.is_folder && item.holds_code() || item.defines_main());
        let bare_name = names::without_archive_extension(name);
        let enough = if bare_name == self.download || class_word.is_match(bare_name) {
            1
        } else if bare_name == name && students.iter().all(|item| item.is_folder) {
            2
        } else {
            3
        };
        let is_own = |item: &Item| self.wanted.is_named(item.name) || own_word.is_match(item.name);
        let programs = programs.count();
        programs >= enough
            && (enough == 1 || programs > MOST_VERSIONS || !inner.items.iter().any(is_own))
    }

    /// `ann/`, `ann.zip`, `ann.c` or `ann_risk.c`.
    fn by_hand(&self, item: &Item) -> Option<Claim> {
        let claim = |id: &str| Claim {
            id: id.to_owned(),
            ..Claim::default()
        };
        let name = item.name;
        if item.is_folder || names::is_archive(name) || names::extension(name).is_empty() {
            return item
                .may_be_student()
                .then(|| claim(names::without_archive_extension(name)));
        }
        if !item.holds_code() || self.wanted.is_named(name) || self.wanted.is_provided(name) {
            return None;
        }
        let stem = names::stem(name.strip_suffix(".txt").unwrap_or(name));
        let prefixed = self.wanted.names.iter().find_map(|wanted| {
            let own_stem = names::stem(wanted);
            let (id, rest) = stem.split_at_checked(stem.len().checked_sub(own_stem.len())?)?;
            let id = id
                .strip_suffix(['_', '-', '.', ' '])
                .filter(|_| rest.eq_ignore_ascii_case(own_stem))?;
            Some((id.trim_end_matches(['_', '-', ' ']), own_stem)).filter(|(id, _)| !id.is_empty())
        });
        let (id, own_stem) = prefixed.or((!names::is_header(name)).then_some((stem, stem)))?;
        let own_name = format!("{own_stem}.{}", names::extension(name));
        Some(Claim {
            own_name,
            is_renamed: true,
            ..claim(id)
        })
    }
}
