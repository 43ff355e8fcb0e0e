//! The encoding of records and of what a folder remembers: a byte for the format's version, and
//! then MessagePack with the names of the fields.

use std::path::Path;

use rmp_serde::config::BytesMode;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

const FORMAT: u8 = 1;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = vec![FORMAT];
    let mut serializer = rmp_serde::Serializer::new(&mut bytes)
        .with_struct_map()
        .with_bytes(BytesMode::ForceIterables);
    value
        .serialize(&mut serializer)
        .expect("plain data always serialises");
    bytes
}

pub fn is_from_later_release(bytes: &[u8]) -> bool {
    bytes.first().is_some_and(|&format| format > FORMAT)
}

/// `path` names the file in a message.
pub fn decode<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T> {
    if is_from_later_release(bytes) {
        let shown = path.display();
        return Err(Error::input(format!("{shown} needs a later labgrade")));
    }
    rmp_serde::from_slice(bytes.get(1..).unwrap_or_default()).map_err(|error| damaged(path, error))
}

pub fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::input(format!(
        "{} is damaged: {cause}\nRun `labgrade grade` again to write it anew.",
        path.display()
    ))
}
