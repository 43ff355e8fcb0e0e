//! What a submission cannot do, how its runs end, and what survives an interruption.
//!
//! Every misbehaving program here stops by itself, and aims only at what its test made.
#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;

mod blame;
mod bytes;
mod differential;
mod escapes;
mod fallback;
mod interruptions;
mod lab;
mod refusals;
mod regrades;
mod repeats;
mod verdicts;
