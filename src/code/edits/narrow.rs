//! `narrow`: an integer type that is too small for the values it has to hold.

use std::sync::LazyLock;

use regex::Regex;

use super::mutation::{Mutation, Operator, Promise, brief};
use crate::code::outline::{binary, is_number};
use crate::code::syntax::{Edit, Language, Node, Tree, integer};

pub(super) fn mutations(tree: &Tree) -> Vec<Mutation> {
    if tree.language() == Language::Python {
        return tree.nodes().filter_map(python_wrapped).collect();
    }
    let wide: Vec<_> = tree.nodes().filter_map(|node| Some((node, to_32_bits(node)?))).collect();
    let mut all = Vec::from_iter(everywhere(tree, &wide));
    // Rust converts nothing by itself, so one type changed alone would not compile.
    if tree.language() != Language::Rust {
        let sites = wide.iter().cloned().chain(uses_of_aliases(tree, &wide));
        for (node, narrow) in sites.filter(|(node, _)| stands_alone(*node)) {
            let mut mutation = with_formats(tree, node, &narrow, "");
            let rest =
                declaration(node).into_iter().flat_map(Node::subtree).filter(|&it| it != node);
            mutation.edits.extend(rest.filter_map(|it| Some(it.replaced_by(to_32_bits(it)?))));
            all.push(mutation);
        }
    }
    let halved =
        if tree.language() == Language::Rust { rust_in_16_bits(tree) } else { short_arrays(tree) };
    all.extend(halved.into_iter().map(|mutation| mutation.with_promise(Promise::Low)));
    all
}

/// What a type, literal or library name of 64 bits becomes in 32.
fn to_32_bits(node: Node) -> Option<String> {
    let text = node.text();
    let narrow = match (node.kind(), text) {
        ("sized_type_specifier", _) if text.contains("long") && !text.contains("double") => {
            if text.contains("unsigned") { "unsigned" } else { "int" }
        }
        ("primitive_type" | "type_identifier", "int64_t") | ("integral_type", "long") => "int",
        ("primitive_type" | "type_identifier", "uint64_t") => "unsigned",
        ("primitive_type" | "identifier", "i64" | "i128") => "i32",
        ("primitive_type" | "identifier", "u64" | "u128") => "u32",
        ("type_identifier" | "identifier", "Long") => "Integer",
        ("identifier", "nextLong") => "nextInt",
        ("identifier", "parseLong") => "parseInt",
        ("identifier", "LLONG_MAX" | "LONG_MAX" | "INT64_MAX") => "2147483647",
        ("identifier", "LLONG_MIN" | "LONG_MIN" | "INT64_MIN") => "(-2147483647 - 1)",
        ("preproc_arg", _) if text.starts_with("long long") => "int",
        _ if is_number(node) => return narrow_literal(text),
        _ => return None,
    };
    Some(narrow.to_owned())
}

fn narrow_literal(literal: &str) -> Option<String> {
    let value = integer(literal)?;
    if i32::try_from(value).is_err() {
        // It stands for infinity, and has to survive being added to itself.
        return Some((value.signum() * 1_000_000_000).to_string());
    }
    let narrow = literal.trim_end_matches(['l', 'L']).replace("i64", "i32").replace("u64", "u32");
    (narrow != literal).then_some(narrow)
}

/// Each `ll` after a `typedef long long ll`, or the like.
fn uses_of_aliases<'t>(tree: &'t Tree, wide: &[(Node<'t>, String)]) -> Vec<(Node<'t>, String)> {
    let alias = |node: Node<'t>| {
        let kinds = ["type_definition", "alias_declaration", "preproc_def"];
        let definition = node.ancestors().take(2).find(|outer| outer.is(&kinds))?;
        definition.field("name").or(definition.field("declarator")).map(Node::text)
    };
    let aliases: Vec<_> =
        wide.iter().filter_map(|(node, narrow)| Some((alias(*node)?, narrow))).collect();
    let narrowed = |node: Node<'t>| {
        let (_, narrow) = aliases.iter().find(|(name, _)| *name == node.text())?;
        Some((node, (*narrow).clone()))
    };
    tree.nodes().filter(|node| node.kind() == "type_identifier").filter_map(narrowed).collect()
}

/// The program of someone who never thought of 64 bits.
fn everywhere(tree: &Tree, wide: &[(Node, String)]) -> Option<Mutation> {
    let (first, narrow) = wide.iter().find(|(node, _)| !is_number(*node)).or(wide.first())?;
    let mut edits: Vec<_> = wide.iter().map(|(node, narrow)| node.replaced_by(narrow)).collect();
    edits.extend(formats(tree).filter_map(|(conversion, _)| conversion.with_length("")));
    let place = if wide.len() > 1 { " everywhere" } else { "" };
    let change = format!("{} -> {narrow}{place}", brief(first.text()));
    Some(Mutation::new(Operator::Narrow, *first, change, edits))
}

/// Whether a variable, a cast or a factor such as `1LL` can be narrowed without the rest.
fn stands_alone(node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    let is_product = binary(parent).is_some_and(|[_, by, _]| matches!(by.text(), "*" | "<<"));
    let is_cast = node.ancestors().take(2).any(|outer| outer.kind() == "cast_expression");
    if is_number(node) { is_product } else { is_cast || declaration(node).is_some() }
}

