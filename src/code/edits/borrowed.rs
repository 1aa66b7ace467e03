//! One test, formula or short statement of a right program, written with the student's own names.
//!
//! Never more than a few lines: a mend that pasted in the model would teach nothing.

use std::collections::HashSet;

use super::clues::Clues;
use super::condition::joined;
use super::mutation::{Cost, Mutation, Operator, brief, quoted};
use super::roles::{Roles, Translation};
use crate::code::outline::{
    Binding, Outline, assignment, binary, condition, is_declaration, is_exit, is_number, is_print,
    is_statement,
};
use crate::code::syntax::{Language, Node};

const MOST_LINES: usize = 3;
const MOST_PARTS: usize = 60;

/// What a piece of code is for, which decides where it may go.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    BranchTest,
    LoopTest,
    /// One comparison among several.
    Comparison,
    Assigned,
    Returned,
    Printed,
    Looped,
    Print,
    Step,
    Branch,
}

pub(super) fn mends(outline: &Outline, clues: &Clues) -> Vec<Mutation> {
    let is_kin = |model: &&Outline| {
        model.language == outline.language
            || (model.language, outline.language) == (Language::C, Language::Cpp)
    };
    let (own_roles, sites) = (Roles::of(outline), parts(outline));
    let mut all = Vec::new();
    for (rank, model) in (0..).zip(clues.models.iter().filter(is_kin).take(3)) {
        let roles = Roles::of(model);
        let mut seen = HashSet::new();
        let mut borrowed = parts(model);
        borrowed.retain(|&(slot, part)| {
            !is_number(part)
                && seen.insert((slot, part.text(), part.function().map(|it| it.range().start)))
        });
        for &(slot, part) in borrowed.iter().take(MOST_PARTS) {
            let is_fitting = |site: Node| is_same_function(outline, site, model, part);
            let translate = |offset| roles.translations(part, &own_roles, offset);
            let extra = |it: &Translation| it.doubt + rank.min(1);
            for &(own, site) in
                sites.iter().filter(|(own, site)| fits(slot, *own) && is_fitting(*site))
            {
                for translation in translate(site.range().start) {
                    let cost = extra(&translation) + Cost::from(own != slot);
                    all.extend(
                        replacements(outline, (own, site), part, &translation.text)
                            .map(|it| Mutation { cost: it.cost + cost, ..it }),
                    );
                }
            }
            let gaps =
                outline.gaps.iter().filter(|gap| is_statement(part) && is_fitting(gap.neighbour));
            let is_in_loop = part.ancestors().any(Node::is_loop);
            for &gap in gaps.filter(|gap| gap.is_in_loop() == is_in_loop) {
                for translation in translate(gap.offset()).iter().take(2) {
                    let added = Mutation::adding(Operator::Statement, gap, &translation.text);
                    let (mistake, cause) = match slot {
                        Slot::Branch => (
                            "a missing special case",
                            "A case that needs handling of its own gets none here.",
                        ),
                        Slot::Print => (
                            "a result that is not printed",
                            "Something should be printed here, and nothing is.",
                        ),
                        _ => ("a missing statement", "A step of the work is missing here."),
                    };
                    all.extend(
                        added.map(|it| it.costing(5 + extra(translation)).because(mistake, cause)),
                    );
                }
            }
        }
    }
    all
}

/// Where both programs have a function of the same name, code stays within it.
fn is_same_function(outline: &Outline, site: Node, model: &Outline, part: Node) -> bool {
    let name = |outline: &Outline<'_>, node: Node| {
        let function = outline.functions.iter().find(|it| it.node.holds(node));
        function.map(|it| it.name.to_owned())
    };
    let (own, other) = (name(outline, site), name(model, part));
    let is_shared = |name: &Option<String>| {
        let has = |it: &Outline| it.functions.iter().any(|it| Some(it.name) == name.as_deref());
        name.as_deref() != Some("main") && has(outline) && has(model)
    };
    own == other || !(is_shared(&own) && is_shared(&other))
}

