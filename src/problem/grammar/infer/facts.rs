//! What all the cases show of a column: its range, and how it stands to other columns.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::layout::{Column, Sample, Samples};
use super::numbers::Decimal;
use super::words::{self, Pattern};

/// So many different numbers are seldom all even, or all odd, by chance.
const PARITY_EVIDENCE: usize = 5;
/// A shorter list says nothing by being sorted or free of repeats.
const LIST_EVIDENCE: usize = 3;

pub(super) enum Kind {
    Integer,
    /// With the fewest and the most decimals.
    Float(usize, usize),
    Word(Pattern),
    Rounds,
}

pub(super) struct Facts<'s> {
    pub kind: Kind,
    pub low: Decimal,
    pub high: Decimal,
    samples: &'s [Sample<'s>],
    /// For each sample: a number's value, a word's length, or a loop's number of rounds.
    sizes: Vec<Decimal>,
}

impl<'s> Facts<'s> {
    pub fn of_field(samples: &'s Samples, column: Column, reference: &str) -> Self {
        let (all, samples) = (samples, samples.of(column));
        let texts: Vec<_> = samples.iter().map(|sample| sample.text).collect();
        let values: Option<Vec<_>> = texts.iter().map(|text| Decimal::parse(text)).collect();
        let Some(values) = values.filter(|_| !is_binary(&texts)) else {
            let kind = Kind::Word(words::pattern(&texts, &all.pooled_with(column), reference));
            return Self::new(kind, samples, texts.iter().map(|text| text.len().into()).collect());
        };
        let places = || texts.iter().map(|text| text.split_once('.').map_or(0, |(_, it)| it.len()));
        let kind = match (places().min(), places().max()) {
            (Some(fewest), Some(most @ 1..)) => Kind::Float(fewest, most),
            _ => Kind::Integer,
        };
        Self::new(kind, samples, values)
    }

    pub fn of_loop(samples: &'s Samples, column: Column) -> Self {
        let samples = samples.of(column);
        Self::new(Kind::Rounds, samples, samples.iter().map(|it| it.round.into()).collect())
    }

