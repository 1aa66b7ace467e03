//! Numbers as they are written, in a grammar or in an input.

use super::{Fraction, Integer, MAX_DIGITS};

/// The parts of `-12.50e+3`. Whoever reads one decides which spellings to allow.
#[derive(Debug)]
pub(crate) struct Numeral<'a> {
    pub negative: bool,
    pub whole: &'a [u8],
    /// The digits after the point, if there is a point.
    pub decimals: Option<&'a [u8]>,
    /// The exponent's digits, if there is an `e`.
    pub exponent: Option<&'a [u8]>,
    negative_exponent: bool,
    /// How many bytes it takes up.
    pub length: usize,
}

impl<'a> Numeral<'a> {
    /// Reads the sign and digits that `text` starts with.
    pub fn integer(text: &'a [u8]) -> Self {
        let negative = text.first() == Some(&b'-');
        let whole = digits(text, negative.into());
        let length = usize::from(negative) + whole.len();
        Self { negative, whole, decimals: None, exponent: None, negative_exponent: false, length }
    }

    /// Reads on through a point and its digits.
    pub fn fixed(text: &'a [u8]) -> Self {
        let mut numeral = Self::integer(text);
        if text.get(numeral.length) == Some(&b'.') {
            let decimals = digits(text, numeral.length + 1);
            numeral.decimals = Some(decimals);
            numeral.length += 1 + decimals.len();
        }
        numeral
    }

    /// Reads on through an exponent.
    pub fn float(text: &'a [u8]) -> Self {
        let mut numeral = Self::fixed(text);
        if let Some(b'e' | b'E') = text.get(numeral.length) {
            let sign = text.get(numeral.length + 1).filter(|sign| b"+-".contains(sign));
            let start = numeral.length + 1 + usize::from(sign.is_some());
            let exponent = digits(text, start);
            numeral.negative_exponent = sign == Some(&b'-');
            numeral.exponent = Some(exponent);
            numeral.length = start + exponent.len();
        }
        numeral
    }

    pub fn places(&self) -> usize {
        self.decimals.map_or(0, <[u8]>::len)
    }

    /// Its whole part, unless that is too long.
    pub fn to_integer(&self) -> Option<Integer> {
        (self.whole.len() <= MAX_DIGITS).then(|| self.signed(self.whole))
    }

    /// Its exact value, unless that would be too long written out.
    pub fn to_fraction(&self) -> Option<Fraction> {
        let exponent = self.exponent.unwrap_or_default();
        let shift = (exponent.len() <= 18).then(|| Integer::of_digits(exponent))?.saturated();
        let digits = [self.whole, self.decimals.unwrap_or_default()].concat();
        (digits.len() + shift as usize <= MAX_DIGITS).then(|| {
            let shift = if self.negative_exponent { -shift } else { shift };
            Fraction::scientific(self.signed(&digits), shift - self.places() as i64)
        })
    }

    fn signed(&self, digits: &[u8]) -> Integer {
        let magnitude = Integer::of_digits(digits);
        if self.negative { -&magnitude } else { magnitude }
    }
}

fn digits(text: &[u8], start: usize) -> &[u8] {
    let rest = text.get(start..).unwrap_or_default();
    &rest[..rest.iter().position(|byte| !byte.is_ascii_digit()).unwrap_or(rest.len())]
}
