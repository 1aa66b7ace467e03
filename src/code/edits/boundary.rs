//! `boundary`: a comparison, or the end of a loop, that is off by one.

use super::{Mutation, Operator, Promise, binary};
use crate::code::syntax::Node;

pub(super) fn mutations(node: Node) -> Vec<Mutation> {
    if let Some(other) = other_strictness(node) {
        return vec![other];
    }
    match node.kind() {
        "range_expression" => rust_range(node),
        "call" if node.callee() == Some("range") => python_range(node),
        "for_statement" => counted_loop(node),
        _ => Vec::new(),
    }
}

/// `<` for `<=` and the reverse, in a comparison or a Rust range.
fn other_strictness(operator: Node) -> Option<Mutation> {
    let other = match operator.kind() {
        "<" => "<=",
        "<=" => "<",
        ">" => ">=",
        ">=" => ">",
        ".." => "..=",
        "..=" => "..",
        _ => return None,
    };
    let whole = operator.parent()?;
    let is_bound = whole.is(&["binary_expression", "comparison_operator", "range_expression"]);
    if !is_bound || whole.children().count() < 2 {
        return None;
    }
    // A loop that runs once too often rarely gets past any case.
    let overruns = other.len() > operator.text().len() && heads_loop(whole);
    let mutation = Mutation::within(Operator::Boundary, whole, operator, other);
    Some(mutation.with_promise(Promise::high_if(!overruns)))
}

fn heads_loop(node: Node) -> bool {
    node.parent().is_some_and(|parent| parent.is(&["for_statement", "for_expression"]))
}

/// `for (int i = 0; i < n; ..)` in C, C++ and Java: start one later, or stop one sooner.
fn counted_loop(node: Node) -> Vec<Mutation> {
    let setup = node.field("initializer").or(node.field("init"));
    let start =
        setup.and_then(|it| it.subtree().find(|part| matches!(part.role(), "value" | "right")));
    let test = node.field("condition").and_then(binary);
    let Some([_, operator, end]) = test else { return Vec::new() };
    match operator.text() {
        "<" => start.map(|it| moved(it, 1)).into_iter().chain([moved(end, -1)]).collect(),
        "<=" => start.map(|it| moved(it, 1)).into_iter().collect(),
        _ => start.map(|it| moved(it, -1)).into_iter().collect(),
    }
}

fn rust_range(node: Node) -> Vec<Mutation> {
    let parts: Vec<_> = node.tokens_and_children().collect();
    match parts[..] {
        [start, dots, end] if dots.text() == ".." => vec![moved(start, 1), moved(end, -1)],
        [start, _, _] => vec![moved(start, 1)],
        _ => Vec::new(),
    }
}

fn python_range(node: Node) -> Vec<Mutation> {
    let arguments: Vec<_> = node.arguments().collect();
    match arguments[..] {
        [end] => vec![replaced(end, &format!("1, {}", end.text())), moved(end, -1)],
        [start, end, step] if step.text().starts_with('-') => vec![moved(start, -1), moved(end, 1)],
        [start, end, ..] => vec![moved(start, 1), moved(end, -1)],
        [] => Vec::new(),
    }
}

/// The bound with `step` added, written as a person would: `n + 1` less one is `n`.
fn moved(bound: Node, step: i64) -> Mutation {
    let number = |text: String| text.parse::<i32>().ok().map(i64::from);
    let plus = |base: &str, offset: i64| match offset {
        0 => base.to_owned(),
        1.. => format!("{base} + {offset}"),
        _ => format!("{base} - {}", -offset),
    };
    let text = match (number(bound.text().to_owned()), binary(bound)) {
        (Some(value), _) => (value + step).to_string(),
        (_, Some([left, by, right])) => match number(format!("{}{}", by.text(), right.text())) {
            Some(offset) => plus(left.text(), offset + step),
            None if "+-*/%".contains(by.text()) => plus(bound.text(), step),
            None => plus(&format!("({})", bound.text()), step),
        },
        _ => plus(bound.text(), step),
    };
    replaced(bound, &text)
}

fn replaced(bound: Node, text: &str) -> Mutation {
    let clause = bound.ancestors().find(|outer| outer.kind() != "argument_list");
    Mutation::within(Operator::Boundary, clause.unwrap_or(bound), bound, text)
        .with_promise(Promise::Low)
}
