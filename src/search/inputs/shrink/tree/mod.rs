//! Shrinking on the grammar's tree, which knows what counts what and what limits what.
//!
//! An edit never changes the nodes before it, so a pass can walk the tree while it changes.

mod characters;
mod numbers;
mod repetitions;
mod vertices;

use std::rc::Rc;

use super::{Step, Trials, Verdict};
use crate::problem::grammar::{Edit, Grammar, NodeKind, Tree};

/// Past this many nodes, only the first are given a pass of their own.
const MAX_VISITS: usize = 300;

struct Shrinker<'a, 'j> {
    grammar: &'a Grammar,
    trials: &'a mut Trials<'j>,
    /// Of the best input.
    tree: Rc<Tree>,
}

pub(super) fn shrink(grammar: &Grammar, trials: &mut Trials) -> Step {
    let Ok(tree) = grammar.tree(trials.best()) else { return Ok(()) };
    let mut shrinker = Shrinker { grammar, trials, tree: tree.into() };
    loop {
        let before = shrinker.trials.improvements();
        shrinker.sweep()?;
        if shrinker.trials.improvements() == before {
            return Ok(());
        }
    }
}

impl Shrinker<'_, '_> {
    /// The passes that remove most come first, so that the rest have less to work on.
    fn sweep(&mut self) -> Step {
        self.drop_scenarios()?;
        self.visit(Self::drop_vertices)?;
        self.visit(Self::drop_repetitions)?;
        self.shorten_long_texts()?;
        self.visit(Self::trade_count_for_size)?;
        self.visit(Self::lower_bound)?;
        self.simplify_in_bulk()?;
        if self.is_readable() {
            self.visit(Self::shorten_text)?;
            self.lower_together()?;
            self.visit(Self::lower_alone)?;
            self.lower_characters()?;
        }
        Ok(())
    }

    fn is_readable(&self) -> bool {
        self.tree.nodes().len() <= MAX_VISITS
    }

    fn visit(&mut self, pass: fn(&mut Self, usize) -> Step) -> Step {
        let mut id = 0;
        while id < self.tree.nodes().len().min(MAX_VISITS) {
            pass(self, id)?;
            id += 1;
        }
        Ok(())
    }

    /// Tries an edit of `base`, which may be an earlier tree than the current one.
    fn attempt(&mut self, base: &Tree, edit: &Edit) -> Step<bool> {
        self.offer(self.grammar.rewrite(base, edit))
    }

    fn offer(&mut self, candidate: Option<Vec<u8>>) -> Step<bool> {
        let tree = candidate.as_ref().and_then(|text| self.grammar.tree(text).ok());
        let verdict = self.trials.offer(candidate.filter(|_| tree.is_some()))?;
        if let (Verdict::Fails, Some(tree)) = (verdict, tree) {
            self.tree = tree.into();
        }
        Ok(verdict == Verdict::Fails)
    }
}

/// An integer in a tree.
#[derive(Clone, Copy, Debug)]
struct Number {
    id: usize,
    value: i64,
    simplest: i64,
}

impl Number {
    fn at(tree: &Tree, id: usize) -> Option<Self> {
        match tree.nodes().get(id)?.kind {
            NodeKind::Integer { value, simplest } => Some(Self { id, value, simplest }),
            _ => None,
        }
    }

    fn among(tree: &Tree, ids: impl IntoIterator<Item = usize>) -> Vec<Self> {
        ids.into_iter().filter_map(|id| Self::at(tree, id)).collect()
    }
}

/// Renumbers from the simplest up with no gaps, which keeps order and equality. Gives how many
/// different numbers there are.
fn close_gaps(numbers: &[Number], edit: &mut Edit) -> usize {
    let mut values: Vec<_> = numbers.iter().map(|number| number.value).collect();
    values.sort_unstable();
    values.dedup();
    let start = numbers.iter().map(|number| number.simplest).min().unwrap_or(0);
    // Negative numbers count down from the simplest.
    let below = values.partition_point(|&value| value < start) as i64;
    for number in numbers {
        let rank = values.partition_point(|&value| value < number.value) as i64;
        edit.set(number.id, start.saturating_add(rank - below));
    }
    values.len()
}
