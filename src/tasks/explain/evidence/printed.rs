//! The statement that printed the first wrong byte, and what led to it.

use std::collections::BTreeSet;

use regex::regex;

use super::traced::{Clue, Traced};
use crate::base::text;
use crate::code::probes::trace::Site;
use crate::code::syntax::Node;
use crate::tasks::explain::failure::{Failure, Symptom};
use crate::tasks::explain::shape::Shape;

/// The clues, the nearest to the mistake first.
pub(super) fn find(traced: &Traced, failure: &Failure) -> Vec<Clue> {
    let Some((wanted, offset)) = first_difference(failure) else { return Vec::new() };
    // The traced build is not the judge's, so it has to be seen to go wrong at the same place.
    if traced.failure.as_ref().and_then(first_difference) != Some((wanted, offset)) {
        return Vec::new();
    }
    let unprinted = never_printed(traced, &failure.expected[wanted..]);
    let offset = match offset < failure.stdout.trim_end().len() {
        true => offset,
        false if failure.is_format() => offset.min(failure.stdout.len().saturating_sub(1)),
        false => return Vec::from_iter(unprinted.or_else(|| silent(traced, failure))),
    };
    let step = traced.steps.iter().position(|(_, note)| note.printed > offset);
    let Some(step) = step.filter(|&step| traced.steps[step].0.prints()) else {
        return Vec::from_iter(returned(traced));
    };
    let site = traced.steps[step].0;
    let line = site.statement.line();
    let words = format!("line {line} prints the first character that is wrong");
    let printed = Clue { line: Some(line), words };
    if failure.is_format() {
        return vec![printed];
    }
    let word = word_at(&failure.stdout, offset);
    let led_to_it = match spells(site, word) {
        true => unprinted.or_else(|| chosen(site)),
        false => assigned(traced, step, word),
    };
    // A statement that only prints what one of the program's functions returns is not at fault.
    let functions = traced.tree.functions();
    let mut calls = site.statement.subtree().filter_map(Node::callee);
    let passes_on = calls.any(|name| functions.iter().any(|function| function.name == name));
    let printed = Clue { line: printed.line.filter(|_| !passes_on), ..printed };
    led_to_it.into_iter().chain([printed]).collect()
}

/// Where the answer and the output part, as an offset into each. Which white space stands between
/// two words counts only where nothing else differs.
fn first_difference(failure: &Failure) -> Option<(usize, usize)> {
    let is_layout = failure.symptom == Symptom::Output(Shape::Layout);
    let letters = |text: &str| {
        let mut letters: Vec<_> = text.char_indices().map(|(at, it)| (at, Some(it))).collect();
        if !is_layout {
            letters.iter_mut().for_each(|(_, it)| *it = it.filter(|it| !it.is_whitespace()));
            letters.drain(..letters.iter().take_while(|(_, it)| it.is_none()).count());
        }
        letters.push((text.len(), None));
        letters.dedup_by(|next, last| next.1.is_none() && last.1.is_none());
        letters.push((text.len(), Some('\0')));
        letters
    };
    let mut pairs = letters(&failure.expected).into_iter().zip(letters(&failure.stdout));
    pairs.find(|(want, got)| want.1 != got.1).map(|(want, got)| (want.0, got.0))
}

/// The number or the word that has the byte at `offset`.
fn word_at(text: &str, offset: usize) -> &str {
    let mut words = regex!(r"-?[0-9]+(?:\.[0-9]+)?|[A-Za-z]+|[^ \t\r\n]").find_iter(text);
    words.find(|word| word.end() > offset).map_or("", |word| word.as_str())
}

fn literals<'t>(site: Site<'t>) -> impl Iterator<Item = &'t str> {
    let is_text =
        |node: &Node| node.is(&["string_literal", "string", "char_literal", "character_literal"]);
    site.statement.subtree().filter(is_text).map(Node::text)
}

/// Whether the statement has `word` as fixed text.
fn spells(site: Site, word: &str) -> bool {
    let fixed = |literal: &str| {
        regex!(r"%[-+ #0-9.l]*[a-zA-Z]|\\.|\{[^}]*\}").replace_all(literal, " ").contains(word)
    };
    !word.is_empty() && literals(site).any(fixed)
}

