//! The mistakes that an audit plants. Each operator reads a tree and proposes edits to it.

mod boundary;
mod capacity;
mod narrow;
mod reset;
mod special_case;
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;

use crate::base::text;
use crate::code::syntax::{Edit, Node, Tree};
pub(crate) use capacity::Capacity;

/// A kind of mistake, the most telling first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Operator {
    Capacity,
    Reset,
    Narrow,
    SpecialCase,
    Boundary,
    Table,
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Capacity => "capacity",
            Self::Reset => "reset",
            Self::Narrow => "narrow",
            Self::SpecialCase => "special-case",
            Self::Boundary => "boundary",
            Self::Table => "table",
        })
    }
}

/// How likely a mistake is to show a weakness, against others of its operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Promise {
    High,
    Low,
}

impl Promise {
    fn high_if(condition: bool) -> Self {
        if condition { Self::High } else { Self::Low }
    }
}

/// One mistake in one file.
#[derive(Clone, Debug)]
pub(crate) struct Mutation {
    pub operator: Operator,
    pub promise: Promise,
    pub line: usize,
    /// A few words, such as `i < n -> i <= n`.
    pub change: String,
    pub edits: Vec<Edit>,
}

impl Mutation {
    fn new(operator: Operator, at: Node, change: String, edits: Vec<Edit>) -> Self {
        Self { operator, promise: Promise::High, line: at.line(), change, edits }
    }

    /// Puts `text` in the place of `node`, and words the change by `whole`, which holds that node.
    fn within(operator: Operator, whole: Node, node: Node, text: &str) -> Self {
        let (before, rest) = whole.text().split_at(node.range().start - whole.range().start);
        let changed = format!("{before}{text}{}", &rest[node.text().len()..]);
        let change = format!("{} -> {}", brief(whole.text()), brief(&changed));
        Self::new(operator, node, change, vec![node.replaced_by(text)])
    }

    fn replacing(operator: Operator, node: Node, text: &str) -> Self {
        Self::within(operator, node, node, text)
    }

    fn with_promise(self, promise: Promise) -> Self {
        Self { promise, ..self }
    }

    /// Its line as it was, and as it becomes.
    pub fn diff(&self, tree: &Tree) -> [String; 2] {
        let earlier = tree.text().split_inclusive('\n').take(self.line - 1);
        let start: usize = earlier.map(str::len).sum();
        let edits: Vec<_> =
            self.edits.iter().filter(|it| it.range.start >= start).cloned().collect();
        [tree.text(), &tree.rewritten(&edits).text()]
            .map(|text| text.lines().nth(self.line - 1).unwrap_or_default().trim().to_owned())
    }
}

/// One mutant, or a size whose mutants are chosen by bisection.
#[derive(Clone, Debug)]
pub(crate) enum Mistake {
    Single(Mutation),
    Shrunk(Capacity),
}

impl Mistake {
    pub fn rank(&self) -> (Operator, Promise) {
        match self {
            Self::Single(mutation) => (mutation.operator, mutation.promise),
            Self::Shrunk(capacity) => (Operator::Capacity, capacity.promise),
        }
    }
}

pub(crate) fn mistakes(tree: &Tree) -> Vec<Mistake> {
    let mut mutations = narrow::mutations(tree);
    for node in tree.nodes() {
        mutations.extend(reset::mutation(node));
        mutations.extend(special_case::mutations(node));
        mutations.extend(boundary::mutations(node));
        mutations.extend(table::mutations(node));
    }
    // Two operators can arrive at the same program.
    let mut seen = HashSet::new();
    mutations.retain(|mutation| seen.insert(mutation.edits.clone()));
    let capacities = capacity::capacities(tree).into_iter().map(Mistake::Shrunk);
    capacities.chain(mutations.into_iter().map(Mistake::Single)).collect()
}

/// Code on one short line.
fn brief(code: &str) -> String {
    text::clip(code.split_whitespace().collect::<Vec<_>>().join(" "), 40)
}

/// Puts `text` in the place of `node`, and keeps the numbers of the lines after it.
fn erased(node: Node, text: &str) -> Edit {
    node.replaced_by(format!("{text}{}", "\n".repeat(node.text().matches('\n').count())))
}

fn is_number(node: Node) -> bool {
    node.is(&["number_literal", "integer_literal", "integer", "decimal_integer_literal"])
        || node.is(&[
            "hex_integer_literal",
            "float",
            "float_literal",
            "decimal_floating_point_literal",
        ])
}

/// The left side, the operator and the right side of a binary expression or a plain comparison.
fn binary(node: Node<'_>) -> Option<[Node<'_>; 3]> {
    let kinds = ["binary_expression", "binary_operator", "boolean_operator", "comparison_operator"];
    node.is(&kinds).then(|| node.tokens_and_children().collect::<Vec<_>>().try_into().ok())?
}
