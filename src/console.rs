//! What a command says on standard error while it works.

use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use parking_lot::Mutex;

/// A log gets a line this often.
const BETWEEN_LINES: Duration = Duration::from_secs(20);

/// A message that cannot be shown is no reason to stop.
pub fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// A bar on a terminal, and elsewhere a line now and then. It ends when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    /// The steps that are under way, the oldest first.
    begun: Arc<Mutex<Vec<(String, Instant)>>>,
    _is_alive: Sender<()>,
}

/// `steps` is 0 for work that is not counted.
pub fn progress(steps: usize, verb: &'static str) -> Progress {
    let is_logged = !std::io::stderr().is_terminal();
    Progress::start(steps, verb, BETWEEN_LINES, is_logged.then_some(tell))
}

impl Progress {
    fn start(
        steps: usize,
        verb: &'static str,
        period: Duration,
        log: Option<impl Fn(String) + Send + 'static>,
    ) -> Self {
        let template = match steps {
            0 => "{msg}",
            _ => "{msg} [{bar:32}] {pos}/{len}, {eta} left",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(steps as u64)
            .with_style(style.progress_chars("=> "))
            .with_message(verb);
        bar.tick();
        let (is_alive, ended) = mpsc::channel();
        let begun = Arc::<Mutex<Vec<(String, Instant)>>>::default();
        let (watched, under_way) = (bar.clone(), begun.clone());
        let progress = Self {
            bar,
            begun,
            _is_alive: is_alive,
        };
        let Some(log) = log else {
            return progress;
        };
        // Without the thread, only the lines are lost.
        let _ = std::thread::Builder::new().spawn(move || {
            while ended.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                let (done, spent) = (watched.position(), watched.elapsed());
                let mut line = match done {
                    0 => format!("{verb}, for {} so far", HumanDuration(spent)),
                    _ => {
                        let left =
                            spent.mul_f64((steps as u64).saturating_sub(done) as f64 / done as f64);
                        format!(
                            "{verb}: {done} of {steps}, about {} left",
                            HumanDuration(left)
                        )
                    }
                };
                let oldest = under_way.lock().first().cloned();
                if let Some((name, since)) = oldest.filter(|it| it.1.elapsed() >= period / 2) {
                    line += &format!("; {name} has taken {}", HumanDuration(since.elapsed()));
                }
                log(line);
            }
        });
        progress
    }

    pub fn step(&self) {
        self.bar.inc(1);
    }

    /// A step that the log names if it is slow.
    pub fn step_for<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        let own = (crate::text::escape(name), Instant::now());
        self.begun.lock().push(own.clone());
        let done = work();
        self.begun.lock().retain(|it| *it != own);
        self.step();
        done
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Turns on what `tracing::debug!` says.
pub fn start_debug_log() {
    tracing_subscriber::fmt()
        .with_max_level(tracing::Level::DEBUG)
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_writer(std::io::stderr)
        .init();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_hears_how_far_the_work_is_until_it_ends() {
        let (log, lines) = mpsc::channel();
        let period = Duration::from_millis(1);
        let progress = Progress::start(3, "Grading", period, Some(move |it| log.send(it).unwrap()));
        assert!(lines.recv().unwrap().starts_with("Grading, for "));
        let named = progress.step_for("ann", || lines.iter().find(|it| it.contains("; ")));
        assert!(named.unwrap().contains("; ann has taken "));
        let counted = lines.iter().find(|it| !it.starts_with("Grading, for "));
        assert!(counted.unwrap().starts_with("Grading: 1 of 3, about "));
        drop(progress);
        assert!(lines.iter().all(|it| it.starts_with("Grading: 1 of 3")));
    }
}
