//! Keys: short hashes of all that decides a stored thing.

/// In hexadecimal digits.
pub(crate) const LENGTH: usize = 32;

/// One hash of several texts, which cannot be confused by where each ends.
pub(crate) fn digest(parts: &[&str]) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part.as_bytes());
    }
    hasher.finalize().to_hex()[..LENGTH].to_owned()
}

pub(crate) fn is_key(name: &str) -> bool {
    name.len() == LENGTH && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}
