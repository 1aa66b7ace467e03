//! Dropping repetitions, and mending the counts and the numbers that refer to them.

use std::ops::Range;
use std::rc::Rc;

use super::{Number, Shrinker, close_gaps};
use crate::problem::grammar::{Edit, NodeKind, Tree};
use crate::search::inputs::shrink::Step;
use crate::search::inputs::shrink::narrowing::{doubling_below, remove_runs};

/// What becomes of the numbers that a count limits, such as vertex numbers, when it falls.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Renumbering {
    /// They stay, as far as they still fit.
    Keep,
    /// They are places in the list, and move down with the items.
    Follow,
    /// They are labels, and those still in use close ranks.
    CloseGaps,
}

impl Shrinker<'_, '_> {
    /// Cuts the text itself, which works even where a scenario straddles two rounds of its loop.
    pub(super) fn drop_scenarios(&mut self) -> Step {
        let Some(scenarios) = self.grammar.scenarios(self.tree.text()) else { return Ok(()) };
        let mut kept: Vec<_> = (0..scenarios.count()).collect();
        remove_runs(kept.len(), 1, |run| {
            let fewer = [&kept[..run.start], &kept[run.end..]].concat();
            let removed = self.offer(scenarios.join(&fewer))?;
            if removed {
                kept = fewer;
            }
            Ok(removed)
        })
        .map(drop)
    }

    pub(super) fn drop_repetitions(&mut self, id: usize) -> Step {
        let Some(series) = self.series(id) else { return Ok(()) };
        remove_runs(series.count, series.fewest, |run| {
            let Some(series) = self.series(id) else { return Ok(false) };
            for &renumbering in series.renumberings() {
                if self.attempt(&series.tree, &series.without(&run, renumbering))? {
                    return Ok(true);
                }
            }
            Ok(false)
        })
        .map(drop)
    }

    /// Tries a few extreme numbers in place of many ordinary ones. It is the only way down for
    /// a sum that overflows, since dropping any term ends the overflow.
    pub(super) fn trade_count_for_size(&mut self, id: usize) -> Step {
        let Some(series) = self.series(id) else { return Ok(()) };
        let inside = series.lists.iter().flat_map(|&list| list..series.tree[list].after);
        let mut numbers = Number::among(&series.tree, inside);
        numbers.retain(|number| !self.grammar.has_dependants(&series.tree[number.id]));
        let negative = numbers.iter().map(|number| i128::from(number.value)).sum::<i128>() < 0;
        for kept in doubling_below(series.count).filter(|_| !numbers.is_empty()) {
            let mut edit = series.without(&(kept..series.count), Renumbering::Keep);
            for number in &numbers {
                edit.set(number.id, if negative { i64::MIN } else { i64::MAX });
            }
            if self.attempt(&series.tree, &edit)? {
                return self.drop_repetitions(id);
            }
        }
        Ok(())
    }

    /// The series that the node at `id` counts, or is.
    fn series(&self, id: usize) -> Option<Series> {
        let tree = Rc::clone(&self.tree);
        let node = tree.nodes().get(id)?;
        if self.grammar.is_open_loop(node) {
            let (count, lists) = (tree.children(id).count(), vec![id]);
            return Some(Series {
                tree,
                counter: None,
                count,
                fewest: 0,
                lists,
                limited: Vec::new(),
            });
        }
        let counter = Number::at(&tree, id)?;
        let dependants = self.grammar.dependants(&tree, id);
        let limited = Number::among(&tree, dependants.iter().copied());
        let is_list = |&id: &usize| match tree[id].kind {
            NodeKind::Loop | NodeKind::Text => !tree[id].span.is_empty(),
            _ => false,
        };
        let lists: Vec<_> = dependants.into_iter().filter(is_list).collect();
        let (count, fewest) = (counter.value.try_into().ok()?, counter.simplest.try_into().ok()?);
        let counter = Some(id);
        (!lists.is_empty()).then_some(Series { tree, counter, count, fewest, lists, limited })
    }
}

/// Items that can be removed by their place: from each of several lists at once, if one count
/// governs them all.
struct Series {
    tree: Rc<Tree>,
    /// The field that counts them.
    counter: Option<usize>,
    count: usize,
    fewest: usize,
    /// Loops, and strings of that length.
    lists: Vec<usize>,
    /// The numbers whose bounds come from the count.
    limited: Vec<Number>,
}

impl Series {
    fn renumberings(&self) -> &'static [Renumbering] {
        match self.limited.as_slice() {
            [] => &[Renumbering::Keep],
            _ => &[Renumbering::Follow, Renumbering::CloseGaps, Renumbering::Keep],
        }
    }

    fn without(&self, run: &Range<usize>, renumbering: Renumbering) -> Edit {
        let mut edit = Edit::default();
        if let Some(counter) = self.counter {
            edit.set(counter, self.count.saturating_sub(run.len()) as i64);
        }
        let mut gone = Vec::new();
        for &list in &self.lists {
            if self.tree[list].kind == NodeKind::Text {
                let text = self.tree.text_of(list);
                let run = self.matching(run, text.len());
                edit.replace(list, [&text[..run.start], &text[run.end..]].concat());
            } else {
                let rounds: Vec<_> = self.tree.children(list).collect();
                gone.extend(&rounds[self.matching(run, rounds.len())]);
            }
        }
        gone.iter().for_each(|&round| edit.remove(round));
        match renumbering {
            Renumbering::Keep => {}
            Renumbering::Follow => {
                for Number { id, value, simplest } in self.limited.iter().copied() {
                    let place = value.saturating_sub(simplest);
                    let passed = place.saturating_sub(run.start as i64).clamp(0, run.len() as i64);
                    edit.set(id, value - passed);
                }
            }
            Renumbering::CloseGaps => drop(close_gaps(&self.survivors(gone), &mut edit)),
        }
        edit
    }

    /// The part of a list of `length` items that goes with a run of the count's. A list may have
    /// several items for each, as with `2 * n`, or lack the first, as with `n - 1`.
    fn matching(&self, run: &Range<usize>, length: usize) -> Range<usize> {
        let each = (length / self.count.max(1)).max(1);
        let removed = (run.len() * each).min(length);
        let start = (run.start * each).saturating_sub(self.count.saturating_sub(length));
        let start = start.min(length - removed);
        start..start + removed
    }

    /// The limited numbers that are not in any of the rounds that are `gone`.
    fn survivors(&self, gone: Vec<usize>) -> Vec<Number> {
        let mut is_gone = vec![false; self.tree.nodes().len()];
        for round in gone {
            is_gone[round..self.tree[round].after].fill(true);
        }
        self.limited.iter().copied().filter(|number| !is_gone[number.id]).collect()
    }
}
