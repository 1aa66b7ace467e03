//! Statements, and adding or removing them so that the file still looks written by hand.

use std::iter::once;
use std::ops::Range;

use regex::regex;

use crate::code::syntax::{Edit, Language, Node, Tree};

/// Whether its children are statements that run in order.
pub(crate) fn is_block(node: Node) -> bool {
    node.is(&["compound_statement", "block", "module", "constructor_body"])
        || node.is(&["case_statement", "switch_block_statement_group"])
}

pub(crate) fn is_declaration(node: Node) -> bool {
    node.is(&["declaration", "local_variable_declaration", "let_declaration"])
}

/// Whether it is a step of a function, or of a Python script. A bare block is none.
pub(crate) fn is_statement(node: Node) -> bool {
    let Some(outer) = node.parent() else { return false };
    let kind = node.kind();
    match node.language() {
        Language::Python => {
            let is_text =
                node.children().all(|it| it.is(&["string"])) && node.text().ends_with(['"', '\'']);
            is_block(outer)
                && kind.ends_with("_statement")
                && !kind.contains("import")
                && !(kind == "expression_statement" && is_text)
        }
        Language::Rust => {
            outer.is(&["block"])
                && !matches!(kind, "{" | "}" | "label" | "use_declaration" | "macro_definition")
                && !kind.ends_with("_item")
        }
        _ => {
            let is_step = kind.ends_with("_statement") && !is_block(node);
            let is_listed = is_declaration(node) || kind == "switch_expression";
            (is_step || kind == "for_range_loop" || (is_listed && is_block(outer)))
                && node.ancestors().any(is_block)
        }
    }
}

/// The innermost statement that `node` is, or is part of.
pub(crate) fn statement_of(node: Node<'_>) -> Option<Node<'_>> {
    once(node).chain(node.ancestors()).find(|&it| is_statement(it))
}

/// Whether it is a `return`, a `break` or a `continue`.
pub(crate) fn is_exit(statement: Node) -> bool {
    regex!(r"^(?-u:return|continue|break|exit)(?-u:\b)").is_match(statement.text())
}

impl Tree {
    /// The white space in front of `node`, if nothing else is on its line before it.
    pub fn indent(&self, node: Node) -> Option<&str> {
        let before = self.text().get(..node.range().start)?.rsplit('\n').next()?;
        before.trim().is_empty().then_some(before)
    }

    /// Where the next line starts, if at most a comment follows `node` on its last line.
    fn next_line(&self, node: Node) -> Option<usize> {
        let rest = self.text().get(node.range().end..)?;
        let ending = match self.language() {
            Language::Python => regex!(r"^[ \t;]*(?:#.*)?(?:\n|$)"),
            _ => regex!(r"^[ \t]*(?:/\*[^*\n]*\*+/[ \t]*)?(?://.*)?(?:\n|$)"),
        };
        ending.find(rest).map(|found| node.range().end + found.end())
    }

    /// A statement with its indentation, its trailing comment and its line break, where it has them.
    pub fn extent(&self, statement: Node) -> Range<usize> {
        let Range { start, end } = statement.range();
        start - self.indent(statement).map_or(0, str::len)..self.next_line(statement).unwrap_or(end)
    }

    /// The text of a statement as it would be at the margin.
    pub fn dedented(&self, statement: Node) -> String {
        let indent = self.indent(statement).unwrap_or_default();
        statement.text().replace(&format!("\n{indent}"), "\n")
    }

    /// Takes a statement out, with its lines if it has them to itself.
    pub fn without(&self, statement: Node) -> Edit {
        let block = statement.parent().filter(|&outer| is_block(outer));
        let is_alone = block.is_none_or(|block| block.children().count() == 1);
        match (self.language(), self.indent(statement).and(self.next_line(statement))) {
            (Language::Python, _) if is_alone => statement.replaced_by("pass"),
            _ if block.is_none() => statement.replaced_by("{}"),
            (_, Some(_)) => Edit::new(self.extent(statement), ""),
            (Language::Python, None) => statement.replaced_by("pass"),
            (_, None) => statement.replaced_by(""),
        }
    }

    /// Puts `text`, which is written at the margin, in the place of a statement.
    pub fn instead_of(&self, statement: Node, text: &str) -> Edit {
        let indent = self.indent(statement).unwrap_or_default();
        statement.replaced_by(text.replace('\n', &format!("\n{indent}")))
    }
}

/// A place where a statement could be added.
#[derive(Clone, Copy)]
pub(crate) struct Gap<'t> {
    tree: &'t Tree,
    pub neighbour: Node<'t>,
    pub is_after: bool,
}

impl<'t> Gap<'t> {
    pub fn before(tree: &'t Tree, neighbour: Node<'t>) -> Self {
        Self { tree, neighbour, is_after: false }
    }

