//! `statement`: what is still to be done when a loop ends.
//!
//! A loop that deals with each item when it sees the next one, or a separator, never deals with the
//! last. One that fills a C string does not end it.

use std::collections::HashSet;

use super::clues::Clues;
use super::condition::edges;
use super::mutation::{Cost, Mutation, Operator, quoted};
use super::variable::nearby;
use crate::code::outline::{
    Base, Binding, Gap, Outline, assignment, binary, condition, is_block, is_declaration, is_exit,
    is_print, is_pure, is_statement, is_target,
};
use crate::code::syntax::Node;

const MOST_STEPS: usize = 10;
const MOST_TESTS: usize = 16;
const MOST_LINES: usize = 5;

pub(super) fn mends(outline: &Outline, clues: &Clues) -> Vec<Mutation> {
    let is_listed = |it: &&Node| it.is_loop() && it.parent().is_some_and(is_block);
    let mut all = Vec::new();
    for &repeated in outline.statements.iter().filter(is_listed) {
        let gap = match repeated.following().find(|&it| is_statement(it)) {
            Some(next) => Gap::before(outline.tree, next),
            None => Gap::after(outline.tree, repeated),
        };
        let after = AfterLoop { outline, repeated, gap };
        all.extend(after.terminators());
        all.extend(after.last_items(clues));
    }
    all
}

struct AfterLoop<'o, 't> {
    outline: &'o Outline<'t>,
    repeated: Node<'t>,
    gap: Gap<'t>,
}

impl<'t> AfterLoop<'_, 't> {
    /// Whether code from inside the loop means the same after it.
    fn can_use(&self, code: Node) -> bool {
        let scope = &self.outline.scope;
        let mut names = code.subtree().filter_map(|it| scope.resolve(it));
        names.all(|name| scope.reaches(name, self.gap.offset()))
    }

    fn terminators(&self) -> Vec<Mutation> {
        let Self { outline, repeated, gap } = *self;
        let is_text = |array: Node| {
            let class = outline.scope.class_of(array);
            outline.language.is_c_family() && (class.base, class.depth) == (Base::Character, 1)
        };
        let mut all = Vec::new();
        for element in repeated.subtree().filter(|&it| is_target(it)) {
            let Some(array) = element.subscripted().filter(|&it| is_text(it) && self.can_use(it))
            else {
                continue;
            };
            let subscript = element.children().last().into_iter().flat_map(Node::subtree);
            let bound = condition(repeated).and_then(binary).map(|[.., end]| end);
            let is_end = |it: &Node| outline.scope.class_of(*it).is_whole() && is_pure(*it);
            let cause = format!("Nothing marks where the text in {} ends.", quoted(array));
            for end in subscript.chain(bound).filter(is_end).filter(|&it| self.can_use(it)) {
                let code = format!("{}[{}] = '\\0';", array.text(), end.text());
                let added = Mutation::adding(Operator::Statement, gap, &code);
                all.extend(added.map(|it| it.costing(2).because("a string with no end", &cause)));
            }
        }
        all
    }

    fn last_items(&self, clues: &Clues) -> Vec<Mutation> {
        let Self { outline, repeated, gap } = *self;
        let is_waiting = |it: &Node| {
            repeated.holds(*it)
                && it.ancestors().take_while(|&outer| outer != repeated).any(Node::is_branch)
                && !it.subtree().any(|part| is_statement(part) && is_exit(part))
                && self.can_use(*it)
        };
        let waiting: Vec<_> = outline.statements.iter().copied().filter(is_waiting).collect();
        let is_step = |it: &Node| {
            let builds = it.children().filter_map(assignment).any(|[target, sign, value]| {
                sign.text() != "=" || value.subtree().any(|part| part.text() == target.text())
            });
            !is_declaration(*it)
                && !it.subtree().skip(1).any(is_statement)
                && (builds || it.children().any(|it| it.callee().is_some()) || is_print(*it))
        };
        let mut codes: Vec<(String, Cost)> = Vec::new();
        for &branch in waiting.iter().filter(|it| it.is_branch()) {
            let code = outline.tree.dedented(branch);
            let is_short = code.lines().count() <= MOST_LINES;
            let code = if is_short { Some(code) } else { on_one_line(branch) };
            codes.extend(code.map(|code| (code, 3)));
        }
        for step in waiting.iter().copied().filter(is_step) {
            codes.push((step.text().to_owned(), 4));
            let test = step.ancestors().find_map(condition).filter(|&it| self.is_test(it));
            codes.extend(test.map(|it| (outline.language.guarded(it.text(), step.text()), 3)));
        }
        let lent = clues.models.iter().filter(|it| it.language == outline.language).take(1);
        let fixed =
            [outline].into_iter().chain(lent).flat_map(Outline::fixed_prints).map(Node::text);
        let steps = waiting.iter().copied().filter(is_step).map(Node::text).chain(fixed);
        let (tests, mut seen) = (self.tests(), HashSet::new());
        for step in steps.filter(|&it| seen.insert(it)).take(MOST_STEPS) {
            codes
                .extend(tests.iter().map(|(it, cost)| (outline.language.guarded(it, step), *cost)));
        }
        let cause = format!(
            "The loop on line {} can end with its last item unfinished, and nothing deals with that.",
            repeated.line()
        );
        let added = |(code, cost): (String, Cost)| {
            let added = Mutation::adding(Operator::Statement, gap, &code)?;
            Some(added.costing(cost).because("the last item left out", &cause))
        };
        codes.into_iter().filter_map(added).collect()
    }

    fn is_test(&self, code: Node) -> bool {
        is_pure(code) && self.can_use(code)
    }

    /// Tests on the state that the loop keeps. A counting loop with no branch keeps none.
    fn tests(&self) -> Vec<(String, Cost)> {
        let Self { outline, repeated, gap } = *self;
        let Some(body) = repeated.field("body") else { return Vec::new() };
        let is_counted = repeated.kind().starts_with("for") && !repeated.reads_input();
        if is_counted && !body.subtree().any(Node::is_branch) {
            return Vec::new();
        }
        let is_kept = |name: &str| body.subtree().any(|it| it.text() == name && is_target(it));
        let is_about_state = |[left, ..]: [Node; 3]| is_kept(left.text());
        let made = body.subtree().filter(|&it| Binding::of(it) == Binding::Comparison);
        let made = made.filter(|&it| binary(it).is_some_and(is_about_state) && self.is_test(it));
        let mut tests: Vec<_> = made.map(|it| (it.text().to_owned(), 4)).collect();
        for [target, sign, value] in body.subtree().filter_map(assignment) {
            let is_constant = outline.scope.resolve(value).is_some_and(|it| it.is_constant);
            if sign.text() == "=" && is_constant && self.is_test(target) {
                tests.push((format!("{} == {}", target.text(), value.text()), 4));
            }
        }
        for name in nearby(outline, gap.offset()).into_iter().filter(|it| is_kept(it.text())) {
            tests.extend(edges(outline.language, name).into_iter().take(2).map(|it| (it, 5)));
        }
        let mut seen = HashSet::new();
        tests.retain(|(test, _)| seen.insert(test.clone()));
        tests.truncate(MOST_TESTS);
        tests
    }
}

/// `None` where that would not be readable, or would not mean the same.
fn on_one_line(statement: Node) -> Option<String> {
    let code = statement.text().lines().map(str::trim).collect::<Vec<_>>().join(" ");
    let is_plain = code.len() <= 100 && !code.contains("//") && code.ends_with([';', '}']);
    is_plain.then_some(code)
}
