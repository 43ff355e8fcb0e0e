//! Who may use the page. Other users of the machine can reach its port, and so can any site that
//! the marker's browser has open.

use super::http::{RequestHead, Response};
use crate::error::{Error, Result};
use crate::model::Digest;

/// With any port, so that `ssh -L` may choose its own.
const OWN_HOSTS: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

pub struct Guard {
    pub secret: String,
}

/// Hex digits from the system's randomness.
pub fn random_digits(count: usize) -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::grader(format!("the system gives no random numbers: {error}")))?;
    Ok(Digest::of_bytes(&bytes).to_string()[..count].to_owned())
}

impl Guard {
    pub fn new() -> Result<Self> {
        let secret = random_digits(32)?;
        Ok(Self { secret })
    }

    /// Gives the part of the path that follows the secret.
    pub fn admit<'a>(&self, head: &'a RequestHead) -> Result<&'a str, Response> {
        let host = match head.values("host")[..] {
            [host] if is_own(host) => host,
            _ => {
                return Err(Response::forbidden(
                    "This page is for this machine only. Reach it through `ssh -L`, and not a proxy.",
                ));
            }
        };
        let own_origin = format!("http://{host}");
        if head.values("origin").iter().any(|it| *it != own_origin) {
            return Err(Response::forbidden(
                "The request came from another address than the page's own. Open the address that `labgrade review` printed, through `ssh -L` and not a proxy.",
            ));
        }
        let steps = head
            .path
            .strip_prefix('/')
            .and_then(|it| it.split_once('/'));
        match steps {
            // Hashes are compared in constant time.
            Some((given, rest)) if hash(given) == hash(&self.secret) => Ok(rest),
            _ => Err(Response::forbidden(
                "Open the whole address that `labgrade review` printed. It is new each time.",
            )),
        }
    }
}

fn is_own(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    OWN_HOSTS.contains(&name)
}

fn hash(text: &str) -> blake3::Hash {
    blake3::hash(text.as_bytes())
}
