//! `output`: the words that are printed, made like those of the answer or of a right program.

use std::collections::BTreeMap;

use regex::regex;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::clues::{Clues, Sighting};
use super::mutation::{Mutation, Operator, brief, quoted};
use super::structure::added_else;
use crate::base::text;
use crate::code::outline::{Literal, Outline, Piece, is_print, statement_of};
use crate::code::syntax::{Language, Node};

/// How much of an output is compared. A fault of wording shows early.
const MOST_ATOMS: usize = 300;
const MOST_DIFFERENCES: usize = 10;
const MOST_TEMPLATES: usize = 16;

pub(super) fn mends(outline: &Outline, clues: &Clues) -> Vec<Mutation> {
    let literals: Vec<_> = outline.literals.iter().filter(|it| !it.is_scanned()).collect();
    let mut all = prompts(outline, clues);
    for difference in differences(clues) {
        let each: Vec<_> = literals.iter().map(|literal| difference.mends(literal)).collect();
        all.extend(
            Mutation::together(each.iter().filter_map(|mends| mends.last()))
                .map(|it| it.costing(2)),
        );
        all.extend(each.into_iter().flatten());
    }
    for template in templates(clues) {
        let each: Vec<_> =
            literals.iter().filter_map(|literal| filled(literal, &template)).collect();
        if template.iter().any(Piece::is_hole) {
            all.extend(Mutation::together(&each));
        } else {
            all.extend(missing_messages(outline, &template));
        }
        all.extend(each);
    }
    all
}

/// Gives a literal other pieces.
pub(super) fn reworded(literal: &Literal, pieces: &[Piece]) -> Option<Mutation> {
    let change = format!("{} -> {}", brief(literal.node.text()), brief(&literal.spelt(pieces)));
    let edits = vec![literal.changed_to(pieces)?];
    let cause = format!("The text {} is not what the answer has.", quoted(literal.node));
    Some(
        Mutation::new(Operator::Output, literal.node, change, edits)
            .because("the wrong words in the output", cause),
    )
}

/// A place where the output departs from the answer.
#[derive(PartialEq)]
struct Difference {
    printed: String,
    expected: String,
    /// The characters on either side, with every digit as `0`.
    before: Option<char>,
    after: Option<char>,
}

fn differences(clues: &Clues) -> Vec<Difference> {
    let mut all: Vec<Difference> = Vec::new();
    for Sighting { expected, actual, .. } in clues.failures {
        let (old, new) = (atoms(actual), atoms(expected));
        let alike = |atoms: &[&str]| -> Vec<String> {
            let shape =
                |atom: &&str| if is_numeral(atom) { "0".to_owned() } else { (*atom).to_owned() };
            atoms.iter().map(shape).collect()
        };
        for step in capture_diff_slices(Algorithm::Myers, &alike(&old), &alike(&new)) {
            let (tag, printed, expected) = step.as_tag_tuple();
            let blur = |c: char| if c.is_ascii_digit() { '0' } else { c };
            let difference = Difference {
                before: old[..printed.start].last().and_then(|it| it.chars().last()).map(blur),
                after: old.get(printed.end).and_then(|it| it.chars().next()).map(blur),
                printed: old[printed].concat(),
                expected: new[expected].concat(),
            };
            if tag != DiffTag::Equal
                && clues.is_fixed_text(&difference.expected)
                && !all.contains(&difference)
            {
                all.push(difference);
            }
        }
    }
    all.truncate(MOST_DIFFERENCES);
    all
}

/// Numbers, words and single other characters.
fn atoms(text: &str) -> Vec<&str> {
    let found = regex!(r"(?s)[0-9]+(?:\.[0-9]+)?|\p{Alphabetic}+|.").find_iter(text);
    found.map(|atom| atom.as_str()).take(MOST_ATOMS).collect()
}

fn is_numeral(atom: &str) -> bool {
    atom.starts_with(|c: char| c.is_ascii_digit())
}

