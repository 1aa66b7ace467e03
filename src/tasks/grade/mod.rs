//! Grading a class: from a course's download to a mark, or the reason for none, for every student.
//!
//! `intake` finds the students and their sources, `roll` holds them against the roster, `select`
//! says which files answer which problem, and `marking` judges those. The outcome is a [`Class`].

mod changes;
mod class;
mod findings;
mod folder;
mod intake;
mod marking;
mod names;
mod roll;
mod roster;
mod select;
mod shards;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub(crate) use changes::Change;
pub(crate) use class::{
    Attempt, Class, GradedCase, GradedProblem, RESULTS, ScoreBy, Settings, Standing, Student,
};
pub(crate) use folder::{OutFolder, Output};
pub(crate) use intake::Layout;
#[cfg(fuzzing)]
pub(crate) use intake::slugs_of_names;
pub(crate) use select::{Pattern, Pick};
pub(crate) use shards::{SHARD_ROSTER, Shard, merge};

use self::intake::{Clues, Intake};
use self::names::{listed, slug};
use self::roll::Enrolled;
use self::roster::{Assignment, Roster};
use self::select::Target;
use crate::base::{Digest, Error, Result, Score, Source, SourceFile, Verdict};
use crate::judge::Judge;
use crate::problem::Problem;
use crate::run::engine::Engine;

/// What the teacher asked for.
pub(crate) struct Plan {
    pub submissions: PathBuf,
    pub out: PathBuf,
    /// Each with its weight.
    pub problems: Vec<(Problem, f64)>,
    pub roster: Option<PathBuf>,
    pub layout: Option<Layout>,
    pub patterns: Vec<Pattern>,
    pub picks: Vec<Pick>,
    pub settings: Settings,
    pub shard: Option<Shard>,
    /// Whether to ignore cached results.
    pub fresh: bool,
}

/// A graded class, and the roster that its marks belong in.
pub(crate) struct Marks {
    pub class: Class,
    roster: Option<Roster>,
}

impl Marks {
    /// The roster as the teacher saved it.
    pub fn roster(&self) -> Option<&[u8]> {
        self.roster.as_ref().map(|roster| &roster.bytes[..])
    }

    /// The roster with the marks filled in.
    pub fn upload(&self) -> Result<Option<Vec<u8>>> {
        self.roster.as_ref().map(|roster| roster.filled(&self.scores_by_line())).transpose()
    }

    /// A warning, if the upload takes the place of marks that the roster has.
    pub fn overwriting(&self) -> Option<String> {
        self.roster.as_ref()?.overwriting(&self.scores_by_line())
    }

    fn scores_by_line(&self) -> HashMap<u64, Score> {
        self.class.students.iter().filter_map(|s| s.roster_line.zip(s.score)).collect()
    }
}

/// Grades the class, or one shard of it. Whatever can be refused is, before anything is judged.
pub(crate) fn run(engine: &Engine, plan: &Plan) -> Result<Marks> {
    let targets = targets(plan)?;
    let judges = plan.problems.iter().map(|(problem, _)| Judge::new(engine, problem));
    let judges = judges.collect::<Result<Vec<_>>>()?;
    let problems =
        judges.iter().zip(&plan.problems).map(|(judge, &(_, weight))| graded(judge, weight));
    let problems = problems.collect::<Result<Vec<_>>>()?;
    let roster = read_roster(plan.roster.as_deref(), &problems, &plan.settings)?;
    let Intake { layout, hand_ins, repairs, .. } = take_in(engine, plan)?;
    if let Some(doubt) = roster.as_ref().and_then(|roster| roster.doubt(&hand_ins, layout)) {
        engine.events().warn(doubt);
    }
    let members = roster.as_ref().map_or(&[][..], |roster| &roster.members);
    let mut roll = roll::call(hand_ins, layout, members, &targets, &plan.picks)?;
    let submissions_digest = digest(&roll, roster.as_ref());
    if let Some(shard) = plan.shard {
        let mut positions = 0..;
        roll.retain(|_| positions.next().is_some_and(|position| shard.holds(position)));
    }
    for (index, judge) in judges.iter().enumerate() {
        let answers = roll
            .iter_mut()
            .filter_map(|Enrolled { student, programs }| Some((student, programs.get(&index)?)));
        let (students, sources): (Vec<_>, Vec<_>) = answers.unzip();
        let attempts = marking::mark(judge, &sources, plan)?;
        students
            .into_iter()
            .zip(attempts)
            .for_each(|(student, attempt)| student.results.push(attempt));
    }
    let students = roll.into_iter().map(|enrolled| totalled(enrolled.student, &problems)).collect();
    let class = Class {
        kibitzer: env!("CARGO_PKG_VERSION").to_owned(),
        isolation: engine.isolation(),
        layout,
        settings: plan.settings.clone(),
        shard: plan.shard,
        submissions_digest,
        roster: roster.as_ref().map(Roster::destination),
        problems,
        repairs,
        changes: None,
        students,
    };
    Ok(Marks { class, roster })
}

