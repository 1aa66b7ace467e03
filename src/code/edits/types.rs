//! `type`: a variable, a division or an array that cannot hold what it has to.

use regex::regex;

use super::boundary::plus;
use super::mutation::{Mutation, Operator, quoted};
use super::reading::scanned_as;
use crate::code::outline::{
    Base, Binding, Class, Name, Outline, Piece, binary, is_in_subscript, is_number,
};
use crate::code::syntax::{Language, Node, integer};

const TOO_SMALL: &str = "a type that is too small";
const FRACTION: &str = "a fraction lost in whole numbers";

pub(super) fn mends(outline: &Outline) -> Vec<Mutation> {
    let mut all = declarations(outline);
    for node in outline.code() {
        all.extend(casts(outline, node));
    }
    all.extend(outline.tree.nodes().flat_map(larger_array));
    all
}

/// What a type may have been meant to be, with the mistake that it would be.
fn alternatives(outline: &Outline, written: &str) -> Vec<(&'static str, &'static str)> {
    let language = outline.language;
    let wide = if language == Language::Java { "long" } else { "long long" };
    match written {
        "int" | "long" | "long int" | "short" if written != wide => {
            // Old C has no `long long`.
            let old = (language == Language::C && written == "int").then_some(("long", TOO_SMALL));
            // Where the program works in `float`, the answers may have been rounded in that too.
            let mut types = outline.scope.names.iter().filter_map(|it| it.written);
            let single = types.any(|it| it.text() == "float").then_some(("float", FRACTION));
            [(wide, TOO_SMALL)]
                .into_iter()
                .chain(old)
                .chain([("double", FRACTION)])
                .chain(single)
                .collect()
        }
        "unsigned" | "unsigned int" | "size_t" => vec![(wide, "a type that cannot be negative")],
        "float" => vec![("double", "a type that is not precise enough"), ("int", "the wrong type")],
        "double" => vec![("float", "the wrong type"), (wide, "the wrong type")],
        "char" => vec![("int", TOO_SMALL)],
        "i32" | "u32" | "i16" | "u8" => vec![("i64", TOO_SMALL)],
        "f32" => vec![("f64", "a type that is not precise enough")],
        _ => Vec::new(),
    }
}

/// Another type for each declaration and result, and for all of one type at once.
fn declarations(outline: &Outline) -> Vec<Mutation> {
    let functions = outline.functions.iter().filter(|it| it.name != "main");
    let results = functions.filter_map(|it| it.node.field("type").or(it.node.field("return_type")));
    let mut sites: Vec<_> =
        outline.scope.names.iter().filter_map(|it| it.written).chain(results).collect();
    sites.dedup();
    let mut all = Vec::new();
    for (index, &site) in sites.iter().enumerate() {
        let alike: Vec<_> = sites.iter().copied().filter(|it| it.text() == site.text()).collect();
        for (other, mistake) in alternatives(outline, site.text()) {
            let line = site
                .parent()
                .map_or("", |it| it.text().split(['{', '=']).next().unwrap_or_default());
            let cause = format!(
                "The type `{}` cannot hold every value that is needed in `{}`.",
                site.text(),
                line.trim_end_matches([';', ' ', '\n'])
            );
            let operator = if mistake == TOO_SMALL { Operator::Narrow } else { Operator::Type };
            let retyped = |sites: &[Node]| {
                Mutation { operator, ..retyped(outline, sites, other) }.because(mistake, &cause)
            };
            let fits = |sites: &[Node]| {
                !matches!(other, "double" | "float")
                    || !sites.iter().any(|&it| needs_whole(outline, it))
            };
            all.extend(fits(&[site]).then(|| retyped(&[site]).costing(3)));
            if alike.len() > 1
                && fits(&alike)
                && !sites[..index].iter().any(|it| it.text() == site.text())
            {
                all.push(retyped(&alike).costing(4));
            }
        }
    }
    all
}

/// Whether a variable of this declaration is a subscript, or has a remainder taken.
fn needs_whole(outline: &Outline, written: Node) -> bool {
    let is_use =
        |node: Node| outline.scope.resolve(node).is_some_and(|it| it.written == Some(written));
    let needs = |node: &Node| {
        matches!(node.field_text("operator"), "%" | "%=" | "&" | "<<" | ">>" if !is_stream(*node))
            || matches!(node.role(), "index" | "indices" | "size")
            || node.kind().starts_with("switch")
    };
    outline.code().filter(needs).flat_map(Node::subtree).any(is_use)
}

