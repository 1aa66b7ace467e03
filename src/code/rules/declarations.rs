//! The names that a program declares for itself, which are not the library's of the same spelling.

use std::collections::{HashMap, HashSet};

use super::unit::{Sighting, Unit};
use crate::code::syntax::{Language, Node, Owner};

/// Nodes whose `name` field declares something.
const NAMING: [&str; 24] = [
    "function_definition",
    "class_definition",
    "default_parameter",
    "typed_default_parameter",
    "named_expression",
    "enumerator",
    "alias_declaration",
    "preproc_def",
    "preproc_function_def",
    "variable_declarator",
    "formal_parameter",
    "catch_formal_parameter",
    "enhanced_for_statement",
    "enum_constant",
    "method_declaration",
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "field_declaration",
    "enum_variant",
    "macro_definition",
    "concept_definition",
    "resource",
];

/// Nodes that only group the names that their parent declares.
const PATTERNS: [&str; 13] = [
    "pattern_list",
    "tuple_pattern",
    "list_pattern",
    "list_splat_pattern",
    "dictionary_splat_pattern",
    "mut_pattern",
    "ref_pattern",
    "reference_pattern",
    "tuple_struct_pattern",
    "reference_declarator",
    "parenthesized_declarator",
    "structured_binding_declarator",
    "typed_parameter",
];

/// Nodes that list parameters.
const PARAMETERS: [&str; 7] = [
    "parameters",
    "lambda_parameters",
    "closure_parameters",
    "inferred_parameters",
    "preproc_params",
    "type_parameter_declaration",
    "as_pattern_target",
];

struct Declaration<'a> {
    unit: &'a Unit,
    name: Node<'a>,
    scope: Owner<'a>,
}

/// Every declaration of a program, by name.
#[derive(Default)]
pub(super) struct Declarations<'a> {
    by_name: HashMap<&'a str, Vec<Declaration<'a>>>,
    members: HashSet<&'a str>,
    /// Files that can be imported, and namespaces.
    modules: HashSet<&'a str>,
}

impl<'a> Declarations<'a> {
    pub fn of(units: impl Iterator<Item = &'a Unit>) -> Self {
        let mut all = Self::default();
        for unit in units {
            if matches!(unit.language(), Language::Python | Language::Rust) {
                let path = unit.tree.path();
                all.modules.extend(path.rsplit_once('.').map_or(path, |(stem, _)| stem).split('/'));
            }
            for name in unit.nodes().filter(|node| node.kind().ends_with("identifier")) {
                all.add(unit, name);
            }
        }
        all.modules.remove("std");
        all
    }

    fn add(&mut self, unit: &'a Unit, name: Node<'a>) {
        let Some(parent) = name.parent() else { return };
        if parent.is(&["namespace_definition", "mod_item"]) {
            self.modules.insert(name.text());
        } else if name.role() == "attribute" && is_assigned(parent) {
            self.members.insert(name.text());
        } else if declares(name) {
            let scope = Owner::of_name(name);
            if matches!(scope, Owner::Class(_)) {
                self.members.insert(name.text());
            }
            self.by_name.entry(name.text()).or_default().push(Declaration { unit, name, scope });
        }
    }

    pub fn has_member(&self, name: &str) -> bool {
        self.members.contains(name)
    }

    pub fn has_module(&self, name: &str) -> bool {
        self.modules.contains(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name) || self.has_module(name)
    }

    /// Whether `name`, written with nothing before it, stands for something of the program's own.
    pub fn covers(&self, name: Node, unit: &Unit) -> bool {
        let mut declarations = self.by_name.get(name.text()).into_iter().flatten();
        declarations.any(|declaration| declaration.covers(name, unit))
    }
}

impl Declaration<'_> {
    fn covers(&self, name: Node, unit: &Unit) -> bool {
        let is_same_file = std::ptr::eq(self.unit, unit);
        let is_within = |outer: Node| is_same_file && outer.range().contains(&name.range().start);
        if is_same_file && self.name == name {
            return true;
        }
        // In `max = max(a, b)` the second is still the library's.
        let statement = self.name.parent().filter(|it| it.is(&["assignment", "let_declaration"]));
        if statement.is_some_and(is_within) {
            return false;
        }
        match (self.scope, unit.language()) {
            (Owner::Function(function), _) => is_within(function),
            // These languages reach a member only through `self`, and C only through a dot.
            (Owner::Class(_), Language::Python | Language::Rust | Language::C) => false,
            (Owner::Class(_), Language::Cpp) => is_in_class(name),
            (Owner::File, Language::Python) => is_same_file,
            _ => true,
        }
    }
}

/// Whether C++ code stands in a class, or in a method that is defined outside it.
fn is_in_class(node: Node) -> bool {
    node.ancestors().any(|outer| {
        outer.is_class()
            || outer.is(&["function_definition"])
                && outer
                    .field_text("declarator")
                    .split('(')
                    .next()
                    .is_some_and(|n| n.contains("::"))
    })
}

/// Whether this occurrence of a name is the one that introduces it.
fn declares(name: Node) -> bool {
    let mut node = name;
    while let Some(pattern) = node.parent().filter(|it| it.is(&PATTERNS) && node.role() != "type") {
        node = pattern;
    }
    let Some(parent) = node.parent() else { return false };
    match node.role() {
        "declarator" => !is_prototype(parent),
        "name" if parent.kind().ends_with("_specifier") => parent.field("body").is_some(),
        "name" => parent.is(&NAMING) || parent.kind().ends_with("_item"),
        "pattern" | "parameters" => true,
        "left" => is_assigned(node),
        _ => parent.is(&PARAMETERS),
    }
}

fn is_assigned(node: Node) -> bool {
    node.role() == "left"
        && node.parent().is_some_and(|it| it.is(&["assignment", "for_statement", "for_in_clause"]))
}

/// Writing out `void qsort(...);` does not make that function the program's own.
fn is_prototype(declarator: Node) -> bool {
    let owner = declarator.ancestors().find(|outer| !outer.kind().ends_with("declarator"));
    declarator.is(&["function_declarator"])
        && declarator.field("declarator").is_some_and(|name| name.is(&["identifier"]))
        && owner.is_some_and(|it| it.is(&["declaration"]) && Owner::around(it) == Owner::File)
}

/// The first variable that every function can change. Constants do not count.
pub(super) fn global_variable(unit: &Unit) -> Option<Sighting> {
    let has_word = |node: Node, word: &str| {
        let before_names = node.children().take_while(|child| child.role() != "declarator");
        before_names.flat_map(Node::subtree).any(|part| part.text() == word)
    };
    let is_function = |declarator: Node| {
        let mut nested = std::iter::successors(Some(declarator), |outer| {
            outer.field("declarator").or_else(|| outer.children().next())
        });
        nested.any(|part| part.is(&["function_declarator"]))
    };
    let found = unit.nodes().find(|&node| match (unit.language(), node.kind()) {
        (Language::C | Language::Cpp, "declaration") => {
            let mut declarators = node.children().filter(|child| child.role() == "declarator");
            Owner::around(node) == Owner::File
                && !["const", "constexpr", "extern"].iter().any(|word| has_word(node, word))
                && declarators.any(|declarator| !is_function(declarator))
        }
        (Language::Java, "field_declaration") => {
            has_word(node, "static") && !has_word(node, "final")
        }
        (Language::Rust, "static_item") => node.children().any(|it| it.is(&["mutable_specifier"])),
        (_, kind) => kind == "global_statement",
    })?;
    Some(unit.sighting(found.line()))
}
