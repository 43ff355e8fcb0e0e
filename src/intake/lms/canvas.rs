//! Canvas. A file is `leeann_3143_207797_lab.c`: a name, the user's number, the upload's number
//! and the student's own name for it. A team's has the team's name and one member's number.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex, regex};

use super::download::{Claims, Download, Known, Ownership, captured, pattern};
use super::vendor::{Gradebook, GradebookRow, TeamNumber, Vendor, cells, number};
use crate::error::Result;
use crate::model::{HandedIn, StudentResult};
use crate::table::{Field, Person, Table};

const ANONYMOUS: &str = r"(?:LATE_)?anon_(?:LATE_)?(?<anon>[A-Za-z0-9]{5})";
const USER: &str = r"(?:LATE_|late_)?(?<id>[1-9][0-9]*)";
const UPLOAD: &str = r"(?:(?<upload>[1-9][0-9]*)_(?<file>.+)|(?:text|link)\.html)";

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        "(?s)^(?:{ANONYMOUS}|(?<name>.*?)_{USER})_{UPLOAD}$"
    ))
});
/// The other reading of `team_1_3143_207797_lab.c`, in which the first number ends the name.
static NUMBERED_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("(?s)^(?<name>.*?_[0-9]+)_{USER}_{UPLOAD}$")));
/// What Canvas adds to a name that the student has used before: a count, or else a UUID.
static REPEATED: LazyLock<Regex> = LazyLock::new(|| {
    let uuid = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
    pattern(&format!(
        r"(?s)^(.+)-(?:[1-9][0-9]{{0,2}}|{uuid})((?:\.[A-Za-z0-9]*)*)$"
    ))
});

/// The most digits in the number that ends a team's name.
const MOST_TEAM_DIGITS: usize = 3;

pub struct Canvas;

impl Vendor for Canvas {
    fn name(&self) -> &'static str {
        "Canvas"
    }

    fn claims(&self, download: &Download) -> Result<Option<Claims>> {
        let claims = download.claims(&NAME, |found| likelier_claim(found, download.known));
        Ok(claims.filter(is_consistent))
    }

    fn marks_late_work(&self) -> bool {
        true
    }

    fn team_number(&self) -> Option<TeamNumber> {
        Some(TeamNumber::OfMember)
    }

    /// The export of a group set can serve as the roster.
    fn team_column(&self, roster: &Table, _: &[&Person]) -> Option<usize> {
        roster.column_headed(&["canvas_user_id"])?;
        roster.column_headed(&["group_name"])
    }

    fn gradebook(&self) -> Option<&dyn Gradebook> {
        Some(self)
    }
}

/// Names made by hand, such as `ann_2025_1_risk.c` or the folder `lab_2_3143_ann`, can look like
/// Canvas's. Read as such, they would give several students one id.
fn is_consistent(claims: &Claims) -> bool {
    let owners: BTreeSet<_> = claims
        .values()
        .flatten()
        .map(|claim| (&claim.id, &claim.name))
        .collect();
    let ids: BTreeSet<_> = owners.iter().map(|(id, _)| id).collect();
    let has_file = claims.keys().any(|name| name.contains('.'));
    ids.len() == owners.len() && (has_file || ids.len() > 1)
}

/// With three numbers in a row, either the first ends a team's name or the last starts the file's.
fn likelier_claim(found: &Captures, known: &Known) -> Ownership {
    let plain = claim(found);
    let numbered = NUMBERED_NAME.captures(&found[0]).map(|found| claim(&found));
    let Some(numbered) = numbered.filter(|it| it.name == format!("{}_{}", plain.name, plain.id))
    else {
        return plain;
    };
    let is_numbered = match (known.has_id(&plain.id), known.has_id(&numbered.id)) {
        (true, false) => false,
        (false, true) => true,
        _ => plain.id.len() <= MOST_TEAM_DIGITS && plain.id.len() < numbered.id.len(),
    };
    if is_numbered { numbered } else { plain }
}

fn claim(found: &Captures) -> Ownership {
    let own_name = captured(found, "file");
    let prefix = &found[0][..found[0].len() - own_name.len()];
    let is_late = prefix.contains("LATE_") || prefix.contains("_late_");
    let user = found.name("id").map(|id| (Field::Id, id.as_str().into()));
    Ownership {
        id: captured(found, "id") + &captured(found, "anon"),
        name: captured(found, "name"),
        fields: user.into_iter().collect(),
        handed_in: if is_late {
            HandedIn::MarkedLate
        } else {
            HandedIn::Unknown
        },
        upload: captured(found, "upload").parse().ok(),
        earlier_names: earlier_names(&own_name),
        own_name,
        is_renamed: false,
    }
}

