//! A checker or an interactor: how each convention calls it, and how its decision is read.
//! See `docs/checkers.md`.

use super::ruling::{Handover, Ruling};
use super::verdict;
use crate::base::{Limits, Result, SourceFile, Verdict, text};
use crate::code::symptoms;
use crate::problem::{Award, Case, Checker, Checking, Convention, Data};
use crate::run::engine::{Ending, Engine, Invocation, Program, Run};

const INPUT: &str = "input";
const ANSWER: &str = "answer";
const OUTPUT: &str = "output";
const FEEDBACK: &str = "feedback/";
const NEXT_PASS: &str = "nextpass.in";
const MESSAGE_LINES: usize = 5;
const MESSAGE_COLUMNS: usize = 600;

/// The problem's programs that decide, built.
#[derive(Default)]
pub(super) struct Referees<'a> {
    pub interactor: Option<Referee<'a>>,
    /// All of them must accept. With none, output is compared.
    pub checkers: Vec<Referee<'a>>,
}

impl<'a> Referees<'a> {
    pub fn build(engine: &Engine, checking: &'a Checking) -> Result<Self> {
        let roles: Vec<_> = match checking {
            Checking::Compare(_) => return Ok(Self::default()),
            Checking::Checkers(checkers) => checkers.iter().map(|one| ("checker", one)).collect(),
            Checking::Interactive { interactor, checker } => {
                let checker = checker.as_deref().map(|checker| ("checker", checker));
                checker.into_iter().chain([("interactor", interactor)]).collect()
            }
        };
        engine.events().stage("compiling the checker", None);
        let mut checkers = engine.parallel(&roles, |&(role, checker)| {
            Ok(Referee { role, checker, program: engine.tool(&checker.program)? })
        })?;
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

impl Referee<'_> {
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
        let extra = case.settings.checker_args.as_ref().unwrap_or(&self.checker.args);
        Invocation {
            args: names.map(str::to_owned).into_iter().chain(extra.iter().cloned()).collect(),
            files: files.chain(handover.feedback.iter().cloned()).collect(),
            collect: collect.into_iter().map(str::to_owned).collect(),
            ..Invocation::new(stdin, self.limits())
        }
    }

    /// What a testlib interactor wrote to its output file.
    pub fn output_of(run: &Run) -> Data {
        Data::of(file(run, OUTPUT).map_or(&[][..], |file| &file.bytes))
    }

    /// Its decision. Whatever the convention does not provide for is JE.
    pub fn ruling(&self, case: &Case, run: &Run) -> Ruling {
        let stderr = self.program.stderr_of(run);
        let decision = match (run.outcome.ending, self.convention()) {
            (Ending::Exited(status), Convention::Kattis) => kattis(status, run, &stderr, case),
            (Ending::Exited(status), Convention::Testlib) => {
                // An uncaught exception gives status 1, which would otherwise be a wrong answer.
                let may_throw = matches!(&*self.program.language().id, "python" | "java");
                match symptoms::crash(&stderr, &self.program.source).filter(|_| may_throw) {
                    Some(crash) => Err(crash.message),
                    None => testlib(status, &stderr, case.settings.award),
                }
            }
            _ => Err(verdict::breach(&self.limits(), &run.outcome).unzip().1.unwrap_or_default()),
        };
        match decision.and_then(|ruling| with_next_pass(ruling, run)) {
            Ok(mut ruling) if ruling.message.is_empty() && !ruling.verdict.is_accepted() => {
                ruling.message = format!("the {} rejects it, and gives no reason", self.role);
                ruling
            }
            Ok(ruling) => ruling,
            Err(why) => {
                let (role, name) = (self.role, &self.checker.program.name);
                let last_words = Some(one_line(&stderr)).filter(|said| !said.is_empty());
                let last_words = last_words.map(|said| format!(" (it said: {said})"));
                let message = format!("the {role} {name} failed: {why}");
                Ruling::new(Verdict::JudgeError, message + &last_words.unwrap_or_default())
            }
        }
    }
}

fn file<'a>(run: &'a Run, name: &str) -> Option<&'a SourceFile> {
    run.files.iter().find(|file| file.path.strip_prefix(FEEDBACK).unwrap_or(&file.path) == name)
}

/// A long message is often a log, with the reason at its end.
fn one_line(message: &str) -> String {
    let mut lines: Vec<_> =
        message.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    if lines.len() > MESSAGE_LINES {
        lines.splice(1..=lines.len() - MESSAGE_LINES, ["…"]);
    }
    let columns = MESSAGE_COLUMNS / lines.len().max(1);
    lines.iter().map(|line| text::clip(line, columns)).collect::<Vec<_>>().join(" | ")
}

