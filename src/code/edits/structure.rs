//! `structure`: braces, indentation, `else` and stray semicolons, which decide what belongs to what.

use super::mutation::{Mutation, Operator, quoted};
use crate::code::outline::{Gap, Outline, condition, is_block, is_declaration, is_statement};
use crate::code::syntax::{Edit, Language, Node};

pub(super) fn mends(outline: &Outline) -> Vec<Mutation> {
    let mut all = Vec::new();
    for &statement in &outline.statements {
        all.extend(stray_semicolon(statement));
        all.extend(braced(outline, statement));
        all.extend(shifted_brace(outline, statement));
        all.extend(made_else(outline, statement));
        all.extend(other_keyword(statement));
        all.extend(reindented(outline, statement));
    }
    for node in outline.code() {
        all.extend(without_else(outline, node));
        all.extend(plain_else(node));
    }
    let chained: Vec<_> = all.iter().filter(|it| it.reason.mistake == NO_ELSE).collect();
    all.extend(Mutation::together(chained).map(|it| it.costing(3)));
    all
}

const NO_ELSE: &str = "a missing `else`";

fn changed(at: Node, change: &str, edits: Vec<Edit>, whole: Node) -> Mutation {
    Mutation::new(Operator::Structure, at, change.to_owned(), edits).spanning(whole).costing(2)
}

fn at(offset: usize, text: &str) -> Edit {
    Edit::new(offset..offset, text)
}

/// The branch or loop that has `statement` as its body without braces, as a statement of a block.
fn owner(statement: Node<'_>) -> Option<Node<'_>> {
    let is_bare = !is_block(statement.parent()?);
    statement
        .ancestors()
        .find(|it| it.parent().is_some_and(is_block))
        .filter(|it| is_bare && it.range().end == statement.range().end)
}

fn stray_semicolon(statement: Node) -> Option<Mutation> {
    let owner = owner(statement).filter(|_| statement.text() == ";")?;
    owner.following().next()?;
    let cause = "The `;` at the end of this line is the whole body, so what follows it does not depend on the test.";
    let mutation = changed(statement, "remove ;", vec![statement.replaced_by("")], owner.parent()?);
    Some(mutation.costing(1).because("a stray semicolon", cause))
}

/// Braces round a body and the statements after it, which were meant to be part of it.
fn braced(outline: &Outline, body: Node) -> Vec<Mutation> {
    let Some((owner, block)) = owner(body).and_then(|it| Some((it, it.parent()?))) else {
        return Vec::new();
    };
    let tree = outline.tree;
    let opening = tree.text()[..body.range().start].trim_end().len();
    let opening = if tree.text()[..opening].ends_with([')', 'e'])
        && !tree.text()[..opening].rsplit('\n').next().is_some_and(|it| it.contains("//"))
    {
        opening
    } else {
        body.range().start
    };
    let brace = |last: Node| {
        let is_indented =
            tree.indent(last).is_none_or(|it| it.len() > tree.indent(owner).map_or(0, str::len));
        let edits = vec![at(opening, " {"), at(last.range().end, " }")];
        let cause = format!(
            "Without braces, only {} depends on line {}, and the statement after it does not.",
            quoted(body),
            body.parent().unwrap_or(owner).line()
        );
        let mutation = changed(
            body,
            &format!("put braces round lines {} to {}", body.line(), last.line()),
            edits,
            block,
        );
        mutation.costing(if is_indented { 1 } else { 3 }).because("missing braces", cause)
    };
    owner.following().take(3).take_while(|&it| !is_declaration(it)).map(brace).collect()
}

/// The end of a block after the statements that follow it, or before its own last ones.
fn shifted_brace(outline: &Outline, owner: Node) -> Vec<Mutation> {
    let tree = outline.tree;
    let is_last =
        |it: &Node| it.is(&["compound_statement", "block"]) && it.range().end == owner.range().end;
    let Some((block, outer)) =
        owner.subtree().find(is_last).zip(owner.parent().filter(|&it| is_block(it)))
    else {
        return Vec::new();
    };
    let next: Vec<_> = owner
        .following()
        .take(3)
        .take_while(|&it| is_statement(it) && !is_declaration(it))
        .collect();
    let late = |first: Node| {
        format!(
            "The block of line {} ends before {}, which belongs inside it.",
            owner.line(),
            quoted(first)
        )
    };
    let mut all = Vec::new();
    if outline.language == Language::Python {
        let indents =
            block.children().next().and_then(|it| tree.indent(it)).zip(tree.indent(owner));
        let Some(step) = indents.and_then(|(inner, outer)| inner.strip_prefix(outer)) else {
            return all;
        };
        for &last in &next {
            let range = next[0].range().start..last.range().end;
            let text =
                format!("{step}{}", tree.text()[range.clone()].replace('\n', &format!("\n{step}")));
            let mutation =
                changed(next[0], "indent it one level more", vec![Edit::new(range, text)], outer);
            all.push(mutation.because("a statement outside its block", late(next[0])));
        }
        return all;
    }
    let Some(brace) = block.tokens_and_children().last() else { return all };
    let moved = |gap: Gap, first: Node| {
        let change = format!(
            "move the closing brace of line {} to before line {}",
            brace.line(),
            gap.line()
        );
        Some(changed(first, &change, vec![tree.without(brace), gap.filled("}")?], outer).costing(3))
    };
    // One statement is better moved itself.
    for &last in next.iter().filter(|&&it| it != next[0] || it.text().contains('\n')) {
        all.extend(
            moved(Gap::after(tree, last), brace)
                .map(|it| it.because("a statement outside its block", late(next[0]))),
        );
    }
    let own: Vec<_> = block.children().collect();
    for &first in
        own.iter().skip(1).rev().take(3).filter(|_| !own.iter().any(|&it| is_declaration(it)))
    {
        let cause = format!(
            "{} is inside the block of line {}, and should come after it.",
            quoted(first),
            owner.line()
        );
        all.extend(
            moved(Gap::before(tree, first), first)
                .map(|it| it.because("a statement inside the wrong block", cause)),
        );
    }
    all
}

/// An `else` with one statement, for an `if` that has none.
pub(super) fn added_else(outline: &Outline, statement: Node, body: &str) -> Option<Mutation> {
    let is_branch = |it: &Node| it.is_branch();
    let first = statement.subtree().take(2).find(is_branch)?;
    let later = |it: &Node<'_>| {
        it.field("alternative").map(|other| {
            other.kind() == "if_statement" || other.children().any(|it| is_branch(&it))
        })
    };
    let is_last = |it: &Node| it.range().end == first.range().end;
    let has_else = match outline.language {
        Language::Python => first.children().any(|it| it.is(&["else_clause"])),
        _ => first.subtree().filter(is_branch).filter(is_last).any(|it| later(&it) == Some(false)),
    };
    let block = statement.parent().filter(|&it| is_block(it) && !has_else)?;
    let text = match outline.language {
        Language::Python => format!("else:\n    {body}"),
        Language::Rust => format!("else {{ {body} }}"),
        _ => format!("else {body}"),
    };
    let cause = format!(
        "Nothing happens when the test on line {} fails, and something should.",
        statement.line()
    );
    let added = Mutation::adding(Operator::Structure, Gap::after(outline.tree, statement), &text)?;
    Some(added.spanning(block).costing(3).because("a case that no branch covers", cause))
}

