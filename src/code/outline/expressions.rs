//! The parts of expressions, and how tightly they bind.

use crate::code::syntax::{Language, Node};

const ASSIGNMENTS: [&str; 4] =
    ["assignment_expression", "assignment", "augmented_assignment", "compound_assignment_expr"];
/// Calls that can be made twice without harm.
const PURE_CALLS: &[&str] = &[
    "abs", "fabs", "sqrt", "pow", "len", "strlen", "size", "length", "min", "max", "sum", "int",
    "float", "str", "list", "tuple", "sorted", "range", "count", "index", "charAt", "equals",
    "floor", "ceil", "round", "strcmp", "empty", "isEmpty", "is_empty", "isdigit", "isalpha",
];

/// How tightly an expression holds together, from the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Binding {
    Loose,
    Or,
    And,
    Comparison,
    Bits,
    Sum,
    Product,
    Prefix,
    Power,
    Atom,
}

impl Binding {
    pub fn of_operator(operator: &str) -> Self {
        match operator {
            "||" | "or" => Self::Or,
            "&&" | "and" => Self::And,
            "&" | "|" | "^" | "<<" | ">>" | ">>>" => Self::Bits,
            "+" | "-" => Self::Sum,
            "*" | "/" | "//" | "%" => Self::Product,
            "**" => Self::Power,
            _ => Self::Comparison,
        }
    }

    pub fn of(node: Node) -> Self {
        match (node.kind(), binary(node)) {
            (_, Some([_, operator, _])) => Self::of_operator(operator.text()),
            ("comparison_operator", _) => Self::Comparison,
            ("not_operator", _) => Self::And,
            ("unary_expression" | "unary_operator" | "pointer_expression", _) => Self::Prefix,
            ("cast_expression" | "type_cast_expression" | "reference_expression", _) => {
                Self::Prefix
            }
            ("conditional_expression" | "ternary_expression" | "comma_expression", _) => {
                Self::Loose
            }
            ("lambda" | "range_expression" | "expression_list", _) => Self::Loose,
            _ if node.is(&ASSIGNMENTS) => Self::Loose,
            _ => Self::Atom,
        }
    }

    /// The text of `node` as an operand of something that binds this tightly.
    pub fn operand(self, node: Node) -> String {
        if Self::of(node) < self { format!("({})", node.text()) } else { node.text().to_owned() }
    }

    /// `text`, which binds this tightly, with the brackets that it needs in the place of `node`.
    pub fn fitted(self, node: Node, text: &str) -> String {
        let needs_brackets = node.parent().is_some_and(|outer| {
            let is_head = outer.children().next() == Some(node);
            let is_receiver = outer.is(&["attribute", "field_expression", "field_access"])
                || outer.subscripted().is_some()
                || node.role() == "object";
            match Self::of(outer) {
                Self::Atom => is_receiver && is_head && self < Self::Atom,
                Self::Loose => false,
                around => self < around || (self == around && !is_head && around > Self::And),
            }
        });
        // `a - -b` is not to become `a--b`.
        let follows_sign = text.starts_with('-')
            && node.parent().is_some_and(|outer| {
                Self::of(outer) != Self::Atom
                    && outer.text()[..node.range().start - outer.range().start].ends_with('-')
            });
        if needs_brackets || follows_sign { format!("({text})") } else { text.to_owned() }
    }
}

pub(crate) fn is_number(node: Node) -> bool {
    node.is(&["number_literal", "integer_literal", "integer", "decimal_integer_literal"])
        || node.is(&[
            "hex_integer_literal",
            "float",
            "float_literal",
            "decimal_floating_point_literal",
        ])
}

/// The left side, the operator and the right side of a binary expression or a plain comparison.
pub(crate) fn binary(node: Node<'_>) -> Option<[Node<'_>; 3]> {
    let kinds = ["binary_expression", "binary_operator", "boolean_operator", "comparison_operator"];
    node.is(&kinds).then(|| node.tokens_and_children().collect::<Vec<_>>().try_into().ok())?
}

/// The target, the operator and the value of `a = b` or `a += b`.
pub(crate) fn assignment(node: Node<'_>) -> Option<[Node<'_>; 3]> {
    node.is(&ASSIGNMENTS).then(|| node.tokens_and_children().collect::<Vec<_>>().try_into().ok())?
}

/// The expression inside any round brackets.
pub(crate) fn unbracketed(mut node: Node<'_>) -> Node<'_> {
    while node.is(&["parenthesized_expression", "condition_clause"])
        && let Some(inner) = node.children().last()
    {
        node = inner;
    }
    node
}

/// What a branch or a loop tests, without its brackets.
pub(crate) fn condition(node: Node<'_>) -> Option<Node<'_>> {
    let test = match (node.language(), node.kind()) {
        (Language::Python, "conditional_expression") => node.children().nth(1),
        (Language::Python, "if_clause") => node.children().next(),
        _ if node.kind().starts_with("switch") || node.kind().starts_with("preproc") => None,
        _ => node.field("condition"),
    };
    let is_expression = |it: &Node| !it.kind().starts_with("let_") && !it.is(&["declaration"]);
    test.map(unbracketed).filter(is_expression)
}

/// Whether its value is true or false by its form.
pub(crate) fn is_test(node: Node) -> bool {
    let node = unbracketed(node);
    matches!(Binding::of(node), Binding::Or | Binding::And | Binding::Comparison)
        || (node.is(&["unary_expression"]) && node.text().starts_with('!'))
}

/// Whether it is written to, or has its address taken, where it stands.
pub(crate) fn is_target(node: Node) -> bool {
    node.parent().is_some_and(|outer| match outer.kind() {
        "update_expression" | "pattern_list" | "tuple_pattern" | "delete_statement" => true,
        "pointer_expression" | "reference_expression" => outer.text().starts_with('&'),
        "parenthesized_expression" => is_target(outer),
        "for_statement" | "for_in_clause" => node.role() == "left",
        "binary_expression" => node.role() == "right" && outer.field_text("operator") == ">>",
        _ => outer.is(&ASSIGNMENTS) && node.role() == "left",
    })
}

/// Whether working it out changes nothing.
pub(crate) fn is_pure(node: Node) -> bool {
    node.subtree().all(|part| {
        !part.is(&ASSIGNMENTS)
            && !part.is(&["update_expression", "named_expression", "yield"])
            && !matches!(part.text(), "cin" | "cout")
            && part.callee().is_none_or(|name| PURE_CALLS.contains(&name))
    })
}

/// Whether it is part of a subscript or of an array's size, where only whole numbers may be.
pub(crate) fn is_in_subscript(node: Node) -> bool {
    let mut layers = std::iter::once(node).chain(node.ancestors());
    layers.any(|it| matches!(it.role(), "index" | "indices" | "size" | "dimensions"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::syntax::Tree;

    #[test]
    fn a_sum_gets_brackets_only_where_it_needs_them() {
        let tree = Tree::of("python", "f(x, x + 2, 2 - x, x * 2, x < 2, x.y, a[x], x[a], -x)");
        let places = tree.nodes().filter(|node| node.text() == "x");
        let bracketed = |node| Binding::Sum.fitted(node, "a + b").starts_with('(');
        assert_eq!(
            places.map(bracketed).collect::<Vec<_>>(),
            [false, false, true, true, false, true, false, true, true]
        );
    }
}
