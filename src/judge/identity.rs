//! Digests of everything that can change a result.

use super::{Judge, Options};
use crate::base::{Digest, Digester, Ignore, Result, Source};
use crate::problem::{
    Case, CaseSettings, Checker, Checking, Data, Grading, Group, Member, ProgramFile, Rules,
};

impl Judge<'_> {
    /// Covers the cases and all rules of judging. It has no paths, so machines agree on it.
    pub fn problem_digest(&self) -> Result<Digest> {
        match self.problem_digest.get() {
            Some(digest) => Ok(*digest),
            None => self.digest_problem().map(|digest| *self.problem_digest.get_or_init(|| digest)),
        }
    }

    /// The key under which a candidate's result may be reused. It leaves out the candidate's name.
    pub fn fingerprint(&self, source: &Source, options: &Options) -> Result<Digest> {
        let build = self.launcher.build_key(source, self.mode()).ok();
        Ok(Digest::keyed("result")
            .with(self.problem_digest()?)
            .with(source.digest())
            .with_each(self.referees.all().map(|referee| referee.program.key))
            .with_value((build, self.engine.isolation(), options, self.keeps_output))
            .finish())
    }

    fn digest_problem(&self) -> Result<Digest> {
        let problem = self.problem;
        let Rules { forbid, require, forbids_leaks, penalty } = &problem.rules;
        let mut digester = Digest::keyed("problem")
            .with_value((self.limits, problem.language_allowances, problem.bounds_checks))
            .with_value((problem.passes, problem.source_limit, &problem.languages, &problem.build))
            .with_value((&problem.input_file, &problem.output_file, problem.is_interactive()))
            .with_each(forbid.iter().map(ToString::to_string))
            .with_each(require.iter().map(ToString::to_string))
            .with_value((forbids_leaks, penalty))
            .with(problem.leniency.to_string())
            .with(Source::new("", problem.driver_files()?).digest())
            .with_each(self.engine.parallel(&problem.cases, case_digest)?);
        if problem.leniency.ignores(Ignore::Prompts) {
            digester = digester.with_each(self.answer_prompts()?);
        }
        if let Checking::Compare(comparison) = &problem.checking {
            digester = digester.with_value(comparison);
        }
        for referee in self.referees.all() {
            digester = with_checker(digester, referee.checker)?;
        }
        for check in &problem.static_checks {
            digester =
                with_checker(digester, &check.checker)?.with_value((&check.name, check.award));
        }
        for include in &problem.includes {
            digester = with_program(digester, &include.files)?.with_value(&include.language);
        }
        let groups = problem.scoring.iter().flat_map(Group::descendants);
        Ok(groups.into_iter().try_fold(digester, with_group)?.finish())
    }
}

fn case_digest(case: &Case) -> Result<Digest> {
    let CaseSettings {
        args,
        files,
        writes,
        exit_status,
        call,
        shown,
        comparison,
        checker_args,
        award,
        validator_args: _,
    } = &*case.settings;
    let named = |files: &[(String, Data)]| {
        files
            .iter()
            .map(|(name, data)| Ok((name.clone(), data.digest()?)))
            .collect::<Result<Vec<_>>>()
    };
    let shown = [&shown.input, &shown.answer, &shown.interaction];
    let shown = shown.into_iter().map(|data| data.as_ref().map(Data::digest).transpose());
    Ok(Digest::keyed(&case.name)
        .with(case.input.digest()?)
        .with(case.answer.digest()?)
        .with_value((case.sample, args, exit_status, call, comparison, checker_args, award))
        .with_value((named(files)?, named(writes)?, shown.collect::<Result<Vec<_>>>()?))
        .finish())
}

fn with_program(digester: Digester, program: &ProgramFile) -> Result<Digester> {
    Ok(digester.with(program.read()?.digest()))
}

fn with_checker(digester: Digester, checker: &Checker) -> Result<Digester> {
    let digester = with_program(digester, &checker.program)?;
    Ok(digester.with_value((checker.convention, &checker.args, checker.limits)))
}

/// Adds one group. Its subgroups are only named, since each is added in its turn.
fn with_group(digester: Digester, group: &Group) -> Result<Digester> {
    let members = group.members.iter().map(|member| match member {
        Member::Case { name, points } => (name, Some(points)),
        Member::Group(group) => (&group.name, None),
    });
    let digester = digester
        .with_value((&group.name, group.max_points, group.aggregation, &group.requires))
        .with_value(members.collect::<Vec<_>>());
    let Some(grading) = &group.grading else { return Ok(digester) };
    let Grading { verdict, accept_if_any, stop_on_reject, ignore_sample, reject_points, grader } =
        grading;
    let digester =
        digester.with_value((verdict, accept_if_any, stop_on_reject, ignore_sample, reject_points));
    match grader {
        Some(grader) => Ok(with_program(digester, &grader.program)?.with_each(&grader.args)),
        None => Ok(digester),
    }
}
