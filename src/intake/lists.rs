//! The TA's lists of the class: the roster, and the teams.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::hand_in::HandIn;
use super::lms::{Known, Vendor};
use super::teams::Teams;
use crate::error::Result;
use crate::table::{self, Person, Table};

pub struct Lists {
    pub roster: Option<Table>,
    teams: Option<Table>,
    /// The names that either list has for each id.
    names_by_id: HashMap<String, Vec<String>>,
    /// Every name on either list is here, as [`table::name_key`] gives it.
    name_keys: BTreeSet<String>,
}

impl Lists {
    pub fn read(roster: Option<&Path>, teams: Option<&Path>) -> Result<Self> {
        let roster = roster.map(Table::read).transpose()?;
        let teams = teams.map(Table::read).transpose()?;
        let mut names_by_id: HashMap<_, Vec<_>> = HashMap::new();
        let mut name_keys = BTreeSet::new();
        for person in roster.iter().chain(&teams).flat_map(|table| &table.people) {
            for id in person.ids() {
                let names = names_by_id.entry(id.to_owned()).or_default();
                names.push(person.name.clone());
            }
            name_keys.extend(table::name_key(&person.name));
        }
        Ok(Self {
            roster,
            teams,
            names_by_id,
            name_keys,
        })
    }

    pub fn known(&self) -> Result<Known> {
        let mut known = Known::default();
        self.names_by_id.keys().for_each(|id| known.add_id(id));
        if let Some(table) = &self.teams {
            let teams = Teams::listed_in(table)?;
            teams.names().for_each(|team| known.add_team(team));
        }
        Ok(known)
    }

    /// From the TA's list, or else from a roster that the LMS made for teams' work.
    pub fn teams(
        &self,
        hand_ins: &[HandIn],
        vendor: Option<&dyn Vendor>,
    ) -> Result<Option<Teams<'_>>> {
        if let Some(table) = &self.teams {
            return Teams::listed_in(table).map(Some);
        }
        let (Some(roster), Some(vendor)) = (&self.roster, vendor) else {
            return Ok(None);
        };
        let owners: Vec<_> = hand_ins.iter().map(|hand_in| &hand_in.owner).collect();
        let column = vendor.team_column(roster, &owners);
        column.map(|it| Teams::in_column(roster, it)).transpose()
    }

    /// The team that a hand-in is named after. A folder `2` is student 2's before it is team 2's.
    pub fn team_named<'a>(&self, teams: &Teams<'a>, owner: &Person) -> Option<&'a str> {
        let is_students = owner.name.is_empty() && self.names_by_id.contains_key(&owner.id);
        teams.called(owner.called()).filter(|_| !is_students)
    }

    /// Whether a hand-in has a student's id under a name that is nobody's, as it does where the LMS
    /// calls a team by another name than the TA's list.
    pub fn has_name_of_no_student(&self, owner: &Person) -> bool {
        let mut names = self.names_by_id.get(&owner.id).into_iter().flatten();
        names.any(|name| table::names_disagree(name, &owner.name))
            && table::name_key(&owner.name).is_none_or(|key| !self.name_keys.contains(&key))
    }
}
