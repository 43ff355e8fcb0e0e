//! Quick hashes that are the same on every machine, so that a class always gets the same scores.

/// A hash of two hashes, in that order.
pub fn mix(first: u64, second: u64) -> u64 {
    let left = u128::from(first ^ 0x9e37_79b9_7f4a_7c15) * 0xd6e8_feb8_6659_fd93;
    let right = u128::from((left >> 64) as u64 ^ left as u64 ^ second) * 0xa076_1d64_78bd_642f;
    (right >> 64) as u64 ^ right as u64
}

pub fn of_all(hashes: &[u64]) -> u64 {
    hashes.iter().fold(0, |hash, &next| mix(hash, next))
}

/// A hash of hashes in any order.
pub fn of_bag(hashes: impl IntoIterator<Item = u64>) -> u64 {
    hashes
        .into_iter()
        .fold(0, |sum, hash| sum.wrapping_add(mix(1, hash)))
}

/// FNV-1a.
pub fn of_text(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// A hash of each `length` hashes in a row.
pub fn of_runs(hashes: &[u64], length: usize) -> impl Iterator<Item = u64> {
    hashes.windows(length).map(|run| {
        mix(
            0,
            run.iter().fold(0, |sum: u64, &next| {
                sum.rotate_left(7).wrapping_mul(31) ^ next
            }),
        )
    })
}
