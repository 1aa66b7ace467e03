//! The pieces of code that can be swapped for others while a program runs.

use std::collections::BTreeMap;
use std::ops::Range;

use regex::regex;

use crate::code::edits::Mutation;
use crate::code::outline::{Base, Class, condition, is_block, is_declaration, is_statement};
use crate::code::syntax::{Edit, Node, Tree};

/// As many as the runners have room for.
const MOST_UNITS: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Statement,
    /// Each alternative is converted on its own, as it would be if it stood there alone.
    Expression {
        cast: String,
    },
}

pub(super) struct Unit {
    pub range: Range<usize>,
    pub form: Form,
    /// Whether a statement that is added next to it may count as part of it.
    is_open: bool,
}

impl Unit {
    fn holds(&self, range: &Range<usize>) -> bool {
        let is_at_edge =
            range.is_empty() && [self.range.start, self.range.end].contains(&range.start);
        self.range.start <= range.start
            && range.end <= self.range.end
            && (self.is_open || !is_at_edge)
    }
}

/// In source order, outer ones first.
pub(super) fn all(tree: &Tree) -> Vec<Unit> {
    let is_live = |node: &Node| node.function().is_some_and(|it| !is_constant_function(it));
    tree.nodes().filter(is_live).filter_map(|node| unit(tree, node)).take(MOST_UNITS).collect()
}

/// One that is worked out while compiling, or that cannot see the runner.
pub(super) fn is_constant_function(function: Node) -> bool {
    let head = function.text().split('(').next().unwrap_or_default();
    regex!(r"const(?:expr|eval)|const fn").is_match(head)
        || function.ancestors().any(|it| it.is(&["mod_item"]))
}

fn unit(tree: &Tree, node: Node) -> Option<Unit> {
    let outer = node.parent()?;
    let language = tree.language();
    let expression = |cast: &str| {
        Some(Unit {
            range: node.range(),
            form: Form::Expression { cast: cast.to_owned() },
            is_open: false,
        })
    };
    let tester = node.ancestors().take(4).find(|&it| condition(it) == Some(node));
    if tester.is_some_and(|it| is_statement(it) || it.is(&["if_expression", "while_expression"])) {
        return expression(if language.is_c_family() { "!!" } else { "" });
    }
    if language.is_c_family()
        && outer.is(&["for_statement"])
        && matches!(node.role(), "initializer" | "update")
        && !is_declaration(node)
    {
        return expression("(void)");
    }
    if node.role() == "value" && outer.is(&["let_declaration"]) {
        return expression("");
    }
    if node.role() == "value" && outer.is(&["init_declarator", "variable_declarator"]) {
        let (declaration, name) = (outer.parent()?, outer.children().next()?);
        let written = declaration.field_text("type");
        let class = Class::named(written);
        let is_plain = name.is(&["identifier"])
            && class.depth == 0
            && !matches!(class.base, Base::Other | Base::Unknown);
        let is_fixed = regex!(r"^[a-z ]*(?:static|const|final)").is_match(declaration.text());
        let is_list = node.is(&["initializer_list", "argument_list", "array_initializer"])
            || outer.field("dimensions").is_some();
        return expression(&format!("({written})")).filter(|_| is_plain && !is_fixed && !is_list);
    }
    let is_body = node.is(&["compound_statement", "block"])
        && !outer.kind().starts_with("switch")
        && !outer.is(&["lambda_expression", "closure_expression"]);
    let is_step = is_statement(node) && !is_declaration(node) && !node.is(&["labeled_statement"]);
    let is_open = is_step && is_block(outer);
    let range = if is_open { tree.extent(node) } else { node.range() };
    ((is_body || is_step) && !outer.is(&["labeled_statement"])).then_some(Unit {
        range,
        form: Form::Statement,
        is_open,
    })
}

pub(super) fn is_include(edit: &Edit) -> bool {
    edit.text.starts_with("#include")
}

/// The edits of a change, by the numbers of the smallest units that can make them.
pub(super) fn touched<'m>(
    units: &[Unit],
    mutation: &'m Mutation,
) -> Option<BTreeMap<usize, Vec<&'m Edit>>> {
    let smallest = |range: &Range<usize>| units.iter().rposition(|unit| unit.holds(range));
    let edits = || mutation.edits.iter().filter(|edit| !is_include(edit));
    let mut chosen = mutation.spans.iter().map(smallest).collect::<Option<Vec<_>>>()?;
    for edit in edits() {
        if !chosen.iter().any(|&unit| units[unit].holds(&edit.range)) {
            chosen.push(smallest(&edit.range)?);
        }
    }
    // An alternative is a plain copy with no choices in it, so the outermost unit takes the edit.
    chosen.sort_unstable();
    let mut touched: BTreeMap<usize, Vec<&Edit>> = BTreeMap::new();
    for edit in edits() {
        touched
            .entry(*chosen.iter().find(|&&unit| units[unit].holds(&edit.range))?)
            .or_default()
            .push(edit);
    }
    Some(touched)
}
