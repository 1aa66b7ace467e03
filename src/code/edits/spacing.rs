//! `output`: the line breaks and the separators between values.

use regex::regex;

use super::boundary::{plus, start_of};
use super::clues::Clues;
use super::mutation::{Mutation, Operator, quoted};
use super::structure::added_else;
use super::wording::reworded;
use crate::code::outline::{
    Gap, Literal, Outline, Piece, binary, condition, is_exit, is_print, statement_of,
};
use crate::code::syntax::{Edit, Language, Node};

const NO_BREAK: &str = "a missing line break";
const SPACING: &str = "wrong spacing";
const TRAILING: &str = "a separator after the last value";

pub(super) fn mends(outline: &Outline, clues: &Clues) -> Vec<Mutation> {
    let prints: Vec<_> = outline.statements.iter().copied().filter(|&it| is_print(it)).collect();
    let separator = separator(clues);
    let mut all = endings(outline);
    let branches = outline.statements.iter().filter(|it| it.subtree().any(is_print));
    all.extend(branches.filter_map(|&it| added_else(outline, it, &outline.print_text(&separator))));
    for &print in &prints {
        all.extend(other_ending(print, &separator));
        all.extend(between_values(print, &separator));
    }
    for &gap in outline.gaps.iter().filter(|_| !prints.is_empty()) {
        let texts = [
            ("\\n", NO_BREAK, "The line should end here, and nothing ends it."),
            (&separator, SPACING, "The answer has a separator here, and nothing prints one."),
        ];
        for (index, (text, mistake, cause)) in (0..).zip(texts) {
            let added = Mutation::adding(Operator::Output, gap, &outline.print_text(text));
            let cost = index + if follows_printing(outline, gap) { 2 } else { 4 };
            all.extend(added.map(|it| it.costing(cost).because(mistake, cause)));
        }
    }
    for counted in
        outline.statements.iter().flat_map(|it| it.subtree().take(2)).filter(|it| it.is_loop())
    {
        for turn in turns(counted) {
            all.extend(trimmed(outline, counted, &turn));
            // The first row of a figure may be the only one that ends with this print.
            let other_side = Turn { test: turn.test.clone(), is_last: !turn.is_last };
            all.extend(trimmed(outline, counted, &other_side).into_iter().map(|it| it.costing(3)));
            all.extend(led(outline, counted, &turn));
            all.extend(separated(outline, counted, &turn, &outline.print_text(&separator)));
        }
    }
    all
}

/// What stands between the values of one line of the answer, escaped.
fn separator(clues: &Clues) -> String {
    let between = regex!(r"[^\s,](, |[ \t,])[^\s,]");
    let found = clues.failures.iter().find_map(|it| between.captures(&it.expected)?.get(1));
    found.map_or(" ", |it| it.as_str()).escape_default().to_string()
}

fn follows_printing(outline: &Outline, gap: Gap) -> bool {
    let siblings = gap.neighbour.parent().into_iter().flat_map(Node::children);
    let earlier = siblings.take_while(|&it| it != gap.neighbour).last();
    let previous = if gap.is_after { Some(gap.neighbour) } else { earlier };
    let calls_own = |node: Node| outline.functions.iter().any(|it| node.callee() == Some(it.name));
    previous.is_some_and(|it| it.subtree().any(|part| is_print(part) || calls_own(part)))
}

/// A line break added to the end of each printed text or taken from it, and of all at once.
fn endings(outline: &Outline) -> Vec<Mutation> {
    let (mut added, mut dropped) = (Vec::new(), Vec::new());
    for literal in outline.literals.iter().filter(|it| it.is_printed()) {
        let own = quoted(literal.node);
        if let [rest @ .., Piece::Character('\n')] = &literal.pieces[..] {
            let cause = format!("{own} ends the line, and the answer has no line break there.");
            dropped.extend(
                reworded(literal, rest).map(|it| it.because("a line break too many", cause)),
            );
        } else if !literal.ends_line_itself() && !literal.is_character() {
            let pieces = [&literal.pieces[..], &[Piece::Character('\n')]].concat();
            let cause = format!("The output needs a line break at {own}, and has none.");
            added.extend(reworded(literal, &pieces).map(|it| it.because(NO_BREAK, cause)));
        }
    }
    let together = [Mutation::together(&added), Mutation::together(&dropped)];
    together.into_iter().flatten().map(|it| it.costing(2)).chain(added).chain(dropped).collect()
}

