//! Finds each student's row in a table. It leaves a student unpaired rather than guess.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::{Field, Person};

/// For one row. The wrong class's roster would otherwise set everyone against everyone.
const MOST_DOUBTS: usize = 8;

#[derive(Default)]
pub struct Pairing {
    /// From a student's index to that of their row.
    pub rows: BTreeMap<usize, usize>,
    /// For a row that could not be paired, the students whose it may be.
    pub doubts: BTreeMap<usize, BTreeSet<usize>>,
    /// The columns in which students' ids were found.
    pub id_columns: BTreeSet<Field>,
    /// How many were paired by nothing but their name.
    pub by_name: usize,
}

/// Text without the differences of letter case and Unicode form.
pub fn folded(text: &str) -> String {
    text.trim().nfkc().flat_map(char::to_lowercase).collect()
}

/// An id without what a spreadsheet does to it: it drops leading zeros, and may add `.0`.
fn loose(id: &str) -> String {
    folded(id.strip_suffix(".0").unwrap_or(id).trim_start_matches('0'))
}

fn words(name: &str) -> Vec<String> {
    folded(name)
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

/// The same for `Ann Lee`, `Lee, Ann` and Canvas's `leeann`: the least rotation of the letters.
fn name_key(name: &str) -> Option<String> {
    let letters: Vec<char> = words(name).concat().chars().take(100).collect();
    (0..letters.len())
        .map(|at| letters[at..].iter().chain(&letters[..at]).collect())
        .min()
}

fn called(student: &Person) -> &str {
    if student.name.is_empty() {
        &student.id
    } else {
        &student.name
    }
}

/// Whether two names are those of different people, whatever their order and spacing.
fn disagree(one: &str, other: &str) -> bool {
    let (one, other) = (words(one), words(other));
    let within = |parts: &[String], whole: String| parts.iter().any(|part| whole.contains(part));
    !one.is_empty()
        && !other.is_empty()
        && !within(&one, other.concat())
        && !within(&other, one.concat())
}

/// Pairs by ids of the same kind, then by an id in any column, and last by name.
pub fn pair(students: &[Person], rows: &[Person]) -> Pairing {
    let mut pairer = Pairer {
        students,
        rows,
        found: Pairing::default(),
    };
    let listed_names: BTreeSet<_> = rows.iter().filter_map(|row| name_key(&row.name)).collect();
    // Moodle numbers the students anew for each assignment, so a table can have the wrong numbers.
    let is_not_another = |student: &Person, row: &Person| {
        !disagree(&student.name, &row.name)
            || name_key(&student.name).is_none_or(|name| !listed_names.contains(&name))
    };
    for spelling in [str::to_owned, loose] {
        for field in Field::IDS {
            let value = |person: &Person| person.get(field).map(spelling);
            if pairer.round(value, value, is_not_another) > 0 {
                pairer.found.id_columns.insert(field);
            }
        }
        for field in Field::IDS {
            // One system's number for a student can be another's for someone else.
            let may_be = |student: &Person, row: &Person| !disagree(&student.name, &row.name);
            if pairer.round(
                |student| Some(spelling(&student.id)),
                |row| row.get(field).map(spelling),
                may_be,
            ) > 0
            {
                pairer.found.id_columns.insert(field);
            }
        }
    }
    // Where the table has the students' ids, one who has another id is a namesake.
    let id_columns = pairer.found.id_columns.clone();
    let may_be = |student: &Person, row: &Person| {
        student.name.is_empty() || id_columns.iter().all(|&field| row.get(field).is_none())
    };
    pairer.found.by_name = pairer.round(
        |student| name_key(called(student)),
        |row| name_key(&row.name),
        may_be,
    );
    pairer.doubt_shared_words(may_be);
    let Pairer { mut found, .. } = pairer;
    let taken: BTreeSet<_> = found.rows.values().collect();
    found.doubts.retain(|row, students| {
        students.retain(|student| !found.rows.contains_key(student));
        !taken.contains(row) && !students.is_empty()
    });
    found
}

struct Pairer<'a> {
    students: &'a [Person],
    rows: &'a [Person],
    found: Pairing,
}

