//! Whether a program's functions call themselves, directly or through each other.
//!
//! Calls are matched by name, since types are not known. The doubt goes to the student: a call that
//! may be recursive meets a rule that requires recursion, and only a sure one breaks a rule against it.

use std::collections::{HashMap, HashSet};

use super::declarations::Scope;
use super::unit::{Sighting, Unit};
use crate::code::syntax::{Language, Node};

const LAMBDAS: [&str; 3] = ["lambda", "lambda_expression", "closure_expression"];
/// A method with none of these cannot stop recursing, so its call must be to some other type's.
const BRANCHES: [&str; 10] =
    ["if", "?", "match", "switch", "while", "for", "and", "or", "&&", "||"];

struct Function<'a> {
    unit: &'a Unit,
    name: &'a str,
    node: Node<'a>,
    body: Node<'a>,
    is_method: bool,
}

struct Call {
    callee: usize,
    line: usize,
    is_sure: bool,
}

pub(super) struct CallGraph<'a> {
    functions: Vec<Function<'a>>,
    /// By caller.
    calls: Vec<Vec<Call>>,
    /// Whether a run can reach each function.
    is_used: Vec<bool>,
}

impl<'a> CallGraph<'a> {
    pub fn of(own: &'a [Unit], provided: &[Unit], case_calls: &[&str]) -> Self {
        let in_unit =
            |unit: &'a Unit| unit.nodes().filter_map(move |node| Function::at(unit, node));
        let functions: Vec<_> = own.iter().flat_map(in_unit).collect();
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, function) in functions.iter().enumerate() {
            by_name.entry(function.name).or_default().push(index);
        }
        let calls = (0..functions.len()).map(|at| calls_of(at, &functions, &by_name)).collect();

        let from_driver = provided.iter().flat_map(Unit::tokens).map(|token| token.text());
        let words =
            case_calls.iter().flat_map(|c| c.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let mut wanted: Vec<_> = from_driver.chain(words).chain(["main"]).collect();
        wanted.extend(own.iter().flat_map(|unit| top_level_names(unit, &functions)));
        wanted.extend(functions.iter().filter(|it| it.is_called_implicitly()).map(|it| it.name));
        let mut is_used = vec![false; functions.len()];
        while let Some(name) = wanted.pop() {
            for index in by_name.remove(name).into_iter().flatten() {
                is_used[index] = true;
                wanted.extend(names_in(functions[index].body).map(Node::text));
            }
        }
        Self { functions, calls, is_used }
    }

    /// The first call in `unit` that surely leads back to its own function.
    pub fn recursive_call(&self, unit: &Unit) -> Option<Sighting> {
        let mut own = self.functions.iter().enumerate().filter(|(_, f)| std::ptr::eq(f.unit, unit));
        own.find_map(|(index, function)| {
            let line = self.call_leading_back(index, true)?.line;
            let remark = Some(format!("this call leads back to `{}`", function.name));
            Some(Sighting { remark, ..unit.sighting(line) })
        })
    }

    /// Why the program does not count as recursive, if it does not.
    pub fn lack_of_recursion(&self) -> Option<String> {
        let all = 0..self.functions.len();
        let recursive: Vec<_> =
            all.filter(|&at| self.call_leading_back(at, false).is_some()).collect();
        match recursive.first() {
            None => Some("no function calls itself".to_owned()),
            Some(_) if recursive.iter().any(|&at| self.is_used[at]) => None,
            Some(&at) => {
                Some(format!("`{}` is recursive, but is never called", self.functions[at].name))
            }
        }
    }

    fn call_leading_back(&self, start: usize, only_sure: bool) -> Option<&Call> {
        let calls =
            |of: usize| self.calls[of].iter().filter(move |call| call.is_sure || !only_sure);
        let mut seen = HashSet::new();
        calls(start).find(|first| {
            let mut open = vec![first.callee];
            while let Some(next) = open.pop() {
                if next == start {
                    return true;
                }
                if seen.insert(next) {
                    open.extend(calls(next).map(|call| call.callee));
                }
            }
            false
        })
    }
}

impl<'a> Function<'a> {
    /// The function that `node` defines. A lambda has the name of the variable that holds it.
    fn at(unit: &'a Unit, node: Node<'a>) -> Option<Self> {
        let holder = match node.kind() {
            "function_definition" | "function_item" | "method_declaration" => node,
            "constructor_declaration" => node,
            _ if node.is(&LAMBDAS) && matches!(node.role(), "value" | "right") => node.parent()?,
            _ => return None,
        };
        let mut name =
            ["name", "declarator", "left", "pattern"].iter().find_map(|r| holder.field(r))?;
        let mut is_qualified = false;
        while let Some(inner) = ["declarator", "name"]
            .iter()
            .find_map(|role| name.field(role))
            .or_else(|| name.children().next().filter(|_| name.is(&["reference_declarator"])))
        {
            is_qualified |= name.is(&["qualified_identifier"]);
            name = inner;
        }
        let is_method = is_qualified || matches!(Scope::around(node), Scope::Class(_));
        Some(Self { unit, name: name.text(), node, body: node.field("body")?, is_method })
    }

