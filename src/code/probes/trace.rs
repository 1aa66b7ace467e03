//! Following a run statement by statement: what each one printed, and what it assigned.

use std::collections::HashSet;

use regex::regex;

use super::notes::{self, SITES};
use crate::base::SourceFile;
use crate::code::outline::{is_block, is_declaration};
use crate::code::syntax::{Edit, Language, Node, Tree};

/// How many passes through one statement are all noted.
pub(crate) const DENSE: usize = 512;

/// A statement that makes a note. One that assigns several variables is several sites.
#[derive(Clone, Copy)]
pub(crate) struct Site<'t> {
    pub statement: Node<'t>,
    /// The variable or element whose new value is noted.
    pub target: Option<Node<'t>>,
}

impl<'t> Site<'t> {
    pub fn prints(self) -> bool {
        let printing = regex!(r"(?-u)\b(?:f?print\w*|f?puts|putc\w*|cout|f?write\w*)\b");
        self.statement.subtree().any(|part| is_name(part) && printing.is_match(part.text()))
    }

    pub fn returns(self) -> bool {
        self.statement.text().starts_with("return")
            && !self.statement.is(&["declaration"])
            && self.statement.subtree().any(|part| part.is(&["return"]))
    }

    /// The variable that it assigns to, or to an element of.
    pub fn variable(self) -> Option<&'t str> {
        self.target.map(root_name)
    }
}

/// The file with a note after each simple statement and before each `return`, and those sites.
pub(crate) fn tracing(tree: &Tree) -> (SourceFile, Vec<Site<'_>>) {
    let (language, plain) = (tree.language(), plain_variables(tree));
    let (mut sites, mut edits) = (Vec::new(), Vec::new());
    for statement in tree.nodes().filter(|&node| is_traced(node)) {
        let is_plain =
            |target: &Node| language == Language::Python || plain.contains(root_name(*target));
        let mut targets: Vec<_> = assigned(statement).filter(is_plain).map(Some).collect();
        targets.resize(targets.len().max(1), None);
        if sites.len() + targets.len() > SITES {
            break;
        }
        let mut added = Vec::new();
        if language == Language::Cpp && statement.subtree().any(|part| part.text() == "cout") {
            added.push("std::cout.flush();".to_owned());
        }
        for target in targets {
            added.push(notes::statement(language, sites.len(), target.map_or("0", Node::text)));
            sites.push(Site { statement, target });
        }
        edits.extend(beside(Site { statement, target: None }, &added));
    }
    (notes::noting(tree, DENSE, "", edits), sites)
}

fn beside(site: Site, added: &[String]) -> [Edit; 2] {
    let statement = site.statement;
    let (separator, open, close) = match statement.language() {
        Language::Python => ("; ", "", ""),
        _ if statement.parent().is_some_and(is_block) => (" ", "", ""),
        _ => (" ", "{ ", " }"),
    };
    let added = added.join(separator);
    let (before, after) = match site.returns() {
        true => (format!("{open}{added}{separator}"), close.to_owned()),
        false => (open.to_owned(), format!("{separator}{added}{close}")),
    };
    let (start, end) = (statement.range().start, statement.range().end);
    [Edit::new(start..start, before), Edit::new(end..end, after)]
}

fn is_name(node: Node) -> bool {
    node.kind().ends_with("identifier")
}

fn is_traced(node: Node) -> bool {
    let is_simple = node.is(&["expression_statement", "return_statement"])
        || is_declaration(node) && node.parent().is_some_and(is_block);
    let is_whole = node.language() == Language::Python
        || node.text().ends_with(';') && node.function().is_some();
    // In Java nothing may follow the value of a switch's arm.
    is_simple && is_whole && !node.ancestors().any(|outer| outer.is(&["ERROR", "switch_rule"]))
}

/// What a statement gives a value to, where that can be read again without an effect.
fn assigned(statement: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let parts = statement.children().chain([statement]);
    let targets = parts.filter_map(|part| match part.kind() {
        "update_expression" => part.children().next(),
        "init_declarator" => part.field("declarator"),
        "variable_declarator" => part.field("value").and(part.field("name")),
        "let_declaration" => part.field("value").and(part.field("pattern")),
        kind if kind.contains("assignment") => part.field("right").and(part.field("left")),
        _ => None,
    });
    targets.filter(|&target| {
        let is_place = target.is(&["identifier"]) || target.subscripted().is_some();
        is_place && !regex!(r"\(|\+\+|--|=|\n|:").is_match(target.text())
    })
}

fn root_name(target: Node<'_>) -> &str {
    std::iter::successors(Some(target), |it| it.subscripted()).last().map_or("", Node::text)
}

/// The names that are only ever declared as numbers or characters, or as arrays of them.
fn plain_variables(tree: &Tree) -> HashSet<&str> {
    const NUMBERS: [&str; 7] = [
        "primitive_type",
        "sized_type_specifier",
        "integral_type",
        "floating_point_type",
        "boolean_type",
        "integer_literal",
        "float_literal",
    ];
    let (mut plain, mut other) = (HashSet::new(), HashSet::new());
    let declares = |node: &Node| ["declarator", "name", "pattern"].contains(&node.role());
    for name in tree.nodes().filter(|node| node.is(&["identifier"])).filter(declares) {
        let mut outers = name.ancestors().skip_while(|outer| {
            outer.is(&["init_declarator", "array_declarator", "variable_declarator"])
        });
        let kind = outers.next().and_then(|outer| outer.field("type").or(outer.field("value")));
        let is_plain = kind.is_some_and(|kind| kind.is(&NUMBERS));
        if is_plain { &mut plain } else { &mut other }.insert(name.text());
    }
    &plain - &other
}

#[cfg(test)]
mod tests {
    use super::*;

    fn traced(language: &str, text: &str) -> String {
        let tree = Tree::of(language, text);
        let (file, _) = tracing(&tree);
        file.text().replace("kibitzer_note", "N").replace("KibitzerNotes.note", "N")
    }

    #[test]
    fn statements_are_noted_with_the_numbers_that_they_assign() {
        for (language, text, changed) in [
            (
                "c",
                "int f() { int a = 1, *p = 0, b[2]; if (a) b[a]++; else p = 0; return a; }",
                "int a = 1, *p = 0, b[2]; N(0, a); if (a) { b[a]++; N(1, b[a]); } \
                 else { p = 0; N(2, 0); } N(3, 0); return a; }",
            ),
            (
                "python",
                "def f():\n  if a: b += 1\n  return b\n",
                "b += 1; N(0, b)\n  N(1, 0); return b\n",
            ),
            (
                "java",
                "class A { void f() { long a = 1; String s = g(); } }",
                "N(0, a); String s = g(); N(1, 0); }",
            ),
            (
                "rust",
                "fn f() { let mut a = 1; let s = g(); a += 1; }",
                "N(1, &0); a += 1; N(2, &a); }",
            ),
        ] {
            assert!(traced(language, text).contains(changed), "{}", traced(language, text));
        }
    }
}
