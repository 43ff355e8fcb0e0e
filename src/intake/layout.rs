//! Finds where in a download the students are, and whose each item there is.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::item::{FolderItem, items_in};
use super::listing::ListedFile;
use super::lms::{self, Claims, Download, Known, Ownership, Vendor};
use super::parts::Parts;
use super::{by_hand, names};
use crate::error::Result;
use crate::model::Layout;
use crate::text;

/// More programs than this in one folder are a class, even if one of them is called `test`.
const MOST_VERSIONS: usize = 4;

/// What people call a folder that holds a class.
static CLASS_WORD: LazyLock<Regex> = LazyLock::new(|| {
    let whole = "class|students|handins?|lab|hw|assignment";
    words(&format!("submission|download|export|^({whole})[ _0-9-]*$"))
});
/// What a student calls a folder within their own work.
static OWN_WORD: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = "src|source|code|lib|include|tests?|lab";
    let versions = "old|new|final|draft|backup|copy|v|version|try|attempt";
    words(&format!("^({kinds}|{versions})[ _0-9-]*$"))
});

fn words(pattern: &str) -> Regex {
    Regex::new(&format!("(?i){pattern}")).expect("the pattern is valid")
}

/// A folder of the download, read as the one that holds the class.
pub struct Level<'a> {
    pub vendor: Option<&'static dyn Vendor>,
    /// The wrapping folders, with a last slash.
    pub root: String,
    items: Vec<FolderItem<'a>>,
    pub claims: Claims,
}

impl Level<'_> {
    pub fn layout(&self) -> Layout {
        let folder = text::escape(&self.root);
        match self.vendor {
            Some(vendor) => Layout::Lms {
                vendor: vendor.name().to_owned(),
                folder,
            },
            None => Layout::ByHand { folder },
        }
    }
}

pub struct Finder<'a> {
    pub entries: &'a [ListedFile],
    pub parts: &'a Parts,
    /// The download's own name, without an archive's extension.
    pub download: &'a str,
    /// From the roster and the list of teams.
    pub listed: &'a Known,
    /// From those and the overrides.
    pub known: &'a Known,
}

impl<'a> Finder<'a> {
    pub fn find(&self) -> Result<Level<'a>> {
        let mut best = self.level(String::new())?;
        let mut root = String::new();
        let mut wrapper = self.sole_folder(&best);
        while let Some(name) = wrapper {
            root = format!("{root}{name}/");
            let inner = self.level(root.clone())?;
            wrapper = self.sole_folder(&inner);
            if inner.vendor.is_some() || self.is_class(name, &inner) {
                best = inner;
            }
        }
        Ok(best)
    }

    fn level(&self, root: String) -> Result<Level<'a>> {
        let items = items_in(self.entries, &root);
        let download = Download {
            items: items
                .iter()
                .map(FolderItem::for_vendors)
                .collect::<Result<_>>()?,
            known: self.known,
        };
        let (vendor, claims) = lms::recognise(&download)?
            .filter(|(_, claims)| !self.only_looks_like_an_lms(&items, claims))
            .unzip();
        let mut claims = claims.unwrap_or_default();
        for item in &items {
            // Work that came by email is often added to an LMS's download by hand.
            if !claims.contains_key(item.name)
                && (vendor.is_none() || item.holds_code())
                && let Some(claim) = by_hand::claim(item, &self.parts.whole)
            {
                claims.insert(item.name.to_owned(), vec![claim]);
            }
        }
        if vendor.is_none() {
            by_hand::drop_shared_prefix(&mut claims, self.listed);
        }
        Ok(Level {
            vendor,
            root,
            items,
            claims,
        })
    }

    /// Names made by hand can look like an LMS's. They are not, if the roster has them as they
    /// stand.
    fn only_looks_like_an_lms(&self, items: &[FolderItem], claims: &Claims) -> bool {
        let mut as_they_stand = items
            .iter()
            .filter(|item| claims.contains_key(item.name))
            .filter_map(|item| by_hand::claim(item, &self.parts.whole));
        !claims.values().flatten().any(|claim| self.is_known(claim))
            && as_they_stand.any(|claim| self.is_known(&claim))
    }

    fn is_known(&self, claim: &Ownership) -> bool {
        self.known.has_id_or_team(&claim.id)
    }

    /// The name of a folder or archive that stands alone, and so may only wrap the class.
    fn sole_folder(&self, level: &Level<'a>) -> Option<&'a str> {
        let sole = level
            .items
            .iter()
            .filter(|item| item.may_be_student())
            .exactly_one()
            .ok()?;
        let is_student = self.is_known(&level.claims.get(sole.name)?[0]);
        (sole.is_folder && level.vendor.is_none() && !is_student).then_some(sole.name)
    }

    /// Whether the lone folder `name` holds a class, and not one student's files or versions.
    fn is_class(&self, name: &str, inner: &Level) -> bool {
        if inner.claims.values().flatten().any(|it| self.is_known(it)) {
            return true;
        }
        let students = inner
            .items
            .iter()
            .filter(|it| inner.claims.contains_key(it.name));
        let programs = students.clone().filter(|item| item.is_program()).count();
        let bare_name = names::without_archive_extension(name);
        if bare_name == self.download || CLASS_WORD.is_match(bare_name) {
            return programs > 0;
        }
        let is_folder_of_folders = bare_name == name && students.clone().all(|it| it.is_folder);
        let enough = if is_folder_of_folders { 2 } else { 3 };
        let mut names = inner.items.iter().map(|item| item.name);
        programs >= enough
            && !names.clone().any(|name| self.is_part(name))
            && (programs > MOST_VERSIONS || !names.any(|name| self.is_students_own(name)))
    }

    fn is_part(&self, name: &str) -> bool {
        self.parts.named(name).is_some()
    }

    fn is_students_own(&self, name: &str) -> bool {
        self.parts.whole.is_named(name) || OWN_WORD.is_match(name)
    }
}