/// `else` in front of what follows an `if`.
fn made_else(outline: &Outline, statement: Node) -> Option<Mutation> {
    let block = statement.parent().filter(|&it| is_block(it))?;
    let earlier = block.children().take_while(|&it| it != statement).last()?;
    let has_else = |it: Node| {
        it.range().end == earlier.range().end
            && it.role() == "alternative"
            && !it
                .subtree()
                .take(3)
                .any(|part| part.is(&["if_statement", "if_expression", "elif_clause"]))
    };
    if !earlier.text().starts_with("if")
        || earlier.subtree().any(has_else)
        || is_declaration(statement)
    {
        return None;
    }
    let start = statement.range().start;
    let is_if = statement.text().starts_with("if");
    let edit = match outline.language {
        Language::Python if is_if => at(start, "el"),
        Language::Python => outline.tree.instead_of(
            statement,
            &format!("else:\n    {}", outline.tree.dedented(statement).replace('\n', "\n    ")),
        ),
        Language::Rust if !is_if => {
            statement.replaced_by(format!("else {{ {} }}", statement.text()))
        }
        _ => at(start, "else "),
    };
    let cause = format!(
        "This line runs even when the branch on line {} has just been taken.",
        earlier.line()
    );
    Some(
        changed(statement, "add else", vec![edit], block)
            .costing(if is_if { 2 } else { 3 })
            .because(NO_ELSE, cause),
    )
}

