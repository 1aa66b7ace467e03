//! Weighing a change by how it moved the outcomes.

use std::rc::Rc;

use super::draft::Change;
use super::probe::Outcome;
use crate::base::Digest;
use crate::code::edits::{Mutation, Operator};

/// How far a program is from passing every probe.
pub(super) fn total(outcomes: &[Outcome]) -> f32 {
    outcomes.iter().map(|outcome| outcome.distance.0).sum()
}

/// The doubt of a change of wording that does no harm and helps on most failures.
pub(super) const SURE: f32 = 0.2;

/// How likely a change is to have helped by accident, in units of about half a batch.
pub(super) fn doubt(mutation: &Mutation, before: &[Outcome], after: &[Outcome]) -> f32 {
    let pairs =
        || before.iter().zip(after).map(|(before, after)| (before.distance, after.distance));
    let failures = pairs().filter(|(before, _)| !before.is_passed()).count();
    let helped = pairs().filter(|(before, after)| after < before).count();
    let harms = pairs().any(|(before, after)| after.0 > before.0 + 0.02);
    let is_decisive = pairs().any(|(before, after)| {
        (after.is_passed() && !before.is_passed()) || (after.is_layout() && !before.is_layout())
    });
    let is_wording = mutation.operator == Operator::Output && !harms && 2 * helped > failures;
    if is_wording && (is_decisive || !only_adds(mutation)) {
        return SURE;
    }
    let flaws = u8::from(harms) + u8::from(!is_decisive);
    1.0 + 0.25 * f32::from(mutation.cost) + f32::from(flaws)
}

fn only_adds(mutation: &Mutation) -> bool {
    mutation.edits.iter().all(|edit| edit.range.is_empty())
}

/// Whether the probes that some changes gained are more than luck. A program that always prints
/// the same passes a few, and so does one that has been bent to fit its smallest case.
pub(super) fn is_more_than_luck(
    changes: &[Rc<Change>],
    before: &[Outcome],
    after: &[Outcome],
) -> bool {
    let varies =
        |outcomes: Vec<&Outcome>| outcomes.windows(2).any(|it| it[0].output != it[1].output);
    let is_gain =
        |(old, new): &(&Outcome, &Outcome)| new.distance.is_passed() && !old.distance.is_passed();
    let gained = before.iter().zip(after).filter(is_gain).map(|(_, new)| new);
    let is_correction = matches!(changes, [only] if !only_adds(&only.mutation));
    varies(gained.collect()) || is_correction && varies(after.iter().collect())
}

/// The same for two drafts that print the same on every probe.
pub(super) fn behaviour(outcomes: &[Outcome]) -> Digest {
    let parts = outcomes.iter().map(|it| [&it.distance.0.to_le_bytes()[..], &it.output].concat());
    Digest::keyed("behaviour").with_each(parts).finish()
}
