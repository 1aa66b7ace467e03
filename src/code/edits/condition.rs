//! `condition` and `special-case`: a test that is missing, in whole or in part.

use super::mutation::{Cost, Mutation, Operator, brief, quoted};
use super::variable::nearby;
use crate::code::outline::{
    Base, Binding, Gap, Name, Outline, binary, condition, is_block, is_declaration, is_exit,
    is_print, is_pure, is_statement,
};
use crate::code::syntax::{Language, Node};

const EDGE: &str = "a missing special case";

pub(super) fn mends(outline: &Outline) -> Vec<Mutation> {
    let mut all = Vec::new();
    for test in outline.code().filter_map(condition) {
        let cause = format!("{} does not cover every case that matters.", quoted(test));
        for (part, cost) in tests(outline, test.range().start, test) {
            all.extend(
                joined(test, &part)
                    .map(|it| it.costing(cost).because("a test with a part missing", &cause)),
            );
        }
    }
    for &statement in &outline.statements {
        all.extend(guarded(outline, statement));
    }
    for &gap in outline.gaps.iter().filter(|gap| is_early(outline, **gap)) {
        all.extend(special_cases(outline, gap));
    }
    all
}

/// `test` with another part, either way round, since the first may protect the second.
pub(super) fn joined(test: Node, part: &str) -> impl Iterator<Item = Mutation> {
    let language = test.language();
    let (tight, loose) = (Binding::And.operand(test), Binding::Or.operand(test));
    let needs_guard = test
        .subtree()
        .any(|it| it.subscripted().is_some() || it.is(&["/", "%"]) || it.callee().is_some());
    let texts = [(language.and(), tight), (language.or(), loose)].map(|(joiner, own)| {
        match needs_guard && is_pure(test) {
            true => format!("{part} {joiner} {own}"),
            false => format!("{own} {joiner} {part}"),
        }
    });
    texts.into_iter().map(move |text| Mutation::replacing(Operator::Condition, test, &text))
}

/// Tests for the values at the edge of a name's range. Any other number would only fit a case.
pub(super) fn edges(language: Language, name: &Name) -> Vec<String> {
    let own = name.text();
    let mut all = Vec::new();
    if name.class.is_numeric() && name.class.base != Base::Character && !name.is_constant {
        all.extend(
            ["== 0", "!= 0", "== 1", "!= 1", "> 0", "< 0", "> 1", "< 2"]
                .map(|it| format!("{own} {it}")),
        );
    }
    if language == Language::Python {
        all.extend([format!("not {own}"), own.to_owned()]);
    }
    all
}

/// Simple tests that can be made at an offset, cheaper for the names that `about` uses.
fn tests(outline: &Outline, offset: usize, about: Node) -> Vec<(String, Cost)> {
    let names = nearby(outline, offset);
    let is_used = |name: &Name| about.subtree().any(|it| it.text() == name.text());
    let mut all = Vec::new();
    for name in &names {
        let cost = if is_used(name) {
            5
        } else if name.is_parameter {
            6
        } else {
            7
        };
        all.extend(edges(outline.language, name).into_iter().map(|test| (test, cost)));
        let others = names.iter().filter(|it| {
            is_used(name)
                && it.class.is_numeric()
                && name.class.is_numeric()
                && it.text() != name.text()
        });
        for other in others.take(6) {
            all.extend(
                ["<", "<=", "==", "!=", ">"]
                    .map(|sign| (format!("{} {sign} {}", name.text(), other.text()), 7)),
            );
        }
    }
    // A test that the program makes elsewhere, and what ends the input.
    let is_usable = |test: &Node| {
        let mut names = test.subtree().filter_map(|it| outline.scope.resolve(it));
        binary(*test).is_some()
            && Binding::of(*test) == Binding::Comparison
            && is_pure(*test)
            && !about.holds(*test)
            && names.all(|it| outline.scope.reaches(it, offset))
    };
    all.extend(outline.code().filter(is_usable).take(10).map(|test| (test.text().to_owned(), 6)));
    let characters = about
        .subtree()
        .filter_map(binary)
        .filter(|it| it[2].is(&["char_literal"]) || it[2].text() == "EOF");
    for name in characters
        .filter_map(|[left, ..]| left.subtree().find_map(|it| outline.scope.resolve(it)))
        .filter(|it| it.class.depth == 0)
        .take(1)
    {
        for (sign, end) in
            ["==", "!="].into_iter().flat_map(|sign| ["EOF", "'\\n'", "' '"].map(|end| (sign, end)))
        {
            all.push((format!("{} {sign} {end}", name.text()), 4));
        }
    }
    all
}