/// What follows `else`, made to run in any case.
fn without_else(outline: &Outline, node: Node) -> Option<Mutation> {
    let statement = node.ancestors().find(|it| it.parent().is_some_and(is_block))?;
    let (start, outer) = (node.range().start, node.parent()?);
    let edit = match (outline.language, node.kind()) {
        (Language::Python, "elif") => Edit::new(start..start + 2, ""),
        (Language::Python, "else") => {
            let lines: Vec<_> =
                outer.field("body")?.children().map(|it| outline.tree.dedented(it)).collect();
            outline.tree.instead_of(outer, &lines.join("\n"))
        }
        (_, "else") => Edit::new(
            start
                ..node.range().end
                    + usize::from(outline.tree.text()[node.range().end..].starts_with(' ')),
            "",
        ),
        _ => return None,
    };
    let has_later_else = outer
        .parent()
        .is_some_and(|it| it.is(&["if_statement"]) && it.range().end > statement.range().end);
    let cause = "This branch is skipped whenever an earlier one is taken, and it should not be.";
    let mutation = changed(node, "remove else", vec![edit], statement.parent()?).costing(3);
    (!has_later_else).then(|| mutation.because("an `else` too many", cause))
}

/// `else` for a last `else if`, whose test lets some values slip past every branch.
fn plain_else(branch: Node) -> Option<Mutation> {
    let is_later = branch.is(&["elif_clause"])
        || branch.role() == "alternative"
        || branch.parent()?.is(&["else_clause"]);
    let test = condition(branch).filter(|_| is_later && branch.field("alternative").is_none())?;
    let whole = branch.ancestors().find(|&it| is_statement(it))?;
    let body = branch.field("consequence").filter(|it| it.range().end == whole.range().end)?;
    let edit = match branch.language() {
        Language::Python => {
            Edit::new(branch.range().start..branch.field("condition")?.range().end, "else")
        }
        Language::Rust => Edit::new(branch.range().start..body.range().start, ""),
        _ => Edit::new(branch.range().start..branch.field("condition")?.range().end, ""),
    };
    let cause = format!(
        "Some values pass neither {} nor any test before it, so no branch is taken.",
        quoted(test)
    );
    Some(
        changed(branch, "make it a plain else", vec![edit], whole)
            .costing(3)
            .because("a case that no branch covers", cause),
    )
}

/// `while` for `if`, `continue` for `break`, and the reverse.
fn other_keyword(statement: Node) -> Option<Mutation> {
    let keyword = statement.subtree().find(|it| it.tokens_and_children().next().is_none())?;
    let owner = keyword.parent()?;
    let is_in_loop = statement.ancestors().any(Node::is_loop);
    let (other, mistake, cause) = match keyword.kind() {
        "if" if owner.field("alternative").is_none() => (
            "while",
            "a test where a loop is needed",
            "This happens at most once, and it may have to be repeated.",
        ),
        "while" if !owner.subtree().any(|it| it.is(&["break", "continue"])) => (
            "if",
            "a loop where a test is needed",
            "This is repeated, and it should happen at most once.",
        ),
        "break" if is_in_loop => (
            "continue",
            "leaving too early",
            "This leaves the whole loop, when only the turn should end.",
        ),
        "continue" => (
            "break",
            "a loop that goes on too long",
            "This ends only the turn, when the whole loop should end.",
        ),
        _ => return None,
    };
    let mutation = Mutation::replacing(Operator::Structure, keyword, other).spanning(statement);
    Some(mutation.costing(3).because(mistake, cause))
}

/// The last statements of a Python block, one level further out. Moving one alone is not enough
/// where several were indented together.
fn reindented(outline: &Outline, first: Node) -> Option<Mutation> {
    let tree = outline.tree;
    let block = first
        .parent()
        .filter(|it| outline.language == Language::Python && it.children().next() != Some(first))?;
    let owner = block
        .ancestors()
        .find(|&it| is_statement(it))
        .filter(|it| it.range().end == block.range().end)?;
    let (inner, outer) = (tree.indent(first)?, tree.indent(owner)?);
    let range = first.range().start - inner.len()..block.range().end;
    let lines = tree.text().get(range.clone())?.split('\n');
    let lines: Vec<_> = lines
        .map(|line| {
            line.strip_prefix(inner).map_or(line.to_owned(), |rest| format!("{outer}{rest}"))
        })
        .collect();
    let cause = format!(
        "{} is indented so that it belongs to line {}, and it should come after that.",
        quoted(first),
        owner.line()
    );
    let mutation =
        changed(first, "indent it one level less", vec![Edit::new(range, lines.join("\n"))], owner);
    Some(mutation.costing(1).because("a statement inside the wrong block", cause))
}
