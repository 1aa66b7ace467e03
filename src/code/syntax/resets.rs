//! Statements that clear something, or give it back its first value.

use super::{Node, integer};

const CLEARING_CALLS: &[&str] =
    &["memset", "bzero", "clear", "fill", "fill_n", "assign", "reset", "iota"];
const EMPTYING_CALLS: &[&str] = &["pop", "pop_back", "pop_front", "poll"];
const CONTAINERS: &[&str] =
    &["set", "dict", "list", "deque", "defaultdict", "Counter", "bytearray", "new", "vec"];

impl<'t> Node<'t> {
    /// Whether it is a statement such as `memset(..)`, `seen.clear()` or `count = 0`, or a loop of
    /// nothing else.
    pub fn is_reset(self) -> bool {
        // Each comes with whether a loop round it may pick the elements.
        let mut pending = vec![(self, false)];
        while let Some((node, looped)) = pending.pop() {
            let parts = if node.is_loop() {
                node.field("body").map(Node::statements).unwrap_or_default()
            } else if node.is(&["expression_statement", "comma_expression"]) {
                node.children().collect()
            } else if node != self && node.clears(looped) {
                continue;
            } else {
                return false;
            };
            if parts.is_empty() {
                return false;
            }
            pending.extend(parts.into_iter().map(|part| (part, looped || node.is_loop())));
        }
        true
    }

    fn clears(self, looped: bool) -> bool {
        if let Some(callee) = self.callee() {
            return CLEARING_CALLS.contains(&callee)
                || (looped && EMPTYING_CALLS.contains(&callee));
        }
        let chain = std::iter::successors(Some(self), |it| {
            it.field("right").filter(|_| it.is_assignment())
        });
        let (Some(target), Some(value)) = (self.field("left"), chain.last()) else { return false };
        let index = target.text().split_once('[').map(|(_, index)| index.trim_end_matches(']'));
        match index {
            _ if !self.is_assignment() => false,
            None | Some(":") => value.is_first_value(),
            // `parent[i] = i` starts a union-find afresh.
            Some(index) => looped && (value.is_first_value() || value.text() == index),
        }
    }

    /// Whether it is a value that variables start from: a constant, or a new and blank container.
    pub fn is_first_value(self) -> bool {
        let is_constant = |text: &str| {
            let text = text.trim_start_matches('-');
            let words =
                ["true", "false", "True", "False", "None", "null", "nullptr", "\"\"", "0.0"];
            let is_capitals =
                text.len() > 2 && text.chars().all(|c| c.is_ascii_uppercase() || c == '_');
            words.contains(&text) || integer(text).is_some() || is_capitals
        };
        match self.kind() {
            "list" | "dictionary" | "initializer_list" | "expression_list" | "argument_list" => {
                self.children().all(|entry| is_constant(entry.text()))
            }
            "binary_operator" => self.text().starts_with('[') && self.field_text("operator") == "*",
            "list_comprehension" => self.field_text("body").starts_with('['),
            "array_expression" => self.field("length").is_some(),
            "array_creation_expression" => self.field("value").is_none(),
            "object_creation_expression" => self.arguments().next().is_none(),
            "call" | "call_expression" | "macro_invocation" => {
                let is_template = self.field_text("function").ends_with('>');
                let is_blank = self.arguments().all(|it| !it.text().contains('('));
                is_template
                    || (is_blank && self.callee().is_some_and(|it| CONTAINERS.contains(&it)))
            }
            _ => is_constant(self.text()),
        }
    }
}
