//! `arithmetic`: a formula with the wrong operator or grouping, or with a part too many or too few.

use super::boundary::plus;
use super::mutation::{Cost, Mutation, Operator, quoted};
use crate::code::outline::{
    Base, Binding, Outline, assignment, binary, is_number, is_target, is_test, unbracketed,
};
use crate::code::syntax::{Language, Node};

const FORMULA: &str = "a wrong formula";

pub(super) fn mends(outline: &Outline) -> Vec<Mutation> {
    let mut all = operators(outline);
    for node in outline.code() {
        all.extend(rearranged(outline, node));
        all.extend(shortened(outline, node));
        if is_value(outline, node) {
            all.extend(adjusted(outline, node));
        }
    }
    all
}

/// Each arithmetic operator in the place of each other.
pub(super) fn operators(outline: &Outline) -> Vec<Mutation> {
    let mut all = Vec::new();
    for node in outline.code() {
        let update = node.tokens_and_children().find(|it| it.is(&["++", "--"]));
        let parts = binary(node).or(assignment(node));
        let Some(operator) = parts.map(|[_, operator, _]| operator).or(update) else { continue };
        let classes: Vec<_> = node.children().map(|part| outline.scope.class_of(part)).collect();
        let is_python = outline.language == Language::Python;
        if !is_python && !classes.iter().all(|class| class.is_numeric()) {
            continue;
        }
        let is_whole = classes.iter().all(|class| class.is_whole());
        let cause = match operator.text() {
            "=" => format!("{} throws away the old value, which is still needed.", quoted(node)),
            _ => format!("{} uses the wrong operation.", quoted(node)),
        };
        let others = other_operators(operator.text(), is_python).iter();
        for &(other, cost) in others.filter(|(other, _)| is_whole || !other.starts_with('%')) {
            let mutation = Mutation::within(Operator::Arithmetic, node, operator, other);
            all.push(mutation.costing(cost).because("the wrong operator", &cause));
        }
    }
    all
}

fn other_operators(operator: &str, is_python: bool) -> &'static [(&'static str, Cost)] {
    match operator {
        "+" => &[("-", 2), ("*", 3)],
        "-" => &[("+", 2), ("/", 4), ("%", 4)],
        "*" if is_python => &[("+", 3), ("**", 3), ("/", 3), ("//", 4)],
        "*" => &[("+", 3), ("/", 3)],
        "/" if is_python => &[("//", 1), ("%", 3), ("*", 3)],
        "/" => &[("%", 2), ("*", 3), ("-", 4)],
        "//" => &[("/", 1), ("%", 2), ("*", 4)],
        "%" if is_python => &[("//", 2), ("/", 4)],
        "%" => &[("/", 2)],
        "^" if is_python => &[("**", 1)],
        "**" => &[("*", 3)],
        "++" => &[("--", 2)],
        "--" => &[("++", 2)],
        "=" if is_python => &[("+=", 3), ("*=", 4), ("|=", 4), ("&=", 4)],
        "=" => &[("+=", 3), ("*=", 4)],
        "+=" => &[("=", 3), ("-=", 3), ("*=", 3)],
        "-=" => &[("+=", 3), ("=", 4)],
        "*=" => &[("+=", 3), ("=", 4)],
        "/=" if is_python => &[("//=", 1), ("%=", 3)],
        "/=" | "//=" => &[("%=", 3)],
        "%=" if is_python => &[("//=", 3)],
        "%=" => &[("/=", 3)],
        _ => &[],
    }
}

/// Whether it is a whole number or formula where it stands, not the name of a call or a target.
pub(super) fn is_value(outline: &Outline, node: Node) -> bool {
    let is_read = outline.scope.resolve(node).is_some()
        || node.subscripted().is_some()
        || node.callee().is_some()
        || node.is(&["field_expression", "field_access", "attribute"])
        || (binary(node).is_some() && !is_test(node));
    let is_used = node.parent().is_some_and(|outer| {
        !outer.is(&["expression_statement", "block", "for_statement"]) || node.role() == "right"
    });
    is_read && is_used && !is_target(node) && !matches!(node.role(), "function" | "declarator")
}