impl Pairer<'_> {
    /// Pairs the students and rows, as yet unpaired, that are alone in sharing a key. Returns how many.
    fn round(
        &mut self,
        student_key: impl Fn(&Person) -> Option<String>,
        row_key: impl Fn(&Person) -> Option<String>,
        may_be: impl Fn(&Person, &Person) -> bool,
    ) -> usize {
        let taken: BTreeSet<usize> = self.found.rows.values().copied().collect();
        let mut sharing: HashMap<String, (Vec<usize>, Vec<usize>)> = HashMap::new();
        for student in
            (0..self.students.len()).filter(|student| !self.found.rows.contains_key(student))
        {
            if let Some(key) = student_key(&self.students[student]) {
                sharing.entry(key).or_default().0.push(student);
            }
        }
        for row in (0..self.rows.len()).filter(|row| !taken.contains(row)) {
            if let Some((students, rows)) =
                row_key(&self.rows[row]).and_then(|key| sharing.get_mut(&key))
                && students
                    .iter()
                    .any(|&student| may_be(&self.students[student], &self.rows[row]))
            {
                rows.push(row);
            }
        }
        for (students, rows) in sharing.into_values() {
            if let ([student], [row]) = (&students[..], &rows[..]) {
                self.found.rows.insert(*student, *row);
                continue;
            }
            for row in rows {
                self.found.doubts.entry(row).or_default().extend(&students);
            }
        }
        self.found.rows.len() - taken.len()
    }

    /// "Bob Smith" may be the table's "Robert Smith", who must then not be counted absent.
    fn doubt_shared_words(&mut self, may_be: impl Fn(&Person, &Person) -> bool) {
        let mut unpaired: HashMap<String, Vec<usize>> = HashMap::new();
        for student in
            (0..self.students.len()).filter(|student| !self.found.rows.contains_key(student))
        {
            for word in words(called(&self.students[student]))
                .into_iter()
                .filter(|word| word.len() > 2)
            {
                unpaired.entry(word).or_default().push(student);
            }
        }
        for (index, row) in self.rows.iter().enumerate() {
            let alike = words(&row.name)
                .into_iter()
                .filter_map(|word| unpaired.get(&word))
                .flatten();
            let alike = alike
                .copied()
                .filter(|&student| may_be(&self.students[student], row))
                .take(MOST_DOUBTS);
            self.found.doubts.entry(index).or_default().extend(alike);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The id of the row that each student is given.
    fn paired(students: &[(&str, &str)], rows: &[(&str, &str)]) -> Vec<String> {
        let student = |&(id, name): &(&str, &str)| Person::new(id, name, &BTreeMap::new());
        let row =
            |&(id, name): &(&str, &str)| Person::new("", name, &[("id".into(), id.into())].into());
        let found = pair(
            &students.iter().map(student).collect::<Vec<_>>(),
            &rows.iter().map(row).collect::<Vec<_>>(),
        );
        (0..students.len())
            .map(|at| found.rows.get(&at).map_or("", |&row| rows[row].0).into())
            .collect()
    }

    #[test]
    fn an_exact_id_beats_a_loose_one() {
        let students = [("Ann", ""), ("ann", ""), ("007", ""), ("e\u{301}", "")];
        let rows = [("ann", ""), ("Ann", ""), ("7", ""), ("É", "")];
        assert_eq!(paired(&students, &rows), ["Ann", "ann", "7", "É"]);
    }

    #[test]
    fn a_name_pairs_only_where_it_is_unique_and_no_id_says_otherwise() {
        let rows = [("1", "Lee, Ann"), ("2", "Bo Tan"), ("3", "Bo Tan")];
        assert_eq!(
            paired(&[("90", "Ann Lee"), ("91", "Bo Tan")], &rows),
            ["1", ""]
        );
        assert_eq!(
            paired(&[("90", "Ann Lee"), ("2", "tanbo")], &rows),
            ["", "2"]
        );
        assert_eq!(paired(&[("2", "Ann Lee")], &rows), ["1"]);
    }

    #[test]
    fn a_number_does_not_give_one_student_the_row_of_another() {
        let person = |number: &str, name| {
            Person::new("", name, &[("participant".into(), number.into())].into())
        };
        let students = [person("812", "Ann Lee"), person("813", "Bo Kim")];
        let found = pair(
            &students,
            &[person("813", "Ann Lee"), person("814", "Bo Kim")],
        );
        assert_eq!(Vec::from_iter(found.rows), [(0, 0), (1, 1)]);
        assert_eq!(pair(&students[1..], &[person("813", "김보")]).rows.len(), 1);
    }
}
