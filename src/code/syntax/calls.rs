//! Which of a program's functions call which.
//!
//! Calls are matched by name, since types are not known. So some are sure, and others only possible.

use std::collections::{HashMap, HashSet};

use super::{Language, Node, Tree};

const LAMBDAS: [&str; 3] = ["lambda", "lambda_expression", "closure_expression"];
/// A method with none of these cannot stop recursing, so its call must be to some other type's.
const BRANCHES: [&str; 10] =
    ["if", "?", "match", "switch", "while", "for", "and", "or", "&&", "||"];

const FUNCTIONS: [&str; 7] = [
    "function_definition",
    "function_item",
    "method_declaration",
    "constructor_declaration",
    "lambda",
    "lambda_expression",
    "closure_expression",
];

/// The innermost function or class that a declaration stands in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner<'a> {
    File,
    Class(Node<'a>),
    Function(Node<'a>),
}

impl<'a> Owner<'a> {
    /// The one around `node`, which for a function's own node is the one outside it.
    pub fn around(node: Node<'a>) -> Self {
        match node.ancestors().find(|outer| outer.is(&FUNCTIONS) || outer.is_class()) {
            Some(class) if class.is_class() => Self::Class(class),
            Some(function) => Self::Function(function),
            None => Self::File,
        }
    }

    /// The one that gains the name which `name` declares.
    pub fn of_name(name: Node<'a>) -> Self {
        let is_parameter = |node: Node| node.role() == "parameters";
        match Self::around(name) {
            Self::Class(owner) if name.parent() == Some(owner) => Self::around(owner),
            Self::Function(owner) => {
                let mut between = name.ancestors().take_while(|&outer| outer != owner);
                let is_inside = is_parameter(name)
                    || between.any(|outer| is_parameter(outer) || outer.role() == "body");
                if is_inside { Self::Function(owner) } else { Self::around(owner) }
            }
            owner => owner,
        }
    }
}

/// A function, a constructor, or a lambda that a variable holds.
pub(crate) struct Definition<'a> {
    pub name: &'a str,
    pub node: Node<'a>,
    pub body: Node<'a>,
    is_method: bool,
}

struct Call {
    callee: usize,
    line: usize,
    is_sure: bool,
}

pub(crate) struct CallGraph<'a> {
    pub functions: Vec<Definition<'a>>,
    /// By caller.
    calls: Vec<Vec<Call>>,
}

impl Tree {
    /// The functions that may call themselves, directly or not.
    pub fn recursive_functions(&self) -> Vec<Definition<'_>> {
        let graph = CallGraph::of(self.nodes());
        let is_recursive = |at| graph.line_leading_back(at, false).is_some();
        let mut recursive =
            Vec::from_iter((0..graph.functions.len()).map(is_recursive)).into_iter();
        graph.functions.into_iter().filter(|_| recursive.next() == Some(true)).collect()
    }
}

impl<'a> CallGraph<'a> {
    pub fn of(nodes: impl Iterator<Item = Node<'a>>) -> Self {
        let functions: Vec<_> = nodes.filter_map(Definition::at).collect();
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, function) in functions.iter().enumerate() {
            by_name.entry(function.name).or_default().push(index);
        }
        let calls = (0..functions.len()).map(|at| calls_of(at, &functions, &by_name)).collect();
        Self { functions, calls }
    }

    /// The line of the first call in a function that leads back to it.
    pub fn line_leading_back(&self, start: usize, only_sure: bool) -> Option<usize> {
        let calls =
            |of: usize| self.calls[of].iter().filter(move |call| call.is_sure || !only_sure);
        let mut seen = HashSet::new();
        let first = calls(start).find(|first| {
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
        });
        first.map(|call| call.line)
    }
}

impl<'a> Definition<'a> {
    /// The function that `node` defines. A lambda has the name of the variable that holds it.
    fn at(node: Node<'a>) -> Option<Self> {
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
        let is_method = is_qualified || matches!(Owner::around(node), Owner::Class(_));
        Some(Self { name: name.text(), node, body: node.field("body")?, is_method })
    }

    pub fn is_lambda(&self) -> bool {
        self.node.is(&LAMBDAS)
    }

    fn parameters(&self) -> Option<Node<'a>> {
        let head = self.node.subtree().take_while(|&part| part != self.body);
        head.into_iter().find(|part| part.role() == "parameters")
    }

    /// The class's name as far as it can be told, for a call such as `Tree.height(left)`.
    fn class_name(&self) -> Option<&'a str> {
        let mut named =
            self.node.ancestors().filter_map(|it| it.field("name").or(it.field("type")));
        named.next().filter(|_| self.is_method).map(Node::text)
    }
}

fn calls_of(at: usize, functions: &[Definition], by_name: &HashMap<&str, Vec<usize>>) -> Vec<Call> {
    let caller = &functions[at];
    let tokens: Vec<_> = caller.body.subtree().filter(|n| n.subtree().nth(1).is_none()).collect();
    let text =
        |index: Option<usize>| index.and_then(|at| tokens.get(at)).map_or("", |it| it.text());
    let can_stop = tokens.iter().any(|token| BRANCHES.contains(&token.kind()));
    let needs_self = matches!(caller.node.language(), Language::Python | Language::Rust);
    // A C++ lambda cannot name itself, so it takes itself as its first parameter.
    let own_parameter = (caller.parameters().filter(|_| caller.is_lambda()))
        .and_then(|list| {
            list.children().next()?.subtree().filter(|it| it.kind().ends_with("identifier")).last()
        })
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
            // In C++, a call with other arguments may be to the library's function of that name.
            let is_overloaded =
                overloads.len() > 1 && !needs_self || name.language() == Language::Cpp;
            if is_overloaded && is_called && !takes(target, name) {
                continue;
            }
            let rivals = overloads.iter().filter(|&&other| takes(&functions[other], name)).count();
            let is_same_class = Owner::around(target.node) == Owner::around(caller.node);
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
fn takes(function: &Definition, name: Node) -> bool {
    let call = name.ancestors().find_map(|outer| outer.field("arguments"));
    let (Some(arguments), Some(parameters)) = (call, function.parameters()) else { return true };
    let all: Vec<_> = parameters.children().filter(|it| it.text() != "void").collect();
    let needed = all.iter().filter(|it| !it.kind().starts_with("optional")).count();
    (needed..=all.len()).contains(&arguments.children().count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recursion_may_go_through_another_function_but_not_through_a_namesake() {
        let recursive = |language, text| {
            let tree = Tree::of(language, text);
            tree.recursive_functions().iter().map(|it| it.name).collect::<String>()
        };
        assert_eq!(recursive("python", "def a(): b()\ndef b(): a()\ndef c(): a()\n"), "ab");
        assert_eq!(recursive("rust", "impl S { fn new() -> S { S(Vec::new()) } }"), "");
        assert_eq!(
            recursive("cpp", "int max(int a, int b, int c) { return max(a, max(b, c)); }"),
            ""
        );
    }
}
