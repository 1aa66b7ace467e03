//! The decision on one output, and what a further pass starts from.

use crate::base::{Difference, Source, Verdict};
use crate::problem::{Case, Data};

/// The decision on one output.
#[derive(Debug)]
pub(super) struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    /// Set when `message` is for judges only. Students read this in its place.
    pub team_message: Option<String>,
    /// The whole of a Kattis validator's `judgemessage.txt`, of which `message` is a digest.
    pub judge_message: Option<String>,
    pub difference: Option<Difference>,
    /// What a checker awarded.
    pub points: Option<f64>,
    pub transcript: Option<String>,
    /// Set when the candidate is to run again.
    pub next: Option<Handover>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            team_message: None,
            judge_message: None,
            difference: None,
            points: None,
            transcript: None,
            next: None,
        }
    }
}

/// What one pass over a case starts from.
#[derive(Debug)]
pub(super) struct Handover {
    pub input: Data,
    /// The files that earlier passes left in the feedback folder.
    pub feedback: Vec<(String, Data)>,
    /// The candidate with the problem's files laid over it, unless only an output is checked.
    pub candidate: Option<Source>,
}

impl Handover {
    pub fn first(case: &Case) -> Self {
        Self::of(case.input.clone())
    }

    pub fn of(input: Data) -> Self {
        Self { input, feedback: Vec::new(), candidate: None }
    }
}
