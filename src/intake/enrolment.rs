//! Who is in the class, and which hand-ins count for each of them.

use std::collections::BTreeMap;

use super::hand_in::HandIn;
use super::lists::Lists;
use super::lms::{TeamNumber, Vendor};
use super::names::listed;
use super::roster::{self, STRANGER};
use super::student::Student;
use crate::error::Result;
use crate::model::NoticeKind;
use crate::table::{Field, Table};

/// Each student by order of id, with the hand-ins that count for them.
pub fn enrol(
    lists: &Lists,
    hand_ins: &mut [HandIn],
    vendor: Option<&dyn Vendor>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Student>> {
    let teams = lists.teams(hand_ins, vendor)?;
    let team_number = vendor.and_then(Vendor::team_number);
    let may_bear_members_number = teams.is_some() && team_number == Some(TeamNumber::OfMember);
    let mut students = Vec::new();
    let mut under_team_names = Vec::new();
    let mut under_members_numbers = Vec::new();
    for (index, HandIn { owner, team, .. }) in hand_ins.iter().enumerate() {
        let student = Student {
            team: team.clone(),
            ..Student::with_hand_in(owner, index)
        };
        if let Some(team) = teams.as_ref().and_then(|it| lists.team_named(it, owner)) {
            under_team_names.push((index, team));
        } else if may_bear_members_number && lists.has_name_of_no_student(owner) {
            under_members_numbers.push(student);
        } else {
            students.push(student);
        }
    }

    if let Some(roster) = &lists.roster {
        let has_teams = students.len() < hand_ins.len();
        roster::apply(roster, &mut students, has_teams, warnings)?;
    }
    if let Some(teams) = &teams {
        warnings.extend(teams.lookalikes());
        let listed_before = students.len();
        teams.enrol(&mut students)?;
        if lists.roster.is_some() {
            flag_strangers(&mut students[listed_before..], warnings);
        }
    }
    for (hand_in, team) in under_team_names {
        give_to_team(&mut students, hand_ins, hand_in, team, team_number);
    }
    for stray in under_members_numbers {
        give_by_number(&mut students, hand_ins, stray);
    }
    if let (Some(roster), Some(vendor)) = (&lists.roster, vendor) {
        add_standings(roster, vendor, &mut students, hand_ins);
    }
    pool(&mut students);
    students.sort_by(|a, b| a.person.id.cmp(&b.person.id));
    Ok(students)
}

fn flag_strangers(members: &mut [Student], warnings: &mut Vec<String>) {
    if !members.is_empty() {
        let ids = listed(members.iter().map(|member| &member.person.id));
        warnings.push(format!("In a team, but not found on the roster: {ids}."));
    }
    for member in members {
        member
            .attention
            .push(NoticeKind::NotOnRoster.notice(STRANGER));
    }
}

fn give_to_team(
    students: &mut [Student],
    hand_ins: &mut [HandIn],
    index: usize,
    team: &str,
    team_number: Option<TeamNumber>,
) {
    let hand_in = &mut hand_ins[index];
    let owner = &hand_in.owner;
    for student in students {
        if student.team.as_deref() == Some(team) {
            student.own.push(index);
            if team_number.is_some() && owner.ids().next().is_some() {
                student.person.set(Field::TeamNumber, &owner.id);
            }
        } else if team_number == Some(TeamNumber::OfMember) && has_id(student, &owner.id) {
            let note = format!(
                "The download has {} in {}, and the list of teams does not.",
                listed([student.person.called()]),
                listed([team])
            );
            hand_in.attention.push(NoticeKind::Team.notice(&note));
            student.doubt = Some(note);
        }
    }
}

fn has_id(student: &Student, id: &str) -> bool {
    student.person.get(Field::Id).unwrap_or(&student.person.id) == id
}

/// Gives work that bears a member's number, under a name that no list has, to that member's team.
/// If they are in none, the work stands alone and the list of teams is in doubt.
fn give_by_number(students: &mut Vec<Student>, hand_ins: &mut [HandIn], mut stray: Student) {
    let member = students.iter().find(|it| has_id(it, &stray.person.id));
    if let Some(team) = member.and_then(|member| member.team.clone()) {
        let number = Some(TeamNumber::OfMember);
        return give_to_team(students, hand_ins, stray.own[0], &team, number);
    }
    let name = listed([&stray.person.name]);
    let note = format!("The download has {name}, which the list of teams lacks. Add its members.");
    for student in students.iter_mut().filter(|it| it.team.is_none()) {
        student.doubt.get_or_insert_with(|| note.clone());
    }
    stray.person.id = format!("{} ({})", stray.person.id, stray.person.name);
    stray.attention.push(NoticeKind::Team.notice(note));
    students.push(stray);
}

fn add_standings(
    roster: &Table,
    vendor: &dyn Vendor,
    students: &mut [Student],
    hand_ins: &mut [HandIn],
) {
    for student in students {
        let Some(row) = student.row else { continue };
        let standing = vendor.standing(roster, row);
        for &hand_in in &student.own {
            hand_ins[hand_in].add_standing(&standing);
        }
        student.extended_to = standing.extended_to;
        if student.own.is_empty() {
            student.attention.extend(standing.attention);
        }
        if standing.is_submitted {
            student.doubt.get_or_insert_with(|| {
                "The roster lists a submission that the download lacks. Download again.".into()
            });
        }
    }
}

/// What any member handed in counts for all, and so does a doubt whether one has.
fn pool(students: &mut [Student]) {
    let mut teams: BTreeMap<String, Vec<&mut Student>> = BTreeMap::new();
    for student in students {
        if let Some(team) = student.team.clone() {
            teams.entry(team).or_default().push(student);
        }
    }
    for members in teams.into_values() {
        let mut counted: Vec<_> = members
            .iter()
            .flat_map(|it| it.own.iter().copied())
            .collect();
        counted.sort_unstable();
        counted.dedup();
        let doubt = members.iter().find_map(|member| member.doubt.clone());
        for member in members {
            member.counted.clone_from(&counted);
            member.doubt = member.doubt.take().or(doubt.clone());
        }
    }
}