/// A statement that runs only if a test holds.
fn guarded(outline: &Outline, statement: Node) -> Vec<Mutation> {
    let is_simple = !statement.subtree().skip(1).any(is_statement) && !is_declaration(statement);
    let is_followed =
        !statement.parent().is_some_and(is_block) && statement.role() == "consequence";
    if !is_simple || is_followed || is_exit(statement) || outline.tree.indent(statement).is_none() {
        return Vec::new();
    }
    let around = statement.ancestors().find_map(condition).unwrap_or(statement);
    let cause = format!("{} runs in a case in which it should not.", quoted(statement));
    let guard = |(test, cost): (String, Cost)| {
        let edit =
            outline.tree.instead_of(statement, &outline.language.guarded(&test, statement.text()));
        let change = format!("{} only if {test}", brief(statement.text()));
        let mutation = Mutation::new(Operator::Condition, statement, change, vec![edit]);
        mutation
            .costing(cost + 2 - Cost::from(is_print(statement)))
            .because("a missing test", &cause)
    };
    tests(outline, statement.range().start, around)
        .into_iter()
        .filter(|(_, cost)| *cost <= 6)
        .map(guard)
        .collect()
}

/// Whether a function's work, or a program's after it has read, starts here.
fn is_early(outline: &Outline, gap: Gap) -> bool {
    let Some(block) = gap.neighbour.parent().filter(|it| it.parent().is_none_or(Node::is_function))
    else {
        return false;
    };

    let is_preparing = |node: Node| {
        !is_statement(node) || (!node.is_loop() && (node.reads_input() || is_declaration(node)))
    };
    let mut earlier = block.children().take_while(|&it| it != gap.neighbour);
    let is_python = outline.language == Language::Python;
    !gap.is_after && earlier.all(is_preparing) && (is_python || !is_preparing(gap.neighbour))
}

/// An early way out for nothing, zero or one, and a sign dropped.
fn special_cases(outline: &Outline, gap: Gap) -> Vec<Mutation> {
    let language = outline.language;
    let function = gap.neighbour.function();
    let is_main = function.is_none_or(|it| {
        it.text().split('(').next().is_some_and(|head| head.trim_end().ends_with("main"))
    });
    let mut ways: Vec<String> = Vec::new();
    if is_main {
        let stop = match language {
            Language::Python if function.is_none() => "\nraise SystemExit",
            Language::Python => "\nreturn",
            Language::C | Language::Cpp => " return 0;",
            _ => " return;",
        };
        let own = outline
            .fixed_prints()
            .filter(|it| it.function() == function && !it.text().contains('\n'))
            .map(|it| it.text().to_owned());
        let prints = own.take(4).chain(["0\\n", "1\\n"].map(|it| outline.print_text(it)));
        let is_braced = !matches!(language, Language::Python | Language::Rust);
        ways.extend(prints.map(|print| {
            if is_braced { format!("{{ {print}{stop} }}") } else { format!("{print}{stop}") }
        }));
    } else {
        let mut values = vec!["0", "1", language.truth(false), language.truth(true)];
        values.extend((language == Language::Python).then_some("[]"));
        values.dedup();
        ways.extend(values.into_iter().map(|value| language.statement(&format!("return {value}"))));
    }
    let mut all = Vec::new();
    let is_given = |name: &&Name| name.is_parameter || is_main;
    for name in nearby(outline, gap.offset()).into_iter().filter(is_given).take(4) {
        let own = name.text();
        for test in edges(language, name)
            .into_iter()
            .filter(|it| it.contains(" == ") || it.contains(" < ") || it.starts_with("not "))
        {
            let edge = if test.starts_with("not ") && !name.class.is_numeric() {
                format!("An empty or zero `{own}`")
            } else {
                format!("The smallest value of `{own}`")
            };
            let cause = format!("{edge} needs handling of its own, and gets none.");
            let added = ways.iter().filter_map(|way| {
                Mutation::adding(Operator::SpecialCase, gap, &language.guarded(&test, way))
            });
            all.extend(
                added.map(|it| it.costing(if is_main { 6 } else { 4 }).because(EDGE, &cause)),
            );
        }
        if name.class.is_numeric() && !name.is_constant {
            let flip = language
                .guarded(&format!("{own} < 0"), &language.statement(&format!("{own} = -{own}")));
            let cause =
                format!("`{own}` can be negative, and what follows is right only if it is not.");
            all.extend(
                Mutation::adding(Operator::SpecialCase, gap, &flip)
                    .map(|it| it.costing(4).because("a negative value left as it is", cause)),
            );
        }
    }
    all
}
