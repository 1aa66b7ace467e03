//! `variable`: one name or value where another was meant.

use super::arithmetic::is_value;
use super::mutation::{Cost, Mutation, Operator, quoted, surroundings};
use crate::code::outline::{
    Binding, Class, Name, Outline, binary, is_number, is_pure, is_target, statement_of,
};
use crate::code::syntax::{Language, Node};

const WRONG_NAME: &str = "the wrong variable";
/// In a long function, only the names that are declared nearest are tried.
const MOST_NAMES: usize = 12;
const MOST_EXPRESSIONS: usize = 12;

pub(super) fn mends(outline: &Outline) -> Vec<Mutation> {
    let mut all = others(outline);
    all.extend(unknown_names(outline));
    let expressions = expressions(outline);
    for node in outline.code() {
        all.extend(exchanged(outline, node));
        all.extend(other_function(outline, node));
        if is_value(outline, node) || is_number(node) || node.is(&["none", "true", "false"]) {
            all.extend(other_values(outline, node, &expressions));
        }
    }
    all
}

/// The nearest names that can be used at `node`.
pub(super) fn nearby<'o, 't>(outline: &'o Outline<'t>, offset: usize) -> Vec<&'o Name<'t>> {
    let mut names = outline.scope.visible_at(offset);
    names.sort_by_key(|name| name.node.range().start.abs_diff(offset));
    names.truncate(MOST_NAMES);
    names
}

/// Each use of a name as each other name of its kind.
pub(super) fn others(outline: &Outline) -> Vec<Mutation> {
    let mut all = Vec::new();
    for node in outline.code() {
        let Some(own) = outline.scope.resolve(node) else { continue };
        let cause =
            format!("{} is the wrong variable in {}.", quoted(node), quoted(surroundings(node)));
        for other in nearby(outline, node.range().start) {
            let can_stand =
                other.class.is_like(own.class) && !(other.is_constant && is_target(node));
            if can_stand && other.text() != own.text() {
                let is_similar = strsim::levenshtein(own.text(), other.text()) == 1;
                let cost = 3
                    + Cost::from(!is_similar && is_target(node))
                    + Cost::from(other.is_constant != own.is_constant);
                let mutation = Mutation::in_place(Operator::Variable, node, other.text());
                all.push(mutation.costing(cost).because(WRONG_NAME, &cause));
            }
        }
    }
    all
}

/// A Python name that is defined nowhere, put right in all of its function at once.
fn unknown_names(outline: &Outline) -> Vec<Mutation> {
    let is_unknown = |node: &Node| {
        outline.language == Language::Python
            && node.is(&["identifier"])
            && !matches!(node.role(), "attribute" | "name" | "function")
            && outline.scope.find(node.text(), node.range().start).is_none()
    };
    let unknown: Vec<_> = outline.code().filter(is_unknown).collect();
    let mut all = Vec::new();
    for &node in &unknown {
        let same = unknown
            .iter()
            .filter(|it| it.text() == node.text() && it.function() == node.function());
        let lower = node.text().to_lowercase();
        let words =
            ["True", "False", "None"].into_iter().filter(|word| word.to_lowercase() == lower);
        let names = nearby(outline, node.range().start).into_iter().map(Name::text);
        for other in words.chain(names) {
            let mut mutation = Mutation::in_place(Operator::Variable, node, other);
            mutation.edits = same.clone().map(|it| it.replaced_by(other)).collect();
            let cost = if strsim::normalized_levenshtein(node.text(), other) > 0.5 { 1 } else { 2 };
            let cause = format!("Nothing is called {} here.", quoted(node));
            all.push(mutation.costing(cost).because("a name that does not exist", cause));
        }
    }
    all
}

/// Two arguments, or two subscripts, in each other's place.
fn exchanged(outline: &Outline, node: Node) -> Vec<Mutation> {
    let inner = node.subscripted().filter(|it| it.subscripted().is_some());
    let parts: Vec<_> = match inner {
        Some(inner) => [inner, node].iter().filter_map(|it| it.children().last()).collect(),
        None => node.arguments().filter(|it| !it.kind().contains("string")).take(6).collect(),
    };
    let mut all = Vec::new();
    for (index, &first) in parts.iter().enumerate() {
        let class = outline.scope.class_of(first);
        for &second in
            parts[index + 1..].iter().filter(|&&it| outline.scope.class_of(it).is_like(class))
        {
            let edits = vec![first.replaced_by(second.text()), second.replaced_by(first.text())];
            let change = format!("exchange {} and {}", first.text(), second.text());
            let cause = format!(
                "{} has {} and {} in the wrong order.",
                quoted(node),
                quoted(first),
                quoted(second)
            );
            let mutation = Mutation::new(Operator::Variable, node, change, edits);
            all.push(mutation.costing(2).because("values in the wrong order", cause));
        }
    }
    all
}

