//! Which of a student's variables plays the part of which in a right program.

use std::cmp::Reverse;

use super::mutation::Cost;
use crate::code::outline::{
    Base, Class, Name, Outline, assignment, is_print, is_target, statement_of,
};
use crate::code::syntax::Node;

/// How many ways of naming one piece of code are offered.
const MOST_TRANSLATIONS: usize = 4;
const MOST_NAMES: usize = 6;

/// What can be seen of a variable's part from how it is used.
#[derive(Default)]
struct Role {
    /// Its place among the variables that input is read into, or among its function's parameters.
    order: Option<usize>,
    /// How many loops lie round the loop that it counts.
    counts_at: Option<usize>,
    is_accumulated: bool,
    is_result: bool,
    is_subscript: bool,
}

pub(super) struct Roles<'o, 't> {
    outline: &'o Outline<'t>,
    /// One for each name of the outline's scope.
    roles: Vec<Role>,
}

/// Borrowed code with the student's names in it.
pub(super) struct Translation {
    pub text: String,
    /// Zero for the likeliest way of naming.
    pub doubt: Cost,
}

impl<'o, 't> Roles<'o, 't> {
    pub fn of(outline: &'o Outline<'t>) -> Self {
        let names = &outline.scope.names;
        let mut roles: Vec<Role> = names.iter().map(|_| Role::default()).collect();
        let index_of = |name: &Name| names.iter().position(|it| it.node == name.node);
        let mut read = 0;
        for node in outline.tree.nodes().filter(|node| node.is(&["identifier"])) {
            let declared = names.iter().find(|it| it.node == node);
            let Some(name) = declared.or(outline.scope.resolve(node)) else { continue };
            let Some(role) = index_of(name).and_then(|index| roles.get_mut(index)) else {
                continue;
            };
            let Some(statement) = statement_of(node) else {
                let earlier = |it: &&Name| {
                    it.is_parameter
                        && it.node.function() == node.function()
                        && it.node.range().start < node.range().start
                };
                role.order = name.is_parameter.then(|| names.iter().filter(earlier).count());
                continue;
            };
            let is_set = is_target(node) || declared.is_some();
            let outer = node.parent().unwrap_or(node);
            let is_read = outer.children().any(|it| it.role() != "body" && it.reads_input());
            if statement.is_loop() && is_set && !is_read {
                role.counts_at
                    .get_or_insert(statement.ancestors().filter(|it| it.is_loop()).count());
            } else if is_set
                && role.order.is_none()
                && node.ancestors().take(3).any(|it| statement.holds(it) && it.reads_input())
            {
                role.order = Some(read);
                read += 1;
            }
            let builds = assignment(outer).is_some_and(|[_, sign, value]| {
                sign.text() != "=" || value.subtree().any(|it| it.text() == node.text())
            });
            role.is_accumulated |=
                !statement.is_loop() && is_set && (builds || outer.is(&["update_expression"]));
            role.is_result |= is_print(statement) || statement.text().starts_with("return");
            role.is_subscript |= outer.subscripted().is_some_and(|array| array != node);
        }
        Self { outline, roles }
    }

    fn role(&self, name: &Name) -> Option<&Role> {
        self.roles.get(self.outline.scope.names.iter().position(|it| it.node == name.node)?)
    }

    /// The likeliest ways to write `code`, which is this program's, at an offset of the student's.
    pub fn translations(&self, code: Node<'t>, student: &Roles, offset: usize) -> Vec<Translation> {
        let scope = &self.outline.scope;
        let uses: Vec<_> = code.subtree().filter_map(|it| Some((it, scope.resolve(it)?))).collect();
        let mut names: Vec<&Name> = Vec::new();
        for &(_, name) in &uses {
            if !name.is_constant && names.iter().all(|it| it.node != name.node) {
                names.push(name);
            }
        }
        let own = &student.outline.functions;
        let is_missing = |callee| {
            own.iter().all(|it| it.name != callee)
                && self.outline.functions.iter().any(|it| it.name == callee)
        };
        let is_foreign = |node: Node| {
            node.is(&["identifier"])
                && node.language().is_c_family()
                && node.role() != "function"
                && scope.find(node.text(), node.range().end).is_none()
                && !matches!(node.text(), "EOF" | "NULL")
                && !student.outline.tree.text().contains(node.text())
        };
        if names.len() > MOST_NAMES
            || code.subtree().any(is_foreign)
            || code.subtree().filter_map(Node::callee).any(is_missing)
        {
            return Vec::new();
        }
        let visible = student.outline.scope.visible_at(offset);
        // Names are chosen one at a time, keeping only the best few choices so far.
        let mut choices: Vec<(u32, Vec<&str>)> = vec![(0, Vec::new())];
        for name in &names {
            let twins: Vec<_> = visible
                .iter()
                .filter_map(|it| Some((self.likeness(name, student, it)?, it.text())))
                .collect();
            let extended = choices.iter().flat_map(|(score, chosen)| {
                let free = twins.iter().filter(|(_, twin)| !chosen.contains(twin));
                free.map(move |&(likeness, twin)| {
                    (score + likeness, [&chosen[..], &[twin]].concat())
                })
            });
            choices = extended.collect();
            choices.sort_by_key(|&(score, _)| Reverse(score));
            choices.truncate(3 * MOST_TRANSLATIONS);
        }
        let best = choices.first().map_or(0, |&(score, _)| score);
        let translate = |(score, chosen): (u32, Vec<&str>)| {
            let mut text = code.text().to_owned();
            for &(node, name) in uses.iter().rev() {
                let twin =
                    names.iter().position(|it| it.node == name.node).map(|index| chosen[index]);
                let start = node.range().start - code.range().start;
                text.replace_range(
                    start..start + node.text().len(),
                    twin.or_else(|| value_of(name))?,
                );
            }
            let indent = self.outline.tree.indent(code).unwrap_or_default();
            let doubt = match best - score {
                0 => 0,
                1..=2 => 1,
                _ => 2,
            };
            Some(Translation { text: text.replace(&format!("\n{indent}"), "\n"), doubt })
        };
        choices.into_iter().take(MOST_TRANSLATIONS).filter_map(translate).collect()
    }

    /// `None` if one cannot stand for the other.
    fn likeness(&self, name: &Name, student: &Roles, twin: &Name) -> Option<u32> {
        let (own, other) = (self.role(name)?, student.role(twin)?);
        let is_same_kind = name.class.is_like(twin.class);
        let can_stand =
            is_same_kind || (name.class == Class::plain(Base::Real) && twin.class.is_numeric());
        let signs = [
            (name.text().eq_ignore_ascii_case(twin.text()), 3),
            (is_same_kind, 1),
            (own.order.is_some() && own.order == other.order, 4),
            (own.order.is_some() == other.order.is_some(), 2),
            (own.counts_at.is_some() && own.counts_at == other.counts_at, 2),
            (own.counts_at.is_some() == other.counts_at.is_some(), 2),
            (own.is_accumulated == other.is_accumulated, 1),
            (own.is_result == other.is_result, 1),
            (own.is_subscript == other.is_subscript, 1),
        ];
        let score = signs.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum();
        (can_stand && !twin.is_constant).then_some(score)
    }
}

/// What a named constant stands for, since the student's program does not have the name.
fn value_of<'t>(constant: &Name<'t>) -> Option<&'t str> {
    Some(constant.node.parent()?.field("value")?.text().trim())
}
