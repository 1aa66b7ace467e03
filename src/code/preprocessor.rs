//! As much of the C preprocessor as tells which lines are certainly not compiled.

use std::ops::Range;

use regex::regex;

/// The ranges of those lines, in a text that has no comments.
pub(super) fn switched_off(text: &str) -> Vec<Range<usize>> {
    let mut defined = vec!["ONLINE_JUDGE", "linux", "unix"];
    // Whether each open branch is taken, where that is known.
    let mut branches: Vec<Option<bool>> = Vec::new();
    let mut dropped = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let off = branches.contains(&Some(false));
        if off {
            dropped.push(start..start + line.len());
        }
        start += line.len();
        let Some(parts) = regex!(r"^[ \t]*#[ \t]*([a-z]+)[ \t]*(.*)").captures(line) else {
            continue;
        };
        let (_, [directive, rest]) = parts.extract();
        let rest = rest.trim();
        match (directive, branches.last_mut()) {
            ("define", _) if !off => defined.extend(rest.split([' ', '\t', '(']).next()),
            ("ifdef" | "if", _) => branches.push(holds(rest, &defined)),
            ("ifndef", _) => branches.push(holds(rest, &defined).map(|holds| !holds)),
            ("else", Some(taken)) => *taken = taken.map(|taken| !taken),
            ("elif", Some(taken)) => *taken = None,
            ("endif", _) => drop(branches.pop()),
            _ => {}
        }
    }
    dropped
}

/// The value of a condition that only asks about one macro.
fn holds(condition: &str, defined: &[&str]) -> Option<bool> {
    let simple = regex!(r"(?-u)^(!?)\s*(?:defined\b)?[\s(]*(\w+)[\s)]*$");
    let (_, [not, name]) = simple.captures(condition)?.extract();
    let value = match name.parse::<u64>() {
        Ok(number) => number != 0,
        // The compiler's own macros.
        Err(_) if name.starts_with("__") => return None,
        Err(_) => defined.contains(&name),
    };
    Some(value == not.is_empty())
}