/// The same print with another ending, where that is not part of a literal.
fn other_ending(print: Node, separator: &str) -> Vec<Mutation> {
    let text = print.text();
    let ends_line =
        ("a line break too many", format!("{} ends the line, and it should not.", quoted(print)));
    let goes_on = (NO_BREAK, format!("{} does not end the line, and it should.", quoted(print)));
    let ending = regex!(r#",?\s*end\s*=\s*(?:"[^"]*"|'[^']*')|\s*<<\s*(?:std::)?endl"#);
    let mut all = Vec::new();
    match (print.language(), ending.find(text)) {
        (Language::Python, Some(found)) => all.push((text.replace(found.as_str(), ""), &goes_on)),
        (Language::Python, None) if text.starts_with("print") && !text.ends_with("()") => {
            let open = text.strip_suffix(')').unwrap_or(text);
            all.extend([separator, ""].map(|end| (format!("{open}, end=\"{end}\")"), &ends_line)));
        }
        (Language::Cpp, Some(found)) => {
            all.push((text.replace(found.as_str(), ""), &ends_line));
            all.push((text.replace(found.as_str(), &format!(" << \"{separator}\"")), &ends_line));
        }
        (Language::Cpp, None) if text.contains("cout") => {
            all.push((format!("{} << \"\\n\";", text.trim_end_matches([';', ' '])), &goes_on));
        }
        (Language::Java | Language::Rust, _) if text.contains("println") => {
            all.push((text.replacen("println", "print", 1), &ends_line));
        }
        (Language::Java | Language::Rust, _) if !text.contains("printf") => {
            all.push((text.replacen("print", "println", 1), &goes_on));
        }
        _ if text.starts_with("puts") => all.push((text.replacen("puts", "printf", 1), &ends_line)),
        _ => {}
    }
    let mend = |(text, (mistake, cause)): (String, &(&'static str, String))| {
        Mutation::replacing(Operator::Output, print, &text).because(mistake, cause)
    };
    all.into_iter().map(mend).collect()
}

/// A separator between two values that one statement prints with no literal between them.
fn between_values(print: Node, separator: &str) -> Vec<Mutation> {
    let cause =
        format!("The values that {} prints are not separated as in the answer.", quoted(print));
    let mut all = Vec::new();
    let text = print.text();
    if print.language() == Language::Python && text.starts_with("print") && !text.contains("sep=") {
        let call = print.children().next().unwrap_or(print);
        let open = text.strip_suffix(')').unwrap_or(text);
        match call.arguments().collect::<Vec<_>>()[..] {
            [] => {}
            [list] => {
                all.push(Mutation::in_place(Operator::Output, list, &format!("*{}", list.text())))
            }
            _ => all.extend([separator, "", "\\n"].map(|between| {
                Mutation::replacing(Operator::Output, print, &format!("{open}, sep=\"{between}\")"))
            })),
        }
    }
    let joiner = if print.language() == Language::Java { "+" } else { "<<" };
    for [left, operator, right] in print.subtree().filter_map(binary) {
        if operator.text() == joiner
            && !right.text().starts_with('"')
            && !left.text().ends_with("cout")
        {
            all.extend([separator, "\\n"].map(|between| {
                let text = format!("\"{between}\" {joiner} {}", right.text());
                Mutation::within(Operator::Output, print, right, &text)
            }));
        }
    }
    all.into_iter().map(|it| it.costing(2).because(SPACING, &cause)).collect()
}

/// A test that singles out one end of a loop.
struct Turn {
    /// It holds on every turn but that one.
    test: String,
    is_last: bool,
}

fn turns(counted: Node) -> Vec<Turn> {
    let turn = |is_last: bool| move |test: String| Turn { test, is_last };
    let range = counted.field("right").or(counted.field("value"));
    let counter = counted.field("left").or(counted.field("pattern")).map_or("", Node::text);
    if let Some(range) =
        range.filter(|it| it.callee() == Some("range") || it.is(&["range_expression"]))
    {
        let ends: Vec<_> = if range.callee().is_some() {
            range.arguments().collect()
        } else {
            range.children().collect()
        };
        let step = if range.text().contains("..=") { 0 } else { -1 };
        let last =
            ends.get(1).or(ends.first()).map(|&end| format!("{counter} < {}", plus(end, step)));
        return last.map(turn(true)).into_iter().collect();
    }
    let Some([counter, operator, end]) = condition(counted).and_then(binary) else {
        return Vec::new();
    };
    let name = counter.text();
    let last = match operator.text() {
        "<" => format!("{name} < {}", plus(end, -1)),
        ">" => format!("{name} > {}", plus(end, 1)),
        "<=" | ">=" => format!("{name} {} {}", &operator.text()[..1], end.text()),
        _ => return Vec::new(),
    };
    let first = start_of(counted).map(|start| format!("{name} != {}", start.text()));
    [turn(true)(last)].into_iter().chain(first.map(turn(false))).collect()
}

/// Leaves out, on the turn at one end of a loop, the separator that its prints have on that side.
fn trimmed(outline: &Outline, counted: Node, turn: &Turn) -> Vec<Mutation> {
    let language = outline.language;
    let trim = |literal: &Literal| {
        let is_separator =
            |piece: &&Piece| matches!(piece, Piece::Character(' ' | '\t' | ',' | '\n'));
        let pieces = &literal.pieces[..];
        let rest = match turn.is_last {
            true => &pieces[..pieces.len() - pieces.iter().rev().take_while(is_separator).count()],
            false => &pieces[pieces.iter().take_while(is_separator).count()..],
        };
        let print = statement_of(literal.node).filter(|_| rest.len() < pieces.len())?;
        let is_alone = !print.subtree().any(|part| outline.scope.resolve(part).is_some());
        let mutation = if rest.is_empty() && is_alone {
            let edit = outline.tree.instead_of(print, &language.guarded(&turn.test, print.text()));
            let change = format!("{} only if {}", print.text(), turn.test);
            Mutation::new(Operator::Output, print, change, vec![edit]).spanning(print.parent()?)
        } else if literal.is_character() || language == Language::Rust {
            return None;
        } else {
            let choice = language.choice(&turn.test, literal.node.text(), &literal.spelt(rest));
            let is_argument = literal.node.parent()?.is(&["argument_list", "keyword_argument"]);
            let choice = if is_argument { choice } else { format!("({choice})") };
            Mutation::replacing(Operator::Output, literal.node, &choice)
        };
        let place = if turn.is_last { "after the last" } else { "before the first" };
        let cause = format!(
            "{} prints a separator {place} value too, where the answer has none.",
            quoted(literal.node)
        );
        Some(mutation.costing(2).because(TRAILING, cause))
    };
    let inside = outline.literals.iter().filter(|it| it.is_printed() && counted.holds(it.node));
    let each: Vec<_> = inside.filter_map(trim).collect();
    Mutation::together(&each).into_iter().chain(each).collect()
}

/// Where loops in a row make one line, only its first value is easy to single out. So every
/// separator moves to the front of its value, and the first one is left out.
fn led(outline: &Outline, first: Node, turn: &Turn) -> Option<Mutation> {
    let block = first.parent().filter(|_| !turn.is_last && outline.language != Language::Rust)?;
    let is_later = |it: &&Literal| {
        it.is_printed() && block.holds(it.node) && it.node.range().start > first.range().start
    };
    let flipped = |literal: &Literal| {
        let [rest @ .., separator @ Piece::Character(' ' | '\t')] = &literal.pieces[..] else {
            return None;
        };
        let led = [std::slice::from_ref(separator), rest].concat();
        let text = match first.holds(literal.node) {
            true => format!(
                "({})",
                outline.language.choice(&turn.test, &literal.spelt(&led), &literal.spelt(rest))
            ),
            false => literal.spelt(&led),
        };
        let cause = format!(
            "{} prints a separator after the last value of a line too, where the answer has none.",
            quoted(literal.node)
        );
        let mutation = Mutation::replacing(Operator::Output, literal.node, &text)
            .costing(3)
            .because(TRAILING, cause);
        rest.iter().any(|it| *it != *separator).then_some(mutation)
    };
    Mutation::together(
        &outline.literals.iter().filter(is_later).filter_map(flipped).collect::<Vec<_>>(),
    )
}

/// Prints a separator between the turns of a loop, or moves the one that it prints to be between them.
fn separated(outline: &Outline, counted: Node, turn: &Turn, print: &str) -> Vec<Mutation> {
    let body = counted.field("body").filter(|it| it.subtree().any(is_print));
    let statements = body.map(Node::statements).unwrap_or_default();
    let gap = match turn.is_last {
        true => {
            statements.last().filter(|&&it| !is_exit(it)).map(|&it| Gap::after(outline.tree, it))
        }
        false => statements.first().map(|&it| Gap::before(outline.tree, it)),
    };
    let statement = outline.language.guarded(&turn.test, print);
    let Some(added) = gap.and_then(|gap| Mutation::adding(Operator::Output, gap, &statement))
    else {
        return Vec::new();
    };
    let cause =
        "The values that this loop prints need a separator between them, and none at the ends.";
    let added = added.costing(2).because(SPACING, cause);
    // Loops in a row make one line, so each may have to take its separator from the other side.
    let bare = |literal: &Literal| -> Option<Edit> {
        let is_kept = |piece: &&Piece| !matches!(piece, Piece::Character(' ' | '\t'));
        let pieces: Vec<_> = literal.pieces.iter().filter(is_kept).cloned().collect();
        literal.changed_to(&pieces).filter(|_| !pieces.is_empty())
    };
    let inside = outline.literals.iter().filter(|it| it.is_printed() && counted.holds(it.node));
    let mut moved = added.clone().costing(3).spanning(counted);
    moved.edits.extend(inside.filter_map(bare));
    vec![added, moved]
}
