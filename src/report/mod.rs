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
pub mod sheet;
mod source;
pub mod style;
mod summary;
mod text;
mod view;
pub mod words;
pub mod zipped;

pub use class_page::class_page;
pub use page::STYLE;
pub use source::Source;
pub use summary::summary;
pub use view::View;