/// The operands the other way round, or grouped differently.
fn rearranged(outline: &Outline, node: Node) -> Vec<Mutation> {
    let Some([left, operator, right]) = binary(node) else { return Vec::new() };
    let (own, binding) = (operator.text(), Binding::of(node));
    let mut all = Vec::new();
    let mut add = |text: String, cost, mistake, fault: &str| {
        let mutation = Mutation::replacing(Operator::Arithmetic, node, &text);
        all.push(mutation.costing(cost).because(mistake, format!("{} {fault}.", quoted(node))));
    };
    let is_joining = outline.language == Language::Python && own == "+";
    if matches!(own, "-" | "/" | "%" | "//" | "&&" | "and") || is_joining {
        let text = format!("{} {own} {}", right.text(), Binding::Atom.min(binding).operand(left));
        add(text, 3, "operands in the wrong order", "has its two sides in the wrong order");
    }
    if own == "^" && outline.language != Language::Python && right.text() == "2" {
        add(
            format!("({0} * {0})", left.text()),
            1,
            "`^` taken for a power",
            "is an exclusive or, not a power",
        );
    }
    let mut grouped =
        |text| add(text, 2, "missing brackets", "is not worked out in the order that was meant");
    let is_arithmetic = binding >= Binding::Sum;
    let is_mixed = |inner: Node| {
        (Binding::of(inner) >= Binding::Sum) == is_arithmetic
            && Binding::of(inner) != Binding::Comparison
            && binding != Binding::Comparison
            && binding != Binding::Bits
    };
    if let Some([first, inner, second]) =
        binary(unbracketed(left)).filter(|_| is_mixed(unbracketed(left)))
    {
        grouped(format!(
            "{} {} ({} {own} {})",
            first.text(),
            inner.text(),
            second.text(),
            right.text()
        ));
    }
    if let Some([first, inner, second]) =
        binary(unbracketed(right)).filter(|_| is_mixed(unbracketed(right)))
    {
        grouped(format!(
            "({} {own} {}) {} {}",
            left.text(),
            first.text(),
            inner.text(),
            second.text()
        ));
    }
    all
}

/// One part of an expression in the place of the whole.
fn shortened(outline: &Outline, node: Node) -> Vec<Mutation> {
    let class = outline.scope.class_of(node);
    let is_wrapper =
        node.is(&["unary_expression", "unary_operator", "cast_expression", "update_expression"]);
    let parts: Vec<_> = match binary(node) {
        Some([left, _, right]) if Binding::of(node) != Binding::Comparison => vec![left, right],
        Some(_) => Vec::new(),
        None if !is_value(outline, node) && !is_wrapper => Vec::new(),
        None if is_wrapper => {
            node.children().last().filter(|_| node.role() != "update").into_iter().collect()
        }
        None if outline.language == Language::Python => {
            node.subscripted().into_iter().chain(node.arguments().take(1)).collect()
        }
        None => node
            .subscripted()
            .and(node.children().last())
            .into_iter()
            .chain(node.arguments().take(1))
            .collect(),
    };
    let fits = |part: &Node| {
        let own = outline.scope.class_of(*part);
        is_test(node) || own.is_like(class) || (own.is_numeric() && class.is_numeric())
    };
    let (operator, mistake, fault) = match is_test(node) {
        true => (
            Operator::Condition,
            "a test with a part too many",
            "has a part that should not be tested",
        ),
        false => (Operator::Arithmetic, FORMULA, "has a part too many"),
    };
    let shorten = |part: Node| {
        let text = Binding::of(part).fitted(node, part.text());
        let mutation = Mutation::replacing(operator, node, &text).costing(match binary(node) {
            _ if is_number(part) => 4,
            Some([.., right]) if right.text() == "1" => 2,
            _ => 3,
        });
        mutation.because(mistake, format!("{} {fault}.", quoted(node)))
    };
    parts.into_iter().filter(fits).map(shorten).collect()
}

