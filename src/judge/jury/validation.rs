//! Asking a problem's validator programs about an input.

use std::fmt;

use super::tool::{Role, Tool};
use crate::base::{Result, text};
use crate::problem::grammar::Rejection;
use crate::problem::{Case, Convention, Data, Format, Problem, Validator};
use crate::run::engine::{Build, Ending, Engine, Invocation};

/// Why an input is not valid, in one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Objection(String);

impl From<Rejection> for Objection {
    fn from(rejection: Rejection) -> Self {
        Self(rejection.to_string())
    }
}

impl Objection {
    /// The same, said of a group's own constraints.
    pub(super) fn in_group(self, group: &str) -> Self {
        Self(format!("it breaks the constraints of the group `{group}`: {self}"))
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

pub(super) struct Validators<'a> {
    ready: Vec<(&'a Validator, Tool<'a>)>,
    pub skipped: Vec<String>,
}

impl<'a> Validators<'a> {
    /// A package's validator with no compiler here is skipped. One of our own problems' is an
    /// error, because the lock would otherwise vouch for inputs that nothing has checked.
    pub fn build(engine: &Engine, problem: &'a Problem) -> Result<Self> {
        let mut validators = Self { ready: Vec::new(), skipped: Vec::new() };
        for validator in &problem.validators {
            let file = &validator.program;
            if problem.format != Format::Native
                && let Build::Unavailable(why) = engine.build_tool(file)?
            {
                validators.skipped.push(format!("{}: {}", file.name, why.headline()));
            } else {
                let tool = Tool::new(Role::Validator, file, engine.tool(file)?, problem);
                validators.ready.push((validator, tool));
            }
        }
        Ok(validators)
    }

    pub fn is_empty(&self) -> bool {
        self.ready.is_empty()
    }

    /// `args` replace each validator's own. A missing final line break is forgiven.
    pub fn objection(
        &self,
        engine: &Engine,
        input: &[u8],
        case: Option<&Case>,
        args: Option<&[String]>,
    ) -> Result<Option<Objection>> {
        match self.first_objection(engine, input, case, args)? {
            Some(_) if input.last().is_some_and(|&last| last != b'\n') => {
                self.first_objection(engine, &[input, b"\n"].concat(), case, args)
            }
            objection => Ok(objection),
        }
    }

    fn first_objection(
        &self,
        engine: &Engine,
        input: &[u8],
        case: Option<&Case>,
        args: Option<&[String]>,
    ) -> Result<Option<Objection>> {
        for (validator, tool) in &self.ready {
            let args =
                args.unwrap_or(case.map_or(&validator.args[..], |case| validator.args_for(case)));
            let own = tool
                .program
                .source
                .files
                .iter()
                .filter(|_| validator.convention == Some(Convention::Kattis));
            let own = own.map(|file| (file.path.clone(), Data::Bytes(file.bytes.clone())));
            let files =
                own.chain(case.iter().flat_map(|case| case.settings.files.clone())).collect();
            let invocation = tool.invocation(args.to_vec(), Data::of(input));
            let run = tool.run(engine, Invocation { files, ..invocation })?;
            // A signal is an objection too: many validators are a list of assertions.
            let accepts = matches!(
                (validator.convention, run.outcome.ending),
                (Some(Convention::Kattis) | None, Ending::Exited(42))
                    | (Some(Convention::Testlib) | None, Ending::Exited(0))
            );
            if !accepts {
                let said =
                    [&run.stderr, &run.stdout].iter().find_map(|out| last_words(&out.ends(4096)));
                let why = said.unwrap_or_else(|| match run.outcome.ending {
                    Ending::Exited(0) => "it exited with status 0, and only 42 accepts".to_owned(),
                    ending => format!("it {}", tool.describe(ending)),
                });
                return Ok(Some(Objection(format!("{} rejects it: {why}", tool.file.name))));
            }
        }
        Ok(None)
    }
}

/// The last line that says something. In a traceback, that is the one with the message.
fn last_words(output: &[u8]) -> Option<String> {
    let mut lines = output.rsplit(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let is_trailer = |line: &[u8]| line.starts_with(b"note: ") || line.starts_with(b"at ");
    lines.find(|line| !line.is_empty() && !is_trailer(line)).map(|line| text::clip(line, 160))
}
