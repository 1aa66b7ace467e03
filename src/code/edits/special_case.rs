//! `special-case`: an early return or a special branch that was never written.

use super::mutation::{Mutation, Operator, Promise, brief, erased};
use crate::code::outline::{binary, is_exit};
use crate::code::syntax::{Language, Node};

pub(super) fn mutations(node: Node) -> Vec<Mutation> {
    if node.is(&["match_arm", "case_statement", "switch_block_statement_group", "switch_rule"]) {
        return dropped_arm(node).into_iter().collect();
    }
    let Some((condition, branch)) = branch(node) else { return Vec::new() };
    let exits = branch.statements().last().is_some_and(|&last| is_exit(last));
    let singles_out = condition.subtree().any(|token| token.kind() == "==");
    let reads = condition.reads_input() || condition.subtree().any(|it| it.text() == "EOF");
    if reads || condition.kind().starts_with("let_") || !(exits || singles_out) {
        return Vec::new();
    }
    let never = match node.language() {
        Language::C => "0",
        Language::Python => "False",
        _ => "false",
    };
    let whole = Mutation::replacing(Operator::SpecialCase, condition, never);
    let mut all = vec![whole.with_promise(Promise::high_if(singles_out))];
    let alternatives = alternatives(condition);
    if alternatives.len() > 1 {
        let each = alternatives
            .into_iter()
            .map(|it| Mutation::replacing(Operator::SpecialCase, it, never));
        all.extend(each.map(|mutation| mutation.with_promise(Promise::Low)));
    }
    all
}

/// The condition, without its brackets, and what it guards.
fn branch(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let (condition, branch) = match (node.language(), node.kind()) {
        (Language::Python, "conditional_expression") => {
            (node.children().nth(1)?, node.children().next()?)
        }
        (_, "if_statement" | "if_expression" | "elif_clause")
        | (_, "conditional_expression" | "ternary_expression") => {
            (node.field("condition")?, node.field("consequence")?)
        }
        _ => return None,
    };
    let is_bracketed = condition.is(&["parenthesized_expression", "condition_clause"]);
    Some((if is_bracketed { condition.children().last()? } else { condition }, branch))
}

/// The `a`, `b` and `c` of `a || b || c`.
fn alternatives(mut condition: Node<'_>) -> Vec<Node<'_>> {
    let mut all = Vec::new();
    while let Some([left, _, right]) =
        binary(condition).filter(|it| matches!(it[1].text(), "||" | "or"))
    {
        all.push(right);
        condition = left;
    }
    all.push(condition);
    all.reverse();
    all
}

/// Takes out one arm of a `match` or `switch` that has a default to fall back on.
fn dropped_arm(arm: Node) -> Option<Mutation> {
    let is_default = |arm: Node| ["default", "_ "].iter().any(|word| arm.text().starts_with(word));
    if is_default(arm) || !arm.parent()?.children().any(is_default) {
        return None;
    }
    let change = format!("{} -> removed", brief(arm.text()));
    Some(Mutation::new(Operator::SpecialCase, arm, change, vec![erased(arm, "")]))
}
