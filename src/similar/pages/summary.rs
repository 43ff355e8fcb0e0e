//! What `labgrade similar` prints.

use std::path::Path;

use super::survey::Survey;
use crate::report::safe;
use crate::report::style::{STRONG, paint};
use crate::report::text_page::TextPage;
use crate::text::{escape, plural, some_joined, some_of};

const MOST_CLUSTERS: usize = 10;
const MOST_NAMES: usize = 6;

impl Survey<'_> {
    pub fn summary(&self, out: &Path) -> String {
        let mut page = TextPage::default();
        let earlier = self.compared_earlier();
        let earlier = if earlier > 0 {
            format!(", with {earlier} of earlier classes")
        } else {
            String::new()
        };
        let headline = format!(
            "{} compared{earlier}: {} flagged, in {}.",
            plural(self.compared(), "student"),
            plural(self.flagged().count(), "pair"),
            plural(self.ranking.clusters.len(), "cluster")
        );
        page.line(paint(STRONG, headline));
        page.paragraph("", &self.baseline());
        page.gap();
        let clusters = self.clusters();
        for cluster in clusters.iter().take(MOST_CLUSTERS) {
            page.paragraph(
                &format!("  {:.2}  ", cluster.pairs[0].score),
                &self.labels(cluster.members, ", "),
            );
        }
        if clusters.len() > MOST_CLUSTERS {
            page.line(format!(
                "        and {} more",
                clusters.len() - MOST_CLUSTERS
            ));
        }
        page.gap();
        if !self.ranking.identical.is_empty() {
            let sets = self
                .ranking
                .identical
                .iter()
                .map(|authors| self.labels(authors, " = "));
            page.paragraph(
                "",
                &format!("Identical work: {}.", some_of(sets, MOST_CLUSTERS)),
            );
        }
        if !self.left_out.is_empty() {
            let names = self.left_out.iter().map(|entry| safe::name(&entry.what));
            let names = some_of(names, MOST_NAMES);
            page.paragraph("", &format!("Not compared: {names}. The page says why."));
        }
        page.line(format!(
            "Open {}",
            escape(out.join("index.html").as_os_str().as_encoded_bytes())
        ));
        page.finish()
    }

    fn labels(&self, authors: &[usize], between: &str) -> String {
        let labels = authors
            .iter()
            .map(|&author| safe::name(&self.authors[author].label()));
        some_joined(labels, MOST_NAMES, between)
    }
}
