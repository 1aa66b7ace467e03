//! Crash reports in plain words. Each runtime has a reader, which gives a [`Report`].

mod java;
mod native;
mod overrun;
mod python;
mod rust;
mod subscript;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use super::{line_name, own_file, quote};
use crate::base::{FindingKind, Source, SourceLine, text};
pub(crate) use overrun::Overrun;

/// Why a program stopped, by its own account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Crash {
    pub kind: FindingKind,
    /// One line, such as ``line 36 writes queue[1000], but `queue` (line 11) holds 1,000``.
    pub message: String,
    /// The same without any value from the run, so that it gives nothing of the case away.
    pub summary: String,
    pub place: Option<SourceLine>,
    /// What usually lies behind such a report.
    pub advice: Option<&'static str>,
    pub cause: Cause,
}

/// What a report says went wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Overrun(Overrun),
    /// The stack ran out, after `depth` calls where the runtime counts them.
    Recursion {
        depth: Option<usize>,
    },
    /// Something with fixed words, and what the runtime added to them.
    Known {
        words: Words,
        detail: Option<String>,
    },
}

/// How a well-known crash is told. `what` follows "line 3" or "the program".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Words {
    kind: FindingKind,
    what: &'static str,
    advice: Option<&'static str>,
}

impl Words {
    const OVERFLOW: Self = Self::of(FindingKind::IntegerOverflow, "overflows an integer").advise(
        "Use a wider type, such as `long long`, `long` or `i64`, for every step of the calculation.",
    );
    const NO_MEMORY: Self = Self::of(FindingKind::Memory, "asks for more memory than there is");
    const NEGATIVE_SIZE: Self = Self::crash("makes an array of a negative or absurd size");
    const NO_FILE: Self = Self::of(FindingKind::FileIo, "opens a file that is not there")
        .advise("Read standard input and write standard output instead.");
    const EMPTY: Self = Self::of(FindingKind::OutOfBounds, "takes from an empty container")
        .advise("Check that there is something in it first.");
    const DIVISION: Self = Self::crash("divides by zero");
    const ASSERTION: Self = Self::crash("fails an assertion");
    const NULL: Self = Self::crash("uses a null pointer");
    const NO_KEY: Self = Self::crash("looks up a key that is not there");
    const END_OF_INPUT: Self = Self::crash("reads past the end of the input")
        .advise("Check how many values the statement says there are, and how the input ends.");
    const NOT_A_NUMBER: Self = Self::crash("reads a number from text that is not one").advise(
        "Check the input's layout against the statement, and that the type is wide enough.",
    );
    const EXCEPTION: Self = Self::crash("throws an exception that nothing catches");

    const fn of(kind: FindingKind, what: &'static str) -> Self {
        Self { kind, what, advice: None }
    }

    const fn crash(what: &'static str) -> Self {
        Self::of(FindingKind::Crash, what)
    }

    const fn advise(self, advice: &'static str) -> Self {
        Self { advice: Some(advice), ..self }
    }

    fn alone(self) -> Cause {
        Cause::Known { words: self, detail: None }
    }

    fn with(self, detail: impl AsRef<[u8]>) -> Cause {
        let detail = Some(text::clip(detail, 120)).filter(|detail| !detail.is_empty());
        Cause::Known { words: self, detail }
    }

    /// The words of the first row of `table` whose phrase is in `text`.
    fn lookup(table: &[(&str, Self)], text: &str) -> Option<Self> {
        table.iter().find(|(phrase, _)| text.contains(phrase)).map(|&(_, words)| words)
    }
}

/// A report as a runtime printed it, not yet held against the source.
struct Report<'a> {
    cause: Cause,
    /// Innermost first.
    frames: Vec<Frame<'a>>,
}

/// A call in a stack trace.
#[derive(Clone, Copy)]
struct Frame<'a> {
    path: &'a str,
    line: usize,
    /// Counted from 1, from the first character that is not indentation if `trimmed`.
    column: Option<usize>,
    trimmed: bool,
}

impl<'a> Frame<'a> {
    fn new(path: &'a str, line: &str, column: &str) -> Option<Self> {
        Some(Self { path, line: line.parse().ok()?, column: column.parse().ok(), trimmed: false })
    }

