//! What a variable can hold, and arithmetic on it.

mod fraction;
mod integer;
mod numeral;

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

pub(super) use fraction::{Fraction, fixed_point};
pub(super) use integer::Integer;
pub(super) use numeral::Numeral;

use crate::base::text;

/// The longest number, written out in full.
const MAX_DIGITS: usize = 300_000;
const MAX_BITS: u64 = MAX_DIGITS as u64 * 10 / 3;

pub(super) fn too_long() -> String {
    format!("a number may have at most {} digits", text::thousands(MAX_DIGITS))
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Integer(Integer),
    Float(Arc<Fraction>),
    Text(Arc<[u8]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

impl Value {
    pub fn into_integer(self) -> Result<Integer, String> {
        match self {
            Self::Integer(integer) => Ok(integer),
            other => Err(other.is_not("an integer")),
        }
    }

    pub fn to_fraction(&self) -> Result<Fraction, String> {
        match self {
            Self::Integer(integer) => Ok(integer.clone().into()),
            Self::Float(fraction) => Ok(Fraction::clone(fraction)),
            Self::Text(_) => Err(self.is_not("a number")),
        }
    }

    pub fn into_text(self) -> Result<Arc<[u8]>, String> {
        match self {
            Self::Text(text) => Ok(text),
            other => Err(other.is_not("a string")),
        }
    }

    fn is_not(&self, needed: &str) -> String {
        let kind = match self {
            Self::Integer(_) => "integer",
            Self::Float(_) => "float",
            Self::Text(_) => "string",
        };
        let is_whole =
            kind == "float" && self.to_string().bytes().all(|byte| byte.is_ascii_digit());
        let hint = if is_whole { "; in a grammar, write 10^5 for 1e5" } else { "" };
        format!("{needed} is needed here, not the {kind} {self}{hint}")
    }

    fn bits(&self) -> u64 {
        match self {
            Self::Integer(integer) => integer.bits(),
            Self::Float(fraction) => fraction.bits(),
            Self::Text(_) => 0,
        }
    }

    /// Roughly how many steps it is worth to compute or compare this.
    pub fn cost(&self) -> u64 {
        match self {
            Self::Integer(Integer::Small(_)) => 1,
            Self::Text(text) => 1 + text.len() as u64 / 512,
            _ => {
                let words = 1 + self.bits() / 64;
                2 + words * words.isqrt() / 4
            }
        }
    }

    pub fn negated(&self) -> Result<Self, String> {
        match self {
            Self::Integer(integer) => Ok(Self::Integer(-integer)),
            other => Ok(other.to_fraction()?.negated().into()),
        }
    }

    pub fn apply(self, operator: Operator, right: Self) -> Result<Self, String> {
        use Operator::{Add, Divide, Multiply, Power, Remainder, Subtract};
        let by_zero = || "division by zero".to_owned();
        let result = match (self, operator, right) {
            (Self::Integer(a), Add, Self::Integer(b)) => Self::Integer(&a + &b),
            (Self::Integer(a), Subtract, Self::Integer(b)) => Self::Integer(&a - &b),
            (Self::Integer(a), Multiply, Self::Integer(b)) => Self::Integer(&a * &b),
            (Self::Integer(a), Divide, Self::Integer(b)) => {
                Self::Integer(a.divide(&b).ok_or_else(by_zero)?.0)
            }
            (a, Remainder, b) => {
                Self::Integer(a.into_integer()?.divide(&b.into_integer()?).ok_or_else(by_zero)?.1)
            }
            (a, Power, b) => a.power(&b.into_integer()?)?,
            (a, Add, b) => a.to_fraction()?.plus(&b.to_fraction()?).into(),
            (a, Subtract, b) => a.to_fraction()?.plus(&b.to_fraction()?.negated()).into(),
            (a, Multiply, b) => a.to_fraction()?.times(&b.to_fraction()?).into(),
            (a, Divide, b) => {
                a.to_fraction()?.times(&b.to_fraction()?.inverse().ok_or_else(by_zero)?).into()
            }
        };
        if result.bits() > MAX_BITS { Err(too_long()) } else { Ok(result) }
    }

    fn power(&self, exponent: &Integer) -> Result<Self, String> {
        if exponent.is_negative() {
            return Err(format!("the exponent {exponent} is negative"));
        }
        // Refused before it is computed, which could take for ever.
        let exponent = exponent.small().map(i64::unsigned_abs).ok_or_else(too_long)?;
        if self.bits().saturating_sub(1).saturating_mul(exponent) > MAX_BITS {
            return Err(too_long());
        }
        match self {
            Self::Integer(base) => Ok(Self::Integer(base.pow(exponent))),
            other => Ok(other.to_fraction()?.pow(exponent).into()),
        }
    }

    /// Orders two numbers or two strings.
    pub fn compare(&self, other: &Self) -> Result<Ordering, String> {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Ok(a.cmp(b)),
            (Self::Text(a), Self::Text(b)) => Ok(a.cmp(b)),
            _ => Ok(self.to_fraction()?.cmp(&other.to_fraction()?)),
        }
    }
}

impl From<Fraction> for Value {
    fn from(fraction: Fraction) -> Self {
        Self::Float(fraction.into())
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Integer(count.into())
    }
}

/// A total order, for sets of values: numbers come before strings.
impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Text(_), Self::Integer(_) | Self::Float(_)) => Ordering::Greater,
            (Self::Integer(_) | Self::Float(_), Self::Text(_)) => Ordering::Less,
            _ => self.compare(other).unwrap_or(Ordering::Equal),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

/// Short enough for a message.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const COLUMNS: usize = 24;
        match self {
            Self::Integer(integer) => f.write_str(&text::shorten(&integer.to_string(), COLUMNS)),
            Self::Float(fraction) => f.write_str(&text::shorten(&fraction.to_string(), COLUMNS)),
            Self::Text(bytes) => write!(f, "\"{}\"", text::clip(bytes, COLUMNS)),
        }
    }
}