fn kattis(status: i32, run: &Run, stderr: &str, case: &Case) -> Result<Ruling, String> {
    let text = |name| file(run, name).map(SourceFile::text);
    let told = text("judgemessage.txt").or_else(|| text("teammessage.txt"));
    match status {
        42 => {
            let (score, share) = (text("score.txt"), text("score_multiplier.txt"));
            let points = awarded(case.settings.award, score.as_deref(), share.as_deref())?;
            let message = one_line(&told.unwrap_or_default());
            Ok(Ruling { points, ..Ruling::new(Verdict::Accepted, message) })
        }
        43 => Ok(Ruling::new(Verdict::WrongAnswer, one_line(&told.unwrap_or(stderr.into())))),
        _ => Err(format!("it exited with status {status}, where 42 accepts and 43 rejects")),
    }
}

fn testlib(status: i32, stderr: &str, award: Award) -> Result<Ruling, String> {
    let verdict = match status {
        0 => return Ok(Ruling::new(Verdict::Accepted, "")),
        1 => Verdict::WrongAnswer,
        2 | 4 | 8 => Verdict::PresentationError,
        3 => return Err("it reports a fault in the problem's own files".to_owned()),
        7 => {
            let number = stderr.split_whitespace().find(|word| *word != "points");
            match awarded(award, Some(number.unwrap_or_default()), None)? {
                Some(points) if points > 0.0 => {
                    return Ok(Ruling {
                        points: Some(points),
                        ..Ruling::new(Verdict::Accepted, "")
                    });
                }
                _ => Verdict::WrongAnswer,
            }
        }
        42 | 43 => return Err(format!("its status {status} needs `convention = \"kattis\"`")),
        _ => return Err(format!("it exited with status {status}, which testlib does not use")),
    };
    let message = one_line(stderr);
    let reason = message.strip_prefix("wrong answer ").unwrap_or(&message);
    Ok(Ruling::new(verdict, reason))
}

/// The points for an accepted case, from a number of them or from a share of its worth.
fn awarded(award: Award, score: Option<&str>, share: Option<&str>) -> Result<Option<f64>, String> {
    let within = |text: &str, least: f64, most: f64| {
        let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| {
            format!("`{}` is not a score that this case allows", text::clip(text.trim(), 40))
        })
    };
    match (award, score, share) {
        (Award::Ignored, ..) | (Award::UpTo(_) | Award::Any, None, None) => Ok(None),
        (_, Some(_), Some(_)) => Err("it gave both a score and a multiplier".to_owned()),
        // A case's worth is often a fraction, such as 100 / 3, that a checker has to round.
        (Award::UpTo(most), Some(score), _) => {
            Ok(Some(within(score, 0.0, most + 0.005)?.min(most)))
        }
        (Award::UpTo(most), _, Some(share)) => Ok(Some(within(share, 0.0, 1.0)? * most)),
        (_, Some(score), _) => within(score, -1e300, 1e300).map(Some),
        (_, None, _) => Err("it must write score.txt, since the case has no maximum".to_owned()),
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_keeps_its_start_and_its_end() {
        assert_eq!(one_line("1\n\n2\n3\n4\n5\n6\n7\n"), "1 | … | 4 | 5 | 6 | 7");
    }

    #[test]
    fn points_must_fit_the_case() {
        for (award, score, share, expected) in [
            (Award::Ignored, Some("junk"), None, Ok(None)),
            (Award::UpTo(10.0), None, None, Ok(None)),
            (Award::UpTo(10.0), Some("2.5\n"), None, Ok(Some(2.5))),
            (Award::UpTo(10.0), None, Some("0.5"), Ok(Some(5.0))),
            (Award::UpTo(10.0), Some("11"), None, Err(())),
            (Award::UpTo(10.0), Some("1"), Some("1"), Err(())),
            (Award::Any, Some("-3"), None, Ok(Some(-3.0))),
            (Award::Any, Some("nan"), None, Err(())),
            (Award::Required, None, Some("1"), Err(())),
        ] {
            assert_eq!(awarded(award, score, share).map_err(drop), expected, "{award:?} {score:?}");
        }
    }

    #[test]
    fn testlib_s_statuses_become_verdicts() {
        let read = |status, award| match testlib(status, "points 4 fine", award) {
            Ok(ruling) => format!("{} {:?}", ruling.verdict, ruling.points),
            Err(_) => "JE".to_owned(),
        };
        let verdicts = [0, 1, 2, 3, 7, 42].map(|status| read(status, Award::Ignored));
        assert_eq!(verdicts, ["AC None", "WA None", "PE None", "JE", "WA None", "JE"]);
        assert_eq!(read(7, Award::UpTo(5.0)), "AC Some(4.0)");
    }
}
