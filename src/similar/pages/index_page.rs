//! `index.html` of a search: the clusters, the next closest pairs, and what was not compared.

use std::collections::BTreeMap;

use askama::Template;

use super::survey::{Cluster, Survey};
use crate::report::page::render;
use crate::report::safe;
use crate::similar::model::AuthorPair;
use crate::text::{plural, some_of};

/// How many of a cluster's pairs are in view before the rest is folded away.
const UNFOLDED: usize = 6;
/// A cluster's pairs beyond so many are listed only if they have a page.
const MOST_PAIRS: usize = 30;
/// How many names a cluster's heading has.
const HEADING_NAMES: usize = 4;
const BINS: usize = 20;

#[derive(Template)]
#[template(path = "similarity.html", config = "src/report/askama.toml")]
struct IndexPage<'a> {
    survey: &'a Survey<'a>,
}

/// The students whose best score falls in one range.
#[derive(Clone, Copy, Default)]
struct ScoreBin {
    flagged: usize,
    others: usize,
}

impl Survey<'_> {
    pub fn index_page(&self) -> String {
        render(&IndexPage { survey: self })
    }
}

impl<'a> IndexPage<'a> {
    fn histogram(&self) -> [ScoreBin; BINS] {
        let mut bins = [ScoreBin::default(); BINS];
        let mut is_counted: Vec<_> = self
            .survey
            .authors
            .iter()
            .map(|it| it.earlier.is_some())
            .collect();
        for pair in self.survey.flagged().chain(&self.survey.ranking.pairs) {
            let bin = &mut bins[((pair.score * BINS as f32) as usize).min(BINS - 1)];
            for author in pair.authors {
                if !std::mem::replace(&mut is_counted[author], true) {
                    *(if pair.is_flagged {
                        &mut bin.flagged
                    } else {
                        &mut bin.others
                    }) += 1;
                }
            }
        }
        bins
    }

    fn names(&self, authors: &[usize]) -> Vec<String> {
        authors
            .iter()
            .map(|&author| self.survey.name(author))
            .collect()
    }

    fn heading(&self, cluster: &Cluster) -> String {
        some_of(self.names(cluster.members).iter(), HEADING_NAMES)
    }

    fn listed_pairs(&self, cluster: &Cluster<'a>) -> Vec<&'a AuthorPair> {
        let pairs = cluster.pairs.iter().copied().enumerate();
        let listed =
            pairs.filter(|(at, pair)| *at < MOST_PAIRS || self.survey.page_number(pair).is_some());
        listed.map(|(_, pair)| pair).collect()
    }

    fn left_out_by_reason(&self) -> BTreeMap<&'a str, Vec<&'a str>> {
        let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for entry in &self.survey.left_out {
            by_reason
                .entry(entry.reason.as_str())
                .or_default()
                .push(entry.what.as_str());
        }
        by_reason
    }
}

fn tallest(bins: &[ScoreBin]) -> usize {
    bins.iter()
        .map(|bin| bin.flagged + bin.others)
        .max()
        .unwrap_or(0)
        .max(1)
}
