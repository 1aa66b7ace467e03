//! Finding the size at which an array stops being too small, in few builds.

use std::collections::BTreeSet;
use std::io::Read;

use super::budget::Timed;
use crate::base::{IoContext, Result};
use crate::code::edits::Capacity;
use crate::problem::Problem;

/// Stands for the size of an array that has no cap. It fits every language's `int`.
const UNCAPPED: u64 = 1 << 30;
/// Most arrays are barely larger than they need be, so this many hints are tried from the top.
const HINTS_FROM_THE_TOP: usize = 4;

/// Sizes that an array is likely to need: the problem's own numbers, their squares and neighbours.
#[derive(Clone, Default)]
pub(super) struct Hints(BTreeSet<u64>);

impl Hints {
    /// From the bounds in the grammar, and the largest of the numbers that the cases open with.
    pub fn of(problem: &Problem) -> Result<Self> {
        let mut largest = [0; 3];
        for case in &problem.cases {
            let mut start = Vec::new();
            case.input.open()?.take(64).read_to_end(&mut start).reading(case.input.path())?;
            for (largest, number) in
                largest.iter_mut().zip(numbers(&String::from_utf8_lossy(&start)))
            {
                *largest = number.max(*largest);
            }
        }
        let grammar =
            problem.grammars.first().map(|path| problem.grammar_text(path)).transpose()?;
        Ok(Self::round(numbers(&grammar.unwrap_or_default()).chain(largest)))
    }

    fn round(numbers: impl Iterator<Item = u64>) -> Self {
        let mut hints = Self::default();
        for number in numbers.filter(|&number| number < UNCAPPED) {
            hints.add_round(number);
            hints.add_round(number * number);
        }
        hints
    }

    fn add_round(&mut self, size: u64) {
        self.0.extend([size.saturating_sub(1), size, size + 1]);
    }
}

fn numbers(text: &str) -> impl Iterator<Item = u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

/// Two sizes, between which an array stops being too small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Threshold {
    pub too_small: u64,
    pub enough: u64,
}

impl Threshold {
    /// All that is known before any build: none is too few, and the solution's own size will do.
    pub fn widest(capacity: &Capacity) -> Self {
        Self { too_small: 0, enough: capacity.size.unwrap_or(UNCAPPED) }
    }

    /// Narrows it until no size lies between the two.
    pub fn narrowed(
        mut self,
        capacity: &Capacity,
        hints: &Hints,
        mut is_too_small: impl FnMut(u64) -> Timed<bool>,
    ) -> Timed<Self> {
        let mut hints = hints.clone();
        if let Some(size) = capacity.size {
            // 100,005 is 100,000 with room to spare.
            let unit = 10_u64.pow(size.checked_ilog10().unwrap_or(0).saturating_sub(1));
            hints.add_round((size - size % unit).min(UNCAPPED));
        }
        for step in 0.. {
            let from_the_top = capacity.size.is_some() && step < HINTS_FROM_THE_TOP;
            let next = if capacity.is_masked {
                self.power_of_two()
            } else {
                self.next(&hints, from_the_top)
            };
            let Some(size) = next else { break };
            *if is_too_small(size)? { &mut self.too_small } else { &mut self.enough } = size;
        }
        Ok(self)
    }

    fn next(self, hints: &Hints, from_the_top: bool) -> Option<u64> {
        let Self { too_small, enough } = self;
        let between = Some(too_small + 1..enough).filter(|between| !between.is_empty())?;
        let hinted: Vec<_> = hints.0.range(between).copied().collect();
        let highest = hinted.last().filter(|&&hint| from_the_top && hint >= enough / 2);
        let lopsided = enough / 8 > too_small;
        Some(match highest.or(hinted.get(hinted.len() / 2)) {
            Some(&hint) => hint,
            None if lopsided => (too_small + 1).saturating_mul(enough).isqrt(),
            None => too_small.midpoint(enough),
        })
    }

    fn power_of_two(self) -> Option<u64> {
        let low = self.too_small.checked_ilog2().map_or(0, |exponent| exponent + 1);
        let high = self.enough.checked_ilog2()?;
        (low < high).then(|| 1 << low.midpoint(high))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::code::edits::{Mistake, mistakes};
    use crate::code::syntax::Tree;

    /// The threshold found for the first array of a C file, and the number of builds it took.
    fn bisected(code: &str, hinted: &str, needed: u64) -> (Threshold, usize) {
        let Mistake::Shrunk(capacity) = mistakes(&Tree::of("c", code)).remove(0) else { panic!() };
        let (hints, mut builds) = (Hints::round(numbers(hinted)), 0);
        let found = Threshold::widest(&capacity).narrowed(&capacity, &hints, |size| {
            builds += 1;
            Ok(size < needed)
        });
        (found.ok().unwrap(), builds)
    }

    #[test]
    fn likely_sizes_take_few_builds() {
        assert_eq!(bisected("int q[90000];", "", 90_000).1, 1);
        assert_eq!(bisected("int q[100005];", "", 100_000).1, 3);
        assert_eq!(bisected("int q[100000];", "4 300", 90_000).1, 4);
    }

    #[test]
    fn a_masked_ring_is_tried_at_powers_of_two() {
        let (found, builds) = bisected("int q[65536]; int f() { return i & 65535; }", "300", 2070);
        assert_eq!((found.too_small, found.enough, builds), (2048, 4096, 4));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, ..crate::base::testing::seeded() })]

        #[test]
        fn finds_the_exact_size(needed in 1..200_000_u64, spare in 5..9999_u64, hinted in "[0-9 ]{0,20}") {
            for size in [(needed + spare).to_string(), "n".to_owned()] {
                let (found, builds) = bisected(&format!("int q[{size}];"), &hinted, needed);
                prop_assert_eq!(found, Threshold { too_small: needed - 1, enough: needed });
                prop_assert!(builds <= 30);
            }
        }
    }
}
