//! The marking page: a server on this machine's loopback, and the page that it serves.

mod commands;
mod desk;
mod files;
mod guard;
mod highlight;
mod http;
mod marking;
mod panel;
mod publisher;
mod roll;
mod routes;
mod server;

pub use self::server::Server;
