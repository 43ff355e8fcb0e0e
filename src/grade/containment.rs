//! Deciding how a class's programs are contained.

use std::path::Path;

use crate::error::{Error, Result};
use crate::sandbox::{self, Containment};

/// `secrets` are the folders that no submission may read.
pub fn containment(is_waived: bool, secrets: &[&Path]) -> Result<Containment> {
    if is_waived {
        return Ok(Containment::LimitsOnly);
    }
    let containment = Containment::probe().map_err(|why| {
        Error::grader(format!(
            "submissions cannot be contained here, so nobody was marked: {why}\nTo run them with \
             limits only, with access to all your files, pass --no-containment."
        ))
    })?;
    let temporary = std::env::temp_dir();
    let mut folders = secrets.iter().copied().chain([temporary.as_path()]);
    match folders.find(|path| sandbox::exposes(path)) {
        Some(path) => Err(Error::input(format!(
            "{} is in a system folder, which submissions can read. Move it elsewhere, such as \
             your home folder.",
            path.display()
        ))),
        None => Ok(containment),
    }
}

/// What a run's results have to say about the containment that they name.
pub fn warning(containment: &str) -> Option<String> {
    let warning = "Submissions ran with limits only: any of them could have read the tests, or \
                   changed your files.";
    (containment == Containment::LimitsOnly.to_string()).then(|| warning.to_owned())
}
