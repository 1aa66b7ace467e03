//! `output`: how a number is turned into text, and which values fill a format.

use regex::regex;

use super::clues::Clues;
use super::mutation::{Mutation, Operator, quoted};
use super::wording::reworded;
use crate::code::outline::{Base, Binding, Literal, Outline, Piece, binary, is_print};
use crate::code::syntax::{Edit, Language, Node};

const DECIMALS: &str = "the wrong number of decimals";
const MISMATCH: &str = "a format that does not fit its value";

pub(super) fn mends(outline: &Outline, clues: &Clues) -> Vec<Mutation> {
    let literals: Vec<_> = outline.literals.iter().filter(|it| !it.is_scanned()).collect();
    let mut all = Vec::new();
    for places in clues.precisions() {
        let rewrite = |hole: &str| with_precision(hole, places);
        all.extend(everywhere(
            &literals,
            &rewrite,
            DECIMALS,
            "does not print as many decimals as the answer has",
        ));
        let prints = outline.statements.iter().filter(|&&it| is_print(it));
        all.extend(prints.flat_map(|&print| rounded(outline, print, places)));
    }
    let width = clues.padded_width();
    let rewrite = |hole: &str| with_width(hole, width);
    all.extend(everywhere(
        &literals,
        &rewrite,
        "numbers padded wrongly",
        "does not pad its numbers as the answer does",
    ));
    for literal in literals.into_iter().filter(|it| it.is_printed()) {
        all.extend(other_conversions(outline, literal));
        all.extend(missing_value(outline, literal));
    }
    all
}

/// Rewrites each hole alone, the holes of each literal, and those of all literals.
fn everywhere(
    literals: &[&Literal],
    rewrite: &dyn Fn(&str) -> Option<String>,
    mistake: &'static str,
    fault: &str,
) -> Vec<Mutation> {
    let changed = |literal: &Literal, only: Option<usize>| {
        let piece = |(index, piece): (usize, &Piece)| match piece {
            Piece::Hole(hole) if only.is_none_or(|it| it == index) => {
                rewrite(hole).map_or(piece.clone(), Piece::Hole)
            }
            _ => piece.clone(),
        };
        let pieces: Vec<_> = literal.pieces.iter().enumerate().map(piece).collect();
        Some(
            reworded(literal, &pieces)?
                .because(mistake, format!("{} {fault}.", quoted(literal.node))),
        )
    };
    let mut all: Vec<_> = literals.iter().filter_map(|literal| changed(literal, None)).collect();
    all.extend(Mutation::together(&all));
    for literal in literals {
        all.extend((0..literal.pieces.len()).filter_map(|index| changed(literal, Some(index))));
    }
    all
}

fn with_precision(hole: &str, places: usize) -> Option<String> {
    match hole.strip_prefix('{') {
        Some(inside) => Some(format!(
            "{{{}:.{places}{}}}",
            inside.split([':', '}']).next()?,
            if inside.contains("f}") || inside.len() > 1 && !inside.starts_with(':') {
                "f"
            } else {
                ""
            }
        )),
        None => hole
            .ends_with(['f', 'g', 'e'])
            .then(|| format!("%.{places}{}f", if hole.contains('L') { "L" } else { "" })),
    }
}

fn with_width(hole: &str, width: Option<usize>) -> Option<String> {
    let width = width.map_or(String::new(), |width| format!("0{width}"));
    match hole.strip_prefix('{') {
        Some(_) if width.is_empty() => None,
        Some(inside) => Some(format!("{{{}:{width}}}", inside.split([':', '}']).next()?)),
        None => {
            regex!(r"(?:l*[diu]|\.0f)$").find(hole).map(|kind| format!("%{width}{}", kind.as_str()))
        }
    }
}

