//! Digests of everything that can change a result.

use super::{Judge, Options};
use crate::base::{Digest, Digester, Result, Source};
use crate::problem::{Case, CaseSettings, Checking, Grading, Group, Member, ProgramFile};

impl Judge<'_> {
    /// Covers the cases and all rules of judging. It has no paths, so machines agree on it.
    pub fn problem_digest(&self) -> Result<Digest> {
        self.problem_digest.get_or_init(|| self.digest_problem()).clone()
    }

    /// The key under which a candidate's result may be reused. It leaves out the candidate's name.
    pub fn fingerprint(&self, source: &Source, options: &Options) -> Result<Digest> {
        let build = self.engine.build_key(&self.completed(source), self.mode()).ok();
        Ok(Digest::keyed("result")
            .with(self.problem_digest()?)
            .with(source.digest())
            .with_each(self.referees.all().map(|referee| referee.program.key))
            .with_debug((build, self.engine.isolation(), options))
            .finish())
    }

    fn digest_problem(&self) -> Result<Digest> {
        let problem = self.problem;
        let mut digester = Digest::keyed("problem")
            .with_debug((self.limits, problem.language_allowances, problem.bounds_checks))
            .with_debug((problem.passes, problem.source_limit, &problem.languages))
            .with_debug((&problem.input_file, &problem.output_file, problem.is_interactive()))
            .with_each(self.engine.parallel(&problem.cases, case_digest)?);
        if let Checking::Compare(comparison) = &problem.checking {
            digester = digester.with_debug(comparison);
        }
        for referee in self.referees.all() {
            let checker = referee.checker;
            digester = with_program(digester, &checker.program)?.with_debug((
                checker.convention,
                &checker.args,
                checker.limits,
            ));
        }
        for include in &problem.includes {
            digester = with_program(digester, &include.files)?.with_debug(&include.language);
        }
        let groups = problem.scoring.iter().flat_map(Group::descendants);
        Ok(groups.into_iter().try_fold(digester, with_group)?.finish())
    }
}

fn case_digest(case: &Case) -> Result<Digest> {
    let CaseSettings { args, files, comparison, checker_args, award, validator_args: _ } =
        &*case.settings;
    let mut digester = Digest::keyed(&case.name)
        .with(case.input.digest()?)
        .with(case.answer.digest()?)
        .with_debug((args, comparison, checker_args, award));
    for (name, data) in files {
        digester = digester.with(name).with(data.digest()?);
    }
    Ok(digester.finish())
}

fn with_program(digester: Digester, program: &ProgramFile) -> Result<Digester> {
    Ok(digester.with(program.read()?.digest()))
}

/// Adds one group. Its subgroups are only named, since each is added in its turn.
fn with_group(digester: Digester, group: &Group) -> Result<Digester> {
    let members = group.members.iter().map(|member| match member {
        Member::Case { name, points } => (name, Some(points)),
        Member::Group(group) => (&group.name, None),
    });
    let rules = group.grading.clone().map(|grading| Grading { grader: None, ..grading });
    let digester = digester
        .with_debug((&group.name, group.max_points, group.aggregation, &group.requires, rules))
        .with_debug(members.collect::<Vec<_>>());
    match group.grading.as_ref().and_then(|grading| grading.grader.as_ref()) {
        Some(grader) => Ok(with_program(digester, &grader.program)?.with_each(&grader.args)),
        None => Ok(digester),
    }
}
