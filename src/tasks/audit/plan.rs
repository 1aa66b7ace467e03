//! The order in which mistakes are tried, so that a short budget goes to the most telling.

use std::collections::HashMap;

use super::programs::{Site, Solution};
use crate::code::edits::{self, Mistake, Operator, Promise};
use crate::code::syntax::Tree;

/// How many rounds later a less promising mistake comes, and one in a language that runs slowly.
const LOW_PROMISE_DELAY: usize = 4;
const SLOW_LANGUAGE_DELAY: usize = 2;

/// A mistake, and where to plant it.
pub(super) struct Planned<'a> {
    pub site: Site<'a>,
    pub mistake: Mistake,
}

/// A size is bisected anyway, so making it one more or less as a mere constant would add nothing.
fn mistakes(tree: &Tree) -> Vec<Mistake> {
    let mut mistakes = edits::mistakes(tree);
    let sizes = mistakes.iter().filter_map(|mistake| match mistake {
        Mistake::Shrunk(capacity) => Some(capacity.at(1).edits),
        Mistake::Single(_) => None,
    });
    let sizes: Vec<_> = sizes.flatten().map(|edit| edit.range).collect();
    mistakes.retain(|mistake| match mistake {
        Mistake::Single(mutation) if mutation.operator >= Operator::Arithmetic => {
            !mutation.edits.iter().any(|edit| sizes.iter().any(|it| it.contains(&edit.range.start)))
        }
        _ => true,
    });
    mistakes
}

/// In rounds, each of which takes one mistake of every operator from every solution.
pub(super) fn of<'a>(solutions: &'a [Solution<'a>]) -> Vec<Planned<'a>> {
    let mut rounds = Vec::new();
    for solution in solutions {
        let mut plan = Vec::new();
        for tree in solution.variant.trees() {
            let site = Site { solution, tree };
            plan.extend(mistakes(tree).into_iter().map(|mistake| Planned { site, mistake }));
        }
        plan.sort_by_key(|planned| planned.mistake.rank());
        let mut taken = HashMap::new();
        for planned in plan {
            let (operator, promise) = planned.mistake.rank();
            let earlier: &mut usize = taken.entry(operator).or_default();
            let round = *earlier
                + if promise == Promise::Low { LOW_PROMISE_DELAY } else { 0 }
                + if solution.is_slow() { SLOW_LANGUAGE_DELAY } else { 0 };
            *earlier += 1;
            rounds.push(((round, operator), planned));
        }
    }
    rounds.sort_by_key(|(rank, _)| *rank);
    rounds.into_iter().map(|(_, planned)| planned).collect()
}
