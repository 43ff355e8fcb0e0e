//! The encoding of records and of what a folder remembers: a byte for the format's version, and
//! then MessagePack with the names of the fields.

use std::borrow::Cow;
use std::path::Path;

use rmp_serde::config::BytesMode;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result, bail};

const FORMAT: u8 = 2;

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

/// `path` names the file in a message, and `migrate` brings format 1 up to date.
pub fn decode<T: DeserializeOwned>(
    bytes: &[u8],
    path: &Path,
    migrate: impl FnOnce(&mut rmpv::Value),
) -> Result<T> {
    if is_from_later_release(bytes) {
        let shown = path.display();
        bail!("{shown} needs a later labgrade");
    }
    let mut body = Cow::Borrowed(bytes.get(1..).unwrap_or_default());
    if bytes.first() == Some(&1) {
        let mut value =
            rmpv::decode::read_value(&mut &body[..]).map_err(|error| damaged(path, error))?;
        migrate(&mut value);
        body.to_mut().clear();
        rmpv::encode::write_value(body.to_mut(), &value).map_err(|error| damaged(path, error))?;
    }
    rmp_serde::from_slice(&body).map_err(|error| damaged(path, error))
}

pub fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::input(format!(
        "{} is damaged: {cause}\nRun `labgrade grade` again to write it anew.",
        path.display()
    ))
}
