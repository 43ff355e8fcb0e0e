//! The output folder: what it remembers, its records, and publishing into it.

mod entries;
mod journal;
mod layout;
mod log;
mod options;
mod output;
mod records;
mod results;
mod similarity_link;
mod spreadsheet;
mod state;
mod stored;

pub use self::entries::{
    current_entries, current_files, overrides_file, read_entries, read_overrides,
};
pub use self::layout::{GENERATED_TESTS, RESULTS, ReportPaths, STUDENTS};
pub use self::log::{LogWriter, copy_log, log_files, read_log};
pub use self::options::{Options, Place};
pub use self::output::{OutputFolder, holds_other};
pub use self::records::{Records, Roll};
pub use self::results::{read_results, read_versioned};
pub use self::similarity_link::SimilarityLink;
pub use self::state::{ClassRecord, State};
