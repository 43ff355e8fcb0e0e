//! What a command says on standard error while it works.

use std::io::Write;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A message that cannot be shown is no reason to stop.
pub fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// Shown only on a terminal.
pub fn progress(steps: usize, verb: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{bar:32}] {pos}/{len}, {eta} left")
        .expect("the template is valid");
    ProgressBar::new(steps as u64)
        .with_style(style.progress_chars("=> "))
        .with_message(verb)
        .with_finish(ProgressFinish::AndClear)
}

/// Turns on what `tracing::debug!` says.
pub fn start_debug_log() {
    tracing_subscriber::fmt()
        .with_max_level(tracing::Level::DEBUG)
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_writer(std::io::stderr)
        .init();
}