fn targets(plan: &Plan) -> Result<Vec<Target>> {
    let names = || plan.problems.iter().map(|(problem, _)| &problem.name);
    let mut seen = HashSet::new();
    if let Some(twice) = names().find(|name| !seen.insert(slug(name).to_lowercase())) {
        return Err(Error::usage(format!("two problems are called `{twice}`"))
            .fix("name each once, or rename one's folder"));
    }
    if let Some(stray) = plan.patterns.iter().find(|p| names().all(|name| *name != p.problem)) {
        return Err(Error::usage(format!(
            "--match names `{}`, which is not graded",
            stray.problem
        ))
        .fix(format!("use one of {}", listed(names()))));
    }
    let target = |(problem, _): &(Problem, f64)| {
        let own = plan.patterns.iter().filter(|pattern| pattern.problem == problem.name);
        let patterns = own.map(|pattern| pattern.glob.clone()).collect();
        Target { name: problem.name.clone(), title: problem.title.clone(), patterns }
    };
    Ok(plan.problems.iter().map(target).collect())
}

fn graded(judge: &Judge<'_>, weight: f64) -> Result<GradedProblem> {
    let Problem { name, title, cases, .. } = judge.problem();
    Ok(GradedProblem {
        name: name.clone(),
        title: title.clone(),
        weight,
        digest: judge.problem_digest()?,
        cases: cases
            .iter()
            .map(|c| GradedCase { name: c.name.clone(), sample: c.sample })
            .collect(),
    })
}

fn read_roster(
    path: Option<&Path>,
    problems: &[GradedProblem],
    settings: &Settings,
) -> Result<Option<Roster>> {
    let words: Vec<_> =
        problems.iter().flat_map(|problem| [&*problem.name, &problem.title]).collect();
    let assignment = Assignment { column: settings.grade_column.as_deref(), words: &words };
    path.map(|path| Roster::read(path, assignment)).transpose()
}

fn take_in(engine: &Engine, plan: &Plan) -> Result<Intake> {
    let Plan { submissions, out, .. } = plan;
    if let (Ok(submissions), Ok(marks)) = (submissions.canonicalize(), out.canonicalize())
        && (submissions == marks || submissions.starts_with(marks.join(class::SOURCES)))
    {
        return Err(Error::usage("the marks would be written over the submissions")
            .in_file(out)
            .fix("choose another --out"));
    }
    [submissions, out].into_iter().try_for_each(|secrets| engine.require_hidden(secrets))?;
    let language = |name: &str| {
        engine.language_of(&Source::new(name, vec![SourceFile::new(name, "")])).map(str::to_owned)
    };
    let problems = plan.problems.iter().map(|(problem, _)| problem.name.as_str()).collect();
    let clues = Clues { language: &language, problems, layout: plan.layout, out };
    let intake = intake::read(submissions, &clues)?;
    if !intake.strays.is_empty() {
        let strays = listed(&intake.strays);
        engine
            .events()
            .warn(format!("skipped {strays}, named after no student in {}", intake.layout));
    }
    Ok(intake)
}

fn digest(roll: &[Enrolled], roster: Option<&Roster>) -> Digest {
    let one = |Enrolled { student, programs }: &Enrolled| {
        let sources =
            programs.iter().map(|(problem, source)| format!("{problem} {}", source.digest()));
        Digest::keyed(&student.slug).with(student.status.to_string()).with_each(sources).finish()
    };
    let roster = roster.map(|roster| &roster.bytes);
    Digest::keyed("class").with_each(roll.iter().map(one)).with_each(roster).finish()
}

/// Gives a student their weighted score, unless the judge failed on any of their programs.
fn totalled(mut student: Student, problems: &[GradedProblem]) -> Student {
    if student.status != Standing::Judged {
        return student;
    }
    let mut results = student.results.iter().map(|attempt| &attempt.result);
    if let Some(failed) = results.find(|result| result.score.is_none()) {
        let case = failed.cases.iter().find(|case| case.verdict == Verdict::JudgeError);
        let in_case = case.map(|case| format!("{}: {}", case.name, case.message));
        student.message = Some(in_case.unwrap_or_else(|| failed.message.clone()));
        student.status = Standing::JudgeError;
    } else {
        let earned = |problem: &GradedProblem| {
            Some(student.attempt(problem)?.result.score?.value() * problem.weight)
        };
        let weights: f64 = problems.iter().map(|problem| problem.weight).sum();
        student.score = Some(Score::new(problems.iter().filter_map(earned).sum::<f64>() / weights));
    }
    student
}