/// A call of another of the program's functions that takes as many arguments.
fn other_function(outline: &Outline, call: Node) -> Vec<Mutation> {
    let Some(name) = call
        .field("function")
        .or(call.field("name"))
        .filter(|it| it.is(&["identifier"]) && call.callee().is_some())
    else {
        return Vec::new();
    };
    let functions = &outline.functions;
    let is_own = functions.iter().any(|it| it.name == name.text());
    let fits = |function: Node| {
        let mut lists = function.subtree().filter(|it| it.role() == "parameters");
        lists.next().is_some_and(|list| list.children().count() == call.arguments().count())
    };
    let is_likely = |other: &str| {
        is_own
            || (outline.language == Language::Python
                && strsim::normalized_levenshtein(name.text(), other) > 0.4)
    };
    let others =
        functions.iter().filter(|it| it.name != "main" && fits(it.node) && is_likely(it.name));
    let cause = format!("{} calls the wrong function.", quoted(call));
    let wrong = |other| {
        Mutation::within(Operator::Variable, call, name, other)
            .costing(3)
            .because("the wrong function", &cause)
    };
    others.map(|it| wrong(it.name)).collect()
}

/// The small formulas and elements that the program has somewhere, each once.
fn expressions<'t>(outline: &Outline<'t>) -> Vec<Node<'t>> {
    let is_small =
        |node: &Node| node.text().len() <= 24 && !node.is(&["identifier"]) && is_pure(*node);
    let mut all: Vec<Node> = Vec::new();
    for node in outline.code().filter(|&it| is_value(outline, it)).filter(is_small) {
        if all.iter().all(|it| it.text() != node.text()) {
            all.push(node);
        }
    }
    all
}

/// A name, a small number or one of the program's own formulas in the place of a value.
fn other_values(outline: &Outline, node: Node, expressions: &[Node]) -> Vec<Mutation> {
    let (scope, start) = (&outline.scope, node.range().start);
    let class = scope.class_of(node);
    let is_name = node.is(&["identifier"]);
    let is_receiver =
        node.role() == "object" || node.parent().and_then(Node::subscripted) == Some(node);
    if is_receiver || node.role() == "size" || statement_of(node).is_none() {
        return Vec::new();
    }
    let is_inner =
        node.parent().is_some_and(|it| binary(it).is_some() && Binding::of(it) >= Binding::Sum);
    let extra = Cost::from(is_inner);
    let fits = |other: Class| {
        other.is_like(class)
            || outline.language == Language::Python
            || (is_number(node) && other.is_whole())
    };
    let names = nearby(outline, start).into_iter().filter(|it| !is_name && fits(it.class));
    let mut others: Vec<_> = names.map(|it| (it.text().to_owned(), 4 + extra)).collect();
    if class.is_numeric() && !is_number(node) {
        others.extend(["0", "1"].map(|it| (it.to_owned(), 5)));
    }
    let is_usable = |other: &&Node| {
        let mut names = other.subtree().filter_map(|part| scope.resolve(part));
        fits(scope.class_of(**other))
            && !other.holds(node)
            && names.all(|it| scope.reaches(it, start))
    };
    let usable = expressions.iter().filter(is_usable).take(MOST_EXPRESSIONS);
    others.extend(usable.map(|&it| (Binding::of(it).fitted(node, it.text()), 6 + extra)));
    let cause = format!(
        "{} is not the value that is needed in {}.",
        quoted(node),
        quoted(surroundings(node))
    );
    let wrong = |(text, cost): (String, Cost)| {
        Mutation::in_place(Operator::Variable, node, &text)
            .costing(cost)
            .because("the wrong value", &cause)
    };
    others.into_iter().map(wrong).collect()
}
