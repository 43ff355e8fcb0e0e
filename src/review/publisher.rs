//! Keeps the folder's marks and reports up with the log, behind the marker's back. A change is
//! safe before this starts: whatever is cut short here, the next command finishes.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::session::SharedSession;
use crate::console::tell;
use crate::error::{Result, bail};
use crate::grade::{Grading, MachineNeed, republish};
use crate::intake::Picks;
use crate::store::State;

const LOOK_EVERY: Duration = Duration::from_millis(100);
/// Keys come in bursts, and each burst is published once: after a pause as long as publishing last
/// took, within these bounds.
const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const RETRY_AFTER: Duration = Duration::from_secs(3);

pub fn keep_up(session: &SharedSession) {
    // In a pool of its own, it does not keep the page's questions waiting.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    let mut pause = SHORTEST_PAUSE;
    let mut tried = None;
    loop {
        sleep(LOOK_EVERY);
        let outcome = match &pool {
            Ok(pool) => pool.install(|| publish_if_due(session, &mut pause, &mut tried)),
            Err(_) => publish_if_due(session, &mut pause, &mut tried),
        };
        let failure = outcome.err().map(|error| error.to_string());
        let earlier = std::mem::replace(&mut session.lock().publishing_failure, failure.clone());
        if let Some(failure) = failure {
            if earlier.as_ref() != Some(&failure) {
                let shown = crate::text::escape_lines(failure);
                tell(format_args!(
                    "warning: the reports are not up to date: {shown}"
                ));
            }
            sleep(RETRY_AFTER);
        }
    }
}

/// `tried` are the choices of files that were last graded, or failed to be.
fn publish_if_due(
    shared: &SharedSession,
    pause: &mut Duration,
    tried: &mut Option<Picks>,
) -> Result<()> {
    let mut session = shared.lock();
    session.catch_up()?;
    let picks = Picks::among(&session.entries.overrides);
    if session.entries.awaiting_files.is_empty() {
        (*tried, session.picks_failure) = (None, None);
    }
    let has_new_files =
        !session.entries.awaiting_files.is_empty() && Some(&picks) != tried.as_ref();
    if !(session.is_behind() || has_new_files) || session.last_change.elapsed() < *pause {
        return Ok(());
    }
    session.is_publishing = true;
    let folder = session.folder.clone();
    let state = session.state.clone();
    drop(session);

    let start = Instant::now();
    let mut unread = None;
    if has_new_files {
        *tried = Some(picks);
        unread = grade_chosen_files(&state, &folder).err();
    }
    let published = match has_new_files && unread.is_none() {
        true => Ok(()),
        false => republish(&folder, state).map(drop),
    };
    *pause = start.elapsed().clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
    let mut session = shared.lock();
    session.is_publishing = false;
    if has_new_files {
        session.picks_failure =
            unread.map(|why| format!("The choice of files is saved, and not graded: {why}"));
    }
    published
}

/// One student's files are no reason to mark the class by a rubric that may be half edited.
fn grade_chosen_files(state: &State, folder: &Path) -> Result<()> {
    let grading = Grading::again(state.options.clone(), folder)?;
    if !grading.is_same_as(state) {
        bail!(
            "the rubric or its tests have changed. Run `labgrade regrade {}` when they are ready.",
            folder.display()
        );
    }
    grading.run(MachineNeed::OnlyToExamine).map(drop)
}
