//! Writing floats. One is chosen as an integer: so many units of its last decimal place.

use std::ops::RangeInclusive;

use super::narrow::nothing_fits;
use crate::problem::grammar::run::Cause;
use crate::problem::grammar::syntax::Notation;
use crate::problem::grammar::value::{Fraction, Integer, fixed_point};

/// More decimals than this are never written.
const MAX_PLACES: usize = 1_000;

/// The floats with one number of decimals that lie in a range.
pub(super) struct Grid {
    places: usize,
    pub units: RangeInclusive<Integer>,
    /// In scientific notation, the number of decimals that the mantissa may have.
    mantissa: Option<RangeInclusive<usize>>,
}

impl Grid {
    /// The grid with the `wished` number of decimals, or with the nearest number that will do.
    pub fn new(
        range: &RangeInclusive<Fraction>,
        allowed: Option<&RangeInclusive<usize>>,
        notation: Notation,
        wished: usize,
    ) -> Result<Self, Cause> {
        let allowed = allowed.map_or(0..=MAX_PLACES, |a| *a.start()..=MAX_PLACES.min(*a.end()));
        let first = wished.min(*allowed.end()).max(*allowed.start());
        let mantissa = (notation == Notation::Scientific).then(|| allowed.clone());
        let last = if mantissa.is_some() { MAX_PLACES } else { *allowed.end() };
        // A range too narrow for a few more decimals may need very many more.
        (first..=last)
            .take(8)
            .chain([last])
            .take_while(|&places| places >= first && !range.is_empty())
            .map(|places| (places, range.start().ceiling_in(places)..=range.end().floor_in(places)))
            .find(|(_, units)| !units.is_empty())
            .map(|(places, units)| Self { places, units, mantissa })
            .ok_or_else(nothing_fits)
    }

    pub fn units_of(&self, number: &Fraction) -> Integer {
        number.floor_in(self.places)
    }

    pub fn spell(&self, units: &Integer) -> String {
        let Some(allowed) = &self.mantissa else { return fixed_point(units, self.places) };
        let sign = if units.is_negative() { "-" } else { "" };
        let digits = units.to_string();
        let (first, rest) = digits.trim_start_matches('-').split_at(1);
        let exponent = rest.len() as i64 - self.places as i64;
        let places = rest.trim_end_matches('0').len().min(*allowed.end()).max(*allowed.start());
        let decimals: String = rest.chars().chain(std::iter::repeat('0')).take(places).collect();
        format!("{sign}{first}{}{decimals}e{exponent}", if places == 0 { "" } else { "." })
    }
}
