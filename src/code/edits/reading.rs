//! `input`: `scanf` with the wrong format or without its `&`, and a line that is read wrongly.

use super::mutation::{Mutation, Operator, quoted};
use super::wording::reworded;
use crate::code::outline::{Base, Gap, Literal, Outline, Piece};
use crate::code::syntax::Node;

pub(super) fn mends(outline: &Outline) -> Vec<Mutation> {
    let formats: Vec<_> = outline.literals.iter().filter(|it| it.is_scanned()).collect();
    let mut all: Vec<_> = formats.iter().filter_map(|format| addresses(outline, format)).collect();
    all.extend(Mutation::together(&all));
    let plain: Vec<_> = formats.iter().filter_map(|format| fitting(outline, format, "")).collect();
    all.extend(Mutation::together(&plain).map(|it| it.costing(2)));
    all.extend(plain);
    all.extend(formats.iter().filter_map(|format| fitting(outline, format, " ")));
    all.extend(formats.iter().filter_map(|format| whole_line(format)));
    all.extend(outline.statements.iter().filter_map(|&it| without_line_break(outline, it)));
    all
}

fn whole_line(format: &Literal) -> Option<Mutation> {
    format.holes().eq(["%s"]).then_some(())?;
    let mutation = reworded(format, &[Piece::Character(' '), Piece::Hole(r"%[^\n]".to_owned())])?;
    let cause = "`%s` stops at the first space, so only one word of the line is read.";
    let mutation = Mutation { operator: Operator::Input, ..mutation };
    Some(mutation.costing(2).because("a word read for a line", cause))
}

fn without_line_break(outline: &Outline, statement: Node) -> Option<Mutation> {
    let call = statement.children().next().filter(|it| it.callee() == Some("fgets"))?;
    let line = call.arguments().next()?.text();
    let code = format!(r#"{line}[strcspn({line}, "\n")] = '\0';"#);
    let added = Mutation::adding(Operator::Input, Gap::after(outline.tree, statement), &code)?;
    let cause = format!("`fgets` leaves the line break at the end of `{line}`.");
    Some(
        added
            .including(outline.tree, "string.h")
            .costing(2)
            .because("a line break that is kept", cause),
    )
}

fn addresses(outline: &Outline, format: &Literal) -> Option<Mutation> {
    let is_value = |it: &Node| {
        let class = outline.scope.class_of(*it);
        class.depth == 0 && class.base != Base::Unknown
    };
    let values: Vec<_> = format.values().into_iter().filter(is_value).collect();
    let first = *values.first()?;
    let mut mutation = Mutation::in_place(Operator::Input, first, &format!("&{}", first.text()));
    mutation.edits = values.iter().map(|it| it.replaced_by(format!("&{}", it.text()))).collect();
    let cause = format!(
        "`scanf` is given the value of {}, but it needs to know where to store one.",
        quoted(first)
    );
    Some(mutation.because("`scanf` without an address", cause))
}

/// The plain format for the variables that are read, with `lead` in front of each conversion.
fn fitting(outline: &Outline, format: &Literal, lead: &str) -> Option<Mutation> {
    let conversion = |target: &Node| {
        let name = target.subtree().find_map(|part| outline.scope.resolve(part))?;
        let is_text = !target.text().starts_with('&') && outline.scope.class_of(*target).depth == 1;
        let hole = format!("%{}", scanned_as(name.written?.text(), is_text)?);
        Some([Piece::all_of(lead), vec![Piece::Hole(hole)]].concat())
    };
    let pieces = format.values().iter().map(conversion).collect::<Option<Vec<_>>>()?.concat();
    let mutation = reworded(format, &pieces).filter(|_| !pieces.is_empty())?;
    let cause = format!(
        "The format {} does not fit the input, or the variables that it fills.",
        quoted(format.node)
    );
    Some(
        Mutation { operator: Operator::Input, ..mutation }
            .costing(2)
            .because("the wrong format for `scanf`", cause),
    )
}

/// The letters by which `scanf` reads a type.
pub(super) fn scanned_as(written: &str, is_text: bool) -> Option<&'static str> {
    Some(match written.trim_end_matches(" int") {
        "char" if is_text => "s",
        "char" => "c",
        "int" => "d",
        "unsigned" => "u",
        "short" => "hd",
        "long" => "ld",
        "long long" => "lld",
        "float" => "f",
        "double" => "lf",
        "long double" => "Lf",
        _ => return None,
    })
}
