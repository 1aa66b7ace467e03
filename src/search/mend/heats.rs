//! Narrowing a batch of changes down to those that help, with as few runs as can be.
//!
//! All of them run on one or two probes that the program fails. Those that do better there run on
//! more and more of the others, and the stragglers are dropped after each heat.

use super::draft::Draft;
use super::probe::{Outcome, Probe};
use super::screen::Screen;
use crate::base::Result;
use crate::code::edits::Mutation;
use crate::search::budget::Deadline;

/// How many changes that have failed a probe go on to the next heat. Those that have not all do.
const MOST_STRAGGLERS: usize = 24;
/// A smaller gain is noise.
const LEAST_GAIN: f32 = 0.004;

/// A change that helped, with its outcome on each probe.
pub(super) struct Finisher {
    pub change: usize,
    pub outcomes: Vec<Outcome>,
}

struct Entrant {
    change: usize,
    outcomes: Vec<Option<Outcome>>,
    /// Over the probes that it has run, how much nearer it is than the program as it stands.
    gain: f32,
    failures: usize,
    /// Probes that it fails, and the program as it stands passes.
    breakages: usize,
}

/// The best first.
pub(super) fn run(
    screen: &Screen,
    draft: &Draft,
    probes: &[Probe],
    mutations: &[Mutation],
    deadline: Deadline,
) -> Result<Vec<Finisher>> {
    let entrant = |&change: &usize| Entrant {
        change,
        outcomes: vec![None; probes.len()],
        gain: 0.0,
        failures: 0,
        breakages: 0,
    };
    let mut field: Vec<_> = screen.changes.iter().map(entrant).collect();
    let order = running_order(draft);
    let Some((&first, mut rest)) = order.split_first() else { return Ok(Vec::new()) };
    heat(screen, draft, probes, &[first], &mut field)?;
    // With two mistakes, one change may help only on another probe.
    if let Some((&second, later)) =
        rest.split_first().filter(|_| field.iter().all(|it| it.failures > 0))
        && !draft.outcomes[second].distance.is_passed()
    {
        heat(screen, draft, probes, &[second], &mut field)?;
        rest = later;
    }
    let rank = |entrant: &Entrant| {
        entrant.gain - 0.02 * f32::from(mutations[entrant.change].cost) - entrant.breakages as f32
    };
    let mut size = 2;
    loop {
        field.retain(|entrant| entrant.gain > LEAST_GAIN && entrant.breakages <= 2);
        field.sort_by(|a, b| {
            (a.failures > 0).cmp(&(b.failures > 0)).then(rank(b).total_cmp(&rank(a)))
        });
        field.truncate(field.iter().filter(|it| it.failures == 0).count() + MOST_STRAGGLERS);
        if rest.is_empty() || field.is_empty() {
            break;
        }
        if deadline.is_past() {
            return Ok(Vec::new());
        }
        let now;
        (now, rest) = rest.split_at(size.min(rest.len()));
        heat(screen, draft, probes, now, &mut field)?;
        size *= 2;
    }
    let finisher = |it: Entrant| Finisher {
        change: it.change,
        outcomes: it.outcomes.into_iter().flatten().collect(),
    };
    Ok(field.into_iter().map(finisher).collect())
}

/// The smallest failure, the failure least like it, and then passes and failures by turns.
fn running_order(draft: &Draft) -> Vec<usize> {
    let distance = |index: usize| draft.outcomes[index].distance.0;
    let mut failing: Vec<_> = draft.failing().collect();
    let mut passing = (0..draft.outcomes.len()).filter(|&index| distance(index) == 0.0);
    let unlike = |&at: &usize| (distance(failing[at]) - distance(failing[0])).abs();
    if let Some(other) =
        (1..failing.len()).max_by(|a, b| unlike(a).total_cmp(&unlike(b)).then(b.cmp(a)))
    {
        failing[1..=other].rotate_right(1);
    }
    let mut order: Vec<_> = failing.iter().copied().take(2).collect();
    for &index in failing.iter().skip(2) {
        order.extend(passing.next().into_iter().chain([index]));
    }
    order.extend(passing);
    order
}

fn heat(
    screen: &Screen,
    draft: &Draft,
    probes: &[Probe],
    chosen: &[usize],
    field: &mut [Entrant],
) -> Result<()> {
    let engine = draft.variant.judge.engine();
    let changes: Vec<_> = field.iter().map(|entrant| entrant.change).collect();
    // A lone probe is shared out, so that every core has work. The shares do not depend on the
    // machine, since a change's allowance depends on how many run with it.
    let share = if chosen.len() == 1 { changes.len().div_ceil(2).clamp(20, 300) } else { 600 };
    let jobs: Vec<_> = chosen
        .iter()
        .flat_map(|&probe| changes.chunks(share).map(move |part| (probe, part)))
        .collect();
    let outcomes = engine.parallel(&jobs, |&(probe, part)| screen.run(&probes[probe], part))?;
    let outcomes: Vec<_> = outcomes.into_iter().flatten().collect();
    for (&probe, outcomes) in chosen.iter().zip(outcomes.chunks(changes.len().max(1))) {
        let before = draft.outcomes[probe].distance;
        for (entrant, outcome) in field.iter_mut().zip(outcomes) {
            entrant.gain += before.0 - outcome.distance.0;
            entrant.failures += usize::from(!outcome.distance.is_passed());
            entrant.breakages += usize::from(before.is_passed() && !outcome.distance.is_passed());
            entrant.outcomes[probe] = Some(outcome.clone());
        }
    }
    Ok(())
}
