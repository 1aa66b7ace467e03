//! One try at a case, which may take several passes.

use super::launcher::Ready;
use crate::base::Limits;
use crate::problem::{Case, Data};
use crate::run::engine::{Invocation, Program, Turn};

/// One try at a case.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub turn: &'a Turn<'a>,
    pub ready: &'a Ready<'a>,
    /// The one that `ready` holds.
    pub program: &'a Program,
    pub case: &'a Case,
    pub limits: Limits,
    pub is_unneeded: &'a dyn Fn() -> bool,
    /// Counted from 1.
    pub pass: u32,
}

impl<'a> Attempt<'a> {
    pub fn new(turn: &'a Turn<'a>, ready: &'a Ready<'a>, case: &'a Case, limits: Limits) -> Self {
        Self { turn, ready, program: &ready.program, case, limits, is_unneeded: &|| false, pass: 1 }
    }

    /// How the candidate is run on `input`.
    pub fn invocation(&self, input: Data) -> Invocation {
        self.ready.invocation(input, self.limits)
    }
}
