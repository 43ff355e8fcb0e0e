//! What all the outputs of one search share: the ranking, and which pairs have a page.

use std::collections::{BTreeSet, HashMap};

use crate::report::gradebook::{text_cell, to_csv};
use crate::report::words::name_and_id;
use crate::similar::model::{Author, AuthorPair, Baseline, LeftOut, Ranking};

/// So many of the best pairs that are not flagged are listed too.
const RUNNERS_UP: usize = 10;

pub struct Survey<'a> {
    pub title: String,
    pub date: jiff::civil::Date,
    pub authors: &'a [Author],
    pub ranking: &'a Ranking,
    pub left_out: BTreeSet<&'a LeftOut>,
    /// By the pair's authors, the number of its page, which is its line in the ranking.
    pages: HashMap<[usize; 2], usize>,
}

/// Students whom flagged pairs connect.
pub struct Cluster<'a> {
    pub members: &'a [usize],
    /// The best first.
    pub pairs: Vec<&'a AuthorPair>,
}

impl<'a> Survey<'a> {
    pub fn new(
        title: String,
        authors: &'a [Author],
        ranking: &'a Ranking,
        left_out: &'a [LeftOut],
        most_pages: usize,
    ) -> Self {
        let mut survey = Self {
            title,
            date: jiff::Timestamp::now()
                .to_zoned_datetime(jiff::tz::TimeZone::system())
                .date(),
            authors,
            ranking,
            left_out: left_out.iter().collect(),
            pages: HashMap::new(),
        };
        // Each cluster gets a page, then each flagged student, before any gets a second.
        let mut is_shown = vec![false; authors.len()];
        let mut has_page = vec![false; ranking.clusters.len()];
        let clusters = survey.cluster_of_each();
        let mut wanted = Vec::new();
        for (pair, number) in ranking
            .pairs
            .iter()
            .zip(1..)
            .filter(|(pair, _)| pair.is_flagged)
        {
            let was_shown = pair
                .authors
                .map(|author| std::mem::replace(&mut is_shown[author], true));
            let cluster_had_page =
                std::mem::replace(&mut has_page[clusters[pair.authors[0]]], true);
            wanted.push((
                cluster_had_page,
                was_shown == [true; 2],
                number,
                pair.authors,
            ));
        }
        wanted.sort_unstable();
        let flagged = wanted
            .into_iter()
            .map(|(.., number, authors)| (authors, number));
        let runners_up = survey
            .runners_up()
            .map(|(pair, number)| (pair.authors, number));
        survey.pages = flagged.chain(runners_up).take(most_pages).collect();
        survey
    }

    /// For each author in a cluster, its place in the list.
    fn cluster_of_each(&self) -> Vec<usize> {
        let mut clusters = vec![0; self.authors.len()];
        for (number, members) in self.ranking.clusters.iter().enumerate() {
            members.iter().for_each(|&author| clusters[author] = number);
        }
        clusters
    }

    pub fn clusters(&self) -> Vec<Cluster<'a>> {
        let all = self.ranking.clusters.iter();
        let mut clusters: Vec<_> = all
            .map(|members| Cluster {
                members,
                pairs: Vec::new(),
            })
            .collect();
        let places = self.cluster_of_each();
        self.flagged()
            .for_each(|pair| clusters[places[pair.authors[0]]].pairs.push(pair));
        clusters
    }

    pub fn flagged(&self) -> impl Iterator<Item = &'a AuthorPair> {
        self.ranking.pairs.iter().filter(|pair| pair.is_flagged)
    }

    /// With their lines in the ranking: the best few, and then the best of each other student who
    /// scores enough for a flag. Where everyone writes the same, to name a few would accuse.
    pub fn runners_up(&self) -> impl Iterator<Item = (&'a AuthorPair, usize)> {
        let (most, least) = match self.ranking.baseline {
            Baseline::Uniform => (0, f32::INFINITY),
            Baseline::Varied { threshold, .. } => (RUNNERS_UP, threshold),
        };
        let mut is_named = vec![false; self.authors.len()];
        let unflagged = self
            .ranking
            .pairs
            .iter()
            .zip(1..)
            .filter(|(pair, _)| !pair.is_flagged);
        let listed = unflagged.enumerate().filter(move |(place, (pair, _))| {
            let were_named = pair
                .authors
                .map(|author| std::mem::replace(&mut is_named[author], true));
            *place < most || pair.score >= least && were_named != [true; 2]
        });
        listed.map(|(_, pair)| pair)
    }

    /// How many pairs only the table has.
    pub fn unlisted(&self) -> usize {
        self.ranking.pairs.len() - self.flagged().count() - self.runners_up().count()
    }

    pub fn lacks_pages(&self) -> bool {
        self.flagged().any(|pair| self.page_number(pair).is_none())
    }

    pub fn shown_pairs(&self) -> impl Iterator<Item = &'a AuthorPair> {
        self.ranking
            .pairs
            .iter()
            .filter(|pair| self.page_number(pair).is_some())
    }

    pub fn page_number(&self, pair: &AuthorPair) -> Option<usize> {
        self.pages.get(&pair.authors).copied()
    }

    /// It holds no name, so that the file can be passed on.
    pub fn pair_path(&self, pair: &AuthorPair) -> String {
        format!("pairs/{}.html", self.page_number(pair).unwrap_or_default())
    }

    pub fn is_uniform(&self) -> bool {
        self.ranking.baseline == Baseline::Uniform
    }

    /// How many students of this class were compared.
    pub fn compared(&self) -> usize {
        self.authors.len() - self.ranking.without_code.len() - self.compared_earlier()
    }

    pub fn compared_earlier(&self) -> usize {
        let is_earlier = |author: &Author| author.earlier.is_some();
        let without_code = self
            .ranking
            .without_code
            .iter()
            .map(|&author| &self.authors[author]);
        self.authors.iter().filter(|it| is_earlier(it)).count()
            - without_code.filter(|it| is_earlier(it)).count()
    }

    pub fn name(&self, author: usize) -> String {
        let author = &self.authors[author];
        let name = if author.name == author.id {
            ""
        } else {
            &author.name
        };
        name_and_id(name, &author.label())
    }

    /// What a score has to be to stand out in this class.
    pub fn baseline(&self) -> String {
        match self.ranking.baseline {
            _ if self.ranking.pairs.is_empty() => {
                "There are no two students to compare.".to_owned()
            }
            Baseline::Uniform => "Nobody is flagged: this lab is so small, or its solutions so \
                                  alike, that students write the same program without copying."
                .to_owned(),
            Baseline::Varied {
                usual: None,
                threshold,
            } => format!(
                "The class is too small to show how alike independent work is. A pair is flagged \
                 from {threshold:.2}, if it shares enough."
            ),
            Baseline::Varied {
                usual: Some(usual),
                threshold,
            } => format!(
                "In this class, ordinary work scores about {usual:.2} with its closest match. A \
                 pair is flagged from {threshold:.2}, if it shares enough that is rare."
            ),
        }
    }

    pub fn csv(&self) -> Vec<u8> {
        let ids: Vec<_> = self
            .authors
            .iter()
            .map(|author| text_cell(&author.label()))
            .collect();
        let rows = self.ranking.pairs.iter().map(|pair| {
            let [a, b] = pair.authors.map(|author| ids[author].clone());
            vec![
                a,
                b,
                format!("{:.4}", pair.score),
                pair.is_flagged.to_string(),
            ]
        });
        let header = ["a", "b", "score", "flagged"].map(String::from).to_vec();
        to_csv(csv::QuoteStyle::Necessary, [header].into_iter().chain(rows))
    }
}
