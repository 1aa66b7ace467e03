//! Lowering numbers: alone, in groups, and together with those that they limit.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Number, Shrinker, close_gaps};
use crate::problem::grammar::{Edit, NodeKind};
use crate::search::inputs::shrink::Step;
use crate::search::inputs::shrink::narrowing::lower;

/// Where a coordinate goes when its bound falls from `old` to `new`.
type Move = fn(value: i128, old: i128, new: i128) -> i128;

/// Each keeps something that a fault may depend on.
const MOVES: [Move; 4] = [
    // The distance from the nearer edge.
    |value, old, new| if 2 * value > old { value - (old - new) } else { value },
    // The proportions.
    |value, old, new| value * new / old,
    // The place itself, as far as it fits.
    |value, _, _| value,
    // The distances between the coordinates.
    |value, old, new| value - (old - new),
];

impl Shrinker<'_, '_> {
    /// Lowers a number that limits others, such as a board's side, and takes those along.
    pub(super) fn lower_bound(&mut self, id: usize) -> Step {
        if let Some((bound, limited)) = self.bound(id) {
            let mut edit = Edit::default();
            let used = close_gaps(&limited, &mut edit);
            edit.set(id, bound.value.min(used as i64));
            self.attempt(&Rc::clone(&self.tree), &edit)?;
        }
        for moved in MOVES {
            let Some((bound, limited)) = self.bound(id) else { break };
            let base = Rc::clone(&self.tree);
            lower(bound.value, bound.simplest, |new| {
                let mut edit = Edit::default();
                edit.set(id, new);
                for number in &limited {
                    let place = moved(number.value.into(), bound.value.into(), new.into());
                    edit.set(number.id, place.try_into().unwrap_or(number.simplest));
                }
                self.attempt(&base, &edit)
            })?;
        }
        Ok(())
    }

    /// The number at `id` with those that it limits, if it can fall and counts nothing.
    fn bound(&self, id: usize) -> Option<(Number, Vec<Number>)> {
        let bound =
            Number::at(&self.tree, id).filter(|bound| bound.value > bound.simplest.max(0))?;
        let dependants = self.grammar.dependants(&self.tree, id);
        let limited = Number::among(&self.tree, dependants.iter().copied());
        (!limited.is_empty() && limited.len() == dependants.len()).then_some((bound, limited))
    }

    /// Gives all the fields of one command their simplest form at once.
    pub(super) fn simplify_in_bulk(&mut self) -> Step {
        let mut done = None;
        loop {
            let base = Rc::clone(&self.tree);
            let fields = base.nodes().iter().enumerate().filter(|(_, node)| {
                matches!(node.kind, NodeKind::Integer { .. } | NodeKind::Number | NodeKind::Text)
                    && !self.grammar.has_dependants(node)
            });
            let later = fields.clone().map(|(_, node)| node.site).filter(|&site| Some(site) > done);
            let Some(site) = later.min() else { return Ok(()) };
            let mut edit = Edit::default();
            fields.filter(|(_, node)| node.site == site).for_each(|(id, _)| edit.remove(id));
            self.attempt(&base, &edit)?;
            done = Some(site);
        }
    }

    /// For faults that need numbers to stay in order, equal, or a certain distance apart.
    pub(super) fn lower_together(&mut self) -> Step {
        let mut edit = Edit::default();
        close_gaps(&self.plain_numbers(), &mut edit);
        self.attempt(&Rc::clone(&self.tree), &edit)?;

        let mut raised = self.plain_numbers();
        raised.retain(|number| number.value > number.simplest);
        self.lower_group(&raised)?;

        let mut groups = BTreeMap::<i64, Vec<usize>>::new();
        for number in self.plain_numbers() {
            groups.entry(number.value).or_default().push(number.id);
        }
        groups.into_values().try_for_each(|ids| self.lower_group(&Number::among(&self.tree, ids)))
    }

    /// Moves two or more numbers by the same amount.
    fn lower_group(&mut self, group: &[Number]) -> Step {
        let leader = group.iter().min_by_key(|number| number.value.abs_diff(number.simplest));
        let Some(leader) = leader.filter(|_| group.len() > 1) else { return Ok(()) };
        let base = Rc::clone(&self.tree);
        lower(leader.value, leader.simplest, |new| {
            let mut edit = Edit::default();
            for number in group {
                edit.set(number.id, number.value.saturating_add(new.saturating_sub(leader.value)));
            }
            self.attempt(&base, &edit)
        })
    }

    pub(super) fn lower_alone(&mut self, id: usize) -> Step {
        let Some(number) = Number::at(&self.tree, id) else { return Ok(()) };
        let base = Rc::clone(&self.tree);
        lower(number.value, number.simplest, |new| {
            let mut edit = Edit::default();
            edit.set(id, new);
            self.attempt(&base, &edit)
        })
    }

    /// The numbers that nothing else depends on.
    fn plain_numbers(&self) -> Vec<Number> {
        let ids = 0..self.tree.nodes().len();
        Number::among(&self.tree, ids.filter(|&id| !self.grammar.has_dependants(&self.tree[id])))
    }
}
