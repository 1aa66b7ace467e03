//! The first variable that departs from its twin in the reference.
//!
//! Twins are told by their values alone, so nothing of the reference's code is given away.

use std::collections::BTreeMap;

use super::traced::{Clue, Traced};
use crate::base::{Result, text};
use crate::tasks::explain::failure::Failure;
use crate::tasks::explain::runner::Runner;

/// Two variables are twins if they start with so many values in common.
const SHARED_VALUES: usize = 3;

/// A new value of a variable, and the step of the run that gave it.
type Change<'r> = (&'r str, usize);

pub(super) fn find(program: &Runner, traced: &Traced, failure: &Failure) -> Result<Option<Clue>> {
    let own = histories(traced);
    if own.values().all(|history| history.len() <= SHARED_VALUES) {
        return Ok(None);
    }
    let Some(source) = program.setting.reference()? else { return Ok(None) };
    let reference = program.beside(source);
    let Some(tree) = reference.main_tree() else { return Ok(None) };
    let model = Traced::of(&reference, tree, &failure.case)?;
    let twins = histories(&model);
    let departures = own.iter().filter_map(|(name, history)| {
        let twin = twins.values().max_by_key(|twin| shared(history, twin))?;
        let same = shared(history, twin);
        let (&(value, step), &(wanted, _)) = (history.get(same)?, twin.get(same)?);
        (same >= SHARED_VALUES && !counts_by_one(&history[..same]))
            .then_some((step, name, value, wanted))
    });
    Ok(departures.min().map(|(step, name, value, wanted)| {
        let line = traced.steps[step].0.statement.line();
        let [name, value, wanted] = [name, value, wanted].map(|it| text::clip(it, 40));
        let words = format!(
            "`{name}` keeps in step with a variable of the reference solution until line {line} \
             makes it {value}, where that one becomes {wanted}"
        );
        Clue { line: Some(line), words }
    }))
}

/// The values that each variable takes in turn.
fn histories<'r>(traced: &'r Traced) -> BTreeMap<&'r str, Vec<Change<'r>>> {
    let mut histories = BTreeMap::<_, Vec<Change>>::new();
    for (step, (site, note)) in traced.steps.iter().enumerate() {
        if let Some(name) = site.variable().filter(|_| note.value != "?") {
            let history = histories.entry(name).or_default();
            if history.last().is_none_or(|(last, _)| !is_same(last, &note.value)) {
                history.push((&note.value, step));
            }
        }
    }
    histories
}

fn shared(one: &[Change], other: &[Change]) -> usize {
    one.iter().zip(other).take_while(|(one, other)| is_same(one.0, other.0)).count()
}

/// A `float` and a `double` agree only in their first digits.
fn is_same(one: &str, other: &str) -> bool {
    match (one.parse::<f64>(), other.parse::<f64>()) {
        (Ok(a), Ok(b)) if a.fract() != 0.0 || b.fract() != 0.0 => {
            (a - b).abs() <= 1e-5 * a.abs().max(1.0)
        }
        (Ok(a), Ok(b)) => a == b,
        _ => one == other,
    }
}

/// Any two counters look like twins.
fn counts_by_one(history: &[Change]) -> bool {
    let numbers: Vec<i64> = history.iter().filter_map(|(value, _)| value.parse().ok()).collect();
    numbers.len() == history.len() && numbers.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1)
}