/// A file that is downloaded from Canvas and handed in again is renamed again.
fn earlier_names(name: &str) -> Vec<String> {
    std::iter::successors(without_suffix(name), |name| without_suffix(name)).collect()
}

fn without_suffix(name: &str) -> Option<String> {
    let found = REPEATED.captures(name)?;
    Some(format!("{}{}", &found[1], &found[2]))
}

impl Gradebook for Canvas {
    fn key(&self) -> &'static str {
        "canvas"
    }

    fn header(&self, title: &str) -> Vec<String> {
        cells([
            "Student",
            "ID",
            "SIS User ID",
            "SIS Login ID",
            "Section",
            title,
        ])
    }

    fn row(&self, student: &GradebookRow) -> Option<Vec<String>> {
        let number = student.get(Field::StudentId);
        let username = student.get(Field::Username);
        let id = match student.get(Field::Id) {
            None if number.or(username).is_none() => student.own_id()?,
            id => id.unwrap_or_default(),
        };
        Some(cells([
            &student.name,
            id,
            number.unwrap_or_default(),
            username.unwrap_or_default(),
            student.get(Field::Section).unwrap_or_default(),
            &student.score,
        ]))
    }

    fn title_in<'a>(&self, heading: &'a str) -> Option<&'a str> {
        Some(
            regex!(r"^(.+) \([0-9]+\)$")
                .captures(heading)?
                .get(1)?
                .as_str(),
        )
    }

    fn full_marks<'a>(&self, table: &'a Table, column: usize) -> Option<&'a str> {
        table.summary_cell("Points Possible", column)
    }

    fn sends_back(&self, table: &Table, column: usize) -> bool {
        table.describes_students(column)
            || ["Integration ID", "Root Account"].contains(&table.headings()[column])
    }

    fn excused_cell(&self) -> Option<&'static str> {
        Some("EX")
    }

    fn takes_feedback(&self) -> bool {
        true
    }

    /// Canvas takes the first two numbers for the user and their file, so the name holds none.
    fn feedback_path(&self, student: &StudentResult) -> Option<String> {
        let (name, user) = match number(student, Field::TeamNumber) {
            Some(member) => ("team".to_owned(), member),
            None => (student.name.to_lowercase(), number(student, Field::Id)?),
        };
        let name: String = name
            .chars()
            .filter(|c| c.is_alphabetic())
            .take(40)
            .collect();
        let upload = number(student, Field::Attachment)?;
        Some(format!("{name}_{user}_{upload}_feedback.txt"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_suffixes_that_canvas_adds_are_removed() {
        for (name, expected) in [
            ("lab-12.c", &["lab.c"][..]),
            ("lab-1-1.c", &["lab-1.c", "lab.c"]),
            ("lab-2.tar.gz", &["lab.tar.gz"]),
            ("lab-0b1c2d3e-aaaa-4bbb-8ccc-0123456789ab.c", &["lab.c"]),
            ("lab-2005.c", &[]),
            ("lab-v2.c", &[]),
        ] {
            assert_eq!(earlier_names(name), expected);
        }
    }

    #[test]
    fn a_number_that_ends_a_name_is_not_the_users() {
        for (name, known_id, expected) in [
            ("team_1_3143_207797_lab.c", "", ["team_1", "3143", "lab.c"]),
            (
                "team_1_LATE_3143_207797_lab.c",
                "",
                ["team_1", "3143", "lab.c"],
            ),
            ("team_1_3143_text.html", "", ["team_1", "3143", ""]),
            (
                "year_2025_3143_207797_lab.c",
                "3143",
                ["year_2025", "3143", "lab.c"],
            ),
            (
                "lee_3143_207797_2025_lab.c",
                "",
                ["lee", "3143", "2025_lab.c"],
            ),
            ("lee_31_207797_1_lab.c", "31", ["lee", "31", "1_lab.c"]),
            (
                "lee_31_207797_lab_1_22_3_a.c",
                "",
                ["lee", "31", "lab_1_22_3_a.c"],
            ),
        ] {
            let mut known = Known::default();
            known.add_id(known_id);
            let claim = likelier_claim(&NAME.captures(name).unwrap(), &known);
            assert_eq!([claim.name, claim.id, claim.own_name], expected);
        }
    }
}