fn is_stream(node: Node) -> bool {
    regex!(r"^(?:std::)?c(?:in|out)").is_match(node.text())
}

/// Changes types, and the formats that read and print the variables which have them.
fn retyped(outline: &Outline, sites: &[Node], other: &str) -> Mutation {
    let whole = sites[0].parent().filter(|it| !it.is_function()).unwrap_or(sites[0]);
    let mut mutation = Mutation::within(Operator::Type, whole, sites[0], other);
    mutation.edits = sites.iter().map(|site| site.replaced_by(other)).collect();
    let is_changed = |name: &Name| name.written.is_some_and(|it| sites.contains(&it));
    let uses_changed = |value: &Node| {
        let subscripts = value.subtree().filter(|it| it.role() != "index");
        let calls = |callee| {
            sites
                .iter()
                .filter_map(|it| it.parent())
                .any(|it| it.is_function() && it.field_text("declarator").starts_with(callee))
        };
        value.callee().is_some_and(calls)
            || subscripts.filter_map(|part| outline.scope.resolve(part)).any(is_changed)
    };
    for literal in outline.literals.iter().filter(|_| outline.language.is_c_family()) {
        let mut values = literal.values().into_iter();
        let convert = |piece: &Piece| match (piece, scanned_as(other, false)) {
            (Piece::Hole(hole), Some(letters))
                if values.next().as_ref().is_some_and(uses_changed) =>
            {
                let is_printed_real = !literal.is_scanned() && letters.ends_with('f');
                let stays = hole.ends_with(['c', 's']) || (is_printed_real && hole.ends_with('f'));
                let letters = if is_printed_real { "f" } else { letters };
                Piece::Hole(if stays {
                    hole.clone()
                } else {
                    regex!("(?:\\.[0-9]*)?[a-zL]+$").replace(hole, letters).into_owned()
                })
            }
            _ => piece.clone(),
        };
        mutation
            .edits
            .extend(literal.changed_to(&literal.pieces.iter().map(convert).collect::<Vec<_>>()));
    }
    mutation
}

/// A division that keeps its fraction, a product that does not overflow, a value without its fraction.
fn casts(outline: &Outline, node: Node) -> Option<Mutation> {
    let class = |node| outline.scope.class_of(node);
    let [left, operator, right] = binary(node)?;
    let is_whole = |it: Class| it.is_whole() && it.base != Base::Unknown;
    let cast = |to: &str| format!("({to}){}", Binding::Prefix.operand(left));
    let is_under_remainder =
        node.ancestors().take(3).filter_map(binary).any(|it| it[1].text() == "%");
    if matches!(outline.language, Language::Python | Language::Rust)
        || !is_whole(class(left))
        || !is_whole(class(right))
    {
        return None;
    }
    let (place, text, mistake, fault) = match operator.text() {
        "/" if is_under_remainder || is_in_subscript(node) => return None,
        "/" if is_number(right) => (
            right,
            format!("{}.0", right.text()),
            FRACTION,
            "divides whole numbers, so the fraction is thrown away",
        ),
        "/" => (
            left,
            cast("double"),
            FRACTION,
            "divides whole numbers, so the fraction is thrown away",
        ),
        "*" if !is_number(right) => {
            let wide = if outline.language == Language::Java { "long" } else { "long long" };
            (
                left,
                cast(wide),
                TOO_SMALL,
                "is worked out in a type that is too small for the product",
            )
        }
        _ => return None,
    };
    let cause = format!("{} {fault}.", quoted(node));
    Some(Mutation::within(Operator::Type, node, place, &text).costing(2).because(mistake, cause))
}

/// One more element, as for a string's terminator, or many more.
fn larger_array(node: Node) -> Vec<Mutation> {
    let is_size = node.role() == "size"
        || node
            .parent()
            .is_some_and(|it| it.is(&["dimensions_expr"]) && it.children().next() == Some(node));
    let Some(array) = node.parent().filter(|_| is_size) else { return Vec::new() };
    let one_more = plus(node, 1);
    let many =
        integer(node.text()).map(|size| (size.max(10) * 100).min(size + 1_000_000).to_string());
    let larger = |(text, cost): (String, u8)| {
        let mutation = Mutation::within(Operator::Capacity, array, node, &text);
        mutation.costing(cost).because(
            "an array that is too small",
            format!("{} has too few elements.", quoted(array)),
        )
    };
    [(one_more, 3)].into_iter().chain(many.map(|it| (it, 4))).map(larger).collect()
}
