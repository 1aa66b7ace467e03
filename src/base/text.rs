//! Showing what programs print, and wording counts and lists.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

/// Whether a terminal would act on this character, or hide it.
fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// One line that is safe on a terminal, with invisible characters and invalid bytes as escapes.
pub(crate) fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\0' | '\t' | '\n' | '\r' => shown.extend(c.escape_debug()),
                c if is_invisible(c) => shown.extend(c.escape_unicode()),
                c => shown.push(c),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// `text` cut to at most `columns` terminal columns, ending in `…` if anything was cut.
pub(crate) fn shorten(text: &str, columns: usize) -> Cow<'_, str> {
    let mut used = 0;
    let mut cut = 0;
    for (at, c) in text.char_indices() {
        if used < columns {
            cut = at;
        }
        used += c.width().unwrap_or(1).max(1);
        if used > columns {
            return format!("{}…", &text[..cut]).into();
        }
    }
    text.into()
}

/// The first `lines` lines, each visible and at most `columns` wide, then `…` if there are more.
pub(crate) fn head(bytes: &[u8], lines: usize, columns: usize) -> String {
    let mut all = split_lines(bytes);
    let mut shown: Vec<_> = all.by_ref().take(lines).map(|line| clip(line, columns)).collect();
    shown.extend(all.next().map(|_| "…".to_owned()));
    shown.join("\n")
}

/// Like [`head`], for the last lines.
pub(crate) fn tail(bytes: &[u8], lines: usize, columns: usize) -> String {
    let mut all = split_lines(bytes).rev();
    let mut shown: Vec<_> = all.by_ref().take(lines).map(|line| clip(line, columns)).collect();
    shown.extend(all.next().map(|_| "…".to_owned()));
    shown.reverse();
    shown.join("\n")
}

/// Where `word` stands in `text`, in any case and not as part of a longer word or number.
pub(crate) fn find_word(text: &str, word: &str) -> Option<std::ops::Range<usize>> {
    let (text, word) = (text.to_ascii_lowercase(), word.to_ascii_lowercase());
    let joins = |outer: Option<char>, inner: Option<char>| {
        outer.zip(inner).is_some_and(|(a, b)| {
            (a.is_ascii_digit() && b.is_ascii_digit())
                || (a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
        })
    };
    text.match_indices(&word).map(|(at, _)| at..at + word.len()).find(|found| {
        !found.is_empty()
            && !joins(text[..found.start].chars().next_back(), word.chars().next())
            && !joins(text[found.end..].chars().next(), word.chars().next_back())
    })
}

/// `wanted`, or else the first of `wanted-2`, `wanted-3` and so on that can be claimed.
pub(crate) fn numbered(wanted: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|n| format!("{wanted}-{n}")));
    names.find(|name| claim(name)).unwrap_or_default()
}

/// Each line without its line break. A carriage return is part of its line.
pub(crate) fn split_lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes
        .split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}

/// One line, visible and at most `columns` wide.
pub(crate) fn clip(line: impl AsRef<[u8]>, columns: usize) -> String {
    let line = line.as_ref();
    shorten(&visible(&line[..line.len().min(columns * 4 + 4)]), columns).into_owned()
}

/// `90000` as `90,000`.
pub(crate) fn thousands(number: impl ToString) -> String {
    let text = number.to_string();
    let mut grouped = String::new();
    for (at, c) in text.char_indices() {
        if (text.len() - at).is_multiple_of(3) && grouped.ends_with(|c: char| c.is_ascii_digit()) {
            grouped.push(',');
        }
        grouped.push(c);
    }
    grouped
}

/// `1 case`, `2,000 cases`: for nouns whose plural adds an s.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// The item, if there is exactly one.
pub(crate) fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}

/// `a`, `b`, `c` and 4 more.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const SHOWN: usize = 8;
    let mut names = names.into_iter();
    let shown = names.by_ref().take(SHOWN).map(|name| format!("`{}`", name.as_ref()));
    let list = shown.collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_what_a_terminal_would_hide_or_obey() {
        assert_eq!(visible(b"a\x1b[2J\r\xc2\xa0\xff"), r"a\u{1b}[2J\r\u{a0}\xff");
        assert_eq!(visible("骑士\u{202e}"), r"骑士\u{202e}");
    }

    #[test]
    fn shortens_by_columns() {
        assert_eq!(shorten("abcd", 4), "abcd");
        assert_eq!(shorten("abcde", 4), "abc…");
        assert_eq!(shorten("骑士骑士", 6), "骑士…");
        assert_eq!(head(b"1\n2\n3\n", 2, 9), "1\n2\n…");
        assert_eq!(tail(b"1\n2\n3\n", 2, 9), "…\n2\n3");
    }

    #[test]
    fn groups_digits() {
        assert_eq!([thousands(999), thousands(-100_000)], ["999", "-100,000"]);
    }
}
