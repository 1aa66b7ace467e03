//! The functions and types that a file defines.

use crate::base::SourceFile;
use crate::code::syntax::{self, Language, Node, Tree};

/// A function, a method or a type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Definition {
    pub name: String,
    /// How it begins, such as `int fib(int n)` or `class Queue`.
    pub heading: String,
    /// Whether it is reached through an object or a class, and not by its name alone.
    pub is_member: bool,
}

pub(super) const TYPES: [&str; 9] = [
    "class_definition",
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "class_specifier",
    "struct_specifier",
    "struct_item",
    "enum_item",
];

pub(super) fn parse(file: &SourceFile, language: Language) -> Option<Tree> {
    Tree::parse(file, language.id()).filter(|_| language.is_code(&file.path))
}

pub(super) fn is_header(file: &SourceFile) -> bool {
    syntax::is_header(&file.path)
}
pub(super) fn definitions(file: &SourceFile, language: Language) -> Vec<Definition> {
    let Some(tree) = parse(file, language) else { return Vec::new() };
    let definition = |node: Node| {
        let body = node.field("body").filter(|_| node.is_function() || node.is(&TYPES));
        described(node, body?.range().start)
    };
    tree.nodes().filter_map(definition).collect()
}

/// The functions that a C or C++ file declares without a body, and a Java interface's methods.
pub(super) fn declarations(file: &SourceFile, language: Language) -> Vec<Definition> {
    let Some(tree) = parse(file, language) else { return Vec::new() };
    let is_prototype = |node: &Node| match node.kind() {
        "declaration" | "field_declaration" => {
            declarators(*node).any(|part| part.kind() == "function_declarator")
                && node.ancestors().all(|outer| !outer.is_function())
        }
        "method_declaration" => node.field("body").is_none(),
        _ => false,
    };
    tree.nodes().filter(is_prototype).filter_map(|node| described(node, node.range().end)).collect()
}

fn described(node: Node, heading_end: usize) -> Option<Definition> {
    let name = name_of(node)?;
    let heading = node.text().get(..heading_end - node.range().start)?;
    let heading = heading.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_static = node.language() == Language::Java && mentions(&heading, "static");
    let is_inside =
        |outer: Node| outer.is(&TYPES) || outer.is_function() || outer.is(&["impl_item"]);
    Some(Definition {
        name: name.text().rsplit("::").next()?.trim().to_owned(),
        heading: heading.trim_end_matches([':', ';', ' ']).to_owned(),
        is_member: name.text().contains("::") || !is_static && node.ancestors().any(is_inside),
    })
}

/// The node that names a function or a type.
pub(super) fn name_of(node: Node) -> Option<Node> {
    node.field("name").or_else(|| declarators(node).last())
}

/// C wraps a name in one declarator for each `*`, `&` and pair of brackets. Outermost first.
fn declarators(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.field("declarator"), |outer| match outer.kind() {
        "reference_declarator" | "parenthesized_declarator" => outer.children().last(),
        _ => outer.field("declarator"),
    })
}

/// Each word of `text`, with where it starts.
pub(super) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    regex::regex!(r"[\p{L}_][\p{L}\p{N}_]*").find_iter(text).map(|it| (it.start(), it.as_str()))
}

pub(super) fn mentions(text: &str, name: &str) -> bool {
    words(text).any(|(_, word)| word == name)
}
