//! Drawing until an input is valid, and learning from each failure which choices to hold back.

use std::collections::BTreeSet;

use super::chooser::Chooser;
use super::draw::{Drawer, Progress};
use super::{MAX_LENGTH, Recipe, Values};
use crate::base::{Error, Result, check_interrupt};
use crate::problem::grammar::analysis::Role;
use crate::problem::grammar::run::{Cause, Machine, State, Stop};
use crate::problem::grammar::syntax::{Comparison, Kind, Program, Site, Test};
use crate::problem::grammar::value::Integer;
use crate::problem::grammar::{Grammar, Rng};

const MAX_ATTEMPTS: usize = 500;
/// The work of all attempts together.
const MAX_STEPS: u64 = 100_000_000;
/// After the first few attempts, a small input is given up sooner: in step with its reach.
const FIRST_ATTEMPTS: usize = 12;
const STEPS_PER_REACH: u64 = 40_000;
/// After so many attempts, every other one leaves the recipe aside.
const FAITHFUL_ATTEMPTS: usize = 48;

impl Grammar {
    /// A valid input. The same grammar, seed and recipe give the same bytes, in every version.
    pub fn draw(&self, seed: u64, recipe: impl Into<Recipe>) -> Result<Vec<u8>> {
        let recipe = recipe.into();
        // Equal values meet many a condition that chance never would, such as two lists matching.
        let plainest = Recipe { values: Values::Minimum, ..recipe };
        let drawn = self
            .attempts(seed, recipe)
            .or_else(|stop| self.attempts(seed, plainest).map_err(|_| self.undrawable(&stop)));
        check_interrupt().and(drawn)
    }

    /// The first attempt that is valid, or else why the very first was not.
    fn attempts(&self, seed: u64, recipe: Recipe) -> Result<Vec<u8>, Stop> {
        let program = &self.program;
        let mut chooser =
            Chooser::new(self.analysis(), program.commands.len(), recipe, Rng::new(seed));
        let patience = (recipe.reach as u64).saturating_add(2).saturating_mul(STEPS_PER_REACH);
        let (mut attempt, mut steps, mut first_stop) = (0, 0, None);
        loop {
            chooser.farthest.fill(Integer::ZERO);
            let state = State::new(program, MAX_LENGTH).limited_to(MAX_STEPS - steps);
            let mut machine = Machine { state, tape: Drawer::new(&mut chooser) };
            let outcome = machine.run();
            let Machine { state, tape: Drawer { page, loops, .. } } = machine;
            // A field can still run into the text after it, which only reading shows.
            let stop = match outcome.and_then(|()| self.read_back(&page.text)) {
                Ok(()) => return Ok(page.text),
                Err(stop) => stop,
            };
            attempt += 1;
            steps += state.steps;
            let first = first_stop.get_or_insert_with(|| stop.clone());
            let hopeless = attempt >= FIRST_ATTEMPTS && steps > patience.min(MAX_STEPS / 4);
            if hopeless
                || attempt == MAX_ATTEMPTS
                || steps >= MAX_STEPS
                || check_interrupt().is_err()
            {
                return Err(first.clone());
            }
            Lesson { program, chooser: &mut chooser, attempt }.learn(&stop, &loops);
        }
    }

    fn undrawable(&self, stop: &Stop) -> Error {
        Error::problem(format!("cannot draw a valid input: {}", stop.cause))
            .in_file(&self.path)
            .at(self.text.as_bytes(), self.program[stop.site].span.start)
            .fix("state the condition as bounds of INT, or make the case with a generator")
    }
}

struct Lesson<'a, 'g> {
    program: &'a Program,
    chooser: &'a mut Chooser<'g>,
    attempt: usize,
}

impl Lesson<'_, '_> {
    /// Prepares the next attempt, after one that stopped inside `loops`.
    fn learn(&mut self, stop: &Stop, loops: &[Progress]) {
        let over_limit =
            matches!(&self.program[stop.site].kind, Kind::Assert(test) if is_limit(test));
        let suspects = self.chooser.analysis.flow.suspects(self.program, stop.site);
        let tightened = match stop.cause {
            Cause::TooLong => {
                self.shorten(loops) || self.tighten(&[stop.site].into(), |_| true, 1, 2)
            }
            // Values give way before sizes, so that a large input stays large.
            _ if over_limit => {
                self.lower_values(&suspects)
                    || self.shorten(loops)
                    || self.tighten(&suspects, |_| true, 1, 2)
            }
            _ => self.shorten(loops),
        };
        let stuck = self.attempt > FAITHFUL_ATTEMPTS && self.attempt % 2 == 1;
        self.chooser.loose = !tightened || stuck;
        if !tightened && self.attempt.is_multiple_of(16) {
            // Perhaps no input this small is valid.
            self.chooser.caps.fill(None);
            self.chooser.recipe.reach = self.chooser.recipe.reach.saturating_mul(2).max(1);
        }
    }

    /// Holds the outermost loop that got anywhere to the rounds that it managed.
    fn shorten(&mut self, loops: &[Progress]) -> bool {
        loops.iter().filter(|at| at.done > 0 && at.done < at.planned).any(|at| {
            let controls = self.chooser.analysis.flow.controls(self.program, at.site);
            self.tighten(&controls, |_| true, at.done, at.planned)
        })
    }

    /// Cuts harder as attempts go by, since values may be too large by many powers of ten.
    fn lower_values(&mut self, sites: &BTreeSet<Site>) -> bool {
        self.tighten(sites, |role| role == Role::Value, 1, 2 << (self.attempt / 4).min(3))
    }

    /// Caps one of the sites at a fraction of what it reached, if any has room to fall.
    fn tighten(
        &mut self,
        sites: &BTreeSet<Site>,
        wanted: fn(Role) -> bool,
        kept: usize,
        of: usize,
    ) -> bool {
        let Chooser { analysis, farthest, caps, rng, .. } = &mut *self.chooser;
        let movable =
            |site: &&Site| farthest[site.0] > Integer::ZERO && wanted(analysis.role(**site));
        let candidates: Vec<_> = sites.iter().filter(movable).collect();
        let Some(site) = rng.pick(&candidates) else { return false };
        caps[site.0] = (&farthest[site.0] * &kept.into()).divide(&of.into()).map(|(cap, _)| cap);
        true
    }
}

/// Whether a test is like `sum <= 200000`, which smaller choices help to pass.
fn is_limit(test: &Test) -> bool {
    use Comparison::{AtLeast, AtMost, Greater, Less};
    test.conjuncts().into_iter().any(|part| match part {
        Test::Compare(_, Less | AtMost, limit) | Test::Compare(limit, Greater | AtLeast, _) => {
            limit.names().len() <= part.names().len() / 2
        }
        _ => false,
    })
}
