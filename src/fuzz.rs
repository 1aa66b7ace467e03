//! What the targets in `fuzz/` call. Each panics if its parser breaks a promise.

use std::io::Cursor;
use std::path::Path;

use crate::base::{ByteSize, Comparison, TimeSpan, Tolerance, Verdict, text};
use crate::problem::grammar::{Grammar, Size};

/// The bytes before the first zero, and those after it.
fn halves(bytes: &[u8]) -> (&[u8], &[u8]) {
    memchr::memchr(0, bytes).map_or((bytes, &[]), |at| (&bytes[..at], &bytes[at + 1..]))
}

/// A grammar, a zero, and an input. Whatever a grammar draws, it accepts.
pub fn grammar(bytes: &[u8]) {
    let (source, input) = halves(bytes);
    let Ok(grammar) = Grammar::parse(&String::from_utf8_lossy(source), Path::new("input.ctd"))
    else {
        return;
    };
    if grammar.validate(input).is_ok()
        && let Ok(drawn) = grammar.draw(input.len() as u64, Size::Small)
    {
        assert!(grammar.validate(&drawn).is_ok());
    }
}

/// A size or a time prints as text that reads back the same.
pub fn units(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(size) = text.parse::<ByteSize>() {
        assert_eq!(size.to_string().parse(), Ok(size));
    }
    if let Ok(span) = text.parse::<TimeSpan>() {
        assert_eq!(span.to_string().parse(), Ok(span));
    }
}

/// A snapshot prints as text that reads back the same.
pub fn snapshot(bytes: &[u8]) {
    if let Ok(read) = crate::tasks::snapshot::parse(&text::decode(bytes)) {
        assert!(crate::tasks::snapshot::parse(&read.to_string()).is_ok_and(|again| again == read));
    }
}

/// An answer, a zero, and an output. Each text matches itself, and messages are short and safe.
pub fn comparison(bytes: &[u8]) {
    let (answer, output) = halves(bytes);
    let loose = Some(Tolerance { absolute: Some(1e-3), relative: Some(1e-3) });
    let modes = [None, loose].map(|tolerance| {
        let kattis = |strict| Comparison::Kattis {
            case_sensitive: strict,
            space_sensitive: strict,
            tolerance,
        };
        [
            Comparison::Exact,
            Comparison::Lines { tolerance },
            Comparison::Tokens { tolerance },
            kattis(false),
            kattis(true),
        ]
    });
    for mode in modes.as_flattened() {
        let compare = |output| {
            crate::judge::compare::compare(mode, Cursor::new(answer), Cursor::new(output)).unwrap()
        };
        assert_eq!(compare(answer), None);
        if let Some((verdict, difference)) = compare(output) {
            assert!(matches!(verdict, Verdict::WrongAnswer | Verdict::PresentationError));
            assert!(
                difference.message.len() < 2000 && !difference.message.contains(char::is_control)
            );
        }
    }
}

/// The names in a download, one on each line. None can become a path out of the folder of marks.
pub fn names(bytes: &[u8]) {
    for slug in crate::tasks::grade::slugs_of_names(&text::decode(bytes)) {
        assert!(!slug.contains(['/', '\0']) && !slug.starts_with('.'));
    }
}
