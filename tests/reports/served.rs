//! A running `labgrade review`, and plain HTTP to it.
// The benchmark uses its own part of this module.
#![allow(dead_code)]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::common::Desk;

pub struct Served {
    process: Child,
    pub url: String,
    /// Such as `127.0.0.1:8000`.
    pub host: String,
    /// The secret, between slashes.
    pub root: String,
}

impl Served {
    pub fn start(desk: &Desk, folder: &str, marker: &str) -> Self {
        Self::of(desk.command(&["review", folder, "--as", marker]))
    }

    pub fn of(mut command: Command) -> Self {
        let piped = command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = piped.spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let url = lines.next().expect("it printed no address").unwrap();
        let address = url.strip_prefix("http://").unwrap();
        let (host, root) = address.split_at(address.find('/').unwrap());
        Self {
            process,
            host: host.to_owned(),
            root: root.to_owned(),
            url,
        }
    }

    /// Gives the status and the body.
    pub fn send(&self, request: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), body.to_owned())
    }

    #[track_caller]
    pub fn ask(&self, question: Value) -> Value {
        let Self { host, root, .. } = self;
        let body = question.to_string();
        let length = body.len();
        let (status, answer) = self.send(&format!(
            "POST {root}ask HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}\r\n\r\n{body}"
        ));
        assert_eq!(status, 200, "{answer}");
        serde_json::from_str(&answer).unwrap()
    }

    /// Waits until the folder's reports have caught up.
    #[track_caller]
    pub fn await_reports(&self) {
        let start = Instant::now();
        loop {
            let answer = self.ask(serde_json::json!({ "since": u32::MAX }));
            if answer["is_behind"] == false {
                return;
            }
            assert!(start.elapsed().as_secs() < 120, "{answer}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

/// As `kill -9` does.
impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
