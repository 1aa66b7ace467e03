//! Whether a program's functions call themselves, directly or through each other.
//!
//! The doubt goes to the student: a call that may be recursive meets a rule that requires recursion,
//! and only a sure one breaks a rule against it.

use std::collections::HashSet;

use super::unit::{Sighting, Unit};
use crate::code::syntax::{CallGraph, Definition, Language, Node};

pub(super) struct Recursion<'a> {
    graph: CallGraph<'a>,
    /// The names that a run can reach.
    used: HashSet<&'a str>,
}

impl<'a> Recursion<'a> {
    pub fn of(own: &'a [Unit], provided: &'a [Unit], case_calls: &[&'a str]) -> Self {
        let graph = CallGraph::of(own.iter().flat_map(Unit::nodes));
        let functions = &graph.functions;
        let from_driver = provided.iter().flat_map(Unit::tokens).map(|token| token.text());
        let words =
            case_calls.iter().flat_map(|c| c.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let mut wanted: Vec<_> = from_driver.chain(words).chain(["main"]).collect();
        wanted.extend(own.iter().flat_map(|unit| top_level_names(unit, functions)));
        wanted.extend(functions.iter().filter(|it| is_called_implicitly(it)).map(|it| it.name));
        let mut used = HashSet::new();
        while let Some(name) = wanted.pop() {
            if used.insert(name) {
                let named = functions.iter().filter(|function| function.name == name);
                wanted.extend(named.flat_map(|function| names_in(function.body)).map(Node::text));
            }
        }
        Self { graph, used }
    }

    /// The first call in `unit` that surely leads back to its own function.
    pub fn recursive_call(&self, unit: &Unit) -> Option<Sighting> {
        let mut own =
            self.graph.functions.iter().enumerate().filter(|(_, it)| it.node.is_in(&unit.tree));
        own.find_map(|(index, function)| {
            let line = self.graph.line_leading_back(index, true)?;
            let remark = Some(format!("this call leads back to `{}`", function.name));
            Some(Sighting { remark, ..unit.sighting(line) })
        })
    }

    /// Why the program does not count as recursive, if it does not.
    pub fn lack_of_recursion(&self) -> Option<String> {
        let all = self.graph.functions.iter().enumerate();
        let recursive = all.filter(|&(at, _)| self.graph.line_leading_back(at, false).is_some());
        let names: Vec<_> = recursive.map(|(_, function)| function.name).collect();
        match names.first() {
            None => Some("no function calls itself".to_owned()),
            Some(_) if names.iter().any(|name| self.used.contains(name)) => None,
            Some(name) => Some(format!("`{name}` is recursive, but is never called")),
        }
    }
}

/// Constructors, operators and overrides run without anything naming them.
fn is_called_implicitly(function: &Definition) -> bool {
    let is_in_trait = function.node.ancestors().any(|outer| outer.field("trait").is_some());
    let has_no_type =
        function.node.language() == Language::Cpp && function.node.field("type").is_none();
    ["__", "operator"].iter().any(|start| function.name.starts_with(start))
        || ["toString", "compareTo", "equals", "run"].contains(&function.name)
        || function.node.text().starts_with("@Override")
        || is_in_trait
        || has_no_type && !function.is_lambda()
}

fn names_in(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.subtree().filter(|part| part.kind().ends_with("identifier"))
}

/// The names in code that runs without being called, such as a script's or an initialiser's.
fn top_level_names<'a>(unit: &'a Unit, functions: &[Definition]) -> Vec<&'a str> {
    let own = functions.iter().filter(|function| function.node.is_in(&unit.tree));
    let defining = own.map(|f| f.node.parent().filter(|_| f.is_lambda()).unwrap_or(f.node));
    let defining: Vec<_> = defining.map(Node::range).collect();
    let tokens = unit.tokens().into_iter().filter(|token| {
        let is_in_macro = token.line != token.node.line() || token.node.parent().is_none();
        let is_defining = defining.iter().any(|range| range.contains(&token.node.range().start));
        token.is_name() && token.node.role() != "declarator" && (is_in_macro || !is_defining)
    });
    tokens.map(|token| token.text()).collect()
}
