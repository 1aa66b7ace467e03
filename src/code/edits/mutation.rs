//! One change to one file, which may plant a mistake or mend one.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use crate::base::text;
use crate::code::outline::Gap;
use crate::code::syntax::{Edit, Node, Tree};

/// A kind of change. For an audit, the most telling come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Operator {
    Capacity,
    Reset,
    Narrow,
    SpecialCase,
    Boundary,
    Table,
    Arithmetic,
    Constant,
    Variable,
    Condition,
    Statement,
    Structure,
    Type,
    Input,
    Output,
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
            Self::Arithmetic => "arithmetic",
            Self::Constant => "constant",
            Self::Variable => "variable",
            Self::Condition => "condition",
            Self::Statement => "statement",
            Self::Structure => "structure",
            Self::Type => "type",
            Self::Input => "input",
            Self::Output => "output",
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
    pub(super) fn high_if(condition: bool) -> Self {
        if condition { Self::High } else { Self::Low }
    }
}

/// How far-fetched a change is as a mend: 1 for a slip that every beginner makes, up to about 9.
pub(crate) type Cost = u8;

/// What was wrong with the program, if a change turns out to mend it. It never quotes new code.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reason {
    /// A few words that are the same for everyone who makes this mistake.
    pub mistake: &'static str,
    /// One sentence about this program.
    pub cause: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Mutation {
    pub operator: Operator,
    pub promise: Promise,
    pub cost: Cost,
    pub line: usize,
    /// A few words, such as `i < n -> i <= n`.
    pub change: String,
    pub reason: Reason,
    pub edits: Vec<Edit>,
    /// Code that the edits make sense in only as a whole, such as the statement that one follows.
    pub spans: Vec<Range<usize>>,
}

impl Mutation {
    pub(super) fn new(operator: Operator, at: Node, change: String, edits: Vec<Edit>) -> Self {
        Self::on_line(operator, at.line(), change, edits)
    }

    pub(super) fn on_line(
        operator: Operator,
        line: usize,
        change: String,
        edits: Vec<Edit>,
    ) -> Self {
        let (reason, spans) = Default::default();
        Self { operator, promise: Promise::High, cost: 1, line, change, reason, edits, spans }
    }

    /// "Change `i < n` to `i <= n`." Only a single replacement has this, unless its code was clipped.
    pub fn instruction(&self) -> Option<String> {
        let sides: Vec<_> = self.change.split(" -> ").collect();
        let [old, new] = sides[..] else { return None };
        let is_whole = self.edits.len() == 1 && !self.change.contains('…') && old != new;
        is_whole.then(|| format!("Change `{old}` to `{new}`."))
    }

    /// Puts `text` in the place of `node`, and words the change by `whole`, which holds that node.
    pub(super) fn within(operator: Operator, whole: Node, node: Node, text: &str) -> Self {
        let (before, rest) = whole.text().split_at(node.range().start - whole.range().start);
        let changed = format!("{before}{text}{}", &rest[node.text().len()..]);
        let change = format!("{} -> {}", brief(whole.text()), brief(&changed));
        Self::new(operator, node, change, vec![node.replaced_by(text)])
    }

    pub(super) fn replacing(operator: Operator, node: Node, text: &str) -> Self {
        Self::within(operator, node, node, text)
    }

    /// Like [`Self::replacing`], worded by the expression round `node`, for a name or a number.
    pub(super) fn in_place(operator: Operator, node: Node, text: &str) -> Self {
        Self::within(operator, surroundings(node), node, text)
    }

    /// Adds a statement, which is written at the margin.
    pub(super) fn adding(operator: Operator, gap: Gap, statement: &str) -> Option<Self> {
        let change = format!("add {}", brief(statement));
        let added = Self::new(operator, gap.neighbour, change, vec![gap.filled(statement)?]);
        Some(Self { line: gap.line(), ..added.spanning(gap.neighbour) })
    }

    pub(super) fn removing(operator: Operator, tree: &Tree, statement: Node) -> Self {
        let change = format!("remove {}", brief(statement.text()));
        Self::new(operator, statement, change, vec![tree.without(statement)]).spanning(statement)
    }

    /// The same slip mended in several places at once. `None` for fewer than two, or too many.
    pub(super) fn together<'m>(parts: impl IntoIterator<Item = &'m Self>) -> Option<Self> {
        let parts: Vec<_> = parts.into_iter().collect();
        let (&first, others) = parts.split_first().filter(|_| (2..=12).contains(&parts.len()))?;
        let mut all = others.iter().fold(first.clone(), |all, &other| all.with(other));
        all.change += &format!(", and likewise in {}", text::count(others.len(), "other place"));
        Some(all)
    }

    /// With the edits of another change too.
    pub(super) fn with(mut self, other: &Self) -> Self {
        self.edits.extend(other.edits.iter().cloned());
        self.spans.extend(other.spans.iter().cloned());
        self
    }

    pub(super) fn with_promise(self, promise: Promise) -> Self {
        Self { promise, ..self }
    }

    pub(super) fn costing(self, cost: Cost) -> Self {
        Self { cost, ..self }
    }

    pub(super) fn because(self, mistake: &'static str, cause: impl Into<String>) -> Self {
        Self { reason: Reason { mistake, cause: cause.into() }, ..self }
    }

    pub(super) fn spanning(mut self, node: Node) -> Self {
        self.spans.push(node.range());
        self
    }

    /// Adds the `#include` of a header, unless the file has it.
    pub(super) fn including(mut self, tree: &Tree, header: &str) -> Self {
        let names = [header.trim_end_matches(".h"), "bits/stdc++"];
        let mut includes = tree.nodes().filter(|node| node.is(&["preproc_include"]));
        let first = tree.nodes().find(|node| node.is(&["preproc_include"]));
        if tree.language().is_c_family()
            && !includes.any(|line| names.iter().any(|name| line.text().contains(name)))
        {
            let at = first.map_or(0, |line| line.range().start);
            self.edits.push(Edit::new(at..at, format!("#include <{header}>\n")));
        }
        self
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

/// Enough of the code round a name or a number to tell which one is meant.
pub(super) fn surroundings(node: Node<'_>) -> Node<'_> {
    let is_list = |it: &Node| it.is(&["argument_list", "arguments", "parenthesized_expression"]);
    let outer = node.ancestors().find(|it| !is_list(it));
    outer.filter(|it| it.text().len() <= 40 && !it.text().contains('\n')).unwrap_or(node)
}

/// Code on one short line.
pub(super) fn brief(code: &str) -> String {
    text::clip(code.split_whitespace().collect::<Vec<_>>().join(" "), 40)
}

/// The code of `node` in backticks, for a sentence.
pub(super) fn quoted(node: Node) -> String {
    format!("`{}`", brief(node.text().trim_end_matches(';')))
}

/// Puts `text` in the place of `node`, and keeps the numbers of the lines after it.
pub(super) fn erased(node: Node, text: &str) -> Edit {
    node.replaced_by(format!("{text}{}", "\n".repeat(node.text().matches('\n').count())))
}
