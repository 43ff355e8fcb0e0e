//! The marking page: a server on this machine's loopback, and the page that it serves.

mod carry;
mod commands;
mod draft;
mod files;
mod guard;
mod highlight;
mod http;
mod marking;
mod overriding;
mod panel;
mod publisher;
mod remarks;
mod routes;
mod saving;
mod server;
mod session;
mod settling;
mod student_list;
mod undo;
mod unsent;
mod work;

pub use self::server::Server;

pub use self::settling::settle;
