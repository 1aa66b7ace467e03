//! Secrets and ids that cannot be guessed.

use rustix::rand::{GetRandomFlags, getrandom};

use crate::base::{Digest, Error, Result};

/// The secret in a sign-in link or a cookie. Only its digest is stored.
pub(super) struct Token(String);

impl Token {
    pub fn new() -> Result<Self> {
        random_hex(40).map(Self)
    }

    pub fn from_text(text: &str) -> Self {
        Self(text.trim().to_owned())
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    pub fn digest(&self) -> Digest {
        Digest::keyed("token").with(&self.0).finish()
    }
}

/// Up to 64 random hexadecimal digits.
pub(super) fn random_hex(digits: usize) -> Result<String> {
    // The kernel fills a request of this size whole.
    let mut bytes = [0; 32];
    rustix::io::retry_on_intr(|| getrandom(&mut bytes, GetRandomFlags::empty()))
        .map_err(|error| Error::harness(format!("the kernel gives no random bytes: {error}")))?;
    Ok(format!("{:.digits$}", Digest::of(bytes)))
}
