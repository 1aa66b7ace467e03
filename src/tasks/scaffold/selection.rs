//! Picking one exercise's tests out of a folder that several share, and naming them.

use std::collections::HashSet;

use globset::Glob;

use crate::base::{Error, Result, text};
use crate::problem::native::CaseName;

/// The tests that `pattern` picks: a glob over whole names, or else whole words of a name.
pub(super) fn picked<'a>(names: &'a [String], pattern: &str) -> Result<HashSet<&'a str>> {
    let names = names.iter().map(String::as_str);
    if !pattern.contains(['*', '?', '[', '{']) {
        return Ok(names
            .filter(|name| after_words(name, pattern.trim_matches('/')).is_some())
            .collect());
    }
    // A test's name has no extension, but a pattern that was tried with `ls` may have one.
    let bare = [".in", ".txt"].iter().find_map(|end| pattern.strip_suffix(end));
    let glob = Glob::new(bare.unwrap_or(pattern)).map_err(|error| {
        Error::usage(format!("--only: {error}")).fix("use `*` for any part of a name")
    })?;
    let glob = glob.compile_matcher();
    let file = |name: &'a str| name.rsplit('/').next().unwrap_or(name);
    Ok(names.filter(|name| glob.is_match(name) || glob.is_match(file(name))).collect())
}

/// Whether the problem's own name marks some of the tests, as `ex2` does in `ex2_1` and `ex2_2`.
pub(super) fn is_marked_by(names: &[String], problem: &str) -> bool {
    let is_marked =
        |name: &&String| after_words(name, problem).is_some_and(|rest| !rest.is_empty());
    (2..names.len()).contains(&names.iter().filter(is_marked).count())
}

/// What follows `words` in `name`, if they stand there whole: `ex1` is not in `ex10`.
fn after_words<'a>(name: &'a str, words: &str) -> Option<&'a str> {
    text::find_word(name, words).map(|found| &name[found.end..])
}

/// A distinct name for each test that a case can bear, without the start that all of them share.
pub(super) fn short_names(names: &[&str]) -> Vec<String> {
    let first = names.first().copied().unwrap_or_default();
    let cuts = first.match_indices(['/', '.', '_', '-', ' ']).map(|(at, _)| at + 1);
    let is_shared =
        |&cut: &usize| names.iter().all(|it| it.len() > cut && it.starts_with(&first[..cut]));
    let shared = cuts.take_while(is_shared).last().unwrap_or(0);
    let mut taken = HashSet::new();
    let shorten = |(index, name): (usize, &&str)| {
        let plain = name[shared..].replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
        let is_valid = CaseName::try_from(format!("secret/{plain}")).is_ok();
        let mut short = if is_valid { plain } else { (index + 1).to_string() };
        while !taken.insert(short.to_lowercase()) {
            short += "+";
        }
        short
    };
    names.iter().enumerate().map(shorten).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_pick_whole_and_globs_pick_as_in_a_shell() {
        let names = ["in.1.1", "in.1.2", "in.12.1", "ex1/a", "ex10/a"].map(String::from);
        let pick = |pattern| {
            let mut found = Vec::from_iter(picked(&names, pattern).unwrap());
            found.sort_unstable();
            found.join(" ")
        };
        assert_eq!(pick("12"), "in.12.1");
        assert_eq!(pick("EX1/"), "ex1/a");
        assert_eq!(pick("in.1.*.txt"), "in.1.1 in.1.2");
        assert!(is_marked_by(&names, "in") && !is_marked_by(&names, "2"));
    }

    #[test]
    fn names_lose_what_they_share_and_stay_distinct() {
        assert_eq!(short_names(&["t/in.7.1", "t/in.7.12"]), ["1", "12"]);
        assert_eq!(short_names(&["a b", "A/b", "c"]), ["a-b", "A-b+", "c"]);
    }
}
