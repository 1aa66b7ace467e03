//! One version of a problem, with all that the server needs of it.

use std::path::Path;
use std::sync::Arc;

use super::jobs::bundle::{Bundle, Contents};
use super::jobs::message::{Job, ProblemRef, Task};
use super::statement::Statement;
use crate::base::Result;
use crate::code::programs::Form;
use crate::judge::Judge;
use crate::problem::{self, Problem};
use crate::report::show::Document;
use crate::run::engine::Engine;
use crate::tasks::grade::GradedProblem;

pub(super) struct Offered {
    pub problem: Problem,
    /// Its weight is each assignment's to set.
    pub graded: GradedProblem,
    /// Which of a student's files make the program.
    pub form: Form,
    pub statement: Statement,
    /// The limits, rules and samples, as `show --json` gives them.
    pub facts: serde_json::Value,
    reference: ProblemRef,
    bundle: Arc<Bundle>,
}

impl Offered {
    /// Loads the problem at `path`, whose files are `contents`, and packs it into `bundles`.
    pub fn load(path: &Path, contents: &Contents, engine: &Engine, bundles: &Path) -> Result<Self> {
        let mut problem = problem::load(path)?;
        let bundle = contents.pack(bundles)?;
        let (reference, graded) = {
            let judge = Judge::new(engine, &problem)?;
            (ProblemRef::new(&judge, &bundle)?, GradedProblem::of(&judge, 1.0)?)
        };
        problem.set_time_limit(reference.time_limit);
        let facts = serde_json::to_value(Document::new(&problem, engine.languages())?);
        Ok(Self {
            graded,
            form: problem.form()?,
            statement: Statement::of(&problem)?,
            facts: facts.map_err(crate::base::Error::harness)?,
            reference,
            bundle: Arc::new(bundle),
            problem,
        })
    }

    pub fn job(&self, task: Task) -> (Job, Arc<Bundle>) {
        (Job { problem: self.reference.clone(), task }, Arc::clone(&self.bundle))
    }
}
