//! What the grader and a supervisor say to each other. Every answer comes in a `Result`.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use itertools::Itertools;
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Containment, Job};

/// Starts a job.
#[derive(Serialize, Deserialize)]
pub struct StartJob {
    pub job: Job,
    pub containment: Containment,
    pub streams: Streams,
}

#[derive(Serialize, Deserialize)]
pub enum Streams {
    /// This many bytes of input follow, and the answer is a `JobOutcome`.
    Given(u64),
    /// Descriptors for its input and its output follow, and the answer is a `JobOutcome`.
    Piped,
    /// The answer is `()`, and [`SessionRequest`]s follow.
    Session,
}

#[derive(Serialize, Deserialize)]
pub enum SessionRequest {
    /// Answered with a `Reply`.
    Ask {
        #[serde(with = "serde_bytes")]
        text: Vec<u8>,
        time: Duration,
    },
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

pub fn send_pipes(channel: &UnixStream, pipes: [OwnedFd; 2]) -> io::Result<()> {
    let borrowed = pipes.each_ref().map(AsFd::as_fd);
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&borrowed));
    sendmsg(
        channel,
        &[IoSlice::new(&[0])],
        &mut control,
        SendFlags::empty(),
    )?;
    Ok(())
}

pub fn receive_pipes(channel: &UnixStream) -> io::Result<[OwnedFd; 2]> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    recvmsg(
        channel,
        &mut [IoSliceMut::new(&mut [0])],
        &mut control,
        RecvFlags::empty(),
    )?;
    let pipes = match control.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(pipes)) => pipes.collect_array(),
        _ => None,
    };
    let pipes: [OwnedFd; 2] = pipes.ok_or(io::ErrorKind::UnexpectedEof)?;
    for pipe in &pipes {
        fcntl_setfd(pipe, FdFlags::CLOEXEC)?;
    }
    Ok(pipes)
}
