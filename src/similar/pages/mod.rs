//! A search for copies as pages, a table and a few lines for the terminal.

mod index_page;
mod pair_page;
mod summary;
mod survey;

pub use survey::Survey;
