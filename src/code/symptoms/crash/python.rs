//! Python tracebacks.

use regex::regex;

use super::{Cause, Frame, Overrun, Report, Words, last_line, number_after};
use crate::base::FindingKind;

const UNSET: Words = Words::of(FindingKind::Uninitialised, "uses a variable before it has a value");
const COUNT: Words = Words::crash("unpacks the wrong number of values")
    .advise("Check how many values the statement puts on each line.");

const POOL: Words =
    Words::crash("uses `multiprocessing`, which needs shared memory that it may not have")
        .advise("Do the work in one process. The time of all processes is added up anyway.");

const ERRORS: [(&str, Words); 15] = [
    ("MemoryError", Words::NO_MEMORY),
    ("ZeroDivisionError", Words::DIVISION),
    ("AssertionError", Words::ASSERTION),
    ("KeyError", Words::NO_KEY),
    ("EOFError", Words::END_OF_INPUT),
    ("FileNotFoundError", Words::NO_FILE),
    ("UnboundLocalError", UNSET),
    ("NameError", Words::crash("uses a name that is not defined")),
    ("ModuleNotFoundError", Words::crash("imports a module that the judge does not have")),
    ("TypeError", Words::crash("uses a value of the wrong type")),
    ("pop from", Words::EMPTY),
    ("empty sequence", Words::EMPTY),
    ("values to unpack", COUNT),
    ("invalid literal for int", Words::NOT_A_NUMBER),
    ("could not convert string", Words::NOT_A_NUMBER),
];

pub(super) fn read(stderr: &str) -> Option<Report<'_>> {
    let (_, traceback) = last_line(stderr, |line| line.contains("Traceback (most recent call"))?;
    let mut frames: Vec<Frame> = Vec::new();
    let mut depth = 0_usize;
    for line in traceback.lines() {
        if let Some(parts) = regex!(r#"^  File "(.*)", line ([0-9]+)"#).captures(line) {
            let (_, [path, number]) = parts.extract();
            frames.extend(Frame::new(path, number, ""));
            depth = depth.saturating_add(1);
        } else if let Some(more) = number_after(line, "  [Previous line repeated ") {
            depth = depth.saturating_add(more);
        } else if !line.starts_with(' ') {
            frames.reverse();
            let cause =
                if traceback.contains("SemLock") { POOL.alone() } else { cause(line, depth) };
            return Some(Report { cause, frames });
        } else if let (Some(frame), Some(caret)) = (frames.last_mut(), caret(line)) {
            *frame = Frame { column: Some(caret), trimmed: true, ..*frame };
        }
    }
    None
}

/// Where the marks under a quoted line start, which for a subscript is at its bracket.
fn caret(line: &str) -> Option<usize> {
    let marks = line.strip_prefix("    ").filter(|_| line.chars().all(|c| " ~^".contains(c)))?;
    Some(marks.find('^')? + 1)
}

fn cause(error: &str, depth: usize) -> Cause {
    if error.starts_with("RecursionError") {
        Cause::Recursion { depth: Some(depth) }
    } else if error.starts_with("IndexError") && error.ends_with("index out of range") {
        Cause::Overrun(Overrun::default())
    } else {
        let detail = error.split_once(": ").map_or("", |(_, detail)| detail);
        Words::lookup(&ERRORS, error)
            .map_or(Words::EXCEPTION.with(error), |words| words.with(detail))
    }
}
