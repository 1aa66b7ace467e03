//! Taking file names apart, and making safe ones.

use std::collections::HashSet;
use std::ops::Range;

use regex::regex;

use crate::base::text;

pub(super) use crate::base::files::paths::{file_name, has_extension, split_extension};
pub(super) use crate::base::text::{listed, only};

/// `main (2)` as `main` and 2: how browsers name a second download.
pub(super) fn split_copy_number(stem: &str) -> Option<(&str, u32)> {
    let (original, number) = stem.strip_suffix(')')?.rsplit_once('(')?;
    let number = number.parse().ok().filter(|&number| number < 100)?;
    Some((original.trim_end(), number)).filter(|(original, _)| !original.is_empty())
}

/// Where a problem's name stands in `text`, however its parts are joined and its numbers padded:
/// `Ex_1` names `ex01`.
pub(super) fn find_name(text: &str, name: &str) -> Option<Range<usize>> {
    text::find_word(text, name).or_else(|| {
        let (text, name) = (runs(text), runs(name));
        let is_name = |run: &&[(_, String)]| run.iter().zip(&name).all(|(a, b)| a.1 == b.1);
        let found = text.windows(name.len().max(1)).find(is_name).filter(|_| !name.is_empty())?;
        Some(found.first()?.0.start..found.last()?.0.end)
    })
}

/// Each run of letters, in lower case, and of digits, without leading zeros, with its place.
pub(super) fn runs(text: &str) -> Vec<(Range<usize>, String)> {
    let runs = regex!(r"[0-9]+|\p{L}+").find_iter(text);
    runs.map(|run| {
        let zeros = run.as_str().bytes().take_while(|&b| b == b'0').count().min(run.len() - 1);
        (run.range(), run.as_str()[zeros..].to_lowercase())
    })
    .collect()
}

/// `text` as a file name that any system accepts and no shell or browser misreads.
pub(super) fn slug(text: &str) -> String {
    const LONGEST: usize = 80;
    let plain = regex!(r"[^\p{L}\p{M}\p{N}_]+").replace_all(text, "-");
    let short = plain[..plain.floor_char_boundary(LONGEST)].trim_matches('-');
    if short.is_empty() { "unnamed" } else { short }.to_owned()
}

/// A student's slug that is none of those `taken`, even on a disk that ignores case.
pub(super) fn free_slug(name: &str, id: &str, taken: &mut HashSet<String>) -> String {
    let (name, id) = (slug(name), slug(id));
    let wanted = if name == id { name } else { format!("{name}_{id}") };
    text::numbered(&wanted, |slug| taken.insert(slug.to_lowercase()))
}

/// `text` without its case, spaces and punctuation.
pub(super) fn letters(text: &str) -> String {
    text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_not_found_inside_a_longer_one() {
        assert_eq!(text::find_word("POJ1915_v2", "1915"), Some(3..7));
        assert_eq!(text::find_word("张三Graph", "graph"), Some(6..11));
        assert_eq!(text::find_word("20191915", "1915"), None);
        assert_eq!(text::find_word("paragraph", "graph"), None);
    }

    #[test]
    fn slugs_keep_letters_and_nothing_that_acts() {
        assert_eq!(slug("张三 O'Neil"), "张三-O-Neil");
        assert_eq!(slug("../<script>"), "script");
        assert_eq!(slug(".."), "unnamed");
        assert_eq!(slug(&"骑".repeat(100)).chars().count(), 26);
    }
}
