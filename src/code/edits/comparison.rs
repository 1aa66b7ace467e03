//! `condition`: the wrong comparison, or the wrong way to join two tests.

use std::collections::BTreeMap;

use super::mutation::{Mutation, Operator, quoted};
use crate::code::outline::{Binding, Outline, assignment, binary, condition, is_test, unbracketed};
use crate::code::syntax::{Language, Node, integer};

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

pub(super) fn mends(outline: &Outline) -> Vec<Mutation> {
    let mut all = equal_values_everywhere(outline);
    for node in outline.code() {
        all.extend(other_operators(node));
        all.extend(chained(node));
        all.extend(assigned_in_test(node));
        all.extend(
            condition(node).filter(|&it| Binding::of(it) != Binding::Comparison).map(negated),
        );
    }
    all
}

fn other_operators(node: Node) -> Vec<Mutation> {
    let Some([_, operator, _]) = binary(node) else { return Vec::new() };
    let language = node.language();
    let own = operator.text();
    let other = |text: &str, cost, mistake, fault: &str| {
        let mutation = Mutation::within(Operator::Condition, node, operator, text);
        mutation.costing(cost).because(mistake, format!("{} {fault}.", quoted(node)))
    };
    let joined = |text| {
        vec![other(text, 2, "\"and\" confused with \"or\"", "joins its parts in the wrong way")]
    };
    match own {
        "&&" | "and" | "&" if own != "&" || is_joining(node) => {
            joined(if own == "&" { language.and() } else { language.or() })
        }
        "||" | "or" | "|" if own != "|" || is_joining(node) => {
            joined(if own == "|" { language.or() } else { language.and() })
        }
        "in" | "not in" => vec![other(
            if own == "in" { "not in" } else { "in" },
            2,
            "a test that is the wrong way round",
            "is the opposite of what should be tested",
        )],
        "is" | "is not" => vec![other(
            if own == "is" { "==" } else { "!=" },
            1,
            "identity tested for equality",
            "asks whether both are the same object, not whether they are equal",
        )],
        _ if COMPARISONS.contains(&own) => {
            // `x != 60` for `x >= 60` is nearly always true, and the inputs seldom try its one exception.
            let is_threshold = own != "=="
                && node.children().filter_map(|it| integer(it.text())).any(|value| value > 2);
            let others =
                COMPARISONS.into_iter().filter(|&it| it != own && !(it == "!=" && is_threshold));
            let is_near = |it: &str| it.len() == own.len() || it.contains('=') && own.contains('=');
            // A loop that waits for one exact value passes by luck, or runs until it overflows.
            let is_odd = |it: &str| it == "!=" && node.parent().is_some_and(Node::is_loop);
            let cost = |it| {
                if is_odd(it) {
                    7
                } else if is_near(it) {
                    2
                } else {
                    3
                }
            };
            let wrong =
                |it| other(it, cost(it), "the wrong comparison", "compares in the wrong way");
            others.map(wrong).collect()
        }
        _ => Vec::new(),
    }
}

fn is_joining(node: Node) -> bool {
    node.children().all(is_test)
}

/// Whoever forgets equal values in one comparison forgets them in those beside it too.
fn equal_values_everywhere(outline: &Outline) -> Vec<Mutation> {
    let mut groups: BTreeMap<(usize, usize), Vec<Mutation>> = BTreeMap::new();
    for node in outline.code() {
        let Some([_, operator, _]) = binary(node).filter(|it| matches!(it[1].text(), "<" | ">"))
        else {
            continue;
        };
        let Some(test) =
            node.ancestors().find(|&it| condition(it).is_some_and(|it| it.holds(node)))
        else {
            continue;
        };
        let mutation =
            Mutation::within(Operator::Boundary, node, operator, &format!("{}=", operator.text()));
        let cause =
            format!("{} and the tests beside it leave out the case of equal values.", quoted(node));
        let mutation =
            mutation.costing(2).because("a comparison that mishandles equal values", cause);
        for outer in [Some(test), node.function()].into_iter().flatten().filter(|_| !test.is_loop())
        {
            groups
                .entry((outer.range().start, outer.range().end))
                .or_default()
                .push(mutation.clone());
        }
    }
    groups.values().filter_map(Mutation::together).collect()
}

/// `a < b < c` outside Python, and `a == b || c` anywhere, which read well and mean something else.
fn chained(node: Node) -> Option<Mutation> {
    let [left, operator, right] = binary(node)?;
    let [first, inner, middle] = binary(left).filter(|it| COMPARISONS.contains(&it[1].text()))?;
    let (text, fault) = match Binding::of_operator(operator.text()) {
        Binding::Comparison => (
            format!("&& {} {}", middle.text(), operator.text()),
            "compares the result of the first comparison, which is only true or false, with the last value",
        ),
        Binding::Or | Binding::And if !is_test(right) => (
            format!("{} {} {}", operator.text(), first.text(), inner.text()),
            "does not compare its last value with anything, and only asks whether it counts as true",
        ),
        _ => return None,
    };
    let mutation = Mutation::within(Operator::Condition, node, operator, &text);
    Some(mutation.because("comparisons run together", format!("{} {fault}.", quoted(node))))
}

/// `=` for `==` in a test, and `==` for `=` in a statement.
fn assigned_in_test(node: Node) -> Option<Mutation> {
    let outer =
        node.ancestors().find(|it| !it.is(&["parenthesized_expression", "condition_clause"]))?;
    let is_tested =
        condition(outer) == Some(node) || matches!(Binding::of(outer), Binding::Or | Binding::And);
    let (operator, other, fault) = match (assignment(node), binary(node)) {
        (Some([_, operator, _]), _) if is_tested && operator.text() == "=" => {
            (operator, "==", "assigns, where it should compare")
        }
        (_, Some([_, operator, _]))
            if outer.is(&["expression_statement"]) && operator.text() == "==" =>
        {
            (operator, "=", "compares, where it should assign")
        }
        _ => return None,
    };
    let mutation = Mutation::within(Operator::Condition, node, operator, other);
    Some(
        mutation
            .because("assignment confused with comparison", format!("{} {fault}.", quoted(node))),
    )
}

fn negated(test: Node) -> Mutation {
    let language = test.language();
    let is_negation = test.is(&["not_operator"])
        || (test.is(&["unary_expression"]) && test.text().starts_with('!'));
    let binding = if language == Language::Python { Binding::Comparison } else { Binding::Prefix };
    let text = match test.children().last().filter(|_| is_negation) {
        Some(inner) => unbracketed(inner).text().to_owned(),
        None => format!("{}{}", language.not(), binding.operand(test)),
    };
    let cause = format!("{} is the opposite of what should be tested.", quoted(test));
    let mutation = Mutation::replacing(Operator::Condition, test, &text);
    mutation.costing(3).because("a test that is the wrong way round", cause)
}
