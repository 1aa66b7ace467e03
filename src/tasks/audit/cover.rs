//! Choosing the fewest inputs that between them break every mutant.

use std::collections::BTreeSet;

/// The search for fewer than the greedy choice gives up after this many steps.
const MOST_STEPS: usize = 100_000;

/// The indices of as few sets as hold all that any holds. Of equally good sets, the earlier wins.
pub(super) fn fewest(sets: &[BTreeSet<usize>]) -> Vec<usize> {
    let wanted: BTreeSet<usize> = sets.iter().flatten().copied().collect();
    let mut best = greedy(sets, wanted.clone());
    // Some set has to hold the first thing still wanted, so branch on those that do.
    let mut pending = vec![(Vec::new(), wanted)];
    for _ in 0..MOST_STEPS {
        let Some((chosen, wanted)) = pending.pop() else { break };
        match wanted.first() {
            None if chosen.len() < best.len() => best = chosen,
            Some(first) if chosen.len() + 1 < best.len() => {
                let holders = (0..sets.len()).rev().filter(|&index| sets[index].contains(first));
                pending.extend(
                    holders.map(|index| ([&chosen[..], &[index]].concat(), &wanted - &sets[index])),
                );
            }
            _ => {}
        }
    }
    best.sort_unstable();
    best
}

fn greedy(sets: &[BTreeSet<usize>], mut wanted: BTreeSet<usize>) -> Vec<usize> {
    let mut chosen = Vec::new();
    while !wanted.is_empty()
        && let Some(best) =
            (0..sets.len()).rev().max_by_key(|&index| sets[index].intersection(&wanted).count())
    {
        wanted = &wanted - &sets[best];
        chosen.push(best);
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fewest_of(sets: &[&[usize]]) -> Vec<usize> {
        fewest(&sets.iter().map(|set| set.iter().copied().collect()).collect::<Vec<_>>())
    }

    #[test]
    fn does_better_than_taking_the_largest_first() {
        assert_eq!(fewest_of(&[&[1, 2, 4, 5], &[1, 2, 3], &[4, 5, 6]]), [1, 2]);
    }

    #[test]
    fn prefers_the_earlier_of_equals() {
        assert_eq!(fewest_of(&[&[], &[1], &[1, 2], &[1, 2]]), [2]);
        assert_eq!(fewest_of(&[&[]]), [0_usize; 0]);
    }
}