    /// Reads `path:line` or `path:line:column`.
    fn parse(text: &'a str) -> Option<Self> {
        let (rest, last) = text.rsplit_once(':')?;
        let with_column =
            rest.rsplit_once(':').and_then(|(path, line)| Self::new(path, line, last));
        with_column.or_else(|| Self::new(rest, last, ""))
    }
}

/// Reads the report that a failed run left on stderr, if it left one.
pub(crate) fn crash(stderr: &str, source: &Source) -> Option<Crash> {
    let readers = [python::read, java::read, rust::read, native::read];
    let Report { mut cause, frames } = readers.iter().find_map(|read| read(stderr))?;
    let culprit = culprit(&cause, &frames, source);
    let file = culprit.and_then(|frame| own_file(source, frame.path));
    let place = file.zip(culprit).and_then(|(file, frame)| quote(file, frame.line));
    if let (Cause::Overrun(overrun), Some(file), Some(frame)) = (&mut cause, file, culprit) {
        overrun.identify(file, frame);
    }
    let who = place.as_ref().map_or("the program".to_owned(), |place| line_name(source, place));
    let (summary, message) = cause.tell(&who, place.is_some());
    let Words { kind, advice, .. } = cause.words();
    Some(Crash { kind, message, summary, place, advice, cause })
}

/// In Java and Python an exception ends only its own thread, and the exit status stays 0.
pub(crate) fn has_dead_thread(stderr: &str) -> bool {
    stderr.contains("Exception in thread")
}

/// The innermost frame in the candidate's own code, or for a recursion the commonest.
fn culprit<'a>(cause: &Cause, frames: &[Frame<'a>], source: &Source) -> Option<Frame<'a>> {
    let own = frames.iter().filter(|frame| own_file(source, frame.path).is_some());
    let own: Vec<_> = own.take(256).copied().collect();
    let repeats = |frame: &Frame| own.iter().filter(|other| other.line == frame.line).count();
    match cause {
        Cause::Recursion { .. } => own.iter().copied().min_by_key(|frame| Reverse(repeats(frame))),
        _ => own.first().copied(),
    }
}

impl Cause {
    /// A heading for all crashes like this one, in any program.
    pub fn name(&self) -> String {
        match self {
            Self::Known { words: Words::EXCEPTION, detail: Some(detail) } => {
                let class = detail.split([' ', ',']).next().unwrap_or_default();
                format!("It throws `{}`", class.trim_end_matches(':'))
            }
            _ => format!("It {}", self.words().what),
        }
    }

    fn words(&self) -> Words {
        match self {
            Self::Overrun(_) => Words::of(FindingKind::OutOfBounds, "goes outside an array"),
            Self::Recursion { .. } => Words::of(FindingKind::StackOverflow, "runs out of stack"),
            Self::Known { words, .. } => *words,
        }
    }

    /// The summary and the message, with `who` as their subject.
    fn tell(&self, who: &str, placed: bool) -> (String, String) {
        let plain = format!("{who} {}", self.words().what);
        match self {
            Self::Overrun(overrun) => {
                (format!("{who} {}", overrun.summary()), format!("{who} {}", overrun.message()))
            }
            Self::Recursion { depth: Some(depth) } if placed => {
                let message = format!("{plain}, {} calls deep", text::thousands(depth));
                (plain, message)
            }
            Self::Known { detail: Some(detail), .. } => {
                (plain.clone(), format!("{plain}: {detail}"))
            }
            Self::Recursion { .. } | Self::Known { .. } => (plain.clone(), plain),
        }
    }
}

/// The last line of `text` that `wanted` accepts, and everything after it. A program's own
/// debugging output comes before its crash report.
fn last_line(text: &str, wanted: impl Fn(&str) -> bool) -> Option<(&str, &str)> {
    let mut start = text.len();
    for line in text.split_inclusive('\n').rev() {
        if wanted(line) {
            return Some((line.trim_end(), &text[start..]));
        }
        start -= line.len();
    }
    None
}

/// What follows the first `marker` in `text`.
fn after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    text.split_once(marker).map(|(_, rest)| rest)
}

/// The whole number that follows the first `marker` in `text`.
fn number_after<T: std::str::FromStr>(text: &str, marker: &str) -> Option<T> {
    after(text, marker)?.split(|c: char| !c.is_ascii_digit() && c != '-').next()?.parse().ok()
}