    fn parameters(&self) -> Option<Node<'a>> {
        let head = self.node.subtree().take_while(|&part| part != self.body);
        head.into_iter().find(|part| part.role() == "parameters")
    }

    /// Constructors, operators and overrides run without anything naming them.
    fn is_called_implicitly(&self) -> bool {
        let is_in_trait = self.node.ancestors().any(|outer| outer.field("trait").is_some());
        let has_no_type =
            self.unit.language() == Language::Cpp && self.node.field("type").is_none();
        ["__", "operator"].iter().any(|start| self.name.starts_with(start))
            || ["toString", "compareTo", "equals", "run"].contains(&self.name)
            || self.node.text().starts_with("@Override")
            || is_in_trait
            || has_no_type && !self.node.is(&LAMBDAS)
    }

    /// The class's name as far as it can be told, for a call such as `Tree.height(left)`.
    fn class_name(&self) -> Option<&'a str> {
        let mut named =
            self.node.ancestors().filter_map(|it| it.field("name").or(it.field("type")));
        named.next().filter(|_| self.is_method).map(Node::text)
    }
}

fn names_in(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.subtree().filter(|part| part.kind().ends_with("identifier"))
}

/// The names in code that runs without being called, such as a script's or an initialiser's.
fn top_level_names<'a>(unit: &'a Unit, functions: &[Function]) -> Vec<&'a str> {
    let own = functions.iter().filter(|function| std::ptr::eq(function.unit, unit));
    let defining = own.map(|f| f.node.parent().filter(|_| f.node.is(&LAMBDAS)).unwrap_or(f.node));
    let defining: Vec<_> = defining.map(Node::range).collect();
    let tokens = unit.tokens().into_iter().filter(|token| {
        let is_in_macro = token.line != token.node.line() || token.node.parent().is_none();
        let is_defining = defining.iter().any(|range| range.contains(&token.node.range().start));
        token.is_name() && token.node.role() != "declarator" && (is_in_macro || !is_defining)
    });
    tokens.map(|token| token.text()).collect()
}

fn calls_of(at: usize, functions: &[Function], by_name: &HashMap<&str, Vec<usize>>) -> Vec<Call> {
    let caller = &functions[at];
    let tokens: Vec<_> = caller.body.subtree().filter(|n| n.subtree().nth(1).is_none()).collect();
    let text =
        |index: Option<usize>| index.and_then(|at| tokens.get(at)).map_or("", |it| it.text());
    let can_stop = tokens.iter().any(|token| BRANCHES.contains(&token.kind()));
    let needs_self = matches!(caller.unit.language(), Language::Python | Language::Rust);
    // A C++ lambda cannot name itself, so it takes itself as its first parameter.
    let own_parameter = (caller.parameters().filter(|_| caller.node.is(&LAMBDAS)))
        .and_then(|list| names_in(list.children().next()?).last())
        .map(Node::text);
    let mut calls = Vec::new();
    for (index, &name) in tokens.iter().enumerate() {
        let (after, line) = (text(Some(index + 1)), name.line());
        let is_called = after == "(" || matches!(after, "<" | "::") && is_callee(name);
        if !name.kind().ends_with("identifier") || is_defined_here(name) {
            continue;
        }
        if is_called && own_parameter == Some(name.text()) && text(Some(index + 2)) == name.text() {
            calls.push(Call { callee: at, line, is_sure: true });
        }
        let is_joined = matches!(text(index.checked_sub(1)), "." | "->" | "::")
            && !name
                .ancestors()
                .take(2)
                .any(|it| it.role() == "body" && it.range().start == name.range().start);
        let receiver = is_joined.then(|| text(index.checked_sub(2)));
        let overloads = by_name.get(name.text()).map_or(&[][..], Vec::as_slice);
        for &callee in overloads {
            let target = &functions[callee];
            let is_overloaded = overloads.len() > 1 && !needs_self;
            if is_overloaded && is_called && !takes(target, name) {
                continue;
            }
            let rivals = overloads.iter().filter(|&&other| takes(&functions[other], name)).count();
            let is_same_class = Scope::around(target.node) == Scope::around(caller.node);
            let is_sure = match receiver {
                None if target.is_method && needs_self => continue,
                None => !is_overloaded || rivals == 1,
                Some("self" | "this" | "Self" | "cls") if target.is_method => {
                    is_same_class && (!is_overloaded || rivals == 1)
                }
                Some(class) if target.class_name() == Some(class) => !is_overloaded || rivals == 1,
                Some("super" | "std") => continue,
                Some(_) if target.is_method && can_stop && is_called => false,
                Some(_) => continue,
            };
            // A function can be handed on uncalled, as in `map(flatten, items)`.
            if is_called || matches!(after, "," | ")") && can_stop {
                calls.push(Call { callee, line, is_sure: is_sure && is_called });
            }
        }
    }
    calls
}

/// Whether the name is that of a function being defined, inside another.
fn is_defined_here(name: Node) -> bool {
    name.role() == "declarator"
        || name.role() == "name"
            && name.parent().is_some_and(|outer| outer.field("parameters").is_some())
}

/// Whether a name with type arguments after it is being called.
fn is_callee(name: Node) -> bool {
    name.parent().is_some_and(|outer| outer.is(&["template_function", "generic_function"]))
}

/// Whether `function` takes as many arguments as the call of `name` gives.
fn takes(function: &Function, name: Node) -> bool {
    let call = name.ancestors().find_map(|outer| outer.field("arguments"));
    let (Some(arguments), Some(parameters)) = (call, function.parameters()) else { return true };
    let all: Vec<_> = parameters.children().filter(|it| it.text() != "void").collect();
    let needed = all.iter().filter(|it| !it.kind().starts_with("optional")).count();
    (needed..=all.len()).contains(&arguments.children().count())
}
