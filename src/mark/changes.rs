//! What has changed under a decision since it was made. The decision stands, and is queued.

use crate::model::*;

/// One student, as they are now.
pub struct Present<'a> {
    pub id: &'a str,
    pub source: Option<String>,
    pub uploads: Option<&'a String>,
    pub group: Option<&'a str>,
    /// The ids of all whose work it is, sorted.
    pub team: Vec<String>,
}

impl Present<'_> {
    pub fn has_new_uploads<T>(&self, entry: &Entry<T>) -> bool {
        let both = entry.context.uploads.as_ref().zip(self.uploads);
        both.is_some_and(|(then, now)| then != now)
    }

    /// `seen` is the digest of the source that the entry's author saw. `since` says what they did.
    pub fn other_work<T>(
        &self,
        entry: &Entry<T>,
        seen: &Option<String>,
        since: &str,
    ) -> Option<Notice> {
        let is_chosen = entry.context.uploads.is_some() && !self.has_new_uploads(entry);
        let text = match (*seen == self.source, is_chosen) {
            (true, _) if !self.has_new_uploads(entry) => return None,
            (false, true) => format!("Other files count since {since}"),
            _ => format!("Has resubmitted since {since}"),
        };
        Some(NoticeKind::Resubmitted.notice(text))
    }

    /// Its id holds the team, so that settling one change does not settle the next.
    pub fn other_team<T>(&self, entry: &Entry<T>, since: &str) -> Option<Notice> {
        let then = entry
            .context
            .team
            .as_ref()
            .filter(|&team| *team != self.team)?;
        let notice = NoticeKind::Regrouped.notice(format!(
            "The team has changed since {since} It was {}, and is {}.",
            then.join(" and "),
            self.team.join(" and ")
        ));
        Some(notice.about(&format!("{}/{}", entry.id, Digest::of(&self.team).short())))
    }

    /// For what was given to the group `named`. A new case gives the same failure a new name, so
    /// that alone holds no mark back.
    pub fn other_group<T>(&self, entry: &Entry<T>, named: &str, since: &str) -> Option<Notice> {
        let now = match self.group {
            Some(now) if now == named => return None,
            Some(now) => format!("Is in the group {now}"),
            None => "Passes every case".to_owned(),
        };
        let is_renamed = [self.group, Some(named)]
            .iter()
            .all(|it| it.is_some_and(|it| it.contains(BY_OUTPUT)));
        let text = format!("{now}, and was in {named} when {since}");
        let about = format!("{}/{}", entry.id, Digest::of(&self.group).short());
        Some(Notice {
            holds_mark: !is_renamed,
            ..NoticeKind::Regrouped.notice(text).about(&about)
        })
    }
}
