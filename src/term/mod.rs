//! A term's totals, from the output folders of its labs.

mod file;
mod labs;
mod page;
mod slip_days;
mod totals;

pub use self::labs::run;
