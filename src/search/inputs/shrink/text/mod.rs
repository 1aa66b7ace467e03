//! Shrinking with no grammar: by blocks, lines and tokens, under a validator.

mod lists;
mod page;
mod vertices;

use std::iter;

use super::narrowing::{READABLE, doubling_below, lower, remove_runs};
use super::{Step, Trials, Verdict};
use lists::List;
use page::{Page, Span};

/// Each guess reads the whole input, so in a long one only the first lines are searched for counts.
const LONG: usize = 64 << 10;
const HEADER_LINES: usize = 4;

pub(super) fn shrink(trials: &mut Trials) -> Step {
    loop {
        let before = trials.improvements();
        for line in 0..READABLE {
            if line < HEADER_LINES || trials.best().len() <= LONG {
                vertices::cut(trials, line)?;
                cut_lists(trials, line)?;
            }
        }
        lower_all(trials)?;
        if Page::new(trials.best()).numbers().count() <= READABLE {
            (0..READABLE).try_for_each(|nth| lower_number(trials, nth))?;
        }
        if trials.improvements() == before {
            return Ok(());
        }
    }
}

fn kept(trials: &mut Trials, candidate: Vec<u8>) -> Step<bool> {
    Ok(trials.offer(Some(candidate))? == Verdict::Fails)
}

/// Cuts the lists of one line, guessing afresh whenever the input has changed.
fn cut_lists(trials: &mut Trials, line: usize) -> Step {
    let mut page = Page::new(trials.best());
    let mut guesses = lists::guesses(&page, line).into_iter();
    while let Some(list) = guesses.next() {
        cut_list(trials, &page, &list)?;
        if trials.best() != page.text {
            page = Page::new(trials.best());
            guesses = lists::guesses(&page, line).into_iter();
        }
    }
    Ok(())
}

fn cut_list(trials: &mut Trials, page: &Page, list: &List) -> Step {
    /// A guess is given up if the validator refuses so many cuts before it allows one.
    const DOUBTS: usize = 3;
    let mut left: Vec<_> = (0..list.items.len()).collect();
    let (mut refusals, mut plausible) = (0, false);
    remove_runs(left.len(), 0, |run| {
        if refusals >= DOUBTS && !plausible {
            return Ok(false);
        }
        let fewer = [&left[..run.start], &left[run.end..]].concat();
        let mut verdict = trials.offer(Some(keeping(page, list, &fewer, |_| None)))?;
        if let (Verdict::Invalid, Some((_, old))) = (verdict, &list.count) {
            // The count may also limit later numbers, as it does a graph's vertices.
            let new = old - (list.items.len() - fewer.len()) as i64;
            let limited = |value| (new < value && value <= *old).then_some(new);
            verdict = trials.offer(Some(keeping(page, list, &fewer, limited)))?;
        }
        refusals += usize::from(verdict == Verdict::Invalid);
        plausible |= verdict != Verdict::Invalid;
        if verdict == Verdict::Fails {
            left = fewer;
        }
        Ok(verdict == Verdict::Fails)
    })?;
    if plausible { trade_count_for_size(trials, page, list, &left) } else { Ok(()) }
}

/// Tries a few copies of the list's most extreme number in place of its many ordinary ones.
fn trade_count_for_size(trials: &mut Trials, page: &Page, list: &List, left: &[usize]) -> Step {
    let start = list.count.as_ref().map_or(0, |(span, _)| span.end);
    let later = page.numbers().filter(|(span, _)| span.start >= start);
    let Some(extreme) = later.map(|(_, value)| value).max_by_key(|value| value.unsigned_abs())
    else {
        return Ok(());
    };
    for count in doubling_below(left.len()) {
        let candidate = keeping(page, list, &left[..count], |_| Some(extreme));
        if trials.offer(Some(candidate))? != Verdict::Passes {
            break;
        }
    }
    Ok(())
}

/// The page with only some items of a list, in rising order. `changed` may give a new value for
/// each number after the count.
fn keeping(
    page: &Page,
    list: &List,
    items: &[usize],
    changed: impl Fn(i64) -> Option<i64>,
) -> Vec<u8> {
    let gone = (0..list.items.len()).filter(|item| items.binary_search(item).is_err());
    let removed = (list.items.len() - items.len()) as i64;
    let count = list.count.clone().map(|(span, count)| (span, count - removed));
    let start = count.as_ref().map_or(0, |(span, _)| span.end);
    let later = page.numbers().filter(|(span, _)| span.start >= start);
    let numbers = later.filter_map(|(span, value)| Some((span, changed(value)?)));
    page.edited(gone.flat_map(|item| list.items[item].clone()), count.into_iter().chain(numbers))
}

/// Sets all the numbers after the first line to 0 or to 1, or else closes the gaps between them.
fn lower_all(trials: &mut Trials) -> Step {
    let page = Page::new(trials.best());
    let start = page.lines.first().map_or(0, |line| line.span.end);
    let numbers: Vec<_> = page.numbers().filter(|(span, _)| span.start >= start).collect();
    let mut values: Vec<_> = numbers.iter().map(|(_, value)| *value).collect();
    values.sort_unstable();
    values.dedup();
    for (first, step) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        let rank = |value| values.partition_point(|other| other < value) as i64;
        let lowered =
            numbers.iter().map(|(span, value)| (span.clone(), first + step * rank(value)));
        if kept(trials, page.edited(iter::empty(), lowered))? {
            break;
        }
    }
    Ok(())
}

/// Lowers the `nth` number: alone if that is valid, and else with the later ones that it may limit.
fn lower_number(trials: &mut Trials, nth: usize) -> Step {
    let page = Page::new(trials.best());
    let numbers: Vec<(Span, i64)> = page.numbers().skip(nth).collect();
    let Some(((span, old), later)) = numbers.split_first() else { return Ok(()) };
    lower(*old, 0, |new| {
        for limit in [*old, new, new.saturating_sub(1)] {
            let limited = later.iter().filter(|(_, value)| limit < *value && value <= old);
            let changes =
                limited.map(|(span, _)| (span.clone(), limit)).chain([(span.clone(), new)]);
            match trials.offer(Some(page.edited(iter::empty(), changes)))? {
                Verdict::Invalid => {}
                verdict => return Ok(verdict == Verdict::Fails),
            }
        }
        Ok(false)
    })
}
