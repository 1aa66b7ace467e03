//! Dropping made-up inputs on which the reference misbehaves.
//!
//! An inferred format can allow what the statement forbids. The reference was not written for such
//! an input, and that often shows: it crashes, its builds disagree, or other solutions differ.

use std::time::Duration;

use super::examples::Examples;
use crate::base::{Limits, Result, Source, Verdict};
use crate::code::syntax::{Edit, Node};
use crate::judge::Judge;
use crate::judge::jury::Jury;
use crate::problem::{Case, Data, ProgramFile};
use crate::run::engine::{Build, BuildMode, Engine, Program};
use crate::search::budget::short_limit;
use crate::search::variant::{Variant, roomy};

const MOST_OTHER_SOLUTIONS: usize = 2;
/// Added to an input, this changes the answer only if the reference wanted more than it was given.
const SURPLUS: &[u8] = b"\n3 2 7 5 3 2 7 5\n";

pub(super) struct Vetter<'a> {
    judge: Judge<'a>,
    reference: Program,
    /// The reference's longest time on a given case.
    usual: Duration,
    /// Those that pass most of the given cases, and so can be believed on others.
    opinions: Vec<Opinion>,
}

/// A second way to get the answer.
struct Opinion {
    program: Program,
    adds_surplus: bool,
}

impl<'a> Vetter<'a> {
    /// `None` if the reference cannot be judged as a candidate.
    pub fn new(engine: &'a Engine, jury: &Jury<'a>, examples: &Examples) -> Result<Option<Self>> {
        let Some(file) = jury.reference()? else { return Ok(None) };
        let (judge, source) = (Judge::new(engine, jury.problem())?, file.read()?);
        let Build::Ready(reference) = judge.build(&source)? else { return Ok(None) };
        let mut builds = vec![(source.clone(), BuildMode::Sanitized)];
        builds.push((source.clone(), BuildMode::Unoptimised));
        builds.extend(with_doubles(&Variant::new(&judge, source)).map(|it| (it, judge.mode())));
        for other in other_solutions(jury)? {
            builds.push((other.read()?, judge.mode()));
        }
        let built = engine.parallel(&builds, |(source, mode)| {
            let is_possible = *mode == judge.mode() || engine.supports(source, *mode)?;
            Ok(match is_possible.then(|| judge.build_as(source, *mode)).transpose()? {
                Some(Build::Ready(program)) => Some(Opinion { program, adds_surplus: false }),
                _ => None,
            })
        })?;
        let mut usual = Duration::ZERO;
        for (case, _) in examples.few() {
            usual = usual.max(judge.trial(&reference, case)?.result.cpu_time());
        }
        let surplus = Opinion { program: reference.clone(), adds_surplus: true };
        let surplus = examples.is_stdin().then_some(surplus);
        let mut vetter = Self { judge, reference, usual, opinions: Vec::new() };
        for opinion in built.into_iter().flatten().chain(surplus) {
            let agreed =
                engine.parallel(&examples.few(), |(case, _)| vetter.agrees(&opinion, case))?;
            let is_believed = 2 * agreed.iter().filter(|&&it| it).count() > agreed.len();
            if is_believed || (agreed.is_empty() && !opinion.adds_surplus) {
                vetter.opinions.push(opinion);
            }
        }
        Ok(Some(vetter))
    }

    /// Whether the reference ends normally, about as soon as it does on the given cases.
    pub fn is_answerable(&self, case: &Case) -> Result<bool> {
        let limits = self.limits(&self.reference);
        let verdict = self.judge.trial_within(&self.reference, case, limits)?.result.verdict;
        // The case has no answer yet, so a checker may well fail on it.
        use Verdict::{Accepted, JudgeError, PresentationError, WrongAnswer};
        Ok(matches!(verdict, Accepted | WrongAnswer | PresentationError | JudgeError))
    }

    /// Whether every second opinion agrees with the answer in `case`.
    pub fn confirms(&self, case: &Case) -> Result<bool> {
        for opinion in &self.opinions {
            if !self.agrees(opinion, case)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn reference_passes(&self, case: &Case) -> Result<bool> {
        Ok(self.judge.trial(&self.reference, case)?.result.verdict.is_accepted())
    }

    fn agrees(&self, opinion: &Opinion, case: &Case) -> Result<bool> {
        let mut case = case.clone();
        if opinion.adds_surplus {
            case.input = Data::of([&case.input.read()?, SURPLUS].concat());
        }
        let limits = roomy(self.limits(&opinion.program));
        Ok(self.judge.trial_within(&opinion.program, &case, limits)?.result.verdict.is_accepted())
    }

    fn limits(&self, program: &Program) -> Limits {
        let short = short_limit(&program.language().id, self.usual).scaled(2.0);
        Limits { time: short, ..self.judge.limits(program) }
    }
}

/// The accepted submissions that are asked for their opinion.
pub(super) fn other_solutions<'a>(jury: &Jury<'a>) -> Result<Vec<&'a ProgramFile>> {
    let reference = jury.reference()?.map(|file| &file.path);
    let mut others = jury.problem().solutions();
    others.retain(|file| Some(&file.path) != reference);
    others.truncate(MOST_OTHER_SOLUTIONS);
    Ok(others)
}

/// A C or C++ program with `double` for `float`. Where that changes the answer, the last digits are
/// rounding error, and a correct program may print others.
fn with_doubles(reference: &Variant) -> Option<Source> {
    let tree = reference.trees().iter().find(|tree| tree.text().contains("float"))?;
    let is_read_format = |node: Node| {
        node.is(&["string_literal"]) && node.ancestors().any(|it| it.callee() == Some("scanf"))
    };
    let edits = tree.nodes().filter_map(|node| match node.text() {
        "float" if node.is(&["primitive_type"]) => Some(node.replaced_by("double")),
        format if is_read_format(node) => Some(node.replaced_by(format.replace("%f", "%lf"))),
        _ => None,
    });
    let edits: Vec<Edit> = edits.collect();
    tree.language().is_c_family().then(|| reference.edited(tree, &edits).source)
}
