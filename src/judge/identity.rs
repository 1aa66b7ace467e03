//! Digests of everything that can change a result.

use super::{Judge, Options};
use crate::model::{Digest, Result, Source};

impl Judge<'_> {
    /// Covers the cases and all rules of judging. It has no paths, so machines agree on it.
    pub fn problem_digest(&self) -> Result<Digest> {
        let compute = || {
            let problem = self.problem;
            let cases = self.engine.parallel(&problem.cases, |case| {
                Ok(Digest::keyed(&case.name)
                    .with(case.input.digest()?)
                    .with(case.answer.digest()?)
                    .finish())
            })?;
            Ok(Digest::keyed("problem")
                .with_debug((problem.limits, problem.language_allowances, problem.bounds_checks))
                .with_debug((&problem.checking, problem.passes, &problem.scoring))
                .with_each(cases)
                .finish())
        };
        self.problem_digest.get_or_init(compute).clone()
    }

    /// The key under which a candidate's result may be reused. It leaves out the candidate's name.
    pub fn fingerprint(&self, source: &Source, options: &Options) -> Result<Digest> {
        Ok(Digest::keyed("result")
            .with(self.problem_digest()?)
            .with(source.digest())
            .with_debug((
                self.engine.build_key(source, self.flavor()).ok(),
                self.engine.isolation(),
                options,
            ))
            .finish())
    }
}
