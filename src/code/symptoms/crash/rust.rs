//! Rust: panics, stack overflows and refused allocations.

use super::{Cause, Frame, Overrun, Report, Words, after, last_line, number_after};

const SUBTRACTION: Words = Words::OVERFLOW
    .advise("An unsigned type such as `usize` cannot go below zero; test first, or use `i64`.");

const PANICS: [(&str, Words); 8] = [
    ("attempt to divide by zero", Words::DIVISION),
    ("divisor of zero", Words::DIVISION),
    ("subtract with overflow", SUBTRACTION),
    ("with overflow", Words::OVERFLOW),
    ("Overflow }", Words::OVERFLOW),
    ("ParseIntError", Words::NOT_A_NUMBER),
    ("kind: NotFound", Words::NO_FILE),
    ("capacity overflow", Words::NEGATIVE_SIZE),
];

pub(super) fn read(stderr: &str) -> Option<Report<'_>> {
    let (line, rest) = last_line(stderr, |line| {
        line.starts_with("thread '") && line.contains(" has overflowed its stack")
            || line.starts_with("memory allocation of ")
    })
    .or_else(|| first_panic(stderr))?;
    let place = after(line, " panicked at ").and_then(|at| Frame::parse(at.trim_end_matches(':')));
    let cause = match place {
        Some(_) => panic(rest.lines().next().unwrap_or_default()),
        None if line.starts_with("memory") => Words::NO_MEMORY.alone(),
        None => Cause::Recursion { depth: None },
    };
    let backtrace = rest.lines().filter_map(|line| Frame::parse(line.trim().strip_prefix("at ")?));
    Some(Report { cause, frames: place.into_iter().chain(backtrace).collect() })
}

/// Later panics only pass the first one on, from a thread to the one that joins it.
fn first_panic(stderr: &str) -> Option<(&str, &str)> {
    let start = stderr[..stderr.find(" panicked at ")?].rfind("thread '")?;
    stderr[start..].split_once('\n')
}

fn panic(message: &str) -> Cause {
    let number = |marker| number_after(message, marker);
    if message.starts_with("index out of bounds") {
        Cause::Overrun(Overrun::new(number("index is "), number_after(message, "len is ")))
    } else if message.contains("out of range for slice") {
        Cause::Overrun(Overrun::new(None, number_after(message, "length ")))
    } else if message.contains("on a `None` value") {
        Words::crash("unwraps a `None`").alone()
    } else {
        Words::lookup(&PANICS, message).unwrap_or(Words::crash("panics")).with(message)
    }
}