impl Difference {
    /// One for each place in the literal that may have printed it, and last one for all of them.
    fn mends(&self, literal: &Literal) -> Vec<Mutation> {
        let (old, new) = (Piece::all_of(&self.printed), Piece::all_of(&self.expected));
        let pieces = &literal.pieces;
        let fits = |piece: Option<&Piece>, seen: Option<char>| match piece {
            Some(&Piece::Character(own)) => {
                seen == Some(own) || (own.is_ascii_digit() && seen == Some('0'))
            }
            Some(Piece::Hole(hole)) => {
                seen == Some('0') || (seen.is_some() && !hole.ends_with(['d', 'f']))
            }
            None => true,
        };
        let is_site = |&at: &usize| {
            pieces[at..].starts_with(&old)
                && fits(at.checked_sub(1).map(|before| &pieces[before]), self.before)
                && fits(pieces.get(at + old.len()), self.after)
        };
        let sites: Vec<_> = (0..=pieces.len()).filter(is_site).collect();
        if old.is_empty() && !literal.is_printed() {
            return Vec::new();
        }
        let changed = |sites: &[usize]| {
            let mut changed = pieces.clone();
            for &at in sites.iter().rev() {
                changed.splice(at..changed.len().min(at + old.len()), new.iter().cloned());
            }
            let (mistake, cause) = self.reason(literal);
            Some(reworded(literal, &changed)?.because(mistake, cause))
        };
        let mut choices: Vec<_> = sites.chunks(1).collect();
        choices.extend((sites.len() > 1).then_some(&sites[..]));
        choices.into_iter().filter_map(changed).collect()
    }

    fn reason(&self, literal: &Literal) -> (&'static str, String) {
        let own = quoted(literal.node);
        let is_blank = |text: &str| text.trim().is_empty();
        match (self.printed.as_str(), self.expected.as_str()) {
            ("", "\n") => (
                "a missing line break",
                format!("The output needs a line break at {own}, and has none."),
            ),
            (" ", "\n") => {
                ("a missing line break", format!("{own} prints a space where the line should end."))
            }
            ("\n", "") => (
                "a line break too many",
                format!("{own} ends the line, and the answer has no line break there."),
            ),
            (printed, "") if is_blank(printed) => (
                "wrong spacing",
                format!("{own} prints white space that the answer does not have."),
            ),
            (printed, expected) if is_blank(printed) && is_blank(expected) => {
                ("wrong spacing", format!("The spacing that {own} prints is not the answer's."))
            }
            (printed, "") => {
                let extra = text::clip(printed.trim(), 30);
                (
                    "extra text in the output",
                    format!("The answer does not have the text `{extra}`."),
                )
            }
            (printed, expected) if printed.to_lowercase() == expected.to_lowercase() => {
                ("wrong capitals", format!("The capitals in {own} are not the answer's."))
            }
            _ => (
                "the wrong words in the output",
                format!("The text {own} is not what the answer has."),
            ),
        }
    }
}

/// The lines of the answers and the literals of right programs, with holes for their numbers.
fn templates(clues: &Clues) -> Vec<Vec<Piece>> {
    let of_answer = |text: &str| {
        let piece = |atom: &str| match atom.split_once('.') {
            _ if !is_numeral(atom) => Piece::all_of(atom),
            Some((_, fraction)) => vec![Piece::Hole(format!("%.{}f", fraction.len()))],
            None => vec![Piece::Hole(String::new())],
        };
        let unsigned = regex!(r"(^|[^0-9])-([0-9])").replace_all(text, "$1$2");
        let fixed = regex!("[0-9]").replace_all(text, " ");
        clues.is_fixed_text(&fixed).then(|| atoms(&unsigned).into_iter().flat_map(piece).collect())
    };
    let answers = clues.failures.iter().map(|it| it.expected.as_str());
    let wholes = answers.clone().filter(|answer| answer.lines().count() <= 4);
    let lines = answers.flat_map(|answer| answer.split_inclusive('\n').take(4));
    let literals = clues.models.iter().flat_map(|model| &model.literals);
    let of_model = literals.filter(|it| !it.is_scanned()).map(|literal| {
        let mut pieces = literal.pieces.clone();
        pieces.extend(
            (literal.is_printed() && literal.ends_line_itself()).then_some(Piece::Character('\n')),
        );
        pieces
    });
    let mut all: Vec<Vec<Piece>> = Vec::new();
    for template in
        wholes.chain(lines).filter(|it| it.len() < 200).filter_map(of_answer).chain(of_model)
    {
        if !all.contains(&template) && all.len() < MOST_TEMPLATES {
            all.push(template);
        }
    }
    all
}

