//! A gzip file as `gzip -d` reads it: its members in turn, and then any zeros that pad it.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

pub struct GzipStream<R>(Option<GzDecoder<BufReader<R>>>);

impl<R: Read> GzipStream<R> {
    pub fn new(input: R) -> Self {
        Self(Some(GzDecoder::new(BufReader::new(input))))
    }
}

impl<R: Read> Read for GzipStream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = member
                .get_mut()
                .fill_buf()?
                .first()
                .is_some_and(|&byte| byte != 0);
            self.0 = self
                .0
                .take()
                .filter(|_| has_more)
                .map(|it| GzDecoder::new(it.into_inner()));
        }
        Ok(0)
    }
}
