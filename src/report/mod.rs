//! Results as text, pages and gradebooks.

mod attention;
mod board;
mod case;
mod class;
mod class_page;
mod diff;
pub mod gradebook;
pub mod gradescope;
mod page;
mod replay;
mod safe;
pub mod shape;
mod sheet;
pub mod similarity;
mod source;
mod style;
mod summary;
mod text;
mod tournament;
mod view;
mod words;
pub mod zipped;

pub use attention::reasons_for_attention;
pub use class_page::class_page;
pub use page::STYLE;
pub use replay::replay_text;
pub use source::Source;
pub use summary::summary;
pub use tournament::Standings;
pub use view::View;
