//! Compiling the lab's own sources once, where each student's build would make the same object.

use itertools::Itertools;
use serde_bytes::ByteBuf;

use super::plan::{BuildPlan, Unit};
use super::toolchain::{TOOL_LIMITS, Toolchain};
use super::variant::Variant;
use crate::error::Result;
use crate::model::{Digest, NamedFile};
use crate::sandbox::scratch::written_file;

/// The name of the source that we add to a harness.
pub const HARNESS_RUNTIME: &str = "labgrade-harness.c";

const OBJECT: &str = ".object.o";

impl Toolchain {
    /// It is compiled in a folder of only those files that it is known by, so nothing else of one
    /// student's can reach another's program.
    ///
    /// `None` for a student's unit, and for one that the compiler has anything to say of there.
    pub(super) fn staff_object(
        &self,
        plan: &BuildPlan,
        unit: &Unit,
        files: &[NamedFile],
        variant: Variant,
    ) -> Result<Option<Vec<u8>>> {
        let is_staffs = self.rules.supplies(&unit.source) || unit.source == HARNESS_RUNTIME;
        if !is_staffs || plan.units.len() == 1 {
            return Ok(None);
        }
        let seen = seen_by(unit, &[&plan.generated, files].concat());
        let how = (&unit.source, &unit.compile, variant);
        let key = Digest::of(&(how, self.header_flags(files)?, &seen));
        let compile = || {
            let folder = self.scratch.folder_with(&seen)?;
            // A line of a student's header must not be placed in a folder that is gone.
            let relative = format!("-fdebug-prefix-map={}=.", folder.display());
            let more = ["-c", "-o", OBJECT, &relative];
            let build = self.compile(unit, &folder, files, variant, &more)?;
            let object = written_file(&folder, OBJECT, TOOL_LIMITS.disk);
            let object = object.filter(|_| build.succeeded && build.log.is_empty());
            Ok(object.map(|it| ByteBuf::from(it.bytes)))
        };
        let object = (self.staff_objects).get_or_make(Some(key), compile, |_| true)?;
        Ok(object.map(ByteBuf::into_vec))
    }
}

/// The unit's source, every header, and any other file that one of those names.
fn seen_by(unit: &Unit, files: &[NamedFile]) -> Vec<NamedFile> {
    let is_read = |file: &&NamedFile| file.is_header() || file.name == unit.source;
    let read = files.iter().filter(is_read).collect_vec();
    let is_named = |file: &NamedFile| {
        let name = file.base_name();
        !name.is_empty() && read.iter().any(|it| it.mentions(name))
    };
    let seen = files.iter().filter(|it| is_read(it) || is_named(it));
    seen.cloned().collect()
}