/// The condition that decides whether a statement runs.
fn guard(site: Site<'_>) -> Option<Node<'_>> {
    let mut outers = site.statement.ancestors().take_while(|outer| !outer.is_function());
    let branch =
        outers.find(|outer| outer.is(&["if_statement", "if_expression", "elif_clause"]))?;
    branch.field("condition")
}

/// The one statement that has the text which the answer goes on with, and that never ran.
fn never_printed(traced: &Traced, wanted: &str) -> Option<Clue> {
    let wanted = wanted.lines().next()?.trim();
    let start: String = wanted.chars().take_while(|it| !it.is_ascii_digit()).collect();
    let start =
        Some(start.trim()).filter(|it| traced.is_complete && it.contains(char::is_alphabetic))?;
    let spelling: Vec<_> =
        traced.sites.iter().filter(|it| it.prints() && spells(**it, start)).collect();
    let &[&site] = spelling.as_slice() else { return None };
    let condition = guard(site).filter(|_| !traced.ran(site.statement))?.line();
    let words = format!(
        "line {} would print what the answer has here, but never runs. It depends on the condition \
         on line {condition}",
        site.statement.line()
    );
    Some(Clue { line: Some(condition), words })
}

/// Why nothing at all was printed: no statement prints, or all that do are in one `if` or loop.
fn silent(traced: &Traced, failure: &Failure) -> Option<Clue> {
    let is_silent = failure.stdout.is_empty() && traced.steps.iter().all(|(it, _)| !it.prints());
    let (last, _) = traced.steps.last().filter(|_| is_silent && traced.is_complete)?;
    let outermost = |site: &Site<'_>| {
        let outers = site.statement.ancestors().take_while(|outer| !outer.is_function());
        outers.filter(|outer| outer.is_branch() || outer.is_loop()).last().map(Node::line)
    };
    let holders: BTreeSet<_> =
        traced.sites.iter().filter(|it| it.prints()).map(outermost).collect();
    let (line, words) = match Vec::from_iter(holders)[..] {
        [] => (last.statement.line(), "no statement prints, and the last one to run is"),
        [Some(line)] => {
            (line, "no statement that prints is reached, and they all depend on the test")
        }
        _ => return None,
    };
    Some(Clue { line: Some(line), words: format!("{words} on line {line}") })
}

fn chosen(site: Site) -> Option<Clue> {
    let line = guard(site)?.line();
    let words =
        format!("the condition on line {line} leads to text that the answer does not have here");
    Some(Clue { line: Some(line), words })
}

/// Where the variable that was printed as `word` last got its value.
fn assigned(traced: &Traced, step: usize, word: &str) -> Option<Clue> {
    let (printed, decimals) =
        (word.parse::<f64>().ok()?, word.split_once('.').map_or(0, |it| it.1.len()));
    let statement = traced.steps[step].0.statement;
    let is_printed = |name: &str| statement.subtree().any(|part| part.text() == name);
    let (site, _) = traced.steps[..step].iter().rfind(|(site, note)| {
        let is_it = |value: f64| (value - printed).abs() <= 0.5 * 0.1_f64.powi(decimals as i32);
        site.variable().is_some_and(is_printed) && note.value.parse().is_ok_and(is_it)
    })?;
    let (name, line) = (text::clip(site.target?.text(), 40), site.statement.line());
    let words = format!("the wrong value is `{name}`, which became {word} on line {line}");
    Some(Clue { line: Some(line), words })
}

/// Under a driver the program prints nothing itself, and its answer is what it returns.
fn returned(traced: &Traced) -> Option<Clue> {
    let (last, _) = traced.steps.last().filter(|_| traced.is_complete)?;
    let is_silent = traced.steps.iter().all(|(site, _)| !site.prints());
    let line = Some(last.statement.line()).filter(|_| is_silent && last.returns())?;
    Some(Clue { line: Some(line), words: format!("the last value is returned on line {line}") })
}
