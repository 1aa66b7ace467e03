//! Choosing a number from a range.

use std::ops::RangeInclusive;

use crate::problem::grammar::Rng;
use crate::problem::grammar::value::Integer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    Low,
    High,
    /// As near to zero as can be.
    Simplest,
    Uniform,
    /// The greater of two uniform numbers.
    Highish,
    /// Each order of magnitude is as likely as any other.
    Spread,
    /// At or next to a bound or zero.
    Edge,
    /// So far above the lower bound, starting again past the upper.
    Above(usize),
    /// The same from the upper bound down.
    Below(usize),
}

impl Aim {
    /// The `range` must not be empty.
    pub fn pick(self, range: &RangeInclusive<Integer>, rng: &mut Rng) -> Integer {
        let (low, high) = (range.start(), range.end());
        let width = high - low;
        let wrapped = |steps: usize| Integer::from(steps % (width.as_count() + 1));
        match self {
            Self::Low => low.clone(),
            Self::High => high.clone(),
            Self::Simplest => simplest(range),
            Self::Uniform => low + &width.random_up_to(rng),
            Self::Highish => low + &width.random_up_to(rng).max(width.random_up_to(rng)),
            Self::Spread => {
                let magnitude = Integer::Small(2).pow(rng.up_to(width.bits()));
                Self::Uniform.pick(&near_simplest(range, &magnitude), rng)
            }
            Self::Edge => {
                let edge = match rng.index(5) {
                    0 | 1 => low.clone(),
                    2 | 3 => high.clone(),
                    _ => Integer::ZERO,
                };
                let step = Integer::Small(rng.pick(&[-1, 0, 0, 1]).copied().unwrap_or(0));
                (&edge + &step).clamp(low.clone(), high.clone())
            }
            Self::Above(steps) => low + &wrapped(steps),
            Self::Below(steps) => high - &wrapped(steps),
        }
    }
}

/// The number in a range that is nearest to zero.
pub(super) fn simplest(range: &RangeInclusive<Integer>) -> Integer {
    nearest(Integer::ZERO, range)
}

pub(super) fn nearest(number: Integer, range: &RangeInclusive<Integer>) -> Integer {
    number.min(range.end().clone()).max(range.start().clone())
}

/// The part of a range that lies within `distance` of its simplest number.
pub(super) fn near_simplest(
    range: &RangeInclusive<Integer>,
    distance: &Integer,
) -> RangeInclusive<Integer> {
    let centre = simplest(range);
    nearest(&centre - distance, range)..=nearest(&centre + distance, range)
}
