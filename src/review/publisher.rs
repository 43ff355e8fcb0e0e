//! Keeps the folder's marks and reports up with the log, behind the marker's back. A change is
//! safe before this starts: whatever is cut short here, the next command finishes.

use std::thread::sleep;
use std::time::Duration;

use super::desk::SharedDesk;
use crate::console::tell;
use crate::error::{Error, Result};
use crate::grade::{Grading, MachineNeed, picks_differ, republish};

const LOOK_EVERY: Duration = Duration::from_millis(100);
/// Keys come in bursts, and each burst is published once.
const QUIET: Duration = Duration::from_millis(200);
const RETRY_AFTER: Duration = Duration::from_secs(3);

pub fn keep_up(desk: &SharedDesk) {
    // In a pool of its own, it does not keep the page's questions waiting.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    loop {
        sleep(LOOK_EVERY);
        let outcome = match &pool {
            Ok(pool) => pool.install(|| publish_if_due(desk)),
            Err(_) => publish_if_due(desk),
        };
        let failure = outcome.err().map(|error| error.to_string());
        let earlier = std::mem::replace(&mut desk.lock().publishing_failure, failure.clone());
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

fn publish_if_due(shared: &SharedDesk) -> Result<()> {
    let mut desk = shared.lock();
    desk.catch_up()?;
    if !desk.is_behind() || desk.last_change.elapsed() < QUIET {
        return Ok(());
    }
    desk.is_publishing = true;
    let folder = desk.folder.clone();
    let state = desk.state.clone();
    let has_new_files = picks_differ(&desk.entries, &state.entries);
    drop(desk);

    let published = match has_new_files {
        true => Grading::again(state.options, &folder)
            .and_then(|grading| grading.run(MachineNeed::OnlyToExamine).map(drop))
            .map_err(|why| Error::input(format!("A choice of files cannot be graded: {why}"))),
        false => republish(&folder, state).map(drop),
    };
    shared.lock().is_publishing = false;
    published
}
