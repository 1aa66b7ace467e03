//! `table`: one wrong or missing entry in a constant table.

use super::mutation::{Mutation, Operator, brief};
use crate::code::outline::is_number;
use crate::code::syntax::{Node, integer};

/// Of a longer table, this many entries are tried, evenly spread.
const MOST_ENTRIES: usize = 12;
const LISTS: &[&str] = &[
    "initializer_list",
    "array_initializer",
    "array_expression",
    "tuple_expression",
    "list",
    "tuple",
    "set",
];
const STRINGS: &[&str] = &["string_literal", "string"];

pub(super) fn mutations(node: Node) -> Vec<Mutation> {
    if node.is(STRINGS) {
        return letter_table(node);
    }
    let is_outermost = || !node.parent().is_some_and(is_constant_list);
    if !is_constant_list(node) || !is_outermost() {
        return Vec::new();
    }
    let entries: Vec<_> = node.children().collect();
    let varies = entries.windows(2).any(|pair| pair[0].text() != pair[1].text());
    let is_point = entries.len() == 2 && !entries.iter().any(|entry| entry.is(LISTS));
    if !varies || is_point {
        return Vec::new();
    }
    let altered = |at: usize| {
        let entry = entries[at];
        let text = other_value(at, &entries)?;
        let mut mutation = Mutation::replacing(Operator::Table, entry, &text);
        mutation.change = format!("entry {}: {}", at + 1, mutation.change);
        Some(mutation)
    };
    spread(entries.len()).filter_map(altered).collect()
}

fn is_constant_list(node: Node) -> bool {
    let is_code = |part: Node| part.is(&["identifier", "call", "call_expression", "interpolation"]);
    node.is(LISTS) && node.field("length").is_none() && !node.subtree().any(is_code)
}

/// Positions in a table, last first: cases reach the end of a table least often.
fn spread(length: usize) -> impl Iterator<Item = usize> {
    (0..length).rev().step_by(length.div_ceil(MOST_ENTRIES).max(1))
}

/// A number is mistyped. Anything else is lost to a copy of its neighbour, which keeps the length.
fn other_value(at: usize, entries: &[Node]) -> Option<String> {
    let value = |entry: &Node| {
        integer(&entry.text().replace(' ', "")).filter(|_| entry.subtree().any(is_number))
    };
    let is_signed = entries.iter().filter_map(value).any(|value| value < 0);
    match value(&entries[at]) {
        Some(value) if is_signed && value != 0 => Some(value.saturating_neg().to_string()),
        Some(value) => Some(value.saturating_add(1).to_string()),
        None => {
            let others = entries[..at].iter().rev().chain(&entries[at..]);
            others.map(|it| it.text()).find(|&text| text != entries[at].text()).map(str::to_owned)
        }
    }
}

/// A string of distinct characters that is kept or searched, such as `"aeiou"`, loses one.
fn letter_table(node: Node) -> Vec<Mutation> {
    let Some(content) = node.children().find(|it| it.is(&["string_content", "string_fragment"]))
    else {
        return Vec::new();
    };
    let letters = content.text();
    let is_set = letters.len() >= 3
        && node.text().len() <= letters.len() + 3
        && letters.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'%')
        && letters.char_indices().all(|(at, letter)| letters.find(letter) == Some(at));
    if !is_set || !is_kept_or_searched(node) {
        return Vec::new();
    }
    let without = |at: usize| {
        let rest = format!("{}{}", &letters[..at], &letters[at + 1..]);
        let change = format!("{} -> {}", brief(letters), brief(&rest));
        Mutation::new(Operator::Table, node, change, vec![content.replaced_by(rest)])
    };
    spread(letters.len()).map(without).collect()
}

fn is_kept_or_searched(string: Node) -> bool {
    let Some(parent) = string.parent() else { return false };
    let call = string.ancestors().take(2).find_map(Node::callee);
    matches!(call, Some("strchr" | "contains" | "indexOf" | "find" | "index"))
        || parent.is(&[
            "init_declarator",
            "variable_declarator",
            "let_declaration",
            "const_item",
            "assignment",
        ])
        || parent.tokens_and_children().any(|token| token.is(&["in", "not in"]))
}
