//! The output folder: what it remembers, its records, and publishing into it.

mod entries;
mod exports;
mod journal;
mod layout;
mod log;
mod migrate;
mod options;
mod output;
mod override_sheet;
mod overrides;
mod records;
mod results;
mod similarity_link;
mod spreadsheet;
mod state;
mod stored;

pub use self::entries::{EntryFiles, all_entries, entry_paths, file_warnings, with_known_dates};
pub use self::exports::{note_sent, write_export};
pub use self::journal::Journal;
pub use self::layout::{
    CLASS_PAGE, GENERATED_TESTS, GRADES, OVERRIDES, RESULTS, ReportPaths, STUDENTS, is_own_place,
    unsent_text_path,
};
pub use self::log::{LogWriter, add_to_log, log_command, log_files, read_log};
pub use self::migrate::date_by_results;
pub use self::options::{Options, StoredPath};
pub use self::output::{OutputFolder, holds_other};
pub use self::override_sheet::{LabMatch, is_spreadsheet, lab_cells, labs_in};
pub use self::records::{RecordIndex, Records};
pub use self::results::{read_first_release, read_versioned};
pub use self::similarity_link::SimilarityLink;
pub use self::state::{ClassRecord, State};
