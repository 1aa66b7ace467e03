//! Well-known slips. Each is named only when the source shows it and the failure bears it out.

mod compile;
mod endings;
mod failure;
mod run;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::failure::Failure;
use super::Code;
use crate::base::{FindingKind, Hint, Source, SourceFile, SourceLine, Verdict};
pub(crate) use compile::{errors, first_error};

/// Larger files are not a student's own writing.
const MAX_FILE: usize = 1 << 20;

/// The name of a slip, and how to look for it in one file.
type Check = (&'static str, fn(&Code, &Failure) -> Option<Slip>);

/// How a candidate failed. What does not apply is empty, and long outputs may be cut short.
#[derive(Clone, Copy)]
pub(crate) struct Symptoms<'a> {
    pub verdict: Verdict,
    pub compile_log: &'a str,
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
    pub expected: &'a [u8],
}

/// A hint in its parts, with the file as it would be without the slip where that is clear.
pub(crate) struct Slip {
    pub kind: FindingKind,
    /// The same for every program that has this slip.
    pub name: &'static str,
    pub place: Option<SourceLine>,
    /// A sentence on what is wrong, and one on what to do.
    pub what: String,
    pub fix: String,
    /// Has the same line numbers as the original.
    pub mended: Option<SourceFile>,
}

impl Slip {
    fn new(
        kind: FindingKind,
        place: Option<SourceLine>,
        what: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self { kind, name: kind.title(), place, what: what.into(), fix: fix.into(), mended: None }
    }

    fn called(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Mends it by replacing parts of the file, which are in order and apart.
    fn mend(mut self, code: &Code, edits: Vec<(Range<usize>, &str)>) -> Self {
        let mut text = code.file.text().into_owned();
        for (range, replacement) in edits.into_iter().rev() {
            let breaks = "\n".repeat(text[range.clone()].matches('\n').count());
            text.replace_range(range, &format!("{replacement}{breaks}"));
        }
        self.mended = Some(SourceFile::new(&code.file.path, text));
        self
    }
}

/// The hints that a failure bears out, the most telling first.
pub(crate) fn hints(source: &Source, symptoms: &Symptoms) -> Vec<Hint> {
    let hint = |Slip { kind, place, what, fix, .. }| Hint {
        kind,
        place,
        message: format!("{what} {fix}"),
        case: None,
    };
    slips(source, symptoms).into_iter().map(hint).collect()
}

/// Like [`hints`], with the mends that let a caller test them.
pub(crate) fn slips(source: &Source, symptoms: &Symptoms) -> Vec<Slip> {
    let files = source.files.iter().filter(|file| file.bytes.len() <= MAX_FILE);
    let code = files.filter(|file| str::from_utf8(&file.bytes).is_ok()).map(Code::of);
    match symptoms.verdict {
        Verdict::Accepted | Verdict::JudgeError => Vec::new(),
        Verdict::CompileError => {
            let errors = compile::errors(symptoms.compile_log, source);
            code.flat_map(|code| compile::slips(&code, &errors)).collect()
        }
        _ => {
            let failure = Failure::new(source, symptoms);
            code.flat_map(|code| run::slips(&code, &failure)).collect()
        }
    }
}
