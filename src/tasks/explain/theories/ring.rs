//! A ring that wraps over its own contents. It breaks no bound, so only a larger one gives it away.

use crate::base::text::thousands;
use crate::base::{Finding, FindingKind, Result};
use crate::code::edits::{Capacity, capacities};
use crate::code::syntax::{Array, Tree};
use crate::tasks::explain::conclusion::{Conclusion, Sequel, named};
use crate::tasks::explain::counterexample::Counterexample;
use crate::tasks::explain::runner::Runner;
use crate::tasks::explain::sizing::{in_words, least_size, passes, tell_need};

/// How many times larger a ring is made to see whether that helps.
const RING_FACTOR: u64 = 256;

pub(super) fn test<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let Some(tree) =
        program.main_tree().filter(|_| !small.failure.is_format() && small.scenarios.is_none())
    else {
        return Ok(None);
    };
    for (ring, array, size) in rings(tree).into_iter().take(3) {
        let holding = |size| tree.rewritten(&ring.at(size).edits);
        let ample = size.saturating_mul(if size < 1 << 14 { RING_FACTOR } else { 8 });
        let Some(larger) = program.copy(holding(ample), program.judged())? else { continue };
        // A small input could pass by chance, so the first must pass too.
        if !passes(&larger, &small.failure.case)? || !passes(&larger, &small.first.case)? {
            continue;
        }
        let name = named(&array.name, array.line);
        let message = format!(
            "{name} is too small: it wraps round at {} and overwrites itself",
            thousands(size)
        );
        let mut finding = Finding::new(FindingKind::OutOfBounds, message);
        finding.observe("with the ring made larger, this input is answered correctly");
        if tree.language().is_c_family()
            && let Some(range) = least_size(program, small, size, ample, ring.is_masked, holding)?
        {
            // Some overwritten entries do no harm, so the least size is not sharp.
            tell_need(program, small, &format!("about {}", in_words(range)), &mut finding);
        }
        finding.guess("a ring must hold all that is ever waiting in it at once");
        let conclusion = Conclusion::cured(finding.at(program.place(tree, array.line)), small);
        return Ok(Some(conclusion.then(Sequel::any_output())));
    }
    Ok(None)
}

/// The arrays of one dimension at whose size some index wraps round, each with that size.
fn rings(tree: &Tree) -> Vec<(Capacity, Array, u64)> {
    let (constants, arrays) = (tree.constants(), tree.arrays());
    let wraps =
        tree.nodes().filter(|node| ["%", "%=", "==", ">="].contains(&node.field_text("operator")));
    let moduli: Vec<_> =
        wraps.filter_map(|wrap| constants.evaluate(wrap.field_text("right"))).collect();
    let ring = |capacity: Capacity| {
        let array = arrays.iter().find(|array| array.name == capacity.array)?;
        let size =
            capacity.size.filter(|&size| capacity.is_masked || moduli.contains(&size.into()))?;
        (array.sizes.len() == 1).then(|| (capacity, array.clone(), size))
    };
    capacities(tree).into_iter().filter_map(ring).collect()
}
