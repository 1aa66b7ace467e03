//! `cases.lock`: what each generated case was made from, and what came out.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::document::{Document, Schema};
use super::{CaseName, Side};
use crate::base::{Digest, Error, Result, encoding, files};

const SCHEMA: Schema = Schema {
    version: 1,
    tables: &[],
    repair: Some("the lock is damaged: delete it and run `kibitzer generate`"),
};

/// The records of one problem's generated cases. It holds nothing that depends on the machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lock {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cases: BTreeMap<CaseName, Record>,
}

/// What one case was made from, and what came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Record {
    /// Its entry in `problem.toml`.
    pub recipe: Stamp,
    /// The generator, grammar or text that gave the input.
    pub input_from: Stamp,
    /// The grammar and validators that accepted the input.
    pub valid_by: Stamp,
    /// The reference or text that gave the answer.
    pub answer_from: Stamp,
    pub input: Stamp,
    pub answer: Stamp,
    /// The files that the reference wrote, where the case asks for any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<Stamp>,
}

impl Lock {
    pub const FILE: &str = "cases.lock";
    /// The folder, among the cases, where `generate` gathers new files before it moves them in.
    /// Once it holds a lock, the move has begun.
    pub const STAGING: &str = ".kibitzer-draft-cases";

    /// The lock in `folder`; an empty one if there is none.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        match path.symlink_metadata() {
            Err(_) => Ok(Self::default()),
            Ok(found) if found.is_symlink() => Err(super::link_error(&path)),
            Ok(_) => Document::read(&path)?.parse(&SCHEMA),
        }
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let records = toml::to_string(self).map_err(Error::harness)?;
        let text = format!(
            "# Written by `kibitzer generate`. Commit it with the cases.\n\
             version = {}\n\n{records}",
            SCHEMA.version
        );
        files::write(&folder.join(Self::FILE), text)
    }

    /// Whether a run of `generate` was killed while it moved new cases into `folder`.
    pub fn is_mid_commit(folder: &Path) -> bool {
        folder.join(Self::STAGING).join(Self::FILE).exists()
    }
}

impl Record {
    pub fn content(&self, side: Side) -> Option<Stamp> {
        match side {
            Side::Input => Some(self.input),
            Side::Answer => Some(self.answer),
            Side::Written => self.written,
        }
    }
}

/// The first 64 bits of a digest: enough to notice a change, and short enough to review.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Stamp(u64);

impl Stamp {
    /// The same for a case file however an editor, or git on Windows, has saved it.
    pub fn of_case(bytes: &[u8]) -> Self {
        Digest::of(encoding::clean_case(bytes)).into()
    }

    pub(super) fn bits(self) -> u64 {
        self.0
    }
}

impl From<Digest> for Stamp {
    fn from(digest: Digest) -> Self {
        Self(u64::from_be_bytes(std::array::from_fn(|at| digest.as_bytes()[at])))
    }
}

impl From<Stamp> for String {
    fn from(stamp: Stamp) -> Self {
        format!("{:016x}", stamp.0)
    }
}

impl TryFrom<String> for Stamp {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&text, 16).map(Self)
    }
}
