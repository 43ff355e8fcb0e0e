//! Looking for blocks that a program allocates and loses.

use super::Runner;
use super::executables::Executable;
use super::program::{Program, Repeat};
use crate::build::Variant;
use crate::build::leaks::{Lost, REPORT};
use crate::c::sanitizer;
use crate::error::Result;
use crate::model::{Case, Digest, Input, Limits, NamedFile};

const LEAKY: &str = "#include <stdlib.h>\nint main(void) { return malloc(1) == NULL; }\n";

impl Runner {
    /// Whether a program with a known leak is caught.
    pub(super) fn finds_leaks(&self) -> Result<bool> {
        let key = Digest::of(&("finds leaks", self.toolchain.digest));
        self.store.get_or_make(key, || {
            let sources = [NamedFile {
                name: "leak.c".to_owned(),
                bytes: LEAKY.into(),
            }];
            let program = self.program_alone(&sources, Variant::LeakChecked)?;
            let limits = self.rules.limits;
            Ok(!program.lost(&Input::default(), limits)?.is_empty())
        })
    }
}

impl Program<'_> {
    /// What its own lines lose in each of these cases. A run that does not reach its end, such as
    /// one that the check makes too slow, loses nothing.
    pub fn leaks(&self, cases: &[&Case]) -> Result<Vec<Vec<Lost>>> {
        let runs: Vec<_> = (cases.iter())
            .map(|case| (&case.input, self.runner.limits_for(case)))
            .collect();
        let key = Digest::of(&("leaks", self.digest, &runs));
        self.runner.store.get_or_make(key, || {
            let checked = self.rebuilt(Variant::LeakChecked)?;
            let runs = runs.iter();
            runs.map(|&(input, limits)| checked.lost(input, limits))
                .collect()
        })
    }

    fn lost(&self, input: &Input, limits: Limits) -> Result<Vec<Lost>> {
        if !self.build.succeeded {
            return Ok(Vec::new());
        }
        let Executable::At(executable) = self.executables.for_input(input)? else {
            return Ok(Vec::new());
        };
        let run = self.run(input, sanitizer::with_overhead(limits), Repeat::First)?;
        let report = NamedFile::find(&run.files, REPORT).unwrap_or_default();
        let toolchain = &self.runner.toolchain;
        toolchain.lost_by(&self.executables.own, &executable, report)
    }
}
