//! Java exceptions.

use super::{Cause, Frame, Overrun, Report, Words, after, last_line, number_after};
use crate::base::FindingKind;

const EMPTY_STRING: Words = Words::of(FindingKind::OutOfBounds, "looks into an empty string")
    .advise("After `nextInt()` or `next()`, `nextLine()` gives the empty rest of that line.");

const EXCEPTIONS: [(&str, Words); 11] = [
    ("OutOfMemoryError", Words::NO_MEMORY),
    ("/ by zero", Words::DIVISION),
    ("integer overflow", Words::OVERFLOW),
    ("long overflow", Words::OVERFLOW),
    ("AssertionError", Words::ASSERTION),
    ("NullPointerException", Words::crash("uses `null`")),
    ("NegativeArraySizeException", Words::NEGATIVE_SIZE),
    ("FileNotFoundException", Words::NO_FILE),
    ("NoSuchFileException", Words::NO_FILE),
    ("InputMismatchException", Words::NOT_A_NUMBER),
    ("NumberFormatException", Words::NOT_A_NUMBER),
];

pub(super) fn read(stderr: &str) -> Option<Report<'_>> {
    const MARKER: &str = "Exception in thread \"";
    let (line, rest) = last_line(after(stderr, MARKER)?, |line| line.starts_with("Caused by: "))
        .or_else(|| last_line(stderr, |line| line.contains(MARKER)))?;
    let error = line.strip_prefix("Caused by: ").or_else(|| after(after(line, MARKER)?, "\" "))?;
    let frames = rest.lines().filter_map(|line| {
        // The runtime's own frames start with their module, as in `java.base/`.
        let call = line.trim().strip_prefix("at ").filter(|call| !call.starts_with("java."))?;
        Frame::parse(after(call, "(")?.strip_suffix(')')?)
    });
    Some(Report { cause: cause(error, rest), frames: frames.collect() })
}

fn cause(error: &str, trace: &str) -> Cause {
    let (name, detail) = error.split_once(": ").unwrap_or((error, ""));
    let reading = ["java.util.Scanner", "StringTokenizer"].iter().any(|by| trace.contains(by));
    match name.rsplit('.').next().unwrap_or(name) {
        "StackOverflowError" => Cause::Recursion { depth: None },
        "NoSuchElementException" if reading => Words::END_OF_INPUT.alone(),
        "NoSuchElementException" | "EmptyStackException" => Words::EMPTY.alone(),
        "StringIndexOutOfBoundsException" if detail.ends_with(" 0") => EMPTY_STRING.alone(),
        name if name.ends_with("IndexOutOfBoundsException") => {
            let index = number_after(detail, "Index ").or_else(|| number_after(detail, "range: "));
            Cause::Overrun(Overrun::new(index, number_after(detail, "length ")))
        }
        _ => Words::lookup(&EXCEPTIONS, error)
            .map_or(Words::EXCEPTION.with(error), |words| words.with(detail)),
    }
}
