//! The sources of submission ids, tokens and worker names.

use rustix::rand::{GetRandomFlags, getrandom};

use crate::base::error::{Doing, Error};

pub(crate) fn random_hex<const BYTES: usize>() -> Result<String, Error> {
    let mut bytes = [0u8; BYTES];
    getrandom(&mut bytes[..], GetRandomFlags::empty()).doing(|| "get random bytes")?;
    Ok(bytes.map(|byte| format!("{byte:02x}")).concat())
}

pub(crate) fn host_name() -> String {
    let system = rustix::system::uname();
    system.nodename().to_string_lossy().into_owned()
}