    fn new(kind: Kind, samples: &'s [Sample<'s>], sizes: Vec<Decimal>) -> Self {
        let [low, high] =
            [sizes.iter().min(), sizes.iter().max()].map(|it| it.copied().unwrap_or_default());
        Self { kind, low, high, samples, sizes }
    }

    pub fn has_size(&self, size: usize) -> bool {
        self.sizes.contains(&size.into())
    }

    /// Whether its size can be chosen freely, and so could break a relation with another.
    pub fn is_comparable(&self) -> bool {
        self.low < self.high && !matches!(&self.kind, Kind::Word(word) if !word.has_free_length)
    }

    /// Whether the numbers are all even, if they are all even or all odd.
    pub fn is_always_even(&self) -> Option<bool> {
        let values = BTreeSet::from_iter(self.sizes.iter().map(|value| value.whole()));
        let even = values.iter().filter(|&value| value % 2 == 0).count();
        let is_shown = matches!(self.kind, Kind::Integer) && values.len() >= PARITY_EVIDENCE;
        (is_shown && (even == 0 || even == values.len())).then_some(even > 0)
    }

    /// For each sample, the latest one of an `earlier` column.
    fn latest_of(&self, earlier: &Self) -> impl Iterator<Item = (usize, usize)> {
        self.samples.iter().enumerate().filter_map(|(nth, sample)| {
            let before = earlier.samples.partition_point(|other| other.order < sample.order);
            Some((nth, before.checked_sub(1)?))
        })
    }

    /// The comparison with an `earlier` column that always holds, unless their ranges imply it.
    pub fn relation_to(&self, earlier: &Self) -> Option<&'static str> {
        // A length has no bearing on a number that may be negative.
        let is_length = |facts: &Self| matches!(facts.kind, Kind::Word(_) | Kind::Rounds);
        if (is_length(self) || is_length(earlier)) && self.low.min(earlier.low) < Decimal::default()
        {
            return None;
        }
        // One occurrence of the earlier column is no evidence, however long the list after it.
        let (_, first) = self.latest_of(earlier).next()?;
        self.latest_of(earlier).find(|&(_, other)| other != first)?;
        let pairs = self.latest_of(earlier);
        let relation =
            always(pairs.map(|(own, other)| self.sizes[own].cmp(&earlier.sizes[other])))?;
        let is_implied = match relation {
            "<" => self.high < earlier.low,
            "<=" => self.high <= earlier.low,
            ">" => self.low > earlier.high,
            ">=" => self.low >= earlier.high,
            _ => false,
        };
        (!is_implied).then_some(relation)
    }

    /// How much it exceeds an `earlier` column, if that is always the same whole number.
    pub fn excess_over(&self, earlier: &Self) -> Option<i128> {
        let pairs =
            self.latest_of(earlier).map(|(own, other)| [self.sizes[own], earlier.sizes[other]]);
        let pairs = BTreeSet::from_iter(pairs.map(|pair| pair.map(Decimal::whole)));
        let excess = pairs.first().map(|[own, other]| own - other)?;
        let is_whole = |facts: &Self| !matches!(facts.kind, Kind::Float(..));
        let is_shown = pairs.len() >= LIST_EVIDENCE && is_whole(self) && is_whole(earlier);
        (is_shown && pairs.iter().all(|[own, other]| own - other == excess)).then_some(excess)
    }

    /// Whether its range has room for a zero that no case has.
    pub fn avoids_zero(&self) -> bool {
        self.low < Decimal::default() && Decimal::default() < self.high && !self.has_size(0)
    }

    /// Whether it is a number that could equal the `earlier` one, but never does.
    pub fn avoids(&self, earlier: &Self) -> bool {
        let is_number = |facts: &Self| matches!(facts.kind, Kind::Integer | Kind::Float(..));
        let is_pair =
            self.samples.len() == earlier.samples.len() && is_number(self) && is_number(earlier);
        let could_meet = self.low <= earlier.high && earlier.low <= self.high;
        is_pair && could_meet && self.samples.len() >= LIST_EVIDENCE && self.differs_from(earlier)
    }

    /// Whether it never equals the `earlier` field of the same round.
    pub fn differs_from(&self, earlier: &Self) -> bool {
        self.latest_of(earlier).all(|(own, other)| self.sizes[own] != earlier.sizes[other])
    }

    /// Whether it is always an element of the `earlier` list.
    pub fn is_among(&self, earlier: &Self) -> bool {
        let mut lists = HashMap::new();
        self.samples.len() >= LIST_EVIDENCE
            && self.latest_of(earlier).all(|(own, last)| {
                let list =
                    &earlier.samples[last.saturating_sub(earlier.samples[last].round)..=last];
                let texts = || HashSet::<_>::from_iter(list.iter().map(|sample| sample.text));
                lists.entry(last).or_insert_with(texts).contains(self.samples[own].text)
            })
    }

    /// The samples of a field inside a loop, as one range of them for each time that loop ran.
    fn lists(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let mut end = 0;
        self.samples.chunk_by(|a, b| a.round < b.round).map(move |list| {
            end += list.len();
            end - list.len()..end
        })
    }

    fn has_long_list(&self) -> bool {
        self.lists().any(|list| list.len() >= LIST_EVIDENCE)
    }

    /// How each element always stands to the one before it.
    pub fn order(&self) -> Option<&'static str> {
        let steps = self.lists().flat_map(|list| list.skip(1)).map(|nth| match self.kind {
            Kind::Word(_) => self.samples[nth].text.cmp(self.samples[nth - 1].text),
            _ => self.sizes[nth].cmp(&self.sizes[nth - 1]),
        });
        always(steps).filter(|&order| order != "==" && self.has_long_list())
    }

    /// Whether no list repeats a value, or a pair of values with `partner`, a field of the same loop.
    pub fn is_unique(&self, partner: Option<&Self>) -> bool {
        let key = |nth: usize| (self.samples[nth].text, partner.map(|it| it.samples[nth].text));
        self.has_long_list()
            && self
                .lists()
                .all(|list| HashSet::<_>::from_iter(list.clone().map(key)).len() == list.len())
    }

    /// The rows of each square that this field fills.
    fn squares(&self) -> Vec<Vec<&[Decimal]>> {
        let mut rows = self.lists().map(|list| &self.sizes[list]).peekable();
        let square = || {
            let side = rows.peek()?.len();
            Some(rows.by_ref().take(side).collect())
        };
        std::iter::from_fn(square).collect()
    }

    /// For the field of a square table: whether it is symmetric, and whether its diagonal is zero.
    pub fn symmetry(&self) -> (bool, bool) {
        let squares = self.squares();
        let holds = |test: fn(&[&[Decimal]], usize, usize) -> bool| {
            self.has_long_list()
                && squares
                    .iter()
                    .all(|rows| (0..rows.len()).all(|i| (0..=i).all(|j| test(rows, i, j))))
        };
        (
            holds(|rows, i, j| rows[i].get(j) == rows[j].get(i)),
            holds(|rows, i, _| rows[i].get(i) == Some(&Decimal::default())),
        )
    }

    /// For edges from this field to `other`, among as many vertices as the field `vertices` says:
    /// whether they always connect them all.
    pub fn connects(&self, other: &Self, vertices: &Self) -> bool {
        let graph_of: Vec<_> = self.latest_of(vertices).collect();
        let connects = |edges: std::ops::Range<usize>| {
            let mut parents = HashMap::new();
            let mut joins = 0;
            for edge in edges.clone() {
                let [a, b] =
                    [self.sizes[edge], other.sizes[edge]].map(|end| root(&mut parents, end));
                joins += i128::from(a != b && parents.insert(a, b).is_none());
            }
            graph_of
                .get(edges.start)
                .is_some_and(|&(_, nth)| joins + 1 == vertices.sizes[nth].whole())
        };
        self.has_long_list() && self.lists().all(connects)
    }
}

fn root(parents: &mut HashMap<Decimal, Decimal>, mut vertex: Decimal) -> Decimal {
    while let Some(&parent) = parents.get(&vertex) {
        if let Some(&grandparent) = parents.get(&parent) {
            parents.insert(vertex, grandparent);
        }
        vertex = parent;
    }
    vertex
}

/// The comparison that all of `orderings` satisfy.
fn always(orderings: impl Iterator<Item = Ordering>) -> Option<&'static str> {
    let mut seen = [false; 3];
    orderings.for_each(|ordering| seen[(ordering as i8 + 1) as usize] = true);
    match seen {
        [true, false, false] => Some("<"),
        [true, true, false] => Some("<="),
        [false, true, false] => Some("=="),
        [false, true, true] => Some(">="),
        [false, false, true] => Some(">"),
        _ => None,
    }
}

/// Whether these look like strings of bits, which must not be varied as decimal numbers are.
fn is_binary(texts: &[&str]) -> bool {
    let is_telling = |text: &&&str| text.len() > 1 && text[1..].contains('1');
    texts.iter().all(|text| text.bytes().all(|byte| matches!(byte, b'0' | b'1')))
        && BTreeSet::from_iter(texts.iter().filter(is_telling)).len() >= 2
}
