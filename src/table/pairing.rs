//! Finds each student's row in a table. It leaves a student unpaired rather than guess.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::names::{folded, is_number, name_key, names_disagree, words};
use super::person::{Field, Person};

/// For one row. The wrong class's roster would otherwise set everyone against everyone.
const MOST_DOUBTS: usize = 8;

/// Students and rows are given by their indexes.
#[derive(Default)]
pub struct Pairing {
    /// Each student's row.
    pub rows: BTreeMap<usize, usize>,
    /// For a row that could not be paired, the students whose it may be.
    pub doubts: BTreeMap<usize, BTreeSet<usize>>,
    /// For a student who could not be paired, the row that has their number under another name.
    pub clashes: BTreeMap<usize, usize>,
    /// The columns in which students' ids were found.
    pub id_columns: BTreeSet<Field>,
    /// How many were paired by nothing but their name.
    pub by_name: usize,
}

/// Pairs by ids of the same kind, then by an id in any column, and last by name.
pub fn pair(students: &[Person], rows: &[Person]) -> Pairing {
    let mut pairer = Pairer {
        students,
        rows,
        listed_names: rows.iter().filter_map(|row| name_key(&row.name)).collect(),
        found: Pairing::default(),
    };
    for spelling in [Spelling::Exact, Spelling::Loose] {
        for field in Field::IDS {
            pairer.round(PairingKey::SameKind(field, spelling));
        }
        pairer.round(PairingKey::Unstated(spelling));
        for field in Field::IDS {
            pairer.round(PairingKey::InColumn(field, spelling));
        }
    }
    pairer.round(PairingKey::Name);
    pairer.doubt_shared_words();
    pairer.finish()
}

#[derive(Clone, Copy)]
enum Spelling {
    Exact,
    /// Without what a spreadsheet does to an id: it drops leading zeros, and may add `.0`.
    Loose,
}

impl Spelling {
    fn of(self, id: &str) -> Option<String> {
        let whole = id.strip_suffix(".0").unwrap_or(id);
        match self {
            _ if id.is_empty() => None,
            Self::Exact => Some(id.to_owned()),
            Self::Loose => Some(folded(whole.trim_start_matches('0'))),
        }
    }
}

/// What a student and a row have to share in one round.
#[derive(Clone, Copy)]
enum PairingKey {
    SameKind(Field, Spelling),
    /// The ids of no stated kind, where the rows have them too.
    Unstated(Spelling),
    /// The student's id of no stated kind, in this column.
    InColumn(Field, Spelling),
    Name,
}

impl PairingKey {
    fn of_student(self, student: &Person) -> Option<String> {
        match self {
            Self::SameKind(field, spelling) => spelling.of(student.get(field)?),
            Self::Unstated(spelling) | Self::InColumn(_, spelling) => spelling.of(&student.id),
            Self::Name => name_key(student.called()),
        }
    }

    fn of_row(self, row: &Person) -> Option<String> {
        match self {
            Self::SameKind(field, spelling) | Self::InColumn(field, spelling) => {
                spelling.of(row.get(field)?)
            }
            Self::Unstated(spelling) => spelling.of(&row.id),
            Self::Name => name_key(&row.name),
        }
    }
}

/// The students and rows that have one key.
#[derive(Default)]
struct Sharers {
    students: Vec<usize>,
    rows: Vec<usize>,
}

struct Pairer<'a> {
    students: &'a [Person],
    rows: &'a [Person],
    listed_names: BTreeSet<String>,
    found: Pairing,
}

