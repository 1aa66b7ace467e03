//! What a failed run can bear out.

use std::borrow::Cow;

use super::Symptoms;
use crate::base::{Source, Verdict};
use crate::code::symptoms::{Crash, crash};

/// How much of each output is searched.
pub(super) const WINDOW: usize = 1 << 16;

/// A failed run, decoded once for all the slips.
pub(super) struct Failure<'a> {
    pub verdict: Verdict,
    pub stdout: Cow<'a, str>,
    pub stderr: Cow<'a, str>,
    pub expected: Cow<'a, str>,
    pub crash: Option<Crash>,
}

impl<'a> Failure<'a> {
    pub fn new(source: &Source, symptoms: &Symptoms<'a>) -> Self {
        let head = |bytes: &'a [u8]| String::from_utf8_lossy(&bytes[..bytes.len().min(WINDOW)]);
        let stderr = &symptoms.stderr[symptoms.stderr.len().saturating_sub(WINDOW)..];
        let stderr = String::from_utf8_lossy(stderr);
        Self {
            verdict: symptoms.verdict,
            stdout: head(symptoms.stdout),
            expected: head(symptoms.expected),
            crash: crash(&stderr, source),
            stderr,
        }
    }

    /// Whether the program printed `text`, and should not have.
    pub fn has_stray(&self, text: &str) -> bool {
        self.stdout.contains(text) && !self.expected.contains(text)
    }

    pub fn is_answered(&self) -> bool {
        self.stdout.split_whitespace().eq(self.expected.split_whitespace())
    }

    pub fn wrong_within(&self, lines: usize) -> bool {
        let head = |text| str::lines(text).map(str::trim).take(lines);
        !head(&self.stdout).eq(head(&self.expected))
    }
}