    pub fn after(tree: &'t Tree, neighbour: Node<'t>) -> Self {
        Self { tree, neighbour, is_after: true }
    }

    /// The gap before a statement, and the one after it unless another statement follows.
    pub(super) fn beside(tree: &'t Tree, statement: Node<'t>) -> Vec<Self> {
        let block = statement.parent().filter(|&outer| is_block(outer));
        let siblings = || block.into_iter().flat_map(Node::children);
        let is_last = block.is_none() || !statement.following().any(is_statement);
        let is_else_if = block.is_none()
            && statement.is(&["if_statement"])
            && statement.role() != "body"
            && statement.role() != "consequence";
        // Old C wants its declarations first, and a statement among them looks odd in any C.
        let is_opening = tree.language() == Language::C
            && is_declaration(statement)
            && siblings().take_while(|&it| it != statement).all(is_declaration);
        let is_value = tree.language() == Language::Rust && !statement.text().ends_with([';', '}']);
        let before = (!is_opening && !is_else_if).then(|| Self::before(tree, statement));
        let has_after = is_last && !is_else_if && !is_value && !is_exit(statement);
        before.into_iter().chain(has_after.then(|| Self::after(tree, statement))).collect()
    }

    /// Where in the text it lies.
    pub fn offset(self) -> usize {
        let Range { start, end } = self.neighbour.range();
        if self.is_after { end } else { start }
    }

    /// The line that an added statement would have.
    pub fn line(self) -> usize {
        let lines = self.neighbour.text().matches('\n').count() + 1;
        self.neighbour.line() + if self.is_after { lines } else { 0 }
    }

    pub fn is_in_loop(self) -> bool {
        self.neighbour.ancestors().take_while(|it| !it.is_function()).any(Node::is_loop)
    }

    /// Adds `statement`, which is written at the margin. Python has no room for some.
    pub fn filled(self, statement: &str) -> Option<Edit> {
        let Self { tree, neighbour, is_after } = self;
        let at = |offset: usize, text: String| Some(Edit::new(offset..offset, text));
        let lines = |indent: &str| -> String {
            statement.lines().map(|line| format!("{indent}{line}\n")).collect()
        };
        // A comment would swallow what follows it on its line.
        let between = if statement.contains("//") { "\n" } else { " " };
        let inline = statement.split('\n').map(str::trim).collect::<Vec<_>>().join(between);
        if !neighbour.parent().is_some_and(is_block) {
            let old = neighbour.text();
            let [first, second] = if is_after { [old, &inline] } else { [&inline, old] };
            return Some(neighbour.replaced_by(format!("{{ {first} {second} }}")));
        }
        let is_python = tree.language() == Language::Python;
        let between = if is_python { "; " } else { " " };
        match (tree.indent(neighbour), is_after, tree.next_line(neighbour)) {
            (Some(indent), false, _) => at(tree.extent(neighbour).start, lines(indent)),
            (Some(indent), true, Some(next)) if tree.text()[..next].ends_with('\n') => {
                at(next, lines(indent))
            }
            (Some(indent), true, Some(next)) => at(next, format!("\n{}", lines(indent))),
            _ if is_python && statement.contains('\n') => None,
            (_, false, _) => at(self.offset(), format!("{inline}{between}")),
            (_, true, _) => at(self.offset(), format!("{between}{inline}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::code::outline::Outline;
    use crate::code::syntax::Tree;

    fn with_each_gap_filled(language: &str, text: &str, statement: &str) -> Vec<String> {
        let tree = Tree::of(language, text);
        let edits = Outline::of(&tree).gaps.into_iter().filter_map(|gap| gap.filled(statement));
        edits.map(|edit| tree.rewritten(&[edit]).text().into_owned()).collect()
    }

    #[test]
    fn a_bare_body_gets_braces_and_a_comment_keeps_its_line() {
        assert_eq!(
            with_each_gap_filled("c", "void f() {\n  int a;\n  if (a) g(); // why\n}", "N;"),
            [
                "void f() {\n  int a;\n  N;\n  if (a) g(); // why\n}",
                "void f() {\n  int a;\n  if (a) g(); // why\n  N;\n}",
                "void f() {\n  int a;\n  if (a) { N; g(); } // why\n}",
                "void f() {\n  int a;\n  if (a) { g(); N; } // why\n}",
            ]
        );
    }

    #[test]
    fn python_statements_take_their_neighbours_indentation() {
        assert_eq!(
            with_each_gap_filled("python", "while a:\n\treturn", "if b:\n    c"),
            [
                "if b:\n    c\nwhile a:\n\treturn",
                "while a:\n\treturn\nif b:\n    c\n",
                "while a:\n\tif b:\n\t    c\n\treturn",
            ]
        );
    }
}
