//! Labs whose programs play a game: the arbiter, judging play, tournaments and replays.

mod arbiter;
mod board;
mod cases;
pub mod driver;
pub mod game;
pub mod keys;
pub mod replay;
pub mod replay_view;
pub mod results;
pub mod review;
pub mod rules;
pub mod standings;
pub mod tournament;
mod validate;
