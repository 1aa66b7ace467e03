//! A regular expression for the words of one column, as narrow as they allow.

use std::collections::BTreeSet;

/// A few words that keep coming up are a vocabulary, such as the names of commands.
const MAX_VOCABULARY: usize = 16;

pub(super) struct Pattern {
    pub regex: String,
    /// Whether the length varies freely, so that it is worth comparing with other columns.
    pub has_free_length: bool,
    /// Whether `regex` leaves the limits on the length to an assertion.
    pub needs_limits: bool,
}

/// `pool` also has the words of the columns that share some. `reference` is the source of the
/// program that reads them.
pub(super) fn pattern(words: &[&str], pool: &[&str], reference: &str) -> Pattern {
    let distinct = BTreeSet::from_iter(words.iter().copied());
    let closed = |regex| Pattern { regex, has_free_length: false, needs_limits: false };
    let open = |regex| Pattern { regex, has_free_length: true, needs_limits: true };
    let pooled = BTreeSet::from_iter(pool.iter().chain(words).copied());
    if distinct.len() > 1 && is_vocabulary(&pooled, pool.len(), reference) {
        return closed(one_of(pooled));
    }
    if is_vocabulary(&distinct, words.len(), reference) {
        return closed(one_of(distinct));
    }
    if let Some(regex) = compound(&distinct) {
        return closed(regex);
    }
    if has_syntax(&distinct) {
        return closed(one_of(distinct));
    }
    let bytes = || distinct.iter().flat_map(|word| word.bytes());
    let all = class(bytes().filter(|&byte| byte != b' '));
    if bytes().any(|byte| byte == b' ') {
        return open(format!("{all}+( {all}+)*"));
    }
    // Chance seldom puts so many letters in order.
    let steps = || distinct.iter().flat_map(|word| word.as_bytes().array_windows());
    if steps().count() >= 6 && steps().all(|[a, b]| a < b) {
        let letters = BTreeSet::from_iter(bytes()).into_iter();
        return open(
            letters.map(|letter| escaped(&char::from(letter).to_string()) + "?").collect(),
        );
    }
    let firsts = || distinct.iter().filter_map(|word| word.bytes().next());
    let others = || distinct.iter().flat_map(|word| word.bytes().skip(1));
    let is_name =
        firsts().all(|c| c.is_ascii_uppercase()) && others().all(|c| c.is_ascii_lowercase());
    let is_numeral = bytes().all(|c| c.is_ascii_digit()) && firsts().all(|c| c != b'0');
    if (is_name || is_numeral) && others().next().is_some() && !distinct.contains("") {
        return open(format!("{}{}*", class(firsts()), class(others())));
    }
    Pattern { needs_limits: false, ..open(all + &lengths(&distinct)) }
}

fn is_vocabulary(distinct: &BTreeSet<&str>, occurrences: usize, reference: &str) -> bool {
    let is_named = |word: &&&str| {
        ['"', '\''].iter().any(|quote| reference.contains(&format!("{quote}{word}{quote}")))
    };
    let is_few = distinct.len() <= MAX_VOCABULARY;
    distinct.len() == 1
        || (is_few && 3 * distinct.len() <= occurrences + 2)
        || (is_few && 2 * distinct.iter().filter(is_named).count() >= distinct.len())
}

/// Whether the order of the characters seems to follow rules, which random ones would break.
fn has_syntax(words: &BTreeSet<&str>) -> bool {
    let has = |test: fn(u8) -> bool| words.iter().any(|word| word.bytes().any(test));
    let is_balanced = |word: &&str| {
        word.matches(['(', '[', '{']).count() == word.matches([')', ']', '}']).count()
    };
    has(|byte| matches!(byte, b'"' | b'\\' | 0..32 | 127..))
        || (has(|byte| b"([{".contains(&byte)) && words.iter().all(is_balanced))
        || (has(|byte| b"+-*/.:".contains(&byte)) && mostly_digits(words))
}

fn mostly_digits(words: &BTreeSet<&str>) -> bool {
    let count =
        |test: fn(&u8) -> bool| words.iter().flat_map(|word| word.bytes()).filter(test).count();
    count(u8::is_ascii_digit) > count(u8::is_ascii_alphabetic)
}

/// For words such as `12:30` or `e4`, which all have the same parts: any mixture of those parts.
fn compound(words: &BTreeSet<&str>) -> Option<String> {
    let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic());
    let split: Vec<Vec<_>> = words
        .iter()
        .map(|word| word.as_bytes().chunk_by(|a, b| kind(a) == kind(b)).collect())
        .collect();
    let kinds = |runs: &Vec<&[u8]>| runs.iter().map(|run| kind(&run[0])).collect::<Vec<_>>();
    let common = kinds(split.first()?);
    if common.len() < 2 || split.iter().any(|runs| kinds(runs) != common) {
        return None;
    }
    let part = |nth: usize| {
        let runs = split.iter().map(|runs| str::from_utf8(runs[nth]).ok());
        Some(format!("({})", one_of(runs.collect::<Option<BTreeSet<_>>>()?)))
    };
    (0..common.len()).map(part).collect()
}

pub(super) fn one_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().map(escaped).collect::<Vec<_>>().join("|")
}

fn escaped(word: &str) -> String {
    let escape = |c| r"\.[]{}()*+?^$|".contains(c).then_some('\\').into_iter().chain([c]);
    word.chars().flat_map(escape).collect()
}

fn lengths(words: &BTreeSet<&str>) -> String {
    let lengths = || words.iter().map(|word| word.len());
    match (lengths().min().unwrap_or(0), lengths().max().unwrap_or(0)) {
        (1, 1) => String::new(),
        (shortest, longest) => format!("{{{shortest},{longest}}}"),
    }
}

/// A bracket expression for exactly these ASCII characters.
fn class(members: impl Iterator<Item = u8>) -> String {
    let mut members = Vec::from_iter(BTreeSet::from_iter(members));
    // A hyphen stands for itself only at the end.
    members.sort_by_key(|&member| member == b'-');
    let follows =
        |a: &u8, b: &u8| a + 1 == *b && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric();
    let spelt = members.chunk_by(follows).map(|run| match *run {
        [first, _, .., last] => format!("{}-{}", char::from(first), char::from(last)),
        [special @ (b'[' | b']' | b'^')] => format!("[.{}.]", char::from(special)),
        _ => String::from_utf8_lossy(run).into_owned(),
    });
    format!("[{}]", spelt.collect::<String>())
}
