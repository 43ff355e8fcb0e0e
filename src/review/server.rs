//! Listening, and giving each connection a thread.

use std::io::{self, Read};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::guard::Guard;
use super::http::{RequestHead, Response};
use super::session::{ReviewSession, SharedSession};
use super::{publisher, routes};
use crate::error::{Error, Result};

const MOST_CONNECTIONS: usize = 256;
/// For the whole of a request to come in, and for its answer to be taken.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Server {
    listener: TcpListener,
    port: u16,
    guard: Guard,
    session: SharedSession,
}

impl Server {
    /// Port 0 is any free one.
    pub fn open(folder: &Path, marker: &str, port: u16) -> Result<Self> {
        let session = SharedSession::new(ReviewSession::open(folder, marker)?);
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .and_then(|listener| Ok((listener.local_addr()?.port(), listener)));
        let (port, listener) = bound.map_err(|error| {
            Error::input(format!(
                "cannot listen on port {port}: {error}\nGive another --port, or leave it out."
            ))
        })?;
        Ok(Self {
            listener,
            port,
            guard: Guard::new()?,
            session,
        })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.guard.secret)
    }

    /// Until the process is ended.
    pub fn serve(&self) {
        let open = &AtomicUsize::new(0);
        thread::scope(|scope| {
            scope.spawn(|| publisher::keep_up(&self.session));
            for stream in self.listener.incoming().flatten() {
                if open.load(Ordering::Relaxed) >= MOST_CONNECTIONS {
                    continue;
                }
                open.fetch_add(1, Ordering::Relaxed);
                let started = thread::Builder::new().spawn_scoped(scope, move || {
                    if let Err(error) = self.converse(&stream) {
                        tracing::debug!("a connection was lost: {error}");
                    }
                    open.fetch_sub(1, Ordering::Relaxed);
                });
                if started.is_err() {
                    open.fetch_sub(1, Ordering::Relaxed);
                }
            }
        });
    }

    fn converse(&self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(PATIENCE))?;
        // A browser connects ahead of time, and would show an answer to a request that it never made.
        stream.set_read_timeout(Some(PATIENCE))?;
        if stream.peek(&mut [0])? == 0 {
            return Ok(());
        }
        let mut incoming = Timed {
            stream,
            deadline: Instant::now() + PATIENCE,
        };
        let (Ok(response) | Err(response)) = self.answer(&mut incoming);
        response.write(&mut stream)?;
        stream.shutdown(Shutdown::Write)?;
        // Closing with bytes unread would reset the connection, and lose a refusal.
        io::copy(&mut incoming, &mut io::sink()).map(drop)
    }

    fn answer(&self, incoming: &mut Timed) -> Result<Response, Response> {
        let head = RequestHead::read(incoming)?;
        let page = self.guard.admit(&head)?;
        let body = head.body(incoming)?;
        routes::respond(&self.session, &head.method, page, &body)
    }
}

/// A stream that cannot be kept open by sending a byte now and then.
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}
