//! Who decides whether an output is right.

use super::{Award, Convention, ProgramFile};
use crate::base::{Comparison, Limits, TimeSpan};

/// How a candidate's output is judged.
#[derive(Clone, Debug)]
pub(crate) enum Checking {
    Compare(Comparison),
    /// Programs that read the output. All of them must accept.
    Checkers(Vec<Checker>),
    /// The candidate talks to an interactor. A testlib checker may then read what that wrote.
    Interactive {
        interactor: Checker,
        checker: Option<Box<Checker>>,
    },
}

impl Checking {
    /// The checkers and then the interactor, each with what it is called.
    pub fn roles(&self) -> Vec<(&'static str, &Checker)> {
        match self {
            Self::Compare(_) => Vec::new(),
            Self::Checkers(checkers) => checkers.iter().map(|one| ("checker", one)).collect(),
            Self::Interactive { interactor, checker } => {
                let checker = checker.as_deref().map(|checker| ("checker", checker));
                checker.into_iter().chain([("interactor", interactor)]).collect()
            }
        }
    }

    /// The interactor and the checkers.
    pub(super) fn programs_mut(&mut self) -> Vec<&mut Checker> {
        match self {
            Self::Compare(_) => Vec::new(),
            Self::Checkers(checkers) => checkers.iter_mut().collect(),
            Self::Interactive { interactor, checker } => {
                std::iter::once(interactor).chain(checker.as_deref_mut()).collect()
            }
        }
    }
}

impl Default for Checking {
    fn default() -> Self {
        Self::Compare(Comparison::Tokens { tolerance: None })
    }
}

/// A checker or an interactor.
#[derive(Clone, Debug)]
pub(crate) struct Checker {
    pub program: ProgramFile,
    pub convention: Convention,
    /// Passed after the files, unless the case has its own.
    pub args: Vec<String>,
    pub limits: Limits,
    /// Whether the candidate's files are put in its working folder.
    pub sees_source: bool,
}

impl Checker {
    /// Ample for reading any output, yet short enough that a hang is soon reported.
    const TIME: TimeSpan = TimeSpan::secs(20);

    pub fn new(program: ProgramFile, convention: Convention) -> Self {
        let limits = Limits { time: Self::TIME, ..Limits::GENEROUS };
        Self { program, convention, args: Vec::new(), limits, sees_source: false }
    }
}

/// A Kattis static validator's test of a candidate's source. A group counts it like a case.
#[derive(Clone, Debug)]
pub(crate) struct StaticCheck {
    /// What its group and its result call it.
    pub name: String,
    pub checker: Checker,
    pub award: Award,
}

impl StaticCheck {
    /// The format's code for the language with this id.
    pub fn language_code(id: &str) -> &str {
        if matches!(id, "python" | "pypy") { "python3" } else { id }
    }
}
