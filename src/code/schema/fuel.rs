//! Counting turns of loops and calls, so that a change that never ends is stopped after the same
//! amount of work on any machine.

use std::ops::Range;

use super::units::is_constant_function;
use crate::code::outline::Class;
use crate::code::syntax::{Edit, Language, Node, Tree};

/// Text that the original and every alternative get at one offset.
pub(super) struct Scaffold {
    pub offset: usize,
    pub text: String,
    /// Whether it has to follow a statement that a change adds at the same offset.
    is_closing: bool,
}

/// The name by which the program calls one of its runner's functions.
pub(super) fn runner_function(language: Language, name: &str) -> String {
    match language {
        Language::Java => format!("KibitzerRunner.{name}"),
        Language::Rust => format!("kibitzer_runner::{name}"),
        _ => format!("kibitzer_{name}"),
    }
}

pub(super) fn scaffolds(tree: &Tree) -> Vec<Scaffold> {
    let language = tree.language();
    let tick = runner_function(language, "tick");
    let mut all = Vec::new();
    let mut add =
        |offset, text: String, is_closing| all.push(Scaffold { offset, text, is_closing });
    for node in tree.nodes() {
        let is_live = || !node.function().or(Some(node)).is_some_and(is_constant_function);
        let body =
            node.field("body").filter(|_| (node.is_loop() || node.is_function()) && is_live());
        match body {
            Some(body) if node.is_loop() && language != Language::Rust => {
                let head = node.tokens_and_children().take_while(|&it| it != body).last();
                add(head.unwrap_or(node).range().end, format!(" if (!{tick}()) ; else "), false);
            }
            Some(body) if body.text().starts_with('{') => {
                add(body.range().start + 1, format!(" {tick}();"), false);
            }
            _ => {}
        }
        // An unoptimised function that forgets its `return` often has the right value left over.
        let is_numeric = |it: Node| Class::named(it.text()).is_numeric();
        let is_main = node.field_text("declarator").starts_with("main");
        if let Some(body) =
            body.filter(|_| language.is_c_family() && node.is_function() && !is_main)
            && node.field("type").is_some_and(|it| is_numeric(it) && it.text() != "auto")
            && node.field("declarator").is_some_and(|it| it.is(&["function_declarator"]))
        {
            add(body.range().end - 1, "return -16843010; ".into(), true);
        }
        if language == Language::Java {
            for_java(node, &mut add);
        }
    }
    all
}

/// Java refuses a whole method if one alternative leaves a variable unset or lacks a `return`.
fn for_java(node: Node, add: &mut impl FnMut(usize, String, bool)) {
    let outer = node.parent().unwrap_or(node);
    match node.kind() {
        "class_body" if outer.parent().is_some_and(|it| it.is(&["program"])) => {
            add(node.range().start + 1, " static { KibitzerRunner.start(); }".into(), false);
        }
        "method_declaration" if node.field_text("type") != "void" => {
            if let Some(Range { start, end }) = node.field("body").map(Node::range) {
                add(start + 1, " if (true) {".into(), false);
                add(end - 1, "} throw new Error(); ".into(), true);
            }
        }
        "variable_declarator"
            if node.field("value").is_none()
                && outer.is(&["local_variable_declaration"])
                && !outer.text().starts_with("final") =>
        {
            let nothing = match outer
                .field("type")
                .filter(|_| node.field("dimensions").is_none())
                .map(Node::kind)
            {
                Some("integral_type" | "floating_point_type") => "0",
                Some("boolean_type") => "false",
                _ => "null",
            };
            add(node.range().end, format!(" = {nothing}"), false);
        }
        // The runner lives in the same process, and has to outlive the program.
        "method_invocation" if node.text().starts_with("System.exit") => {
            add(node.range().start, "KibitzerRunner.".into(), true);
        }
        _ => {}
    }
}

/// The text of a range with a change's edits made, and with the scaffolds that they leave room for.
pub(super) fn alternative(
    tree: &Tree,
    range: &Range<usize>,
    edits: &[&Edit],
    scaffolds: &[Scaffold],
) -> String {
    let is_inside = |it: &&Scaffold| range.start < it.offset && it.offset < range.end;
    let scaffolds = scaffolds
        .iter()
        .filter(is_inside)
        .map(|it| (it.offset..it.offset, u8::from(it.is_closing) * 2, it.text.clone()));
    let mut all: Vec<_> = scaffolds.collect();
    for edit in edits {
        all.push((
            edit.range.clone(),
            if edit.range.is_empty() { 1 } else { 3 },
            edit.text.clone(),
        ));
        if edit.text == "while" {
            let bracket = tree.text()[edit.range.end..]
                .find('(')
                .filter(|_| tree.language() != Language::Rust);
            let at = edit.range.end + bracket.map_or(0, |it| it + 1);
            all.push((at..at, 0, format!(" {}() && ", runner_function(tree.language(), "tick"))));
        }
    }
    all.sort_by_key(|(range, rank, _)| (range.start, *rank));
    let (mut text, mut copied) = (String::new(), range.start);
    for (replaced, _, new) in all {
        if let Some(unchanged) = tree.text().get(copied..replaced.start) {
            text.extend([unchanged, &new]);
            copied = replaced.end;
        }
    }
    text + tree.text().get(copied..range.end).unwrap_or_default()
}
