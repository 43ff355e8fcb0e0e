//! One small lab in every shape, crossed with every feature.

#[path = "../common/mod.rs"]
mod common;

mod disclosure;
mod features;
mod handouts;
mod shape;
