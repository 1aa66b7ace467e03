//! The one catalogue of source edits. An audit plants them as mistakes, and `explain` tries them as
//! mends. Each file proposes the changes of one kind, and runs nothing.

mod arithmetic;
mod borrowed;
mod boundary;
mod capacity;
mod clues;
mod comparison;
mod condition;
mod constant;
mod conversion;
mod idiom;
mod last_turn;
mod mutation;
mod narrow;
mod reading;
mod reset;
mod roles;
mod spacing;
mod special_case;
mod statement;
mod structure;
mod table;
#[cfg(test)]
mod tests;
mod types;
mod variable;
mod wording;

use std::collections::{BTreeMap, HashSet};

use crate::code::outline::Outline;
use crate::code::syntax::{Loop, Tree};
pub(crate) use capacity::{Capacity, capacities};
pub(crate) use clues::{Clues, Sighting};
pub(crate) use mutation::{Cost, Mutation, Operator, Promise};

/// One mutant, or a size whose mutants are chosen by bisection.
#[derive(Clone, Debug)]
pub(crate) enum Mistake {
    Single(Mutation),
    Shrunk(Capacity),
}

impl Mistake {
    pub fn rank(&self) -> (Operator, Promise) {
        match self {
            Self::Single(mutation) => (mutation.operator, mutation.promise),
            Self::Shrunk(capacity) => (Operator::Capacity, capacity.promise),
        }
    }
}

/// The mistakes that an audit plants in a right program.
pub(crate) fn mistakes(tree: &Tree) -> Vec<Mistake> {
    let mut mutations = narrow::mutations(tree);
    for node in tree.nodes() {
        mutations.extend(reset::mutation(node));
        mutations.extend(special_case::mutations(node));
        mutations.extend(boundary::mutations(node));
        mutations.extend(table::mutations(node));
    }
    let outline = Outline::of(tree);
    let slips = [
        arithmetic::operators(&outline),
        constant::neighbours(&outline),
        variable::others(&outline),
    ];
    // Most of these fail on any case, so one to a line shows as much as all of them would.
    let mut lines = HashSet::new();
    let slips = slips.into_iter().flat_map(cheapest_first);
    let slips = slips.filter(|slip| lines.insert((slip.operator, slip.line)));
    mutations.extend(slips.map(|slip| slip.with_promise(Promise::Low)));
    let capacities = capacities(tree).into_iter().map(Mistake::Shrunk);
    capacities.chain(distinct(mutations).into_iter().map(Mistake::Single)).collect()
}

/// The changes that may mend a wrong program, the most natural first.
pub(crate) fn mends(tree: &Tree, clues: &Clues) -> Vec<Mutation> {
    let outline = &Outline::of(tree);
    let mut all = [
        wording::mends(outline, clues),
        spacing::mends(outline, clues),
        conversion::mends(outline, clues),
        reading::mends(outline),
        comparison::mends(outline),
        tree.nodes().flat_map(boundary::mends).collect(),
        idiom::mends(outline),
        types::mends(outline),
        structure::mends(outline),
        constant::mends(outline, clues),
        arithmetic::mends(outline),
        variable::mends(outline),
        statement::mends(outline),
        condition::mends(outline),
        last_turn::mends(outline, clues),
        borrowed::mends(outline, clues),
    ]
    .concat();
    all.retain(|mutation| {
        mutation.edits.iter().any(|it| tree.text().get(it.range.clone()) != Some(&it.text))
    });
    all = distinct(cheapest_first(all));
    all.extend(repeated(&all));
    cheapest_first(all)
}

/// The changes by one to the ends of the loops round a line, the innermost loop's first.
pub(crate) fn loop_bounds(tree: &Tree, line: usize) -> Vec<Mutation> {
    let mut all = Vec::new();
    for Loop { node, body } in tree.loops().into_iter().rev() {
        if (node.line()..node.line() + node.text().lines().count()).contains(&line) {
            let head = node.subtree().filter(|&part| !body.holds(part));
            all.extend(cheapest_first(head.flat_map(boundary::mends).collect()));
        }
    }
    all
}

fn cheapest_first(mut mutations: Vec<Mutation>) -> Vec<Mutation> {
    mutations.sort_by_key(|mutation| mutation.cost);
    mutations
}

/// Two operators can arrive at the same program.
fn distinct(mut mutations: Vec<Mutation>) -> Vec<Mutation> {
    let mut seen = HashSet::new();
    mutations.retain(|mutation| seen.insert(mutation.edits.clone()));
    mutations
}

/// Code that was copied carries its mistake along, so each replacement is also made in every copy.
fn repeated(mutations: &[Mutation]) -> Vec<Mutation> {
    let mut copies: BTreeMap<&str, Vec<&Mutation>> = BTreeMap::new();
    let is_replacement = |it: &&Mutation| it.edits.len() == 1 && it.change.contains(" -> ");
    for mutation in mutations.iter().filter(is_replacement).filter(|it| it.cost <= 4) {
        let same = copies.entry(&mutation.change).or_default();
        if same.iter().all(|other| other.edits[0].range != mutation.edits[0].range) {
            same.push(mutation);
        }
    }
    let together = copies.into_values().filter_map(Mutation::together);
    together.map(|all| Mutation { cost: all.cost + 1, ..all }).collect()
}
