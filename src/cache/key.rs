//! Keys: short hashes of everything that decides a stored result.

/// The number of hexadecimal digits in a key.
const LENGTH: usize = 32;

/// Hashes several texts. Each is preceded by its length, so the boundaries count too.
pub(crate) fn digest(parts: &[&str]) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part.as_bytes());
    }
    from_hash(hasher.finalize())
}

/// Does the same as [`digest`] for a list that was built at run time.
pub(crate) fn digest_list(parts: &[String]) -> String {
    let parts: Vec<&str> = parts.iter().map(String::as_str).collect();
    digest(&parts)
}

pub(crate) fn from_hash(hash: blake3::Hash) -> String {
    hash.to_hex()[..LENGTH].to_owned()
}

pub(crate) fn is_key(name: &str) -> bool {
    name.len() == LENGTH && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}
