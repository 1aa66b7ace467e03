//! A file as its statements, names and texts, in terms that hold for all five languages.
//!
//! The catalogue of edits is written against this, so that one edit serves every language.

mod expressions;
mod literals;
mod scope;
mod spelling;
mod statements;

pub(crate) use expressions::{
    Binding, assignment, binary, condition, is_in_subscript, is_number, is_pure, is_target,
    is_test, unbracketed,
};
pub(crate) use literals::{Literal, Piece, is_print};
pub(crate) use scope::{Base, Class, Name, Scope};
pub(crate) use statements::{Gap, is_block, is_declaration, is_exit, is_statement, statement_of};

use super::syntax::{Function, Language, Node, Tree};

/// One file, read once for all the edits that are tried on it.
pub(crate) struct Outline<'t> {
    pub tree: &'t Tree,
    pub language: Language,
    pub scope: Scope<'t>,
    /// Those that run, in source order: no definition of a function or a class.
    pub statements: Vec<Node<'t>>,
    pub functions: Vec<Function<'t>>,
    pub gaps: Vec<Gap<'t>>,
    pub literals: Vec<Literal<'t>>,
    code: Vec<Node<'t>>,
}

impl<'t> Outline<'t> {
    pub fn of(tree: &'t Tree) -> Self {
        let statements: Vec<_> = tree.nodes().filter(|&node| is_statement(node)).collect();
        let mut code: Vec<Node> = Vec::new();
        for node in tree.nodes().filter(|&node| is_statement(node) || node.role() == "value") {
            if code.last().is_none_or(|last| last.range().end <= node.range().start) {
                code.extend(node.subtree());
            }
        }
        Self {
            code,
            functions: tree.functions(),
            tree,
            language: tree.language(),
            scope: Scope::of(tree),
            gaps: statements.iter().flat_map(|&statement| Gap::beside(tree, statement)).collect(),
            statements,
            literals: tree.nodes().filter_map(Literal::of).collect(),
        }
    }

    /// A statement that prints `text`, which is already escaped, in the way that this file prints.
    pub fn print_text(&self, text: &str) -> String {
        self.language.print_text(text, !self.tree.text().contains("cout"))
    }

    /// Every node that is part of a statement, or of a global's first value.
    pub fn code(&self) -> impl Iterator<Item = Node<'t>> {
        self.code.iter().copied()
    }

    /// The statements that print a fixed text.
    pub fn fixed_prints(&self) -> impl Iterator<Item = Node<'t>> {
        let is_fixed = |it: &Node| it.subtree().all(|part| self.scope.resolve(part).is_none());
        self.statements.iter().copied().filter(|&it| is_print(it)).filter(is_fixed)
    }
}
