//! Content addresses.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A BLAKE3 hash. It prints as 64 hexadecimal digits, or fewer with a precision: `{:.16}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Digest([u8; 32]);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        blake3::hash(bytes.as_ref()).into()
    }

    /// Starts a digest of several parts. `purpose` keeps unrelated keys apart.
    pub fn keyed(purpose: &str) -> Digester {
        Digester(blake3::Hasher::new()).with(purpose)
    }

    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl From<blake3::Hash> for Digest {
    fn from(hash: blake3::Hash) -> Self {
        Self(hash.into())
    }
}

impl AsRef<[u8]> for Digest {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&blake3::Hash::from_bytes(self.0).to_hex())
    }
}

impl FromStr for Digest {
    type Err = blake3::HexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        blake3::Hash::from_hex(text).map(Self::from)
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = blake3::HexError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

/// Hashes a sequence of parts, each behind its length so that no two sequences collide.
#[derive(Clone)]
pub(crate) struct Digester(blake3::Hasher);

impl Digester {
    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        let part = part.as_ref();
        self.0.update(&(part.len() as u64).to_le_bytes()).update(part);
        self
    }

    pub fn with_each(self, parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let inner = parts.into_iter().fold(Digest::keyed(""), Self::with);
        self.with(inner.finish())
    }

    /// Adds a value by its JSON, which stays the same from one build of kibitzer to the next.
    pub fn with_value(self, value: impl Serialize) -> Self {
        self.with(
            serde_json::to_vec(&value).expect("plain data with text for keys is serialisable"),
        )
    }

    /// Adds a value by its `Debug` form. For cache keys only: stored formats need stable bytes.
    pub fn with_debug(self, value: impl fmt::Debug) -> Self {
        self.with(format!("{value:?}"))
    }

    pub fn finish(self) -> Digest {
        self.0.finalize().into()
    }
}
