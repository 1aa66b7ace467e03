//! C and C++: UBSan, AddressSanitizer, libstdc++, glibc and `assert`.

use regex::regex;

use super::{Cause, Frame, Overrun, Report, Words, after, last_line, number_after};
use crate::base::FindingKind;

const FREED: Words = Words::crash("uses memory that has been freed")
    .advise("A reference dies when its element is removed, or when its vector grows.");
const BAD_FREE: Words = Words::crash("frees memory twice, or memory that it did not allocate");
const DANGLING: Words = Words::crash("uses a local variable that no longer exists");
const WILD: Words = Words::crash("touches memory that is not the program's")
    .advise("Look for an index far out of range, a pointer never set, or `scanf` without `&`.");
const NO_RETURN: Words = Words::crash("starts a function that ends without returning a value")
    .advise("Add a `return` on every path, or make the function `void`.");
const DAMAGED: Words = Words::of(FindingKind::OutOfBounds, "writes outside an array");

const UBSAN: [(&str, Words); 8] = [
    ("division by zero", Words::DIVISION),
    ("null pointer", Words::NULL),
    ("without returning a value", NO_RETURN),
    ("variable length array bound", Words::NEGATIVE_SIZE),
    ("insufficient space", DAMAGED),
    ("misaligned address", WILD),
    ("pointer index expression", WILD),
    (
        "not a valid value",
        Words::of(FindingKind::Uninitialised, "reads a value that was never set"),
    ),
];

const ASAN: [(&str, Words); 12] = [
    ("use-after-free", FREED),
    ("use-after-", DANGLING),
    ("double-free", BAD_FREE),
    ("attempting free", BAD_FREE),
    ("allocation size 0xffff", Words::NEGATIVE_SIZE),
    ("allocation size", Words::NO_MEMORY),
    ("out of memory", Words::NO_MEMORY),
    ("negative-size-param", Words::NEGATIVE_SIZE),
    ("param-overlap", Words::crash("copies between ranges that overlap")),
    ("FPE", Words::DIVISION),
    ("SEGV", WILD),
    ("ABRT", Words::crash("calls abort")),
];

const EXCEPTIONS: [(&str, Words); 5] = [
    ("bad_alloc", Words::NO_MEMORY),
    ("length_error", Words::NEGATIVE_SIZE),
    ("bad_array_new_length", Words::NEGATIVE_SIZE),
    ("what():  sto", Words::NOT_A_NUMBER),
    ("map::at", Words::NO_KEY),
];

const GLIBC: [(&str, Words); 6] = [
    ("stack smashing detected", DAMAGED),
    ("buffer overflow detected", DAMAGED),
    ("corrupted top size", DAMAGED),
    ("free(): invalid next size", DAMAGED),
    ("double free", BAD_FREE),
    ("free(): invalid pointer", BAD_FREE),
];

pub(super) fn read(stderr: &str) -> Option<Report<'_>> {
    // The library's own words come first: ASan then only adds where it aborted.
    let readers = [undefined_behaviour, assertion, debug_mode, exception, address_sanitizer];
    let mut report = readers.iter().find_map(|read| read(stderr)).or_else(|| {
        let (line, _) = last_line(stderr, |line| !line.trim().is_empty())?;
        Some(unplaced(Words::lookup(&GLIBC, line)?.alone()))
    })?;
    report.frames.extend(trace(stderr));
    Some(report)
}

fn unplaced<'a>(cause: Cause) -> Report<'a> {
    Report { cause, frames: Vec::new() }
}

/// The first stack trace. Later ones say where the memory came from.
fn trace(stderr: &str) -> impl Iterator<Item = Frame<'_>> {
    let is_frame = |line: &&str| line.starts_with("    #") && line.contains(" 0x");
    let lines = stderr.lines().skip_while(move |line| !is_frame(line)).take_while(is_frame);
    // A path may hold spaces, and so may the function's signature before it.
    lines
        .filter_map(|line| Frame::parse(&line[line.rfind(" /").or_else(|| line.rfind(' '))? + 1..]))
}

