//! The regular expressions of `REGEX`: matching them, and making strings that match.

mod posix;
mod sample;

use std::ops::RangeInclusive;

use regex_automata::{Anchored, Input, MatchKind, meta};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

pub(super) use sample::Choice;

use super::byte_set::ByteSet;

/// The most memory that a grammar's compiled expressions may take up together.
pub(super) const MAX_BYTES: usize = 32 << 20;

#[derive(Debug)]
pub(super) struct Pattern {
    syntax: Hir,
    matcher: Matcher,
}

#[derive(Debug)]
enum Matcher {
    /// One class repeated, like `[a-z]{1,1000000}`, whose automaton would be enormous.
    Run(ByteSet),
    Automaton(meta::Regex),
}

impl Pattern {
    /// Compiles `source` into at most `room` bytes.
    pub fn new(source: &[u8], room: usize) -> Result<Self, String> {
        let wrong = |cause: &str| format!("this regular expression is wrong: {cause}");
        let syntax = ParserBuilder::new()
            .unicode(false)
            .utf8(false)
            .dot_matches_new_line(true)
            .nest_limit(64)
            .build()
            .parse(&posix::translate(source).map_err(wrong)?)
            .map_err(|error| match error {
                regex_syntax::Error::Parse(error) => wrong(&error.kind().to_string()),
                _ => wrong("it uses an extension that POSIX does not have"),
            })?;
        let matcher = match repeated_class(&syntax) {
            Some(class) => Matcher::Run(class),
            None => Matcher::Automaton(automaton(&syntax, room)?),
        };
        Ok(Self { syntax, matcher })
    }

    /// The memory that it takes up.
    pub fn bytes(&self) -> usize {
        match &self.matcher {
            Matcher::Run(_) => 0,
            Matcher::Automaton(regex) => regex.memory_usage(),
        }
    }

    /// The length of the longest match at the start of `text`.
    pub fn longest_match(&self, text: &[u8]) -> Option<usize> {
        match &self.matcher {
            Matcher::Run(class) => {
                let lengths = self.lengths();
                let run = text.iter().take(*lengths.end()).take_while(|&&byte| class.has(byte));
                Some(run.count()).filter(|length| lengths.contains(length))
            }
            Matcher::Automaton(regex) => {
                regex.search_half(&Input::new(text).anchored(Anchored::Yes)).map(|end| end.offset())
            }
        }
    }

    /// How long a match can be: up to `usize::MAX` if there is no limit.
    pub fn lengths(&self) -> RangeInclusive<usize> {
        lengths(&self.syntax)
    }

    /// Appends a match that is as near to `length` long as comes easily.
    pub fn sample(
        &self,
        length: usize,
        choose: &mut dyn FnMut(Choice, usize) -> usize,
        text: &mut Vec<u8>,
    ) {
        sample::Sampler { choose, text }.fill(&self.syntax, length);
    }
}

fn lengths(syntax: &Hir) -> RangeInclusive<usize> {
    let properties = syntax.properties();
    let shortest = properties.minimum_len().unwrap_or(0);
    shortest..=properties.maximum_len().unwrap_or(usize::MAX).max(shortest)
}

/// The bytes that `syntax` matches, if it matches exactly one.
fn class_of(syntax: &Hir) -> Option<ByteSet> {
    let bytes = match syntax.kind() {
        HirKind::Literal(literal) if literal.0.len() == 1 => return Some(ByteSet::of(&literal.0)),
        HirKind::Class(Class::Bytes(class)) => class.clone(),
        HirKind::Class(Class::Unicode(class)) => class.to_byte_class()?,
        _ => return None,
    };
    let members: Vec<u8> = bytes.iter().flat_map(|range| range.start()..=range.end()).collect();
    (!members.is_empty()).then(|| ByteSet::of(&members))
}

fn repeated_class(syntax: &Hir) -> Option<ByteSet> {
    match syntax.kind() {
        HirKind::Repetition(repetition) => class_of(&repetition.sub),
        _ => class_of(syntax),
    }
}

/// POSIX takes the longest match, which is the last one that `MatchKind::All` finds.
fn automaton(syntax: &Hir, room: usize) -> Result<meta::Regex, String> {
    let config = meta::Config::new()
        .match_kind(MatchKind::All)
        .utf8_empty(false)
        .auto_prefilter(false)
        .dfa(false)
        .onepass(false)
        .nfa_size_limit(Some(room));
    meta::Builder::new()
        .configure(config)
        .build_from_hir(syntax)
        .map_err(|_| "this regular expression is too large; limit a length with STRLEN".into())
}
