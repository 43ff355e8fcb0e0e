//! From matches between programs to pairs of students, and their clusters.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::flag::Flagger;
use super::model::{Author, AuthorPair, Ranking};
use super::program::ComparedProgram;
use super::score;
use super::traits::{Indexes, TraitView};

/// A match lists at most so many pairs in full: enough for 32 identical hand-ins. Beyond
/// that each student is paired with one other, since thousands would make millions of pairs.
const MOST_PAIRS: usize = 1024;

pub fn rank(authors: &[Author], programs: &[ComparedProgram], indexes: &Indexes) -> Ranking {
    let has_code = |program: &usize| {
        indexes.own_steps[*program] > 0 || indexes[TraitView::Wording].total(*program) > 0.0
    };
    let compared: Vec<_> = (0..programs.len()).filter(has_code).collect();
    let students: Vec<_> = programs
        .iter()
        .map(|program| head_count(program.authors.iter().map(|&author| &authors[author])))
        .collect();
    let matches = score::matches(indexes, &compared, |a, b| {
        let mut pairs = programs[a]
            .authors
            .iter()
            .flat_map(|a| programs[b].authors.iter().map(move |b| [*a, *b]));
        students[a] + students[b] > 0 && pairs.any(|pair| may_pair(authors, pair))
    });
    let people = head_count(authors.iter().filter(|it| !it.files.is_empty()));
    let flagger = Flagger::new(indexes, &students, people, &matches);

    let mut pairs = Vec::new();
    for found in &matches {
        let is_flagged = flagger.flags(found);
        let pair = AuthorPair {
            authors: [0; 2],
            programs: found.programs,
            score: found.score(),
            is_flagged,
        };
        let sides = found.programs.map(|program| &programs[program].authors[..]);
        pairs.extend(
            author_pairs(authors, sides, is_flagged)
                .into_iter()
                .map(|[a, b]| {
                    // One id in two years may be one student, who is taking the course again.
                    let is_flagged = is_flagged && authors[a].id != authors[b].id;
                    in_order(AuthorPair {
                        authors: [a, b],
                        is_flagged,
                        ..pair
                    })
                }),
        );
    }
    // Two students are as alike as their most telling two programs.
    pairs.sort_by(|a, b| {
        (a.authors, b.is_flagged)
            .cmp(&(b.authors, a.is_flagged))
            .then(b.score.total_cmp(&a.score))
    });
    pairs.dedup_by_key(|pair| pair.authors);
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score));

    let mut is_compared = vec![false; authors.len()];
    for &author in compared
        .iter()
        .flat_map(|&program| &programs[program].authors)
    {
        is_compared[author] = true;
    }
    let handed_in = compared.iter().map(|&program| &programs[program].authors);
    let identical =
        handed_in.filter(|all| all.iter().any(|&other| may_pair(authors, [all[0], other])));
    Ranking {
        identical: identical.unique().cloned().collect(),
        clusters: clusters(authors.len(), &pairs),
        pairs,
        baseline: flagger.baseline,
        without_code: (0..authors.len())
            .filter(|&author| !is_compared[author])
            .collect(),
    }
}

/// How many of `authors` are in this class, where a team counts once.
fn head_count<'a>(authors: impl Iterator<Item = &'a Author>) -> usize {
    let current = authors.filter(|author| author.earlier.is_none());
    let units = current.map(|author| author.team.as_ref().ok_or(&author.id));
    units.collect::<HashSet<_>>().len()
}

fn may_pair(authors: &[Author], pair: [usize; 2]) -> bool {
    let [a, b] = pair.map(|author| &authors[author]);
    (a.earlier.is_none() || b.earlier.is_none()) && !a.may_share_with(b)
}

fn author_pairs(authors: &[Author], mut sides: [&[usize]; 2], is_flagged: bool) -> Vec<[usize; 2]> {
    let is_swapped = sides[0].len() > sides[1].len();
    sides.sort_by_key(|side| side.len());
    let count = sides[0].len() * sides[1].len();
    let is_worth_listing = is_flagged || sides[0] == sides[1] || count <= MOST_PAIRS / 16;
    let each = if is_worth_listing && count <= MOST_PAIRS {
        usize::MAX
    } else {
        1
    };
    let mut pairs = Vec::new();
    for &one in sides[0] {
        let all = sides[1].iter().map(|&other| {
            if is_swapped {
                [other, one]
            } else {
                [one, other]
            }
        });
        pairs.extend(all.filter(|&pair| may_pair(authors, pair)).take(each));
    }
    pairs
}

fn in_order(mut pair: AuthorPair) -> AuthorPair {
    if pair.authors[0] > pair.authors[1] {
        pair.authors.reverse();
        pair.programs.reverse();
    }
    pair
}

fn clusters(authors: usize, pairs: &[AuthorPair]) -> Vec<Vec<usize>> {
    let flagged = pairs
        .iter()
        .filter(|pair| pair.is_flagged)
        .map(|pair| pair.authors);
    let mut links: HashMap<usize, Vec<usize>> = HashMap::new();
    for [a, b] in flagged.clone() {
        links.entry(a).or_default().push(b);
        links.entry(b).or_default().push(a);
    }
    let mut is_placed = vec![false; authors];
    let mut clusters = Vec::new();
    for [first, _] in flagged {
        let mut members = Vec::new();
        let mut waiting = vec![first];
        while let Some(author) = waiting.pop() {
            if !std::mem::replace(&mut is_placed[author], true) {
                members.push(author);
                waiting.extend(&links[&author]);
            }
        }
        members.sort_unstable();
        clusters.extend((!members.is_empty()).then_some(members));
    }
    clusters
}
