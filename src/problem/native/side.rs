//! The files that one case is stored in.

use std::fmt;
use std::path::Path;

use crate::base::Error;

/// One of the files of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Input,
    Answer,
    /// What the reference wrote. Few cases have it, and it is never edited by hand.
    Written,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Input, Self::Answer];
    pub const ALL: [Self; 3] = [Self::Input, Self::Answer, Self::Written];

    /// The path of this file of a generated case, from the cases' folder.
    pub fn file(self, case: impl fmt::Display) -> String {
        match self {
            Self::Input => format!("{case}.in"),
            Self::Answer => format!("{case}.ans"),
            Self::Written => format!("{case}.writes"),
        }
    }

    /// The case and the side that a file's path stands for.
    pub(super) fn split(file: &str) -> Option<(&str, Self)> {
        let (case, extension) = file.rsplit_once('.')?;
        match extension.to_ascii_lowercase().as_str() {
            "in" => Some((case, Self::Input)),
            "ans" | "out" => Some((case, Self::Answer)),
            _ => None,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Input => "input",
            Self::Answer => "answer",
            Self::Written => "record of written files",
        })
    }
}

/// The refusal of a link among the cases.
pub(crate) fn link_error(path: &Path) -> Error {
    Error::problem("it is a symbolic link, and links among the cases are never followed")
        .in_file(path)
        .fix("remove it, or put a copy of its target in its place")
}
