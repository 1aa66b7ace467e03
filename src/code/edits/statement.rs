//! `statement`: one that is missing, one too many, or one in the wrong place.

use super::mutation::{Cost, Mutation, Operator, brief, quoted};
use super::variable::nearby;
use crate::code::outline::{
    Base, Gap, Name, Outline, is_block, is_declaration, is_exit, is_print, is_statement,
};
use crate::code::syntax::{Edit, Language, Node};

/// A longer statement is not moved or dropped, since no mend may change more lines.
const MOST_LINES: usize = 5;
/// In a long function, a statement is moved or copied only this many lines.
const FARTHEST: usize = 25;

pub(super) fn mends(outline: &Outline) -> Vec<Mutation> {
    let mut all = first_values(outline);
    let short = outline.statements.iter().filter(|it| it.text().lines().count() <= MOST_LINES);
    for &statement in short.filter(|&&it| !is_declaration(it) && it.text() != ";") {
        all.push(dropped(outline, statement));
        all.extend(returned(outline, statement));
        all.extend(outline.gaps.iter().flat_map(|&gap| moved_or_copied(outline, statement, gap)));
    }
    for &gap in &outline.gaps {
        all.extend(exits(outline, gap));
        all.extend(
            nearby(outline, gap.offset()).into_iter().flat_map(|name| updates(outline, gap, name)),
        );
    }
    all
}

fn first_values(outline: &Outline) -> Vec<Mutation> {
    let unset = outline
        .tree
        .unset_locals()
        .into_iter()
        .filter(|it| !it.declarator.is(&["pointer_declarator"]));
    let mut all = Vec::new();
    for variable in unset {
        let (node, cause) = (
            variable.declarator,
            format!("{} is used before it has been given a value.", quoted(variable.name)),
        );
        let is_sized_late =
            |it: Node| outline.scope.resolve(it).is_some_and(|name| !name.is_constant);
        let values: &[&str] = match node.is(&["array_declarator"]) {
            true if node.subtree().any(is_sized_late) => &[],
            true => &["{0}"],
            false => &["0", "1"],
        };
        let set = |value| {
            Mutation::replacing(Operator::Reset, node, &format!("{} = {value}", node.text()))
        };
        all.extend((2..).zip(values).map(|(cost, value)| {
            set(value).costing(cost).because("a variable with no first value", &cause)
        }));
    }
    all
}

fn dropped(outline: &Outline, statement: Node) -> Mutation {
    let mutation = Mutation::removing(Operator::Statement, outline.tree, statement);
    let own = quoted(statement);
    match statement {
        _ if is_print(statement) => Mutation { operator: Operator::Output, ..mutation }
            .costing(2 + Cost::from(statement.is_conditional()))
            .because(
                "extra text in the output",
                format!("{own} prints something that the answer does not have."),
            ),
        _ if is_exit(statement) => mutation
            .costing(3)
            .because("leaving too early", format!("{own} leaves before the work is done.")),
        _ => mutation
            .costing(3)
            .because("a statement too many", format!("{own} should not happen here.")),
    }
}

/// `return` in front of a call whose result is lost.
fn returned(outline: &Outline, statement: Node) -> Option<Mutation> {
    let call = statement.children().next().filter(|_| statement.is(&["expression_statement"]))?;
    let is_own =
        outline.functions.iter().any(|it| call.callee() == Some(it.name) && gives_value(it.node));
    let is_formula = outline.language == Language::Python
        && call.callee().is_none()
        && !call.kind().contains("assignment");
    gives_value(statement.function()?).then_some(()).filter(|()| is_own || is_formula)?;
    let mutation = Mutation::replacing(
        Operator::Statement,
        statement,
        &format!("return {}", statement.text()),
    );
    Some(mutation.costing(2).because(
        "a result that is thrown away",
        format!("The result of {} is not passed on.", quoted(call)),
    ))
}

fn gives_value(function: Node) -> bool {
    match function.language() {
        Language::Python => true,
        Language::Rust => function.field("return_type").is_some(),
        _ => function.field_text("type") != "void",
    }
}

