//! What later assertions demand of a value, so that it can be written to suit them.

use std::collections::BTreeSet;

use crate::problem::grammar::syntax::{
    Comparison, Expr, Kind, Name, Program, Site, Test, Variable,
};
use crate::problem::grammar::value::Operator;

#[derive(Clone, Debug)]
pub(crate) enum Hint {
    Value(Comparison, Expr),
    Length(Comparison, Expr),
    /// It must occur in this array.
    Among(Name),
}

/// The demands on the variable that the command at `site` assigns: those of the assertions that
/// are sure to follow it, as far as they can be evaluated already.
pub(super) fn hints(program: &Program, site: Site) -> Vec<Hint> {
    let Some(target) = program[site].kind.target() else { return Vec::new() };
    let mut changed = BTreeSet::from([target.name]);
    let mut hints = sorting(program, target);
    for (later, kind) in program.sites().skip(site.0 + 1) {
        let is_sibling = program[later].parent == program[site].parent;
        if let (Kind::Assert(test), true) = (kind, is_sibling) {
            hints.extend(test.conjuncts().into_iter().filter_map(|t| hint(t, target, &changed)));
        }
        let assigned = kind.assigned();
        if assigned.contains(&target.name) || starts_else(program, later, site) {
            break;
        }
        changed.extend(assigned);
    }
    hints
}

/// For an array that is asserted anywhere to be sorted, a comparison with the element before.
fn sorting(program: &Program, target: &Variable) -> Vec<Hint> {
    let [index] = target.indices.as_slice() else { return Vec::new() };
    let moved = |index: &Expr, operator| {
        Expr::Chain(index.clone().into(), vec![(operator, Expr::Constant(1.into()))])
    };
    let follows = |later: &Expr, earlier: &Expr| match (later, earlier) {
        (Expr::Variable(a), Expr::Variable(b))
            if a.name == target.name && b.name == target.name =>
        {
            matches!((&a.indices[..], &b.indices[..]), ([a], [b])
                if *a == moved(b, Operator::Add) || *b == moved(a, Operator::Subtract))
        }
        _ => false,
    };
    let previous = Variable { name: target.name, indices: vec![moved(index, Operator::Subtract)] };
    let orders = program.assertions().filter_map(|test| match test {
        Test::Compare(left, order, right) if follows(left, right) => Some(*order),
        Test::Compare(left, order, right) if follows(right, left) => Some(order.mirrored()),
        _ => None,
    });
    orders.map(|order| Hint::Value(order, Expr::Variable(previous.clone()))).collect()
}

/// Whether `later` opens the other branch of the `IF` that `site` is in.
fn starts_else(program: &Program, later: Site, site: Site) -> bool {
    let parent = program[site].parent.map(|parent| &program[parent].kind);
    matches!(parent, Some(Kind::If { otherwise, .. }) if otherwise.first() == Some(&later))
}

fn hint(test: &Test, target: &Variable, changed: &BTreeSet<Name>) -> Option<Hint> {
    let is_target = |expr: &Expr| matches!(expr, Expr::Variable(variable) if variable == target);
    let compared = |subject: &Expr, comparison, bound: &Expr| {
        if bound.names().iter().any(|name| changed.contains(name)) {
            return None;
        }
        match subject {
            Expr::Length(inner) if is_target(inner) => {
                Some(Hint::Length(comparison, bound.clone()))
            }
            _ => is_target(subject).then(|| Hint::Value(comparison, bound.clone())),
        }
    };
    match test {
        Test::Compare(left, comparison, right) => compared(left, *comparison, right)
            .or_else(|| compared(right, comparison.mirrored(), left)),
        Test::InArray(value, array) if is_target(value) && !changed.contains(array) => {
            Some(Hint::Among(*array))
        }
        _ => None,
    }
}
