//! What later assertions demand of a value, so that it can be written to suit them.

use std::collections::BTreeSet;

use crate::grammar::syntax::{Comparison, Expr, Kind, Name, Program, Site, Test, Variable};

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
    let mut hints = Vec::new();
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
