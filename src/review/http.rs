//! As much of HTTP as one page needs: one request for each connection, within limits.

use std::io::{self, Read, Write};

const MOST_HEAD_BYTES: usize = 32 << 10;
const MOST_BODY_BYTES: usize = 256 << 10;
const MOST_HEADERS: usize = 64;

/// The page loads nothing but its own files, and no other page may frame it.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
                      connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'";

/// A request whose body has not been read, so that it can be refused first.
pub struct RequestHead {
    pub method: String,
    /// Without any query.
    pub path: String,
    headers: Vec<(String, String)>,
    /// What came in with the head.
    start_of_body: Vec<u8>,
}

#[derive(Debug)]
pub struct Response {
    status: &'static str,
    content_type: &'static str,
    body: Vec<u8>,
}

impl RequestHead {
    pub fn read(stream: &mut impl Read) -> Result<Self, Response> {
        let mut bytes = Vec::new();
        while bytes.len() <= MOST_HEAD_BYTES {
            let mut chunk = [0; 4096];
            match stream.read(&mut chunk) {
                Ok(0) | Err(_) => return Err(Response::bad_request("the request was cut short")),
                Ok(count) => bytes.extend_from_slice(&chunk[..count]),
            }
            if let Some(head) = Self::parse(&bytes)? {
                return Ok(head);
            }
        }
        Err(Response::too_large())
    }

    /// `None` until the head is whole.
    fn parse(bytes: &[u8]) -> Result<Option<Self>, Response> {
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        let parsed = request.parse(bytes).map_err(Response::bad_request)?;
        let httparse::Status::Complete(length) = parsed else {
            return Ok(None);
        };
        let headers = request.headers.iter().map(|header| {
            let value = String::from_utf8_lossy(header.value);
            (header.name.to_ascii_lowercase(), value.into_owned())
        });
        let target = request.path.unwrap_or_default();
        Ok(Some(Self {
            method: request.method.unwrap_or_default().to_owned(),
            path: target.split('?').next().unwrap_or_default().to_owned(),
            headers: headers.collect(),
            start_of_body: bytes[length..].to_vec(),
        }))
    }

    /// Every value of a header, by its name in lower case.
    pub fn values(&self, name: &str) -> Vec<&str> {
        let named = self.headers.iter().filter(|(own, _)| own == name);
        named.map(|(_, value)| value.as_str()).collect()
    }

    pub fn body(&self, stream: &mut impl Read) -> Result<Vec<u8>, Response> {
        let length: u64 = match self.values("content-length")[..] {
            [] if self.values("transfer-encoding").is_empty() => 0,
            [length] => length.parse().map_err(Response::bad_request)?,
            _ => return Err(Response::bad_request("give one Content-Length")),
        };
        if length > MOST_BODY_BYTES as u64 {
            return Err(Response::too_large());
        }
        let mut body = vec![0; length as usize];
        let mut rest = self.start_of_body.as_slice().chain(stream);
        rest.read_exact(&mut body).map_err(Response::bad_request)?;
        Ok(body)
    }
}

impl Response {
    pub fn ok(content_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status: "200 OK",
            content_type,
            body: body.into(),
        }
    }

    pub fn json(value: &impl serde::Serialize) -> Self {
        let body = serde_json::to_vec(value).expect("plain data always serialises");
        Self::ok("application/json", body)
    }

    pub fn bad_request(why: impl ToString) -> Self {
        Self::refusal("400 Bad Request", why)
    }

    pub fn forbidden(why: &str) -> Self {
        Self::refusal("403 Forbidden", why)
    }

    pub fn not_found() -> Self {
        Self::refusal("404 Not Found", "There is no such page.")
    }

    pub fn failed(why: impl ToString) -> Self {
        Self::refusal("500 Internal Server Error", why)
    }

    fn too_large() -> Self {
        Self::refusal("413 Content Too Large", "That is too long to send.")
    }

    fn refusal(status: &'static str, why: impl ToString) -> Self {
        Self {
            status,
            ..Self::ok("text/plain", why.to_string())
        }
    }

    pub fn write(&self, stream: &mut impl Write) -> io::Result<()> {
        let head = format!(
            "HTTP/1.1 {}\r\nContent-Type: {}; charset=utf-8\r\nContent-Length: {}\r\n\
             Content-Security-Policy: {POLICY}\r\nX-Content-Type-Options: nosniff\r\n\
             Referrer-Policy: same-origin\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n",
            self.status,
            self.content_type,
            self.body.len()
        );
        stream.write_all(&[head.as_bytes(), &self.body].concat())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::{mangled, seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_mangled_request_is_refused_or_has_its_own_body(request in mangled(&[
            "GET /student/ann?x=1 HTTP/1.1\r\nHost: 127.0.0.1:80\r\nCookie: a=b\r\n\r\n",
            "POST /save HTTP/1.1\r\nHost: localhost\r\nContent-Length: 7\r\n\r\n{\"a\":1}",
            "POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n",
        ])) {
            let mut stream = request.as_bytes();
            match RequestHead::read(&mut stream).and_then(|head| head.body(&mut stream)) {
                Ok(body) => prop_assert!(body.len() < request.len()),
                Err(refusal) => prop_assert!(refusal.status.starts_with('4')),
            }
        }
    }
}
