//! What all the given cases have in common that a grammar cannot say.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use memchr::memmem;
use regex::bytes::Regex;

use super::examples::Examples;
use crate::base::Result;
use crate::problem::grammar::{Grammar, NodeKind};

/// Words are compared only if an input has no more than this many.
const MOST_WORDS: usize = 8;

/// What a reference prints when it has nothing to say, or has divided by zero.
static NONSENSE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\A\s*\z|\b(nan|NaN|inf|Infinity)\b").expect("it is valid"));
/// Whether a computed zero has a minus sign depends on the order of the calculation.
static FLOAT_ZERO: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b0\.0+\b").expect("it is valid"));
/// A reference often says "there is no answer" with 0 or -1.
static NOT_POSITIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(^|\s)(0|-1)(\s|$)").expect("it is valid"));

pub(super) struct Habits {
    /// Pairs of words, by their places, of which the first always occurs in the second.
    occurrences: BTreeSet<(usize, usize)>,
    /// The kinds of answer that no given case has.
    unseen: Vec<&'static Regex>,
    /// How many zeros such as `0.00` every answer has.
    float_zeros: usize,
}

impl Habits {
    pub fn of(examples: &Examples, grammar: &Grammar) -> Result<Self> {
        let each = examples.texts().filter_map(|text| occurrences(grammar, text.as_bytes()));
        let answers = examples.cases.iter().map(|(case, _)| case.answer.read());
        let answers: Vec<_> = answers.collect::<Result<_>>()?;
        let is_unseen = |kind: &&Regex| !answers.iter().any(|answer| kind.is_match(answer));
        Ok(Self {
            occurrences: each.reduce(|common, own| &common & &own).unwrap_or_default(),
            unseen: [&*NONSENSE, &*NOT_POSITIVE].into_iter().filter(is_unseen).collect(),
            float_zeros: answers.iter().map(|answer| float_zeros(answer)).min().unwrap_or(0),
        })
    }

    pub fn fit_input(&self, grammar: &Grammar, input: &[u8]) -> bool {
        self.occurrences.is_empty()
            || occurrences(grammar, input).is_some_and(|own| own.is_superset(&self.occurrences))
    }

    pub fn fit_answer(&self, answer: &[u8]) -> bool {
        !self.unseen.iter().any(|kind| kind.is_match(answer))
            && float_zeros(answer) <= self.float_zeros
    }
}

fn float_zeros(answer: &[u8]) -> usize {
    FLOAT_ZERO.find_iter(answer).count()
}

fn occurrences(grammar: &Grammar, input: &[u8]) -> Option<BTreeSet<(usize, usize)>> {
    let tree = grammar.tree(&grammar.admit(input).ok()?).ok()?;
    let ids = (0..tree.nodes().len()).filter(|&id| tree[id].kind == NodeKind::Text);
    let words = Some(Vec::from_iter(ids.map(|id| tree.text_of(id))));
    let words = words.filter(|words| words.len() <= MOST_WORDS).unwrap_or_default();
    let pairs = (0..words.len()).flat_map(|part| (0..words.len()).map(move |whole| (part, whole)));
    let occurs = |&(part, whole): &(usize, usize)| {
        part != whole && memmem::find(words[whole], words[part]).is_some()
    };
    Some(pairs.filter(occurs).collect())
}