/// The template with the literal's own holes, if it has as many.
fn filled(literal: &Literal, template: &[Piece]) -> Option<Mutation> {
    let mut holes = literal.holes();
    let fill = |piece: &Piece| match piece {
        Piece::Character(_) => Some(piece.clone()),
        Piece::Hole(wanted) => {
            let own = holes.next()?;
            let both_real = own.starts_with('%') && own.ends_with('f') && wanted.ends_with('f');
            let is_padded = own.ends_with('d') && wanted.starts_with("%0");
            Some(Piece::Hole(if both_real || is_padded { wanted.clone() } else { own.to_owned() }))
        }
    };
    let mut pieces = template.iter().map(fill).collect::<Option<Vec<_>>>()?;
    if literal.ends_line_itself() || !literal.is_printed() {
        pieces.pop_if(|last| *last == Piece::Character('\n'));
    }
    let is_same_kind = literal.is_printed() || literal.is_character() == (pieces.len() == 1);
    let cost = if literal.is_printed() { 2 } else { 3 };
    reworded(literal, &pieces)
        .filter(|_| holes.next().is_none() && is_same_kind)
        .map(|it| it.costing(cost))
}

/// A fixed text that is never printed, as the `else` of a branch that prints.
fn missing_messages(outline: &Outline, template: &[Piece]) -> Vec<Mutation> {
    let escaped = |piece: &Piece| match piece {
        Piece::Character(plain) if plain.is_alphanumeric() || *plain == '\'' => plain.to_string(),
        Piece::Character(special) => special.escape_default().to_string(),
        Piece::Hole(_) => String::new(),
    };
    let print = outline.print_text(&template.iter().map(escaped).collect::<String>());
    let branches = outline.statements.iter().filter(|it| it.subtree().any(is_print));
    branches.filter_map(|&branch| added_else(outline, branch, &print)).collect()
}

/// Drops what is printed to ask for input, to greet, or to debug.
fn prompts(outline: &Outline, clues: &Clues) -> Vec<Mutation> {
    let is_foreign = |literal: &&Literal| {
        let mut words = regex!(r"\p{Alphabetic}{2,}|[?:>]").find_iter(literal.node.text());
        let is_expected = |word: &str| clues.failures.iter().any(|it| it.expected.contains(word));
        literal.holes().next().is_none() && words.any(|word| !is_expected(word.as_str()))
    };
    let mut by_line = BTreeMap::new();
    for literal in outline.literals.iter().filter(is_foreign) {
        let statement = statement_of(literal.node).filter(|&it| is_print(it));
        let has_values = |it: &Node| it.subtree().any(|part| outline.scope.resolve(part).is_some());
        let mutation = match statement.filter(|it| !has_values(it)) {
            Some(statement) => Mutation::removing(Operator::Output, outline.tree, statement),
            None if outline.language == Language::Python && literal.callee() == "input" => {
                Mutation::in_place(Operator::Output, literal.node, "")
            }
            None => continue,
        };
        let cause = format!(
            "{} is printed, but the output may hold nothing besides the answer.",
            quoted(literal.node)
        );
        let is_asking = statement.is_none_or(|it| is_before_reading(outline, it.range().end));
        // Text that only one branch prints is more likely one of the answers.
        if !is_asking && statement.is_some_and(Node::is_conditional) {
            continue;
        }
        by_line.insert(
            mutation.edits[0].range.start,
            (is_asking, mutation.because("a prompt or a message in the output", cause)),
        );
    }
    let asking = by_line.values().filter(|(is_asking, _)| *is_asking).map(|(_, it)| it);
    let together =
        [Mutation::together(asking), Mutation::together(by_line.values().map(|(_, it)| it))];
    together.into_iter().flatten().chain(by_line.into_values().map(|(_, it)| it)).collect()
}

/// Whether the next statement that is not a print reads input.
fn is_before_reading(outline: &Outline, offset: usize) -> bool {
    let mut later = outline.statements.iter().filter(|it| it.range().start >= offset);
    later.find(|&&it| !is_print(it)).is_some_and(|next| next.reads_input())
}