fn fits(borrowed: Slot, own: Slot) -> bool {
    use Slot::{Assigned, BranchTest, Comparison, Printed, Returned};
    borrowed == own
        || matches!((borrowed, own), (BranchTest, Comparison) | (Comparison, BranchTest))
        || ([Assigned, Returned, Printed].contains(&borrowed)
            && [Assigned, Returned, Printed].contains(&own))
}

fn parts<'t>(outline: &Outline<'t>) -> Vec<(Slot, Node<'t>)> {
    let mut all = Vec::new();
    for node in outline.code() {
        if let Some(test) = condition(node) {
            all.push((if node.is_loop() { Slot::LoopTest } else { Slot::BranchTest }, test));
            let inner = test
                .subtree()
                .skip(1)
                .filter(|&it| binary(it).is_some() && Binding::of(it) == Binding::Comparison);
            all.extend(inner.map(|it| (Slot::Comparison, it)));
        }
        let is_declared = node.is(&["init_declarator", "variable_declarator", "let_declaration"]);
        let assigned = assignment(node)
            .map(|[.., value]| value)
            .or(node.field("value").filter(|_| is_declared));
        all.extend(
            assigned.filter(|it| !it.is(&["initializer_list"])).map(|it| (Slot::Assigned, it)),
        );
        if node.is(&["return_statement", "return_expression"]) {
            all.extend(node.children().next().map(|it| (Slot::Returned, it)));
        }
        if node.is_loop() {
            all.extend(node.field("right").or(node.field("value")).map(|it| (Slot::Looped, it)));
        }
        if !is_statement(node)
            || is_declaration(node)
            || node.is_loop()
            || node.text().lines().count() > MOST_LINES
        {
            continue;
        }
        if is_print(node) {
            let values = node
                .children()
                .flat_map(Node::arguments)
                .filter(|it| !it.kind().contains("string") && !it.is(&["keyword_argument"]));
            all.extend(values.map(|it| (Slot::Printed, it)));
        }
        let slot = match node.text() {
            _ if is_print(node) => Slot::Print,
            text if text.starts_with("if") => Slot::Branch,
            text if is_exit(node) && !text.starts_with("return ") => continue,
            _ => Slot::Step,
        };
        all.push((slot, node));
    }
    all
}

fn replacements(
    outline: &Outline,
    (slot, site): (Slot, Node),
    part: Node,
    text: &str,
) -> impl Iterator<Item = Mutation> {
    let own = quoted(site);
    let (operator, mistake, cause) = match slot {
        Slot::BranchTest | Slot::Comparison => {
            (Operator::Condition, "the wrong test", format!("{own} does not test the right thing."))
        }
        Slot::LoopTest => (
            Operator::Condition,
            "a loop that stops in the wrong place",
            format!("{own} is not the right test for going on."),
        ),
        Slot::Looped => (
            Operator::Boundary,
            "a loop over the wrong thing",
            format!("The loop goes over {own}, which is not what it needs."),
        ),
        Slot::Assigned | Slot::Returned | Slot::Printed => (
            Operator::Arithmetic,
            "a wrong formula",
            format!("{own} is not the value that is needed here."),
        ),
        Slot::Print => (
            Operator::Output,
            "the wrong thing printed",
            format!("{own} does not print what the answer has."),
        ),
        Slot::Step | Slot::Branch => (
            Operator::Statement,
            "a wrong statement",
            format!("{own} does not do what is needed here."),
        ),
    };
    let replaced = match is_statement(site) {
        true => {
            let change = format!("{} -> {}", brief(site.text()), brief(text));
            Mutation::new(operator, site, change, vec![outline.tree.instead_of(site, text)])
                .costing(5)
        }
        false => {
            Mutation::replacing(operator, site, &Binding::of(part).fitted(site, text)).costing(4)
        }
    };
    let is_extensible = matches!(slot, Slot::BranchTest | Slot::LoopTest)
        && Binding::of(part) >= Binding::Comparison;
    let cause_of_gap = format!("{own} does not cover every case that matters.");
    let extended = joined(site, text).filter(move |_| is_extensible);
    let extended: Vec<_> = extended
        .map(|it| it.costing(5).because("a test with a part missing", &cause_of_gap))
        .collect();
    [replaced.because(mistake, cause)].into_iter().chain(extended)
}
