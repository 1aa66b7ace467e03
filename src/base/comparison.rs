//! How output is held against an answer, and how a difference is described.

use std::fmt;

use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

/// A built-in way to compare output.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

/// What a problem sets aside in the output and the answer before they are compared.
#[derive(Clone, Debug, Default)]
pub(crate) struct Leniency {
    pub ignore: Vec<Ignore>,
    pub extract: Option<Extract>,
}

impl Leniency {
    pub fn is_strict(&self) -> bool {
        self.ignore.is_empty() && self.extract.is_none()
    }

    pub fn ignores(&self, what: Ignore) -> bool {
        self.ignore.contains(&what)
    }
}

/// Sentences for a student to read. Equal leniencies give equal text, so a digest can hold it.
impl fmt::Display for Leniency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentences = [
            self.ignores(Ignore::Case).then(|| "Upper and lower case count as the same.".into()),
            self.ignores(Ignore::Prompts).then(|| "Prompts for input are ignored.".into()),
            (self.extract.as_ref()).map(|pattern| format!("Only what `{pattern}` finds counts.")),
        ];
        f.write_str(&sentences.into_iter().flatten().collect::<Vec<String>>().join(" "))
    }
}

/// A difference between output and answer that does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ignore {
    Case,
    Prompts,
}

/// A regular expression whose groups capture the part of a text that is compared.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Extract {
    exact: Regex,
    any_case: Regex,
}

impl Extract {
    pub fn regex(&self, ignore_case: bool) -> &Regex {
        if ignore_case { &self.any_case } else { &self.exact }
    }
}

impl TryFrom<String> for Extract {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        let build = |any_case| {
            let mut builder = RegexBuilder::new(&pattern);
            builder.multi_line(true).crlf(true).case_insensitive(any_case).build().map_err(
                |error| {
                    let report = error.to_string();
                    let cause =
                        report.lines().last().unwrap_or_default().trim_start_matches("error: ");
                    format!(
                        "this is not a regular expression: {cause}; write one like '(\\d+) apples'"
                    )
                },
            )
        };
        Ok(Self { exact: build(false)?, any_case: build(true)? })
    }
}

impl fmt::Display for Extract {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.exact.as_str())
    }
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