/// The statements that hold it, from the innermost.
fn nesting(statement: Node<'_>) -> Vec<Node<'_>> {
    statement.ancestors().filter(|&it| is_statement(it)).collect()
}

fn moved_or_copied(outline: &Outline, statement: Node, gap: Gap) -> Vec<Mutation> {
    let target = gap.neighbour;
    let mut names = statement.subtree().filter_map(|it| outline.scope.resolve(it));
    let is_usable =
        |name: &Name| statement.holds(name.node) || outline.scope.reaches(name, gap.offset());
    let leaves_loop = statement.subtree().any(|it| it.is(&["break", "continue"]));
    if statement.holds(target)
        || statement.function() != target.function()
        || statement.line().abs_diff(gap.line()) > FARTHEST
        || (leaves_loop && !gap.is_in_loop())
        || !names.all(is_usable)
    {
        return Vec::new();
    }
    let Some(copy) = Mutation::adding(Operator::Statement, gap, &outline.tree.dedented(statement))
    else {
        return Vec::new();
    };
    let (start, end) = (statement.range().start, statement.range().end);
    let passed = gap.offset().min(end)..gap.offset().max(start);
    let is_passed = |it: &&Node| {
        passed.contains(&it.range().start) && it.range().end <= passed.end && **it != statement
    };
    let distance = outline.statements.iter().filter(is_passed).count();
    let (from, to) = (nesting(statement), nesting(target));
    let own = quoted(statement);
    let place = |outer: Node| {
        if outer.is_loop() || outer.text().starts_with("for ") || outer.text().starts_with("while ")
        {
            "loop"
        } else {
            "branch"
        }
    };
    let (mistake, cause) = match (
        from.iter().rfind(|it| !to.contains(it)),
        to.iter().rfind(|it| !from.contains(it)),
    ) {
        (Some(&outer), None) => (
            "a statement inside the wrong block",
            format!(
                "{own} is inside the {} on line {}, and does not belong there.",
                place(outer),
                outer.line()
            ),
        ),
        (None, Some(&outer)) => (
            "a statement outside its block",
            format!(
                "{own} is outside the {} on line {}, and belongs inside it.",
                place(outer),
                outer.line()
            ),
        ),
        _ => ("statements in the wrong order", format!("{own} happens at the wrong moment.")),
    };
    let is_same_block = statement.parent() == target.parent();
    let cost = match distance {
        0 if is_same_block => return Vec::new(),
        0 => 2,
        1..=2 => 4,
        _ if from.len() != to.len() && from.len().min(to.len()) <= 1 => 5,
        _ => 7,
    };
    let mut moved = Mutation::removing(Operator::Statement, outline.tree, statement);
    // Where a branch has nothing else, it goes too.
    if let Some(branch) = statement
        .parent()
        .filter(|it| is_block(*it) && it.children().count() == 1)
        .and_then(Node::parent)
        .filter(|it| it.is(&["else_clause"]))
    {
        moved.edits[0] = Edit::new(outline.tree.extent(branch), "");
        moved = moved.spanning(branch.parent().unwrap_or(branch));
    }
    moved.change = format!(
        "move {} {} line {}",
        brief(statement.text()),
        if gap.is_after { "after" } else { "before" },
        target.line()
    );
    let mut all = vec![moved.with(&copy).costing(cost).because(mistake, cause)];
    if !statement.text().contains('\n') {
        all.push(copy.costing(6).because(
            "a missing statement",
            format!(
                "Something that the program does elsewhere is missing before line {}.",
                gap.line()
            ),
        ));
    }
    all
}

/// A missing `break`, `continue` or `return`.
fn exits(outline: &Outline, gap: Gap) -> Vec<Mutation> {
    let language = outline.language;
    let holder = nesting(gap.neighbour).first().copied();
    let is_end = gap.is_after && holder.is_none();
    let is_branch_end = gap.is_after && holder.is_some_and(|it| !it.is_loop());
    let is_case = gap
        .neighbour
        .parent()
        .is_some_and(|it| it.kind().starts_with("case_") || it.kind().starts_with("switch_"));
    let mut all = Vec::new();
    let mut add = |code: &str, cost: Cost, mistake, cause: &str| {
        let added = Mutation::adding(Operator::Statement, gap, &language.statement(code));
        all.extend(added.map(|it| it.costing(cost).because(mistake, cause)));
    };
    if gap.is_after && is_case {
        add("break", 1, "a case that falls through", "This case runs on into the next one.");
    } else if is_branch_end && gap.is_in_loop() {
        add(
            "break",
            3,
            "a loop that goes on too long",
            "The loop goes on here, when its work is done.",
        );
        add(
            "continue",
            4,
            "a loop that goes on too long",
            "The rest of the turn runs here, and it should not.",
        );
    }
    let Some(function) = gap.neighbour.function().filter(|_| is_end || is_branch_end) else {
        return all;
    };
    let cost = if is_end { 2 } else { 4 };
    let (mistake, cause) = match is_end {
        true => {
            ("a missing return", "The function can reach its end here without returning a value.")
        }
        false => ("a missing return", "The function goes on here, when it has its result."),
    };
    if !gives_value(function) {
        add("return", cost, mistake, cause);
        return all;
    }
    let names = nearby(outline, gap.offset());
    let mut values = vec!["0".to_owned(), "1".to_owned()];
    if language != Language::C {
        values.extend([false, true].map(|it| language.truth(it).to_owned()));
    }
    let is_python = language == Language::Python;
    values.extend(names.iter().filter(|it| it.class.depth == 0).map(|it| it.text().to_owned()));
    values.extend(
        names
            .iter()
            .filter(|it| is_python && it.is_parameter)
            .map(|it| format!("len({})", it.text())),
    );
    for (index, value) in values.iter().enumerate() {
        add(&format!("return {value}"), cost + Cost::from(index > 0), mistake, cause);
    }
    all
}

/// A missing reset of a variable, step of a counter, or print of a result.
fn updates(outline: &Outline, gap: Gap, name: &Name) -> Vec<Mutation> {
    let (language, own) = (outline.language, name.text());
    let mentions = |node: Node| node.subtree().any(|it| it.text() == own);
    let around = gap.neighbour.ancestors().find(|it| it.is_loop());
    let is_edge = gap.is_after
        || gap
            .neighbour
            .parent()
            .is_some_and(|it| it.children().next() == Some(gap.neighbour) || !is_block(it));
    let is_before_use = !gap.is_after && gap.neighbour.is_loop() && mentions(gap.neighbour);
    if name.is_constant || name.class.depth > 0 || name.class.base == Base::Other {
        return Vec::new();
    }
    let mut all = Vec::new();
    let mut add = |code: String, cost: Cost, mistake, fault: &str| {
        let added = Mutation::adding(Operator::Statement, gap, &code);
        all.extend(added.map(|it| it.costing(cost).because(mistake, format!("`{own}` {fault}."))));
    };
    let is_in_use = around.is_some_and(mentions);
    if is_before_use || (is_edge && is_in_use) {
        let values: &[&str] = match (language, name.class.base) {
            (Language::Python, _) => &["0", "1", "[]", "\"\"", "False"],
            (_, Base::Truth) => &[language.truth(false), language.truth(true)],
            _ => &["0", "1"],
        };
        let fault = if around.is_some() {
            "keeps its value from the turn before, and should start afresh here"
        } else {
            "has to be given a value here"
        };
        for (index, value) in values.iter().enumerate() {
            let cost = 3 + Cost::from(!is_before_use) + Cost::from(index > 1);
            add(
                language.statement(&format!("{own} = {value}")),
                cost,
                "a variable that is not reset",
                fault,
            );
        }
    }
    if gap.is_after && is_in_use && name.class.is_numeric() {
        let is_tested = around.and_then(|it| it.field("condition")).is_some_and(mentions);
        let steps = if matches!(language, Language::Python | Language::Rust) {
            [" += 1", " -= 1"]
        } else {
            ["++", "--"]
        };
        for step in steps {
            add(
                language.statement(&format!("{own}{step}")),
                if is_tested { 3 } else { 5 },
                "a counter that is not moved on",
                "should change here, and stays as it is",
            );
        }
    }
    if gap.is_after && name.class.is_numeric() {
        let holder = nesting(gap.neighbour).first().and_then(|it| it.field("condition"));
        let is_near = |it: &&Name| {
            [Some(gap.neighbour), holder]
                .into_iter()
                .flatten()
                .flat_map(Node::subtree)
                .any(|part| part.text() == it.text())
        };
        let others = nearby(outline, gap.offset()).into_iter().filter(is_near);
        for other in others.filter(|it| it.class.is_numeric() && it.text() != own).take(3) {
            for sign in ["=", "+="] {
                add(
                    language.statement(&format!("{own} {sign} {}", other.text())),
                    7,
                    "a missing statement",
                    "should change here, and stays as it is",
                );
            }
        }
    }
    if (gap.is_after || is_exit(gap.neighbour)) && around.is_none() && !name.is_parameter {
        let print = match (language, name.class.base) {
            (Language::C, Base::Real) => format!("printf(\"%f\\n\", {own});"),
            (Language::C, _) => format!("printf(\"%d\\n\", {own});"),
            (Language::Cpp, _) => format!("std::cout << {own} << \"\\n\";"),
            (Language::Python, _) => format!("print({own})"),
            (Language::Java, _) => format!("System.out.println({own});"),
            (Language::Rust, _) => format!("println!(\"{{}}\", {own});"),
        };
        add(print, 4, "a result that is not printed", "is worked out, and never printed here");
    }
    all
}