fn undefined_behaviour(stderr: &str) -> Option<Report<'_>> {
    const MARKER: &str = ": runtime error: ";
    let (line, _) = last_line(stderr, |line| line.contains(MARKER))?;
    let (place, text) = line.split_once(MARKER)?;
    let cause = if text.contains("out of bounds for type") {
        Cause::Overrun(Overrun::new(number_after(text, "index "), number_after(text, "[")))
    } else if let Some((sum, rest)) = text.split_once(" cannot be represented in type ") {
        let name = rest.split('\'').nth(1).unwrap_or(rest);
        let sum = sum.trim_start_matches("signed integer overflow: ");
        Words::OVERFLOW.with(format!("{sum} does not fit in `{name}`"))
    } else if text.starts_with("shift exponent") && text.contains("too large") {
        Words::OVERFLOW.with(text)
    } else {
        let other = || Words::crash("does something undefined").with(text);
        Words::lookup(&UBSAN, text).map_or_else(other, Words::alone)
    };
    Some(Report { cause, frames: Frame::parse(place).into_iter().collect() })
}

/// `assert`, in the program or in libstdc++.
fn assertion(stderr: &str) -> Option<Report<'_>> {
    let (line, _) = last_line(stderr, |line| line.contains(": Assertion "))?;
    let parts = regex!(r"^(?:[^:]*: )??([^:]+):([0-9]+): .*Assertion [`'](.*)' failed");
    let (_, [path, number, test]) = parts.captures(line)?.extract();
    let cause = match (path.contains("/c++/"), test) {
        (true, test) if test.contains("empty()") => Words::EMPTY.alone(),
        (true, test) if test.contains("size()") || test.contains("_Nm") => {
            Cause::Overrun(Overrun::default())
        }
        (_, test) => Words::ASSERTION.with(test),
    };
    Some(Report { cause, frames: Frame::new(path, number, "").into_iter().collect() })
}

/// What libstdc++ prints for a program that defines `_GLIBCXX_DEBUG`.
fn debug_mode(stderr: &str) -> Option<Report<'_>> {
    let (error, _) = after(stderr, "\nError: ")?.split_once("\n\nObjects involved")?;
    let error = error.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(unplaced(if error.contains("out-of-bounds index") {
        Cause::Overrun(Overrun::new(number_after(&error, "index "), number_after(&error, "holds ")))
    } else if error.contains("empty container") {
        Words::EMPTY.alone()
    } else {
        Words::crash("misuses the standard library").with(error.trim_end_matches('.'))
    }))
}

fn exception(stderr: &str) -> Option<Report<'_>> {
    let text = after(stderr, "terminate called after throwing an instance of '")?;
    let (name, rest) = text.split_once("'\n")?;
    let what = rest.lines().next().and_then(|line| line.strip_prefix("  what():  "));
    let both = format!("{name} what():  {}", what.unwrap_or_default());
    Some(unplaced(match Words::lookup(&EXCEPTIONS, &both) {
        Some(words) => words.alone(),
        None if name == "std::out_of_range" => Cause::Overrun(Overrun::new(
            number_after(&both, "(which is "),
            after(&both, "(which is ").and_then(|rest| number_after(rest, "(which is ")),
        )),
        None => {
            Words::EXCEPTION.with(what.map_or(name.to_owned(), |what| format!("{name}, {what}")))
        }
    }))
}

fn address_sanitizer(stderr: &str) -> Option<Report<'_>> {
    let text = after(stderr, "ERROR: AddressSanitizer: ")?;
    let headline = text.lines().next()?;
    Some(unplaced(if headline.starts_with("stack-overflow") {
        Cause::Recursion { depth: None }
    } else if ["-overflow", "-underflow", "unknown-crash"].iter().any(|end| headline.contains(end))
    {
        let writes = text.contains("\nWRITE of size");
        Cause::Overrun(Overrun { writes, array: overrun_variable(text), ..Overrun::default() })
    } else if text.contains("address points to the zero page") {
        Words::NULL.advise("Look for a pointer never set, or `scanf` without `&`.").alone()
    } else {
        // Anything else is the sanitizer's own trouble, such as failing to start.
        Words::lookup(&ASAN, headline)?.alone()
    }))
}

/// The variable that ASan says was overrun. Of two neighbours, it is the one that ends there.
fn overrun_variable(report: &str) -> Option<String> {
    let markers =
        ["the right of global variable", "after global variable", "<==", "global variable"];
    let line =
        markers.iter().find_map(|marker| report.lines().find(|line| line.contains(marker)))?;
    line.split('\'').nth(1).filter(|name| !name.starts_with(['<', '*'])).map(str::to_owned)
}
