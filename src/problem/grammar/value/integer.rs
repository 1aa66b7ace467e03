//! Integers of any size, at the speed of `i64` while they fit in one.

use std::cmp::Ordering;
use std::fmt;
use std::io::Write;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{Pow, Signed, ToPrimitive};

use crate::problem::grammar::Rng;

/// `Big` never holds what `Small` could, so equal numbers have equal forms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Integer {
    Small(i64),
    Big(Arc<BigInt>),
}

impl Integer {
    pub const ZERO: Self = Self::Small(0);
    pub const ONE: Self = Self::Small(1);

    /// The number that these ASCII digits spell.
    pub fn of_digits(digits: &[u8]) -> Self {
        if digits.len() <= 18 {
            Self::Small(digits.iter().fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0')))
        } else {
            BigInt::parse_bytes(digits, 10).unwrap_or_default().into()
        }
    }

    pub fn small(&self) -> Option<i64> {
        match self {
            Self::Small(small) => Some(*small),
            Self::Big(_) => None,
        }
    }

    /// The nearest `i64`.
    pub fn saturated(&self) -> i64 {
        self.small().unwrap_or(if self.is_negative() { i64::MIN } else { i64::MAX })
    }

    /// The nearest `usize`.
    pub fn as_count(&self) -> usize {
        usize::try_from(self.saturated()).unwrap_or(0)
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Self::Small(small) => *small < 0,
            Self::Big(big) => big.is_negative(),
        }
    }

    /// The length of its magnitude in binary.
    pub fn bits(&self) -> u64 {
        match self {
            Self::Small(small) => u64::from(64 - small.unsigned_abs().leading_zeros()),
            Self::Big(big) => big.bits(),
        }
    }

    pub fn pow(&self, exponent: u64) -> Self {
        let small = self.small().zip(u32::try_from(exponent).ok());
        match small.and_then(|(base, exponent)| base.checked_pow(exponent)) {
            Some(power) => Self::Small(power),
            None => Pow::pow(self.to_big(), exponent).into(),
        }
    }

    /// The quotient, rounded towards zero as in C, and the remainder; `None` for a zero divisor.
    pub fn divide(&self, divisor: &Self) -> Option<(Self, Self)> {
        (*divisor != Self::ZERO).then(|| {
            let quotient = self.combine(divisor, i64::checked_div, |a, b| a / b);
            let remainder = self - &(&quotient * divisor);
            (quotient, remainder)
        })
    }

    /// A uniform number from 0 to this one, which must not be negative.
    pub fn random_up_to(&self, rng: &mut Rng) -> Self {
        if let Self::Small(most) = self {
            return Self::Small(rng.up_to(most.unsigned_abs()).cast_signed());
        }
        let words = self.bits().div_ceil(32);
        loop {
            let drawn = BigUint::new((0..words).map(|_| rng.bits() as u32).collect());
            let drawn = Self::from(BigInt::from(drawn >> (words * 32 - self.bits())));
            if drawn <= *self {
                return drawn;
            }
        }
    }

    pub fn write(&self, text: &mut Vec<u8>) {
        // Writing to memory cannot fail.
        let _ = write!(text, "{self}");
    }

    fn to_big(&self) -> BigInt {
        match self {
            Self::Small(small) => (*small).into(),
            Self::Big(big) => BigInt::clone(big),
        }
    }

    fn combine(
        &self,
        other: &Self,
        fast: fn(i64, i64) -> Option<i64>,
        exact: fn(BigInt, BigInt) -> BigInt,
    ) -> Self {
        if let (Self::Small(a), Self::Small(b)) = (self, other)
            && let Some(result) = fast(*a, *b)
        {
            return Self::Small(result);
        }
        exact(self.to_big(), other.to_big()).into()
    }
}

impl From<BigInt> for Integer {
    fn from(big: BigInt) -> Self {
        big.to_i64().map_or_else(|| Self::Big(big.into()), Self::Small)
    }
}

impl From<usize> for Integer {
    fn from(count: usize) -> Self {
        i64::try_from(count).map_or_else(|_| BigInt::from(count).into(), Self::Small)
    }
}

impl Add for &Integer {
    type Output = Integer;

    fn add(self, other: Self) -> Integer {
        self.combine(other, i64::checked_add, |a, b| a + b)
    }
}

impl Sub for &Integer {
    type Output = Integer;

    fn sub(self, other: Self) -> Integer {
        self.combine(other, i64::checked_sub, |a, b| a - b)
    }
}

impl Mul for &Integer {
    type Output = Integer;

    fn mul(self, other: Self) -> Integer {
        self.combine(other, i64::checked_mul, |a, b| a * b)
    }
}

impl Neg for &Integer {
    type Output = Integer;

    fn neg(self) -> Integer {
        &Integer::ZERO - self
    }
}

impl Ord for Integer {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.cmp(b),
            (Self::Big(a), Self::Big(b)) => a.cmp(b),
            (Self::Big(big), Self::Small(_)) => big.as_ref().cmp(&BigInt::ZERO),
            (Self::Small(_), Self::Big(big)) => BigInt::ZERO.cmp(big),
        }
    }
}

impl PartialOrd for Integer {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Small(small) => small.fmt(f),
            Self::Big(big) => big.fmt(f),
        }
    }
}
