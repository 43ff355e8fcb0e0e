//! Settling one kind of notice for many students in one step.

use std::path::Path;

use super::session::ReviewSession;
use crate::error::{Result, bail};
use crate::model::{Decision, NoticeKind, Settled};

/// For these students, or with none, for all who have such a notice open. Gives their ids.
pub fn settle(
    folder: &Path,
    marker: &str,
    kind: NoticeKind,
    students: &[String],
) -> Result<Vec<String>> {
    ReviewSession::open(folder, marker)?.settle_all(kind, students)
}

impl ReviewSession {
    pub(super) fn settle_all(
        &mut self,
        kind: NoticeKind,
        students: &[String],
    ) -> Result<Vec<String>> {
        if !kind.can_be_settled() {
            bail!(
                "{kind} cannot be settled, since there is no mark to let stand. Give one in `labgrade review` or an override."
            );
        }
        let (mut drafts, mut ids) = (Vec::new(), Vec::new());
        for id in self
            .state
            .index
            .keys()
            .filter(|id| students.is_empty() || students.contains(id))
        {
            let notices = self.student(id)?.sheet.result.notices;
            for notice in notices
                .into_iter()
                .filter(|it| it.kind == kind && !it.settled)
            {
                drafts.push(
                    Decision::Settled(Settled {
                        student: id.clone(),
                        notice: notice.id,
                    })
                    .into(),
                );
                ids.push(id.clone());
            }
        }
        if let Some(id) = students.iter().find(|id| !ids.contains(id)) {
            self.student(id)?;
            bail!("{id} has no open notice of the kind {kind}, so nothing was settled");
        }
        self.save(drafts)?;
        ids.dedup();
        Ok(ids)
    }
}