impl Pairer<'_> {
    fn unpaired(&self) -> impl Iterator<Item = (usize, &Person)> {
        let students = self.students.iter().enumerate();
        students.filter(|(index, _)| !self.found.rows.contains_key(index))
    }

    /// Pairs the students and rows, as yet unpaired, that are alone in sharing a key.
    fn round(&mut self, key: PairingKey) {
        for Sharers { students, rows } in self.sharers(key) {
            let (possible, refused): (Vec<_>, Vec<_>) = rows
                .into_iter()
                .partition(|&row| students.iter().any(|&it| self.may_be(key, it, row)));
            if let (PairingKey::SameKind(..), Some(&row)) = (key, refused.first()) {
                self.found
                    .clashes
                    .extend(students.iter().map(|&it| (it, row)));
            }
            let (&[student], &[row]) = (&students[..], &possible[..]) else {
                for row in possible {
                    self.found.doubts.entry(row).or_default().extend(&students);
                }
                continue;
            };
            self.found.rows.insert(student, row);
            match key {
                PairingKey::SameKind(field, _) | PairingKey::InColumn(field, _) => {
                    self.found.id_columns.insert(field);
                }
                PairingKey::Unstated(_) => {}
                PairingKey::Name => self.found.by_name += 1,
            }
        }
    }

    fn sharers(&self, key: PairingKey) -> Vec<Sharers> {
        let mut by_value: BTreeMap<String, Sharers> = BTreeMap::new();
        for (index, student) in self.unpaired() {
            if let Some(value) = key.of_student(student) {
                by_value.entry(value).or_default().students.push(index);
            }
        }
        if by_value.is_empty() {
            return Vec::new();
        }
        let taken: BTreeSet<_> = self.found.rows.values().collect();
        for (index, row) in self.rows.iter().enumerate() {
            if !taken.contains(&index)
                && let Some(sharers) = key.of_row(row).and_then(|it| by_value.get_mut(&it))
            {
                sharers.rows.push(index);
            }
        }
        by_value.into_values().collect()
    }

    /// Whether sharing `key` is enough, given what else is known of the two.
    fn may_be(&self, key: PairingKey, student: usize, row: usize) -> bool {
        let student = &self.students[student];
        let row = &self.rows[row];
        match key {
            // A username or an address is one person's. A number may be a team's, or be from
            // another assignment.
            PairingKey::SameKind(field, _) if !student.get(field).is_some_and(is_number) => {
                !names_disagree(&student.name, &row.name) || !self.is_listed(&student.name)
            }
            PairingKey::Name => {
                // Where the table has the students' ids, one who has another id is a namesake.
                let mut id_columns = self.found.id_columns.iter();
                student.name.is_empty() || id_columns.all(|&field| row.get(field).is_none())
            }
            _ => !names_disagree(&student.name, &row.name),
        }
    }

    fn is_listed(&self, name: &str) -> bool {
        name_key(name).is_some_and(|name| self.listed_names.contains(&name))
    }

    /// "Bob Smith" may be the table's "Robert Smith", who must then not be counted absent.
    fn doubt_shared_words(&mut self) {
        let mut by_word: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, student) in self.unpaired() {
            for word in words(student.called()) {
                if word.len() > 2 {
                    by_word.entry(word).or_default().push(index);
                }
            }
        }
        for (index, row) in self.rows.iter().enumerate() {
            let alike: Vec<usize> = words(&row.name)
                .iter()
                .filter_map(|word| by_word.get(word))
                .flatten()
                .copied()
                .filter(|&student| self.may_be(PairingKey::Name, student, index))
                .take(MOST_DOUBTS)
                .collect();
            self.found.doubts.entry(index).or_default().extend(alike);
        }
    }

    /// Drops the doubts and clashes that a later round settled.
    fn finish(self) -> Pairing {
        let mut found = self.found;
        let taken: BTreeSet<_> = found.rows.values().collect();
        found.doubts.retain(|row, students| {
            students.retain(|student| !found.rows.contains_key(student));
            !taken.contains(row) && !students.is_empty()
        });
        found.clashes.retain(|it, _| !found.rows.contains_key(it));
        found
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn with(field: Field, id: &str, name: &str) -> Person {
        Person::new("", name, &[(field.key().into(), id.into())].into())
    }

    /// The id of the row that each student is given.
    fn paired(students: &[(&str, &str)], rows: &[(&str, &str)]) -> Vec<String> {
        let people: Vec<_> = students
            .iter()
            .map(|(id, name)| Person::new(id, name, &BTreeMap::new()))
            .collect();
        let listed: Vec<_> = rows
            .iter()
            .map(|(id, name)| with(Field::Id, id, name))
            .collect();
        let found = pair(&people, &listed);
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
    fn a_number_whose_name_disagrees_pairs_nobody() {
        let students = [("812", "Ann Lee"), ("813", "Bo Kim"), ("17", "Team Red")]
            .map(|(number, name)| with(Field::Participant, number, name));
        let rows = [("813", "Ann Lee"), ("814", "Bo Kim"), ("17", "Fred Wu")]
            .map(|(number, name)| with(Field::Participant, number, name));
        let found = pair(&students, &rows);
        assert_eq!(found.rows.into_iter().collect_vec(), [(0, 0), (1, 1)]);
        assert_eq!(found.clashes.into_iter().collect_vec(), [(2, 2)]);
    }

    #[test]
    fn a_username_pairs_under_any_name_that_is_not_anothers() {
        let student = [with(Field::Username, "bkim", "Bo Kim")];
        let rows = [("bkim", "김보"), ("bkim2", "Bo Kim")]
            .map(|(username, name)| with(Field::Username, username, name));
        assert_eq!(pair(&student, &rows[..1]).rows.get(&0), Some(&0));
        assert_ne!(pair(&student, &rows).rows.get(&0), Some(&0));
    }
}
