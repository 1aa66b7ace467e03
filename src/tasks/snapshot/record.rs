//! What a snapshot holds: a candidate's verdict and output on each case.

use crate::base::text::split_lines;
use crate::base::{Digest, Verdict};

/// Output within both of these is kept whole.
const MAX_WHOLE_BYTES: usize = 2048;
const MAX_WHOLE_LINES: usize = 32;
const EXCERPT_LINES: usize = 3;
const EXCERPT_LINE_BYTES: usize = 72;

/// How a candidate behaves, with nothing in it that depends on the machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Snapshot {
    /// The compiler's words are left out, since they change with its version.
    CompileError,
    Cases(Vec<Entry>),
}

/// A candidate's behaviour on one case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub case: String,
    pub verdict: Verdict,
    pub output: Output,
    /// Those of the files that the case asks for which it wrote.
    pub files: Vec<(String, Output)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    Whole(Vec<u8>),
    Long(Abstract),
    /// How much a program has written when it is killed is a matter of buffers and timing.
    NotKept,
}

/// Stands for an output that is too long to review.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Abstract {
    pub digest: Digest,
    pub bytes: usize,
    /// The number of the excerpt's first line, counted from 1.
    pub first_line: usize,
    /// The beginnings of a few lines, without their line breaks.
    pub excerpt: Vec<Vec<u8>>,
}

impl Snapshot {
    pub fn entries(&self) -> &[Entry] {
        match self {
            Self::CompileError => &[],
            Self::Cases(entries) => entries,
        }
    }
}

impl Output {
    /// The excerpt of a long output starts at the first line that is not the answer's, if any.
    pub fn of(output: &[u8], answer: &[u8]) -> Self {
        if output.len() <= MAX_WHOLE_BYTES && split_lines(output).count() <= MAX_WHOLE_LINES {
            return Self::Whole(output.to_vec());
        }
        let mut expected = split_lines(answer).map(<[u8]>::trim_ascii_end);
        let departs = |line: &[u8]| expected.next() != Some(line.trim_ascii_end());
        let skipped = split_lines(output).position(departs).unwrap_or(0);
        let beginning = |line: &[u8]| line[..line.len().min(EXCERPT_LINE_BYTES)].to_vec();
        Self::Long(Abstract {
            digest: Digest::of(output),
            bytes: output.len(),
            first_line: skipped + 1,
            excerpt: split_lines(output).skip(skipped).take(EXCERPT_LINES).map(beginning).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn long(output: &str, answer: &str) -> Abstract {
        match Output::of(output.as_bytes(), answer.as_bytes()) {
            Output::Long(summary) => summary,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn an_excerpt_starts_where_the_output_goes_wrong() {
        let answer: String = (1..=100).map(|number| format!("{number}\n")).collect();
        assert_eq!(long(&answer, &answer).first_line, 1);
        let wrong = long(&answer.replace("\n70\n", "\nseventy\n"), &answer);
        assert_eq!(wrong.first_line, 70);
        assert_eq!(wrong.excerpt, [&b"seventy"[..], b"71", b"72"]);
    }

    #[test]
    fn a_change_beyond_the_excerpt_still_shows() {
        let line = "x".repeat(1 << 20);
        let (one, other) = (long(&format!("{line}1"), ""), long(&format!("{line}2"), ""));
        assert_eq!(one.excerpt, [vec![b'x'; EXCERPT_LINE_BYTES]]);
        assert_eq!(one.excerpt, other.excerpt);
        assert_ne!(one, other);
    }
}
