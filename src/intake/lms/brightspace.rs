//! Brightspace. A file is `13394-80551 - Ann Lee - Mar 2, 2025 914 PM - lab.c`. The student's
//! number there is in no gradebook.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::download::{Claims, Download, Ownership, captured, pattern};
use super::time;
use super::vendor::{Gradebook, GradebookRow, Vendor, cells};
use crate::error::Result;
use crate::table::{Field, Table};

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let owner = "(?<id>[0-9]+)-[0-9]+ - (?<name>.+?)";
    pattern(&format!(
        "(?s)^{owner} - (?<time>[^-]*[0-9]{{4}}.*?)(?: - (?<file>.+))?$"
    ))
});
/// `Lab 2 Points Grade <Numeric MaxPoints:5>`
static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^(?<title>.+?) Points Grade(?: <.*?MaxPoints:(?<most>[0-9.]+).*| <.*)?$")
});

pub struct Brightspace;

impl Vendor for Brightspace {
    fn name(&self) -> &'static str {
        "Brightspace"
    }

    fn claims(&self, download: &Download) -> Result<Option<Claims>> {
        Ok(download.claims(&NAME, claim))
    }

    fn gradebook(&self) -> Option<&dyn Gradebook> {
        Some(self)
    }
}

fn claim(found: &Captures) -> Ownership {
    Ownership {
        id: captured(found, "id"),
        name: captured(found, "name"),
        handed_in: time::spelt(&found["time"]),
        own_name: captured(found, "file"),
        ..Ownership::default()
    }
}

impl Gradebook for Brightspace {
    fn key(&self) -> &'static str {
        "brightspace"
    }

    fn header(&self, title: &str) -> Vec<String> {
        let heading = format!("{} Points Grade", title.trim_end_matches(" Points Grade"));
        cells([
            "OrgDefinedId",
            "Username",
            &heading,
            "End-of-Line Indicator",
        ])
    }

    fn row(&self, student: &GradebookRow) -> Option<Vec<String>> {
        let username = student.get(Field::Username);
        // A plain roster's id, unless it only repeats the download's.
        let plain = student.get(Field::Id).filter(|id| *id != student.id);
        let number = student
            .get(Field::OrgDefinedId)
            .or(student.get(Field::StudentId))
            .or(plain.or(student.own_id()).filter(|_| username.is_none()));
        number.or(username)?;
        Some(cells([
            number.unwrap_or_default(),
            username.unwrap_or_default(),
            &student.score,
            "#",
        ]))
    }

    fn title_in<'a>(&self, heading: &'a str) -> Option<&'a str> {
        Some(HEADING.captures(heading)?.name("title")?.as_str())
    }

    /// Items that are not out of points have other words after their titles.
    fn sends_back(&self, table: &Table, column: usize) -> bool {
        table.describes_students(column) || table.headings()[column] == "End-of-Line Indicator"
    }

    fn full_marks<'a>(&self, table: &'a Table, column: usize) -> Option<&'a str> {
        let found = HEADING.captures(table.headings()[column])?;
        Some(found.name("most")?.as_str())
    }
}
