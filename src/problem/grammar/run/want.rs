//! What a field accepts, and checking text against that.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Cause;
use crate::base::text;
use crate::problem::grammar::pattern::Pattern;
use crate::problem::grammar::syntax::Notation;
use crate::problem::grammar::value::{Fraction, Integer, Numeral, Value, too_long};

/// A field with its bounds worked out.
#[derive(Clone, Debug)]
pub(crate) enum Want {
    Integer(RangeInclusive<Integer>),
    Float {
        range: RangeInclusive<Fraction>,
        places: Option<RangeInclusive<usize>>,
        notation: Notation,
    },
    Text {
        pattern: Arc<Pattern>,
        lengths: RangeInclusive<usize>,
    },
}

impl Want {
    pub fn text(pattern: Arc<Pattern>) -> Self {
        Self::Text { lengths: pattern.lengths(), pattern }
    }

    /// The value that `text` starts with, and its length.
    pub fn accept(&self, text: &[u8]) -> Result<(Value, usize), Cause> {
        match self {
            Self::Integer(range) => integer(text, range),
            Self::Float { range, places, notation } => {
                let numeral = float(text, *notation)?;
                if let Some(places) = places {
                    check_places(&numeral, places, text)?;
                }
                let value = numeral.to_fraction().ok_or_else(|| Cause::Mismatch(too_long()))?;
                Ok((within(value, range, Value::from)?, numeral.length))
            }
            Self::Text { pattern, .. } => match pattern.longest_match(text) {
                Some(length) => Ok((Value::Text(text[..length].into()), length)),
                None => Err(Cause::expected("a match of the regular expression", text)),
            },
        }
    }
}

fn integer(text: &[u8], range: &RangeInclusive<Integer>) -> Result<(Value, usize), Cause> {
    let numeral = Numeral::integer(text);
    match numeral.whole {
        [] => Err(Cause::expected("an integer", text)),
        [b'0', _, ..] => Err(misspelt(&numeral, text, "has a leading zero")),
        [b'0'] if numeral.negative => Err(misspelt(&numeral, text, "should be 0")),
        _ => {
            let value = numeral.to_integer().ok_or_else(|| Cause::Mismatch(too_long()))?;
            Ok((within(value, range, Value::Integer)?, numeral.length))
        }
    }
}

fn float(text: &[u8], notation: Notation) -> Result<Numeral<'_>, Cause> {
    let numeral =
        if notation == Notation::Fixed { Numeral::fixed(text) } else { Numeral::float(text) };
    let flaw = match (numeral.whole, numeral.decimals, numeral.exponent) {
        ([], ..) => return Err(Cause::expected("a number", text)),
        ([b'0', _, ..], ..) => "has a leading zero",
        (_, Some([]), _) => "has no digit after its point",
        (.., Some([])) => "has no digit in its exponent",
        (.., Some([b'0', _, ..])) => "has a leading zero in its exponent",
        (.., None) if notation == Notation::Scientific => "has no exponent",
        _ => return Ok(numeral),
    };
    Err(misspelt(&numeral, text, flaw))
}

fn check_places(
    numeral: &Numeral,
    places: &RangeInclusive<usize>,
    text: &[u8],
) -> Result<(), Cause> {
    if numeral.exponent.is_some() && !matches!(numeral.whole, [b'1'..=b'9']) {
        return Err(misspelt(numeral, text, "should have one digit, not 0, before its point"));
    }
    if places.contains(&numeral.places()) {
        return Ok(());
    }
    let has = text::count(numeral.places(), "decimal");
    let (fewest, most) = (places.start(), places.end());
    let allowed = if fewest == most { most.to_string() } else { format!("{fewest} to {most}") };
    Err(misspelt(numeral, text, &format!("has {has}, not {allowed}")))
}

fn misspelt(numeral: &Numeral, text: &[u8], flaw: &str) -> Cause {
    Cause::Mismatch(format!("{} {flaw}", text::clip(&text[..numeral.length], 24)))
}

fn within<T: Ord + Clone>(
    number: T,
    range: &RangeInclusive<T>,
    value: fn(T) -> Value,
) -> Result<Value, Cause> {
    if range.contains(&number) {
        return Ok(value(number));
    }
    let (low, high) = range.clone().into_inner();
    let [number, low, high] = [number, low, high].map(value);
    Err(Cause::Mismatch(format!("{number} is not between {low} and {high}")))
}
