//! Keeps the folder's marks and reports up with the log, behind the marker's back. A change is
//! safe before this starts: whatever is cut short here, the next command finishes.

use std::thread::sleep;
use std::time::{Duration, Instant};

use super::session::SharedSession;
use crate::console::tell;
use crate::error::{Error, Result};
use crate::grade::{Grading, MachineNeed, picks_differ, republish};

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
    loop {
        sleep(LOOK_EVERY);
        let outcome = match &pool {
            Ok(pool) => pool.install(|| publish_if_due(session, &mut pause)),
            Err(_) => publish_if_due(session, &mut pause),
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

fn publish_if_due(shared: &SharedSession, pause: &mut Duration) -> Result<()> {
    let mut session = shared.lock();
    session.catch_up()?;
    if !session.is_behind() || session.last_change.elapsed() < *pause {
        return Ok(());
    }
    session.is_publishing = true;
    let folder = session.folder.clone();
    let state = session.state.clone();
    let has_new_files = picks_differ(&session.entries, &session.published);
    drop(session);

    let start = Instant::now();
    let published = match has_new_files {
        true => Grading::again(state.options, &folder)
            .and_then(|grading| grading.run(MachineNeed::OnlyToExamine).map(drop))
            .map_err(|why| Error::input(format!("A choice of files cannot be graded: {why}"))),
        false => republish(&folder, state).map(drop),
    };
    *pause = start.elapsed().clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
    shared.lock().is_publishing = false;
    published
}
