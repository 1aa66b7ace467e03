//! A checker or an interactor: how each convention calls it, and how its decision is read.
//! See `docs/checkers.md`.

mod kattis;
mod message;
mod testlib;

use self::kattis::FEEDBACK;
use self::message::one_line;
use super::ruling::{Handover, Ruling};
use super::verdict;
use crate::base::{Limits, Result, Source, SourceFile, Verdict};
use crate::code::symptoms;
use crate::problem::{Award, Case, Checker, Checking, Convention, Data};
use crate::run::engine::{Ending, Engine, Invocation, Program, Run};

const INPUT: &str = "input";
const ANSWER: &str = "answer";
const OUTPUT: &str = "output";
const NEXT_PASS: &str = "nextpass.in";

/// The problem's programs that decide, built.
#[derive(Default)]
pub(super) struct Referees<'a> {
    pub interactor: Option<Referee<'a>>,
    /// All of them must accept. With none, output is compared.
    pub checkers: Vec<Referee<'a>>,
}

impl<'a> Referees<'a> {
    pub fn build(engine: &Engine, checking: &'a Checking) -> Result<Self> {
        let roles = checking.roles();
        if roles.is_empty() {
            return Ok(Self::default());
        }
        engine.events().stage("compiling the checker", None);
        let mut checkers =
            engine.parallel(&roles, |&(role, checker)| Referee::build(engine, role, checker))?;
        Ok(Self { interactor: checkers.pop_if(|last| last.role == "interactor"), checkers })
    }

    pub fn all(&self) -> impl Iterator<Item = &Referee<'a>> {
        self.interactor.iter().chain(&self.checkers)
    }
}

pub(super) struct Referee<'a> {
    role: &'static str,
    pub checker: &'a Checker,
    pub program: Program,
}

impl<'a> Referee<'a> {
    pub fn build(engine: &Engine, role: &'static str, checker: &'a Checker) -> Result<Self> {
        Ok(Self { role, checker, program: engine.tool(&checker.program)? })
    }

    pub fn convention(&self) -> Convention {
        self.checker.convention
    }

    pub fn limits(&self) -> Limits {
        self.checker.limits
    }

    /// How it is run on the candidate's `output`. An interactor is given an empty one.
    pub fn invocation(&self, case: &Case, handover: &Handover, output: Data) -> Invocation {
        let (names, stdin, third, collect) = match self.convention() {
            Convention::Kattis => {
                ([INPUT, ANSWER, FEEDBACK], output, (FEEDBACK, Data::of("")), vec![FEEDBACK])
            }
            Convention::Testlib => {
                let own = (self.role == "interactor").then_some(OUTPUT);
                let collect = [NEXT_PASS].into_iter().chain(own).collect();
                ([INPUT, OUTPUT, ANSWER], Data::of(""), (OUTPUT, output), collect)
            }
        };
        let files = [(INPUT, handover.input.clone()), (ANSWER, case.answer.clone()), third];
        let files = files.into_iter().map(|(name, data)| (name.to_owned(), data));
        let source = handover.candidate.iter().filter(|_| self.checker.sees_source);
        let files = source.flat_map(source_files).chain(files);
        let extra = case.settings.checker_args.as_ref().unwrap_or(&self.checker.args);
        Invocation {
            args: names.map(str::to_owned).into_iter().chain(extra.iter().cloned()).collect(),
            files: files.chain(handover.feedback.iter().cloned()).collect(),
            collect: collect.into_iter().map(str::to_owned).collect(),
            ..Invocation::new(stdin, self.limits())
        }
    }

    /// How a static validator is run on a candidate in the language that the format calls `code`.
    pub fn invocation_on_source(&self, source: &Source, code: &str) -> Invocation {
        let entry = source.entry.as_deref().or(source.files.first().map(|file| &*file.path));
        let args = [code, entry.unwrap_or_default(), FEEDBACK].map(str::to_owned);
        Invocation {
            args: [&args[..], &self.checker.args].concat(),
            files: source_files(source).chain([(FEEDBACK.to_owned(), Data::of(""))]).collect(),
            collect: vec![FEEDBACK.to_owned()],
            ..Invocation::new(Data::of(""), self.limits())
        }
    }

