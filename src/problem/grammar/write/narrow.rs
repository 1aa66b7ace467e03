//! Tightening a field's bounds to what later assertions will let through.

use std::ops::RangeInclusive;

use crate::problem::grammar::analysis::Hint;
use crate::problem::grammar::run::{Cause, State, Want};
use crate::problem::grammar::syntax::Comparison;
use crate::problem::grammar::value::Integer;

/// What is left of `want`, unless nothing is.
pub(super) fn narrowed(want: Want, hints: &[Hint], state: &mut State) -> Result<Want, Cause> {
    let (want, empty) = match want {
        Want::Integer(range) => {
            let range = narrowed_range(range, hints, state);
            let empty = range.is_empty();
            (Want::Integer(range), empty)
        }
        Want::Text { pattern, lengths } => {
            let range = (*lengths.start()).into()..=(*lengths.end()).into();
            let range = narrowed_range(range, hints, state);
            let lengths = range.start().as_count()..=range.end().as_count();
            (Want::Text { pattern, lengths }, range.is_empty())
        }
        float @ Want::Float { .. } => (float, false),
    };
    if empty { Err(nothing_fits()) } else { Ok(want) }
}

pub(super) fn nothing_fits() -> Cause {
    Cause::Mismatch("no value lies within its bounds".into())
}

/// A hint that gives no integer is passed over; its assertion will still be checked.
pub(super) fn narrowed_range(
    range: RangeInclusive<Integer>,
    hints: &[Hint],
    state: &mut State,
) -> RangeInclusive<Integer> {
    let (mut low, mut high) = range.into_inner();
    for hint in hints {
        let (Hint::Value(comparison, bound) | Hint::Length(comparison, bound)) = hint else {
            continue;
        };
        let Ok(bound) = state.integer(bound) else { continue };
        match comparison {
            Comparison::Less => high = high.min(&bound - &Integer::ONE),
            Comparison::AtMost => high = high.min(bound),
            Comparison::Equal => (low, high) = (low.max(bound.clone()), high.min(bound)),
            Comparison::AtLeast => low = low.max(bound),
            Comparison::Greater => low = low.max(&bound + &Integer::ONE),
            Comparison::Unequal if bound == low => low = &low + &Integer::ONE,
            Comparison::Unequal if bound == high => high = &high - &Integer::ONE,
            Comparison::Unequal => {}
        }
    }
    low..=high
}
