//! What the grader and a supervisor say to each other. Every answer comes in a `Result`.

use std::io::{self, Read, Write};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Containment, Job};

/// Starts a job.
#[derive(Serialize, Deserialize)]
pub struct StartJob {
    pub job: Job,
    pub containment: Containment,
    /// This many bytes follow, and the answer is an `Outcome`. With `None` the answer is `()`, and
    /// [`SessionRequest`]s follow.
    pub stdin_length: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub enum SessionRequest {
    /// Answered with a `Reply`.
    Ask { text: String, time: Duration },
    /// Answered with a `Finished`.
    Finish { last_words: String },
}

pub fn send(mut channel: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 8]).map_err(io::Error::other)?;
    let length = frame.len() as u64 - 8;
    frame[..8].copy_from_slice(&length.to_le_bytes());
    channel.write_all(&frame)
}

pub fn receive<T: DeserializeOwned>(mut channel: impl Read) -> io::Result<T> {
    let mut length = [0; 8];
    channel.read_exact(&mut length)?;
    let mut body = vec![0; u64::from_le_bytes(length) as usize];
    channel.read_exact(&mut body)?;
    postcard::from_bytes(&body).map_err(io::Error::other)
}