    /// What a testlib interactor wrote to its output file.
    pub fn output_of(run: &Run) -> Data {
        Data::of(file(run, OUTPUT).map_or(&[][..], |file| &file.bytes))
    }

    /// Its decision. Whatever the convention does not provide for is JE.
    pub fn ruling(&self, award: Award, run: &Run) -> Ruling {
        let stderr = self.program.stderr_of(run);
        let decision = match (run.outcome.ending, self.convention()) {
            (Ending::Exited(status), Convention::Kattis) => {
                kattis::ruling(status, &run.files, &stderr, award)
            }
            (Ending::Exited(status), Convention::Testlib) => {
                // An uncaught exception gives status 1, which would otherwise be a wrong answer.
                let may_throw = matches!(&*self.program.language().id, "python" | "java");
                match symptoms::crash(&stderr, &self.program.source).filter(|_| may_throw) {
                    Some(crash) => Err(crash.message),
                    None => testlib::ruling(status, &stderr, award),
                }
            }
            _ => Err(verdict::breach(&self.limits(), &run.outcome).unzip().1.unwrap_or_default()),
        };
        match decision.and_then(|ruling| with_next_pass(ruling, run)) {
            Ok(mut ruling) if !ruling.verdict.is_accepted() => {
                if ruling.message.is_empty() {
                    ruling.message = format!("the {} rejects it, and gives no reason", self.role);
                }
                if let Some(unsaid) = ruling.team_message.as_mut().filter(|said| said.is_empty()) {
                    *unsaid = format!("the {} rejects it", self.role);
                }
                ruling
            }
            Ok(ruling) => ruling,
            Err(why) => {
                let (role, name) = (self.role, &self.checker.program.name);
                let last_words = Some(one_line(&stderr)).filter(|said| !said.is_empty());
                let last_words = last_words.map(|said| format!(" (it said: {said})"));
                let message = format!("the {role} {name} failed: {why}");
                Ruling {
                    team_message: Some(format!("the problem's {role} failed")),
                    ..Ruling::new(Verdict::JudgeError, message + &last_words.unwrap_or_default())
                }
            }
        }
    }
}

/// A candidate's files, but for any that could pass for the judge's own, such as a forged score.
fn source_files(source: &Source) -> impl Iterator<Item = (String, Data)> {
    let is_reserved = |file: &SourceFile| {
        let top = file.path.split('/').next().unwrap_or_default();
        [INPUT, ANSWER, OUTPUT, NEXT_PASS, FEEDBACK.trim_end_matches('/')].contains(&top)
    };
    let own = source.files.iter().filter(move |file| !is_reserved(file));
    own.map(|file| (file.path.clone(), Data::Bytes(file.bytes.clone())))
}

fn file<'a>(run: &'a Run, name: &str) -> Option<&'a SourceFile> {
    run.files.iter().find(|file| file.path.strip_prefix(FEEDBACK).unwrap_or(&file.path) == name)
}

fn with_next_pass(mut ruling: Ruling, run: &Run) -> Result<Ruling, String> {
    let Some(next) = file(run, NEXT_PASS) else { return Ok(ruling) };
    if !ruling.verdict.is_accepted() {
        return Err(format!("it rejected the output, yet wrote {NEXT_PASS}"));
    }
    let kept = run.files.iter().filter(|file| file.path != next.path && file.path != OUTPUT);
    let feedback = kept.map(|file| (file.path.clone(), Data::Bytes(file.bytes.clone()))).collect();
    ruling.next = Some(Handover { feedback, ..Handover::of(Data::Bytes(next.bytes.clone())) });
    Ok(ruling)
}
