//! Exact arithmetic for what the language calls floats.

use std::cmp::Ordering;
use std::fmt;

use super::Integer;

const TEN: Integer = Integer::Small(10);

/// A quotient with a positive denominator. It is never reduced: denominators are nearly always
/// powers of ten, and a greatest common divisor would cost more than all the rest.
#[derive(Clone, Debug)]
pub(crate) struct Fraction {
    numerator: Integer,
    denominator: Integer,
}

impl Fraction {
    /// `digits` times ten to the `exponent`.
    pub fn scientific(digits: Integer, exponent: i64) -> Self {
        let power = TEN.pow(exponent.unsigned_abs());
        if exponent < 0 {
            Self { numerator: digits, denominator: power }
        } else {
            (&digits * &power).into()
        }
    }

    pub fn bits(&self) -> u64 {
        self.numerator.bits().max(self.denominator.bits())
    }

    pub fn negated(&self) -> Self {
        Self { numerator: -&self.numerator, denominator: self.denominator.clone() }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let (fine, coarse) =
            if self.denominator >= other.denominator { (self, other) } else { (other, self) };
        match fine.denominator.divide(&coarse.denominator) {
            // Keeps the denominator of a long sum of decimals from growing.
            Some((factor, Integer::Small(0))) => Self {
                numerator: &fine.numerator + &(&coarse.numerator * &factor),
                denominator: fine.denominator.clone(),
            },
            _ => Self {
                numerator: &(&self.numerator * &other.denominator)
                    + &(&other.numerator * &self.denominator),
                denominator: &self.denominator * &other.denominator,
            },
        }
    }

    pub fn times(&self, other: &Self) -> Self {
        Self {
            numerator: &self.numerator * &other.numerator,
            denominator: &self.denominator * &other.denominator,
        }
    }

    pub fn inverse(&self) -> Option<Self> {
        let (numerator, denominator) = match self.numerator.cmp(&Integer::ZERO) {
            Ordering::Less => (-&self.denominator, -&self.numerator),
            Ordering::Equal => return None,
            Ordering::Greater => (self.denominator.clone(), self.numerator.clone()),
        };
        Some(Self { numerator, denominator })
    }

    pub fn pow(&self, exponent: u64) -> Self {
        Self {
            numerator: self.numerator.pow(exponent),
            denominator: self.denominator.pow(exponent),
        }
    }

    /// How many units of the `places`-th decimal place it holds, rounded down.
    pub fn floor_in(&self, places: usize) -> Integer {
        match (&self.numerator * &TEN.pow(places as u64)).divide(&self.denominator) {
            Some((units, rest)) if rest.is_negative() => &units - &Integer::ONE,
            Some((units, _)) => units,
            None => Integer::ZERO,
        }
    }

    /// Like [`Self::floor_in`], rounded up.
    pub fn ceiling_in(&self, places: usize) -> Integer {
        -&self.negated().floor_in(places)
    }
}

/// So many units of the `places`-th decimal place, in fixed-point notation.
pub(crate) fn fixed_point(units: &Integer, places: usize) -> String {
    let sign = if units.is_negative() { "-" } else { "" };
    let digits = units.to_string();
    let digits = digits.trim_start_matches('-');
    let padded = "0".repeat((places + 1).saturating_sub(digits.len())) + digits;
    let (whole, decimals) = padded.split_at(padded.len() - places);
    format!("{sign}{whole}{}{decimals}", if places == 0 { "" } else { "." })
}

impl From<Integer> for Fraction {
    fn from(numerator: Integer) -> Self {
        Self { numerator, denominator: Integer::ONE }
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Fraction {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Fraction {}

/// To at most twelve decimal places, with `…` if there are more.
impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const PLACES: usize = 12;
        let (floor, ceiling) = (self.floor_in(PLACES), self.ceiling_in(PLACES));
        if floor == ceiling {
            f.write_str(fixed_point(&floor, PLACES).trim_end_matches('0').trim_end_matches('.'))
        } else {
            let truncated = if floor.is_negative() { ceiling } else { floor };
            write!(f, "{}…", fixed_point(&truncated, PLACES))
        }
    }
}
