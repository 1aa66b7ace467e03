//! The parse tree of a valid input.

use std::ops::{Index, Range};

use super::{Observer, Rejection};
use crate::problem::grammar::Grammar;
use crate::problem::grammar::run::Want;
use crate::problem::grammar::syntax::{Kind, Loop, Repeat, Site};
use crate::problem::grammar::value::Value;

/// An input with its fields, loops and branches. Fixed text has no node.
///
/// The nodes are in one list, each before its children, and are known by their place in it.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    text: Vec<u8>,
    nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub kind: NodeKind,
    /// The command that it comes from.
    pub site: Site,
    /// Where it is in the input.
    pub span: Range<usize>,
    /// The place of the first later node that is not inside this one.
    pub after: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NodeKind {
    /// An integer that fits in 64 bits, and the one in its range that is nearest to zero.
    Integer {
        value: i64,
        simplest: i64,
    },
    /// A float, or a longer integer.
    Number,
    /// The match of a regular expression.
    Text,
    /// Its children are its rounds.
    Loop,
    Round,
    /// Which way an `IF` went. What the branch holds comes after it, not inside it.
    Branch(bool),
}

impl Grammar {
    /// Validates an input and gives its tree.
    pub fn tree(&self, input: &[u8]) -> Result<Tree, Rejection> {
        let mut builder = Builder::default();
        self.read(input, &mut builder)?;
        Ok(Tree { text: input.into(), nodes: builder.nodes })
    }

    /// Whether a node is a `WHILE` loop, which has no count to mend when it loses a round.
    pub fn is_open_loop(&self, node: &Node) -> bool {
        let kind = &self.program[node.site].kind;
        node.kind == NodeKind::Loop
            && matches!(kind, Kind::Loop(Loop { repeat: Repeat::While(_), .. }))
    }

    /// Whether a field gives anything else its count, bounds or length.
    pub fn has_dependants(&self, node: &Node) -> bool {
        let target = self.program[node.site].kind.target();
        target.is_some_and(|target| self.analysis().shapes_anything(target.name))
    }

    /// The loops and fields whose count, bounds or length come from the field at `id`.
    pub fn dependants(&self, tree: &Tree, id: usize) -> Vec<usize> {
        let analysis = self.analysis();
        let name = |id: usize| self.program[tree[id].site].kind.target().map(|target| target.name);
        let Some(source) = name(id).filter(|_| self.has_dependants(&tree[id])) else {
            return Vec::new();
        };
        let all = tree.nodes.len();
        // A loop that reads the variable again, like `WHILE(n != 0)`, is not shaped by one value of it.
        let replaced = (id + 1..all).find(|&later| name(later) == Some(source)).unwrap_or(all);
        (id + 1..replaced)
            .filter(|&later| tree[later].after <= replaced)
            .filter(|&later| !matches!(tree[later].kind, NodeKind::Round | NodeKind::Branch(_)))
            .filter(|&later| analysis.is_shaped_by(tree[later].site, source))
            .collect()
    }
}

impl Tree {
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn text_of(&self, id: usize) -> &[u8] {
        &self.text[self[id].span.clone()]
    }

    pub fn children(&self, id: usize) -> impl Iterator<Item = usize> {
        let inside = move |child: usize| (child < self[id].after).then_some(child);
        std::iter::successors(inside(id + 1), move |&child| inside(self[child].after))
    }
}

impl Index<usize> for Tree {
    type Output = Node;

    fn index(&self, id: usize) -> &Node {
        &self.nodes[id]
    }
}

#[derive(Default)]
struct Builder {
    nodes: Vec<Node>,
    open: Vec<usize>,
}

impl Observer for Builder {
    fn field(&mut self, site: Site, want: &Want, value: &Value, span: Range<usize>) {
        let kind = match (want, value) {
            (Want::Integer(range), Value::Integer(value)) if let Some(value) = value.small() => {
                let simplest = 0.clamp(range.start().saturated(), range.end().saturated());
                NodeKind::Integer { value, simplest }
            }
            (Want::Text { .. }, _) => NodeKind::Text,
            _ => NodeKind::Number,
        };
        self.nodes.push(Node { kind, site, span, after: self.nodes.len() + 1 });
    }

    fn open(&mut self, site: Site, kind: NodeKind, offset: usize) {
        self.open.push(self.nodes.len());
        self.nodes.push(Node { kind, site, span: offset..offset, after: 0 });
    }

    fn close(&mut self, offset: usize) {
        let Some(id) = self.open.pop() else { return };
        let after = self.nodes.len();
        let node = &mut self.nodes[id];
        (node.span.end, node.after) = (offset, after);
        // A loop that only computes can have many more rounds than the input has bytes.
        if node.kind == NodeKind::Round && node.span.is_empty() {
            self.nodes.truncate(id);
        }
    }
}
