//! The marking page: a server on this machine's loopback, and the page that it serves.

mod commands;
mod files;
mod guard;
mod highlight;
mod http;
mod marking;
mod panel;
mod publisher;
mod routes;
mod server;
mod session;
mod settling;
mod student_list;

pub use self::server::Server;

pub use self::settling::settle;