/// Prints with a fixed number of decimals where the language's plain print has no format.
fn rounded(outline: &Outline, print: Node, places: usize) -> Vec<Mutation> {
    let call = print.children().next().unwrap_or(print);
    let values = call
        .arguments()
        .filter(|it| !it.kind().contains("string") && !it.is(&["keyword_argument"]));
    let in_place = |node: Node, text: String| Mutation::in_place(Operator::Output, node, &text);
    let all: Vec<_> = match outline.language {
        Language::Python => {
            let plain = values.map(|it| {
                it.arguments()
                    .next()
                    .filter(|_| it.callee() == Some("round"))
                    .map_or((it, it), |inner| (it, inner))
            });
            plain
                .map(|(whole, it)| in_place(whole, format!("f\"{{{}:.{places}f}}\"", it.text())))
                .collect()
        }
        Language::Java => {
            let last =
                values.flat_map(|it| [Some(it), binary(it).map(|[.., right]| right)]).flatten();
            let numbers = last.filter(|&it| outline.scope.class_of(it).is_numeric());
            numbers
                .map(|it| in_place(it, format!("String.format(\"%.{places}f\", {})", it.text())))
                .collect()
        }
        Language::Cpp => {
            let stream = print.subtree().find(|it| it.text().ends_with("cout"));
            let fixed = |it: Node| {
                in_place(it, format!("{} << std::fixed << std::setprecision({places})", it.text()))
            };
            stream.map(|it| fixed(it).including(outline.tree, "iomanip")).into_iter().collect()
        }
        _ => Vec::new(),
    };
    let cause = format!("{} does not print as many decimals as the answer has.", quoted(print));
    all.into_iter().map(|it| it.costing(2).because(DECIMALS, &cause)).collect()
}

/// Another conversion for each value of a `printf`, and no `&` in front of it.
fn other_conversions(outline: &Outline, literal: &Literal) -> Vec<Mutation> {
    let holes = literal.pieces.iter().enumerate().filter(|(_, piece)| piece.is_hole());
    let mut all = Vec::new();
    for ((index, _), value) in holes.zip(literal.values()) {
        let class = outline.scope.class_of(value);
        let conversions: &[&str] = match (class.base, class.depth) {
            (Base::Real, 0) => &["%f", "%g", "%.0f"],
            (Base::Character, 1) => &["%s"],
            _ => &["%d", "%lld", "%ld", "%c"],
        };
        let cause = format!(
            "The format in {} does not fit the type of {}.",
            quoted(literal.node),
            quoted(value)
        );
        for &conversion in conversions {
            let mut pieces = literal.pieces.clone();
            pieces[index] = Piece::Hole(conversion.to_owned());
            all.extend(
                reworded(literal, &pieces).map(|it| it.costing(2).because(MISMATCH, &cause)),
            );
        }
        if let Some(plain) = value.text().strip_prefix('&') {
            let cause = format!("{} is the variable's address, not its value.", quoted(value));
            all.push(
                Mutation::in_place(Operator::Output, value, plain)
                    .because("an address printed for a value", cause),
            );
        } else if class.base == Base::Integer && class.depth == 0 {
            let real = format!("(double){}", Binding::Prefix.operand(value));
            all.push(
                Mutation::in_place(Operator::Output, value, &real)
                    .costing(4)
                    .because(MISMATCH, cause),
            );
        }
    }
    all
}

/// A value for a hole that has none, and a hole for a name that was printed as text.
fn missing_value(outline: &Outline, literal: &Literal) -> Vec<Mutation> {
    let Some(call) = literal.call.filter(|_| literal.callee() == "printf") else {
        return Vec::new();
    };
    let end = call.range().end - 1;
    let cause = format!("{} is not given the value that should be printed.", quoted(call));
    let mut all = Vec::new();
    for name in outline.scope.visible_at(end).into_iter().filter(|it| !it.is_constant) {
        let value = Edit::new(end..end, format!(", {}", name.text()));
        let change = format!("also pass {}", name.text());
        let passed = Mutation::new(Operator::Output, call, change, vec![value])
            .spanning(call)
            .because("a value left out of a print", &cause);
        let (holes, values) = (literal.holes().count(), literal.values().len());
        let word = Piece::all_of(name.text());
        if holes > values {
            all.push(passed);
        } else if let Some(at) =
            literal.pieces.windows(word.len()).position(|it| it == word).filter(|_| holes == 0)
        {
            let hole =
                Piece::Hole(if name.class.base == Base::Real { "%f" } else { "%d" }.to_owned());
            let pieces =
                [&literal.pieces[..at], &[hole], &literal.pieces[at + word.len()..]].concat();
            all.extend(reworded(literal, &pieces).map(|format| passed.with(&format).costing(3)));
        }
    }
    all
}