/// The declaration of variables that a type is part of.
fn declaration(type_name: Node<'_>) -> Option<Node<'_>> {
    let whole = [type_name].into_iter().chain(type_name.ancestors());
    let kinds = ["declaration", "field_declaration", "local_variable_declaration"];
    whole.filter(|it| it.role() == "type").filter_map(Node::parent).find(|it| it.is(&kinds))
}

/// Narrows one type, and mends the `scanf` and `printf` formats of the variables that it declares.
fn with_formats(tree: &Tree, node: Node, narrow: &str, length: &str) -> Mutation {
    let declarators = declaration(node).into_iter().flat_map(Node::children);
    let names: Vec<_> = declarators
        .filter(|child| child.role() == "declarator")
        .filter_map(|it| it.subtree().find(|part| part.kind().ends_with("identifier")))
        .map(Node::text)
        .collect();
    let whole = declaration(node).or(node.parent()).unwrap_or(node);
    let mut mutation = Mutation::within(Operator::Narrow, whole, node, narrow);
    if let Some(name) = names.first() {
        mutation.change = format!("{} {name} -> {narrow} {name}", brief(node.text()));
    }
    let affected = formats(tree)
        .filter(|(_, value)| value.subtree().any(|it| it == node || names.contains(&it.text())));
    mutation.edits.extend(affected.filter_map(|(conversion, _)| conversion.with_length(length)));
    mutation
}

/// Arrays of `int`, halved as if to save memory.
fn short_arrays(tree: &Tree) -> Vec<Mutation> {
    let arrays = tree.arrays();
    let is_array =
        |name: Node| arrays.iter().any(|it| it.line == name.line() && it.name == name.text());
    let is_int =
        |node: &Node| node.is(&["primitive_type", "integral_type"]) && node.text() == "int";
    let halved = |node: Node| {
        let whole = declaration(node).filter(|it| it.subtree().any(is_array))?;
        let mut mutation = with_formats(tree, node, "short", "h");
        // Java names the type again after `new`.
        let created = whole.subtree().filter(|it| it.kind() == "array_creation_expression");
        let again = created.filter_map(|it| it.field("type")).filter(is_int);
        mutation.edits.extend(again.map(|it| it.replaced_by("short")));
        Some(mutation)
    };
    tree.nodes().filter(is_int).filter_map(halved).collect()
}

fn rust_in_16_bits(tree: &Tree) -> Vec<Mutation> {
    let halved = |(wide, narrow): (&str, &str)| {
        let is_use = |node: &Node| node.children().next().is_none() && node.text().ends_with(wide);
        let uses = tree.nodes().filter(is_use).map(|it| (it, it.text().replace(wide, narrow)));
        everywhere(tree, &uses.collect::<Vec<_>>())
    };
    [("i32", "i16"), ("u32", "u16")].into_iter().filter_map(halved).collect()
}

/// The `lld` of a `%lld`.
struct Conversion<'t> {
    start: usize,
    text: &'t str,
}

impl Conversion<'_> {
    fn with_length(&self, length: &str) -> Option<Edit> {
        let old = self.text.strip_suffix(['d', 'i', 'u'])?;
        (old != length).then(|| Edit::new(self.start..self.start + old.len(), length))
    }
}

/// Each conversion in a format of C's, with the argument that it takes.
fn formats(tree: &Tree) -> impl Iterator<Item = (Conversion<'_>, Node<'_>)> {
    static CONVERSION: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"%%|%[-+ #0-9.]*((?:I64|[hlLz]*)[a-zA-Z\[])").ok());
    let is_formatted = |name: &str| name.ends_with("printf") || name.ends_with("scanf");
    let calls = tree.nodes().filter(move |node| {
        node.language().is_c_family() && node.callee().is_some_and(is_formatted)
    });
    calls.flat_map(|call| {
        let mut arguments = call.arguments().skip_while(|it| it.kind() != "string_literal");
        let conversions =
            arguments.next().zip(CONVERSION.as_ref()).into_iter().flat_map(|(format, pattern)| {
                let found = pattern.captures_iter(format.text()).filter_map(|it| it.get(1));
                found.map(move |it| Conversion {
                    start: format.range().start + it.start(),
                    text: it.as_str(),
                })
            });
        conversions.zip(arguments)
    })
}

/// Python's integers have no width, so a sum or a product is wrapped as 32 bits would wrap it.
fn python_wrapped(node: Node) -> Option<Mutation> {
    let is_variable = |node: Node| node.is(&["identifier", "subscript", "attribute", "call"]);
    let wrapped = |value: &str| format!("(({value} + 2**31) % 2**32 - 2**31)");
    let text = if node.kind() == "augmented_assignment" {
        let (target, value) = (node.field_text("left"), node.field("right")?);
        let operator =
            node.field_text("operator").strip_suffix('=').filter(|it| "+*".contains(it))?;
        let is_numeric = !value.is(&["list", "string", "integer"]);
        is_numeric.then(|| {
            format!("{target} = {}", wrapped(&format!("{target} {operator} ({})", value.text())))
        })?
    } else if let Some([left, by, right]) = binary(node) {
        let target = node.ancestors().find(|it| it.is_assignment()).map(|it| it.field_text("left"));
        let accumulates =
            by.text() == "+" && [left, right].iter().any(|it| Some(it.text()) == target);
        let grows = accumulates || by.text() == "*";
        (grows && is_variable(left) && is_variable(right)).then(|| wrapped(node.text()))?
    } else {
        (node.callee()? == "sum").then(|| wrapped(node.text()))?
    };
    let change = format!("{} -> in 32 bits", brief(node.text()));
    Some(Mutation::new(Operator::Narrow, node, change, vec![node.replaced_by(text)]))
}
