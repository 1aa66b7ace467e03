//! Two searches that every pass is built from: for items to remove, and for a lower number.
//! In both, a closure tries one change and says whether it was kept.

use std::ops::Range;

use super::Step;

/// Up to this many items are tried one by one. Nobody reads more, so more are only cut coarsely.
pub(super) const READABLE: usize = 48;
const FEW_RUNS: usize = 12;

/// Removes ever shorter runs from `count` items, leaving at least `fewest`, and says how many are
/// left. A run is given by its place among the items that are still there.
pub(super) fn remove_runs(
    mut count: usize,
    fewest: usize,
    mut remove: impl FnMut(Range<usize>) -> Step<bool>,
) -> Step<usize> {
    let (mut length, mut most_runs) = (count, FEW_RUNS);
    while count > fewest {
        length = length.min(count).div_ceil(2).min(count - fewest);
        if count > READABLE && count / length > most_runs {
            if most_runs == READABLE {
                break;
            }
            // So much is needed that the fault is probably one of size: find that size.
            lower(count as i64, fewest as i64, |kept| {
                let removed = remove(kept as usize..count)?;
                count = if removed { kept as usize } else { count };
                Ok(removed)
            })?;
            // If an item can still go, the fault needs some that lie far apart instead.
            if count == fewest || !remove(count / 2..count / 2 + 1)? {
                break;
            }
            (count, most_runs) = (count - 1, READABLE);
        }
        let mut end = count;
        while end > 0 {
            let run = end.saturating_sub(length)..end;
            end = run.start;
            if count - run.len() >= fewest && remove(run.clone())? {
                count -= run.len();
            }
        }
        if length == 1 {
            break;
        }
    }
    Ok(count)
}

/// Moves `value` as near to `simplest` as will do.
pub(super) fn lower(value: i64, simplest: i64, mut set: impl FnMut(i64) -> Step<bool>) -> Step {
    let mut attempt = |distance: u64| match value > simplest {
        true => set(simplest.wrapping_add_unsigned(distance)),
        false => set(simplest.wrapping_sub_unsigned(distance)),
    };
    let whole = value.abs_diff(simplest);
    for distance in (0..whole).take(2) {
        if attempt(distance)? {
            return Ok(());
        }
    }
    // A number that is already as low as it can be costs only these tries. A step of two gets
    // past a fault that needs an odd or an even number.
    let probes = [whole / 2, whole.saturating_sub(1), whole.saturating_sub(2)];
    let (mut bad, mut good) = (1, whole);
    for distance in probes.into_iter().filter(|&distance| distance > 1) {
        if attempt(distance)? {
            good = distance;
            break;
        }
        bad = bad.max(whole / 2);
    }
    while good < whole && good > bad + 1 {
        let middle = if good / 16 > bad { good.isqrt() * bad.isqrt() } else { good.midpoint(bad) };
        if attempt(middle)? { good = middle } else { bad = middle }
    }
    Ok(())
}

/// 1, 2, 4 and so on below `count`, then one less than it.
pub(super) fn doubling_below(count: usize) -> impl Iterator<Item = usize> {
    let powers = std::iter::successors(Some(1_usize), |power| power.checked_mul(2));
    let last = count.checked_sub(1).filter(|&last| last > 0);
    powers.take_while(move |power| power + 1 < count).chain(last)
}
