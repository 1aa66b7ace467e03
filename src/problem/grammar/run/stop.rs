//! Why a run of a grammar ends early.

use std::fmt;

use crate::base::text;
use crate::problem::grammar::syntax::Site;

#[derive(Clone, Debug)]
pub(crate) struct Stop {
    pub site: Site,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The text is not what the grammar asks for.
    Mismatch(String),
    /// The grammar cannot be evaluated: it divides by zero, say.
    Broken(String),
    /// The limit on work is used up.
    Runaway,
    /// When writing: a value repeats one that a later `UNIQUE` will find.
    Duplicate,
    /// When writing: the input has grown too long.
    TooLong,
}

impl Cause {
    pub fn expected(what: &str, rest: &[u8]) -> Self {
        Self::Mismatch(format!("expected {what}, found {}", described(first_word(rest))))
    }
}

fn first_word(text: &[u8]) -> &[u8] {
    let length = text.iter().take(100).take_while(|byte| !byte.is_ascii_whitespace()).count();
    text.get(..length.max(1)).unwrap_or_default()
}

/// A piece of input, for a message.
pub(crate) fn described(text: &[u8]) -> String {
    match text {
        b"" => "the end of the input".into(),
        b" " => "a space".into(),
        b"\t" => "a tab".into(),
        b"\n" => "a line break".into(),
        b"\r" => "a carriage return".into(),
        _ => format!("\"{}\"", text::clip(text, 24)),
    }
}

/// Arithmetic gives its errors as plain strings.
impl From<String> for Cause {
    fn from(message: String) -> Self {
        Self::Broken(message)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Mismatch(message) | Self::Broken(message) => message,
            Self::Runaway => "this loop never ends, or the grammar takes too many steps",
            Self::Duplicate => "there are too few different values for UNIQUE",
            Self::TooLong => "the input grows too long",
        })
    }
}
