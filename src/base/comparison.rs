//! How output is held against an answer, and how a difference is described.

use serde::{Deserialize, Serialize};

/// A built-in way to compare output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Comparison {
    /// Byte for byte. The right tokens in another layout are PE.
    Exact,
    /// Line by line, forgiving trailing spaces, CRLF and final blank lines. Other layouts are PE.
    Lines { tolerance: Option<Tolerance> },
    /// Token by token, whatever the white space.
    Tokens { tolerance: Option<Tolerance> },
    /// The default output validator of Kattis packages. It never says PE.
    Kattis { case_sensitive: bool, space_sensitive: bool, tolerance: Option<Tolerance> },
}

/// A number is right when it is within either bound of the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

/// The first place where output departs from the answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Difference {
    /// One bounded line, such as ``line 2: expected `28`, got `30` ``.
    pub message: String,
    pub expected: Excerpt,
    pub actual: Excerpt,
}

/// A few lines round a place, cut short and with invisible characters made visible.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    /// The number of `lines[0]`, counted from 1.
    pub first_line: u64,
    pub lines: Vec<String>,
    /// The number of the line at fault. It lies past `lines` when the text ended too soon.
    pub marked_line: u64,
}
