//! `boundary`: a comparison, or the end of a loop, that is off by one.

use super::mutation::{Mutation, Operator, Promise, quoted};
use crate::code::outline::binary;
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

/// Each end of a counted loop, one further in either direction.
pub(super) fn mends(node: Node) -> Vec<Mutation> {
    let ends: Vec<_> = match node.kind() {
        "range_expression" => node.children().collect(),
        "call" if node.callee() == Some("range") => node.arguments().take(2).collect(),
        "for_statement" => {
            let end = node.field("condition").and_then(binary).map(|[.., end]| end);
            start_of(node).into_iter().chain(end).collect()
        }
        _ => Vec::new(),
    };
    let mut all = Vec::new();
    for (index, &end) in ends.iter().enumerate() {
        let (mistake, which) = match index + 1 < ends.len() {
            true => ("a loop that starts in the wrong place", "starts"),
            false => ("a loop that stops in the wrong place", "stops"),
        };
        let cause = format!("The loop {which} at {}, which is off by one.", quoted(end));
        all.extend([1, -1].map(|step| moved(end, step).costing(2).because(mistake, &cause)));
    }
    if let ([end], Some("range")) = (&ends[..], node.callee()) {
        let cause = "The loop counts from zero, and it should not.";
        let later = [format!("1, {}", end.text()), format!("1, {} + 1", end.text())];
        let later = later.map(|text| replaced(*end, &text).costing(2));
        all.extend(later.map(|it| it.because("a loop that starts in the wrong place", cause)));
    }
    if let Some(other) = other_strictness(node) {
        let whole = node.parent().unwrap_or(node);
        let is_loop = heads_loop(whole) || whole.ancestors().take(2).any(Node::is_loop);
        let cause = format!("{} goes the wrong way when both sides are equal.", quoted(whole));
        all.push(match (is_loop, other.edits[0].text.len() > node.text().len()) {
            (true, true) => other.because(
                "a loop that stops too soon",
                format!("With {}, the loop stops one turn too soon.", quoted(whole)),
            ),
            (true, false) => other.because(
                "a loop that goes too far",
                format!("With {}, the loop takes one turn too many.", quoted(whole)),
            ),
            (false, _) => other.because("a comparison that mishandles equal values", cause),
        });
    }
    all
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
    let start = start_of(node);
    let test = node.field("condition").and_then(binary);
    let Some([_, operator, end]) = test else { return Vec::new() };
    match operator.text() {
        "<" => start.map(|it| moved(it, 1)).into_iter().chain([moved(end, -1)]).collect(),
        "<=" => start.map(|it| moved(it, 1)).into_iter().collect(),
        _ => start.map(|it| moved(it, -1)).into_iter().collect(),
    }
}

/// The first value of the counter of a loop in C, C++ or Java.
pub(super) fn start_of(counted: Node<'_>) -> Option<Node<'_>> {
    let setup = counted.field("initializer").or(counted.field("init"))?;
    setup.subtree().find(|part| matches!(part.role(), "value" | "right"))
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

fn moved(bound: Node, step: i64) -> Mutation {
    replaced(bound, &plus(bound, step))
}

/// A value with `step` added, written as a person would: `n + 1` less one is `n`.
pub(super) fn plus(value: Node, step: i64) -> String {
    let number = |text: String| text.parse::<i32>().ok().map(i64::from);
    let plus = |base: &str, offset: i64| match offset {
        0 => base.to_owned(),
        1.. => format!("{base} + {offset}"),
        _ => format!("{base} - {}", -offset),
    };
    match (number(value.text().to_owned()), binary(value)) {
        (Some(value), _) => (value + step).to_string(),
        (_, Some([left, by, right])) => match number(format!("{}{}", by.text(), right.text())) {
            Some(offset) => plus(left.text(), offset + step),
            None if "+-*/%".contains(by.text()) => plus(value.text(), step),
            None => plus(&format!("({})", value.text()), step),
        },
        _ => plus(value.text(), step),
    }
}

fn replaced(bound: Node, text: &str) -> Mutation {
    let clause = bound.ancestors().find(|outer| outer.kind() != "argument_list");
    Mutation::within(Operator::Boundary, clause.unwrap_or(bound), bound, text)
        .with_promise(Promise::Low)
}
