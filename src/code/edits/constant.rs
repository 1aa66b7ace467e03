//! `constant`: the wrong number, character or truth value.

use std::collections::BTreeMap;

use super::clues::Clues;
use super::mutation::{Cost, Mutation, Operator, quoted, surroundings};
use crate::code::outline::{Base, Binding, Outline, assignment, binary, is_number, statement_of};
use crate::code::syntax::{Language, Node, integer};

const MOST_BORROWED: usize = 8;

pub(super) fn mends(outline: &Outline, clues: &Clues) -> Vec<Mutation> {
    let mut all = neighbours(outline);
    let trees = clues.models.iter().map(|model| model.tree).chain([outline.tree]);
    let mut known: Vec<_> = trees
        .flat_map(|tree| tree.nodes())
        .filter(|&it| is_number(it) || is_character(it))
        .collect();
    known.retain(|it| !matches!(it.text(), "0" | "1") && it.role() != "size");
    let mut alike_changes: BTreeMap<(&str, String), Vec<Mutation>> = BTreeMap::new();
    for node in constants(outline) {
        let mut others: Vec<(String, Cost)> = Vec::new();
        let alike = known.iter().filter(|&&it| is_character(it) == is_character(node));
        for text in alike
            .filter(|it| node.text().contains('.') || !it.text().contains('.'))
            .map(|it| it.text())
        {
            if others.len() < MOST_BORROWED && others.iter().all(|(it, _)| it != text) {
                others.push((text.to_owned(), 4));
            }
        }
        if is_character(node) {
            others.extend((outline.language.is_c_family()).then(|| ("EOF".to_owned(), 3)));
        } else {
            others.extend(
                [("0", 3), ("1", 3), ("-1", 4), ("2", 5)]
                    .map(|(text, cost)| (text.to_owned(), cost)),
            );
            others.extend(extremes(outline, node));
        }
        for (text, cost) in others {
            let is_near = text.len() > 2 && strsim::levenshtein(node.text(), &text) == 1;
            let mutation = changed(node, &text).costing(if is_near { 2 } else { cost });
            alike_changes.entry((node.text(), text)).or_default().push(mutation);
        }
    }
    // A number that is wrong in one place is usually wrong in the others too.
    for ((own, _), each) in alike_changes {
        all.extend(Mutation::together(&each).filter(|_| own.len() > 1));
        all.extend(each);
    }
    all.extend(outline.code().flat_map(|node| other_words(outline, node)));
    all
}

/// Each whole number one more and one less.
pub(super) fn neighbours(outline: &Outline) -> Vec<Mutation> {
    let near = |node: Node| {
        let value = integer(node.text().trim()).filter(|_| !node.text().contains(['.', 'e', 'x']));
        let is_signed = outline.language != Language::Rust;
        let values = value.into_iter().flat_map(|value| [value + 1, value - 1]);
        // `n - 0` is better written `n`, which another edit offers.
        let is_term =
            node.parent().and_then(binary).is_some_and(|it| matches!(it[1].text(), "+" | "-"));
        let values = values.filter(|&value| (value >= 0 || is_signed) && (value != 0 || !is_term));
        values
            .map(|value| changed(node, &value.to_string()).costing(if value < 0 { 3 } else { 2 }))
            .collect::<Vec<_>>()
    };
    constants(outline).into_iter().flat_map(near).collect()
}

fn is_character(node: Node) -> bool {
    node.is(&["char_literal", "character_literal"])
}

/// Not the sizes of arrays, `main`'s exit status or the labels of a `switch`.
fn constants<'t>(outline: &Outline<'t>) -> Vec<Node<'t>> {
    let is_macro = |node: Node| node.is(&["preproc_arg"]) && integer(node.text().trim()).is_some();
    let is_status = |node: Node| {
        let is_main =
            node.function().is_some_and(|it| it.field_text("declarator").starts_with("main"));
        is_main
            && node.text() == "0"
            && node.parent().is_some_and(|it| it.is(&["return_statement"]))
    };
    let is_label =
        |node: Node| node.parent().is_some_and(|it| it.is(&["case_statement", "switch_label"]));
    let literals = outline.code().filter(|&it| is_number(it) || is_character(it) || is_macro(it));
    literals.filter(|&it| it.role() != "size" && !is_status(it) && !is_label(it)).collect()
}

fn changed(node: Node, text: &str) -> Mutation {
    let text = Binding::Prefix.fitted(node, text);
    let whole = surroundings(node);
    let (mistake, cause) = match first_value_of(node) {
        Some(name) => {
            ("the wrong first value", format!("{} is given the wrong value here.", quoted(name)))
        }
        None if whole == node => {
            ("the wrong constant", format!("{} is not the right value here.", quoted(node)))
        }
        None => (
            "the wrong constant",
            format!("The {} in {} is not the right value.", quoted(node), quoted(whole)),
        ),
    };
    Mutation::in_place(Operator::Constant, node, &text).because(mistake, cause)
}

/// The variable that this constant is assigned to.
fn first_value_of(node: Node<'_>) -> Option<Node<'_>> {
    let outer = node.parent()?;
    let declared = outer.field("declarator").or(outer.field("name")).or(outer.field("pattern"));
    let assigned = assignment(outer).filter(|it| it[1].text() == "=").map(|[target, ..]| target);
    declared.filter(|_| node.role() == "value").or(assigned)
}

/// A running maximum or minimum has to start beyond every value.
fn extremes(outline: &Outline, node: Node) -> Vec<(String, Cost)> {
    let Some(name) = first_value_of(node) else { return Vec::new() };
    let end = statement_of(node).map_or(node.range().end, |it| it.range().end);
    let base = outline.scope.find(name.text(), end).map_or(Base::Unknown, |it| it.class.base);
    let largest = match (outline.language, base) {
        (Language::Python, _) => "float(\"inf\")",
        (_, Base::Real) => "1e30",
        _ => "2147483647",
    };
    vec![(format!("-{largest}"), 4), (largest.to_owned(), 4)]
}

/// `True` for `False`, a number for `None`, and a list for a tuple.
fn other_words(outline: &Outline, node: Node) -> Vec<Mutation> {
    let truth = |value| outline.language.truth(value);
    let is_python = outline.language == Language::Python;
    let others: &[&str] = match (node.kind(), node.text()) {
        ("none", _) => &["0", "False", "True", "[]"],
        (_, "True") => &["False"],
        (_, "False") => &["True", "0"],
        ("true" | "boolean_literal", "true") => &[truth(false)],
        ("false" | "boolean_literal", "false") => &[truth(true)],
        ("tuple", "()") => &["[]", "0"],
        ("list", "[]") => &["()", "0"],
        ("dictionary", "{}") => &["[]", "set()"],
        ("string", "\"True\"" | "'True'" | "\"False\"" | "'False'") if is_python => {
            &["True", "False"]
        }
        ("identifier", "EOF") => &["'\\n'"],
        _ => &[],
    };
    others.iter().map(|other| changed(node, other).costing(2)).collect()
}