/// A value with a little arithmetic added.
fn adjusted(outline: &Outline, node: Node) -> Vec<Mutation> {
    let class = outline.scope.class_of(node);
    if !class.is_numeric()
        || matches!(node.role(), "object" | "argument" | "array")
        || node.parent().is_some_and(|it| it.is(&["field_expression"]))
        || node.parent().and_then(Node::subscripted) == Some(node)
    {
        return Vec::new();
    }
    let language = outline.language;
    let outer = node.ancestors().find(|it| !it.is(&["parenthesized_expression"]));
    // A whole formula is a likelier place than each name in it.
    let extra =
        Cost::from(outer.is_some_and(|it| Binding::of(it) >= Binding::Sum && binary(it).is_some()));
    let is_summed = outer.is_some_and(|it| Binding::of(it) == Binding::Sum);
    let mut all = Vec::new();
    let mut add = |text: String, binding: Binding, cost: Cost, mistake, fault: &str| {
        let mutation = Mutation::in_place(Operator::Arithmetic, node, &binding.fitted(node, &text));
        all.push(
            mutation.costing(cost + extra).because(mistake, format!("{} {fault}.", quoted(node))),
        );
    };
    let (factor, term) = (Binding::Product.operand(node), Binding::Sum.operand(node));
    if !is_summed {
        add(plus(node, 1), Binding::Sum, 3, "a value that is off by one", "is one too small here");
        add(plus(node, -1), Binding::Sum, 3, "a value that is off by one", "is one too large here");
    }
    let wrong = "is not the value that is needed here";
    let divided = if language == Language::Python { "//" } else { "/" };
    add(
        format!("-{}", Binding::Prefix.operand(node)),
        Binding::Prefix,
        5,
        "the wrong sign",
        "has the wrong sign here",
    );
    add(format!("{factor} {divided} 2"), Binding::Product, 5, FORMULA, wrong);
    add(format!("{factor} * 2"), Binding::Product, 5, FORMULA, wrong);
    add(format!("{factor} * {factor}"), Binding::Product, 6, FORMULA, wrong);
    if class.is_whole() {
        add(format!("{factor} % 10"), Binding::Product, 6, FORMULA, wrong);
    }
    if class.base == Base::Character
        || (language.is_c_family() && outline.tree.text().contains("getchar"))
    {
        add(
            format!("{term} - '0'"),
            Binding::Sum,
            4,
            "a character taken for its digit",
            "is the code of a character, not the digit that it shows",
        );
    }
    let others = outline.scope.visible_at(node.range().start);
    for other in others.iter().filter(|it| it.class.is_numeric() && extra == 0).take(8) {
        for sign in ["+", "-"] {
            add(format!("{term} {sign} {}", other.text()), Binding::Sum, 7, FORMULA, wrong);
        }
    }
    if extra == 0 && outer.is_some_and(|it| it.subscripted().is_none()) {
        all.push(absolute(outline, node, class.base));
    }
    all
}

fn absolute(outline: &Outline, node: Node, base: Base) -> Mutation {
    let (text, header) = match (outline.language, base) {
        (Language::Rust, _) => (format!("{}.abs()", Binding::Atom.operand(node)), ""),
        (Language::Java, _) => (format!("Math.abs({})", node.text()), ""),
        (Language::C | Language::Cpp, Base::Real) => (format!("fabs({})", node.text()), "math.h"),
        _ => (format!("abs({})", node.text()), "stdlib.h"),
    };
    let cause = format!("{} can be negative here, and only its size matters.", quoted(node));
    let mutation =
        Mutation::in_place(Operator::Arithmetic, node, &text).including(outline.tree, header);
    mutation
        .costing(if binary(node).is_some() { 3 } else { 4 })
        .because("a negative value left as it is", cause)
}
