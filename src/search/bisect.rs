//! Finding the size at which an array stops being too small, in few builds.

use std::collections::BTreeSet;
use std::io::Read;

use super::budget::Timed;
use crate::base::{IoContext, Result};
use crate::problem::Problem;

/// Stands for the size of an array that has no cap. It fits every language's `int`.
pub(crate) const UNCAPPED: u64 = 1 << 30;
/// Most arrays are barely larger than they need be, so this many likely sizes are tried from the top.
const TRIES_FROM_THE_TOP: usize = 4;

/// Sizes that an array is likely to need: the problem's own numbers, their squares and neighbours.
#[derive(Clone, Default)]
pub(crate) struct LikelySizes(BTreeSet<u64>);

impl LikelySizes {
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
        Ok(Self::near(numbers(&grammar.unwrap_or_default()).chain(largest)))
    }

    /// These numbers, their squares and the neighbours of both.
    pub fn near(numbers: impl Iterator<Item = u64>) -> Self {
        let mut likely = Self::default();
        for number in numbers.filter(|&number| number < UNCAPPED) {
            likely.add_near(number);
            likely.add_near(number * number);
        }
        likely
    }

    fn add_near(&mut self, size: u64) {
        self.0.extend([size.saturating_sub(1), size, size + 1]);
    }
}

fn numbers(text: &str) -> impl Iterator<Item = u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

/// Two sizes, between which an array stops being too small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Threshold {
    pub too_small: u64,
    pub enough: u64,
}

impl Threshold {
    /// Narrows it until no size lies between the two. If time runs out, it keeps what was learnt.
    pub fn narrow(
        &mut self,
        sizes: Sizes,
        mut is_too_small: impl FnMut(u64) -> Timed<bool>,
    ) -> Timed<()> {
        let mut likely = match sizes {
            Sizes::Any(likely) | Sizes::JustBelow(likely) => likely.clone(),
            Sizes::PowersOfTwo => LikelySizes::default(),
        };
        if let Sizes::JustBelow(_) = sizes {
            // 100,005 is 100,000 with room to spare.
            let unit = 10_u64.pow(self.enough.checked_ilog10().unwrap_or(0).saturating_sub(1));
            likely.add_near((self.enough - self.enough % unit).min(UNCAPPED));
        }
        for step in 0.. {
            let next = match sizes {
                Sizes::Any(_) => self.next(&likely, false),
                Sizes::JustBelow(_) => self.next(&likely, step < TRIES_FROM_THE_TOP),
                Sizes::PowersOfTwo => self.power_of_two(),
            };
            let Some(size) = next else { break };
            *if is_too_small(size)? { &mut self.too_small } else { &mut self.enough } = size;
        }
        Ok(())
    }

    fn next(self, likely: &LikelySizes, from_the_top: bool) -> Option<u64> {
        let Self { too_small, enough } = self;
        let between = Some(too_small + 1..enough).filter(|between| !between.is_empty())?;
        let likely: Vec<_> = likely.0.range(between).copied().collect();
        let highest = likely.last().filter(|&&size| from_the_top && size >= enough / 2);
        let lopsided = enough / 8 > too_small;
        Some(match highest.or(likely.get(likely.len() / 2)) {
            Some(&size) => size,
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

/// Which sizes to try.
#[derive(Clone, Copy)]
pub(crate) enum Sizes<'a> {
    Any(&'a LikelySizes),
    /// `enough` is a size that an author chose, so the need is probably only a little less.
    JustBelow(&'a LikelySizes),
    /// For a ring that wraps with a mask.
    PowersOfTwo,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The threshold found below `enough`, and the number of builds that it took.
    fn bisected(enough: u64, sizes: Sizes, needed: u64) -> (Threshold, usize) {
        let (mut threshold, mut builds) = (Threshold { too_small: 0, enough }, 0);
        let is_too_small = |size| {
            builds += 1;
            Ok(size < needed)
        };
        threshold.narrow(sizes, is_too_small).unwrap();
        (threshold, builds)
    }

    #[test]
    fn likely_sizes_take_few_builds() {
        for (size, bounds, needed, builds) in
            [(90_000, "", 90_000, 1), (100_005, "", 100_000, 3), (100_000, "4 300", 90_000, 4)]
        {
            let likely = LikelySizes::near(numbers(bounds));
            assert_eq!(bisected(size, Sizes::JustBelow(&likely), needed).1, builds);
        }
    }

    #[test]
    fn a_masked_ring_is_tried_at_powers_of_two() {
        let (found, builds) = bisected(65_536, Sizes::PowersOfTwo, 2070);
        assert_eq!((found.too_small, found.enough, builds), (2048, 4096, 4));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, ..crate::base::testing::seeded() })]

        #[test]
        fn finds_the_exact_size(needed in 1..200_000_u64, spare in 5..9999_u64, bounds in "[0-9 ]{0,20}") {
            let likely = LikelySizes::near(numbers(&bounds));
            for (size, sizes) in [(needed + spare, Sizes::JustBelow(&likely)), (UNCAPPED, Sizes::Any(&likely))] {
                let (found, builds) = bisected(size, sizes, needed);
                prop_assert_eq!(found, Threshold { too_small: needed - 1, enough: needed });
                prop_assert!(builds <= 30);
            }
        }
    }
}
