//! Results as text, pages and gradebooks.

mod case;
mod class;
mod class_page;
mod diff;
pub mod gradebook;
pub mod gradescope;
pub mod page;
pub mod safe;
pub mod shape;
mod source;
pub mod style;
mod summary;
mod text;
pub mod text_page;
mod view;
pub mod words;
pub mod zipped;

pub use class_page::class_page;
pub use page::STYLE;
pub use source::SourceView;
pub use summary::{changes, moved, summary};
pub use view::ReportView;
