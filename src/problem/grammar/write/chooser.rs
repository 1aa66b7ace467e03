//! The random choices of a draw: which number, which length, which character.

use std::ops::RangeInclusive;

use super::aim::{self, Aim};
use super::{Recipe, Shape, Values};
use crate::problem::grammar::Rng;
use crate::problem::grammar::analysis::{Analysis, Role};
use crate::problem::grammar::pattern::{Choice, Pattern};
use crate::problem::grammar::syntax::Site;
use crate::problem::grammar::value::Integer;

/// How far a tiny scenario's sizes, or one of few values, may be from the simplest.
const TINY: usize = 3;

pub(super) struct Chooser<'g> {
    pub analysis: &'g Analysis,
    pub recipe: Recipe,
    pub rng: Rng,
    /// Whether to choose at random, because what the recipe asked for did not work.
    pub loose: bool,
    /// By site: how far from the simplest the greatest choice of this attempt was.
    pub farthest: Vec<Integer>,
    /// By site: how far it may be, as learnt from failed attempts.
    pub caps: Vec<Option<Integer>>,
    /// What [`Values::Equal`] makes everything equal to.
    constant: usize,
    /// Where [`Values::Rising`] has got to.
    pub position: usize,
}

impl<'g> Chooser<'g> {
    pub fn new(analysis: &'g Analysis, sites: usize, recipe: Recipe, mut rng: Rng) -> Self {
        Self {
            analysis,
            recipe,
            loose: false,
            farthest: vec![Integer::ZERO; sites],
            caps: vec![None; sites],
            constant: rng.index(1 << 30),
            position: 0,
            rng,
        }
    }

    /// A number for the command at `site`, from a range that is not empty. `rounds_left` is of
    /// the loop around it.
    pub fn number(
        &mut self,
        site: Site,
        range: &RangeInclusive<Integer>,
        rounds_left: usize,
    ) -> Integer {
        let role = self.analysis.role(site);
        let (aim, reach) = self.plan(role);
        let mut range = if role == Role::Rising {
            leaving_room(range, aim, rounds_left)
        } else {
            range.clone()
        };
        let reach = (reach != Recipe::LARGEST).then(|| reach.into());
        for limit in [&reach, &self.caps[site.0]].into_iter().flatten() {
            range = aim::near_simplest(&range, limit);
        }
        let number = aim.pick(&range, &mut self.rng);
        let offset = &number - &aim::simplest(&range);
        let distance = if offset.is_negative() { -&offset } else { offset };
        if distance > self.farthest[site.0] {
            self.farthest[site.0] = distance;
        }
        self.position += 1;
        number
    }

    /// How to choose for a role, and how far from the simplest.
    fn plan(&mut self, role: Role) -> (Aim, usize) {
        let Recipe { reach, shape, values } = self.recipe;
        let extreme = matches!(values, Values::Maximum | Values::Edges);
        let planned = match (role, shape) {
            (Role::Value | Role::Rising, _) => self.plan_value(),
            (Role::Bound, Shape::Random) if extreme => self.plan_value(),
            (Role::Scenarios, Shape::Random) => (Aim::Spread, reach),
            (Role::Scenarios, Shape::OneHuge) => (Aim::High, 0),
            (Role::Scenarios, _) => (Aim::High, reach),
            (_, Shape::Random) => (Aim::Highish, reach),
            (_, Shape::Many) if self.analysis.has_scenarios() => (Aim::Uniform, reach.min(TINY)),
            _ => (Aim::High, reach),
        };
        match (self.loose, role) {
            (false, _) => planned,
            (true, Role::Value | Role::Rising) => (self.loose_aim(), Recipe::LARGEST),
            (true, _) => (self.loose_aim(), planned.1),
        }
    }

    fn loose_aim(&mut self) -> Aim {
        if self.rng.one_in(3) { Aim::Spread } else { Aim::Uniform }
    }

    fn plan_value(&self) -> (Aim, usize) {
        let aim = match self.recipe.values {
            Values::Few => return (Aim::Uniform, self.recipe.reach.clamp(1, 3 * TINY)),
            Values::Random => Aim::Uniform,
            Values::Edges => Aim::Edge,
            Values::Maximum => Aim::High,
            Values::Minimum => Aim::Low,
            Values::Equal => Aim::Above(self.constant),
            Values::Rising => Aim::Above(self.position),
            Values::Falling => Aim::Below(self.position),
        };
        (aim, Recipe::LARGEST)
    }

    /// A match of `pattern`, about `length` long.
    pub fn text(&mut self, pattern: &Pattern, length: usize) -> Vec<u8> {
        let mut text = Vec::new();
        pattern.sample(length, &mut |choice, options| self.option(choice, options), &mut text);
        text
    }

    fn option(&mut self, choice: Choice, options: usize) -> usize {
        if self.loose || choice == Choice::Layout || self.recipe.values == Values::Random {
            return self.rng.index(options);
        }
        self.position += 1;
        let (aim, reach) = self.plan_value();
        // Palindromes and repeats turn up only in a very small alphabet.
        let options = if reach == Recipe::LARGEST { options } else { options.min(2) };
        aim.pick(&(Integer::ZERO..=options.saturating_sub(1).into()), &mut self.rng).as_count()
    }
}

/// The part of a range that the next number of a sorted list may take, so that the rest still fit.
fn leaving_room(
    range: &RangeInclusive<Integer>,
    aim: Aim,
    rounds_left: usize,
) -> RangeInclusive<Integer> {
    let spare = &(range.end() - range.start()) - &rounds_left.saturating_sub(1).into();
    // Uniform steps would be at the upper bound after a few rounds, and stay there.
    let steps = if aim == Aim::Uniform { rounds_left.div_ceil(2) } else { 1 };
    let step = spare.divide(&steps.into()).map_or(spare, |(step, _)| step);
    range.start().clone()..=range.start() + &step.max(Integer::ZERO)
}
