//! One node of a tree, and the ways from it to others.

use std::iter::successors;
use std::ops::Range;

use super::{Edit, Language, Tree};

/// What is kept of a tree-sitter node, whose own `parent` searches from the root each time.
pub(super) struct Entry {
    kind: Box<str>,
    field: Option<Box<str>>,
    named: bool,
    range: Range<usize>,
    line: usize,
    parent: Option<usize>,
    /// The index just past its last descendant.
    end: usize,
}

/// The nodes in source order without comments, or `None` if they nest deeper than `deepest`.
pub(super) fn flatten(tree: &tree_sitter::Tree, deepest: usize) -> Option<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let mut cursor = tree.walk();
    while open.len() <= deepest {
        let node = cursor.node();
        if !node.kind().ends_with("comment") {
            let index = entries.len();
            entries.push(Entry {
                kind: node.kind().into(),
                field: cursor.field_name().map(Box::from),
                named: node.is_named(),
                range: node.byte_range(),
                line: node.start_position().row + 1,
                parent: open.last().copied(),
                end: index + 1,
            });
            if cursor.goto_first_child() {
                open.push(index);
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            let Some(finished) = open.pop() else { return Some(entries) };
            entries[finished].end = entries.len();
            cursor.goto_parent();
        }
    }
    None
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    tree: &'t Tree,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && other.is_in(self.tree)
    }
}

impl<'t> Node<'t> {
    pub(super) fn new(tree: &'t Tree, index: usize) -> Self {
        Self { tree, index }
    }

    fn entry(self) -> &'t Entry {
        &self.tree.entries[self.index]
    }

    pub fn language(self) -> Language {
        self.tree.language
    }

    pub fn is_in(self, tree: &Tree) -> bool {
        std::ptr::eq(self.tree, tree)
    }

    pub fn kind(self) -> &'t str {
        &self.entry().kind
    }

    pub fn is(self, kinds: &[&str]) -> bool {
        kinds.contains(&self.kind())
    }

    /// The field of its parent that it fills, or `""`.
    pub fn role(self) -> &'t str {
        self.entry().field.as_deref().unwrap_or_default()
    }

    pub fn range(self) -> Range<usize> {
        self.entry().range.clone()
    }

    pub fn text(self) -> &'t str {
        self.tree.text.get(self.range()).unwrap_or_default()
    }

    /// Where it starts, counted from 1.
    pub fn line(self) -> usize {
        self.entry().line
    }

    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|index| Self { index, ..self })
    }

    /// From its parent outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(self.parent(), |node| node.parent())
    }

    /// Itself and all below it, in source order.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().end).map(move |index| Self { index, ..self })
    }

    /// With keywords and punctuation.
    pub fn tokens_and_children(self) -> impl Iterator<Item = Self> {
        let at = move |index| (index < self.entry().end).then_some(Self { index, ..self });
        successors(at(self.index + 1), move |child| at(child.entry().end))
    }

    /// Without keywords and punctuation.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.tokens_and_children().filter(|child| child.entry().named)
    }

    /// The later children of its parent.
    pub fn following(self) -> impl Iterator<Item = Self> {
        self.parent().into_iter().flat_map(Self::children).filter(move |it| it.index > self.index)
    }

    /// The first child that fills this field.
    pub fn field(self, role: &str) -> Option<Self> {
        self.tokens_and_children().find(|child| child.role() == role)
    }

    /// The text of a field, or `""`.
    pub fn field_text(self, role: &str) -> &'t str {
        self.field(role).map_or("", Self::text)
    }

    /// For a call, the last part of the name called: `fill` for `Arrays.fill(..)` or `std::fill(..)`.
    pub fn callee(self) -> Option<&'t str> {
        let name = match self.kind() {
            "call_expression" | "call" => self.field_text("function"),
            "method_invocation" => self.field_text("name"),
            "macro_invocation" => self.field_text("macro"),
            _ => return None,
        };
        name.rsplit(['.', ':', '>']).next()
    }

    /// The arguments of a call.
    pub fn arguments(self) -> impl Iterator<Item = Self> {
        self.field("arguments").into_iter().flat_map(Self::children)
    }

    pub fn replaced_by(self, text: impl ToString) -> Edit {
        Edit::new(self.range(), text)
    }
}
