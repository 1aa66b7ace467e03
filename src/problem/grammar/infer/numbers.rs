//! The numbers of a case, held exactly.

use std::fmt;

const MAX_PLACES: usize = 15;
const MAX_DIGITS: usize = 19;
const UNIT: i128 = 10_i128.pow(MAX_PLACES as u32);

/// A number in units of its last possible decimal place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Decimal(i128);

impl Decimal {
    /// Only the spellings that `INT` and `FLOAT` accept, without an exponent.
    pub fn parse(text: &str) -> Option<Self> {
        let magnitude = text.strip_prefix('-').unwrap_or(text);
        let (whole, decimals) = magnitude.split_once('.').unwrap_or((magnitude, "0"));
        let digits = |text: &str, most: usize| {
            let is_digits = text.len() <= most && text.bytes().all(|byte| byte.is_ascii_digit());
            text.parse::<i128>().ok().filter(|_| is_digits)
        };
        let fraction = digits(decimals, MAX_PLACES)?;
        let units = digits(whole, MAX_DIGITS)? * UNIT
            + fraction * 10_i128.pow((MAX_PLACES - decimals.len()) as u32);
        let is_misspelt = (whole.len() > 1 && whole.starts_with('0')) || text == "-0";
        (!is_misspelt).then_some(Self(if magnitude.len() < text.len() { -units } else { units }))
    }

    /// The whole part.
    pub fn whole(self) -> i128 {
        self.0 / UNIT
    }
}

impl From<usize> for Decimal {
    fn from(count: usize) -> Self {
        Self(count as i128 * UNIT)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, units) = (if self.0 < 0 { "-" } else { "" }, self.0.abs());
        let spelt = format!("{sign}{}.{:0MAX_PLACES$}", units / UNIT, units % UNIT);
        f.pad(spelt.trim_end_matches('0').trim_end_matches('.'))
    }
}
