//! `kibitzer new`

use std::path::{Path, PathBuf};

use clap::ArgGroup;

use super::{Context, Status};
use crate::base::{ByteSize, Error, Result, TimeSpan};
use crate::problem::workspace::Workspace;
use crate::report;
use crate::run::engine::Engine;
use crate::tasks::scaffold::{self, Origin, Settings, Template};

/// Start a problem, from your own tests or from a small example
#[derive(clap::Args)]
#[command(group = ArgGroup::new("tests").args(["from", "calls"]).multiple(true))]
#[command(after_help = "Examples:
  kibitzer new two-sum
  kibitzer new digits --function --language java
  kibitzer new median --from old/median
  kibitzer new ex2 --from tests --only ex2 --solution ex2.c --flags '-Wall -ansi'
  kibitzer new search --calls calls.txt --solution search.py")]
pub(super) struct Args {
    /// The problem's name, which is also its folder's
    name: String,
    /// Start an exercise in which students write a function, and each case calls it
    #[arg(long, conflicts_with = "tests")]
    function: bool,
    /// The example's language, or the only one allowed for your tests
    #[arg(long, value_name = "LANGUAGE")]
    language: Option<String>,
    #[command(flatten)]
    import: ImportOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Bringing in an exercise")]
struct ImportOptions {
    /// A folder of inputs and answers, perhaps with solution.* and a statement
    #[arg(long, value_name = "FOLDER")]
    from: Option<PathBuf>,
    /// Take only the tests whose names have this word, or match this pattern
    #[arg(long, value_name = "WORD", requires = "from")]
    only: Option<String>,
    /// A list of calls, one to a line; without FILE, each input of --from is a call
    #[arg(long, value_name = "FILE")]
    calls: Option<Option<PathBuf>>,
    /// The model solution, if it is not solution.* beside the tests
    #[arg(long, value_name = "FILE", requires = "tests")]
    solution: Option<PathBuf>,
    /// The statement, in Markdown, LaTeX or plain text
    #[arg(long, value_name = "FILE", requires = "tests")]
    statement: Option<PathBuf>,
    /// Your file, or folder of files, to lay over each student's
    #[arg(long, value_name = "PATH", requires = "tests")]
    driver: Option<PathBuf>,
    /// How output is compared [default: tokens]
    #[arg(long, value_name = "MODE", requires = "tests", value_parser = ["tokens", "lines", "exact"])]
    compare: Option<String>,
    /// The course's compiler flags, such as '-Wall -Werror'
    #[arg(long, value_name = "FLAGS", requires = "tests", allow_hyphen_values = true)]
    flags: Option<String>,
    /// CPU time per case, such as 1s or 500ms
    #[arg(long, value_name = "TIME", requires = "tests")]
    time_limit: Option<TimeSpan>,
    /// Memory per case, such as 64MiB
    #[arg(long, value_name = "SIZE", requires = "tests")]
    memory_limit: Option<ByteSize>,
}

pub(super) fn run(args: Args, context: &Context) -> Result<Status> {
    if let Some(named) = &context.shared.workspace {
        scaffold::make_workspace(named)?;
    }
    let here = std::env::current_dir().unwrap_or_default();
    let root = context.workspace()?.map_or(Path::new(""), Workspace::root);
    let root = root.strip_prefix(here).unwrap_or(root);
    let engine = context.engine()?;
    let language = args.language.map(|name| language_id(engine, &name)).transpose()?;
    if let Some((origin, settings)) = args.import.split()? {
        let settings = Settings { language, ..settings };
        let done = scaffold::import(engine, root, &args.name, &origin, &settings)?;
        context.report(&done, || report::init::import(&done))?;
        let fails = done.solution.is_some_and(|result| !result.verdict.is_accepted());
        return Ok(Status::failure_if(fails));
    }
    let template = if args.function { Template::function } else { Template::program };
    let template = template(language.as_deref())?;
    let created = scaffold::new_problem(engine, root, &args.name, &template)?;
    context.report(&created, || report::init::problem(&created, &template))?;
    Ok(Status::Success)
}

impl ImportOptions {
    /// `None` if no exercise is being brought in.
    fn split(self) -> Result<Option<(Origin, Settings)>> {
        match (&self.from, &self.calls) {
            (None, None) => return Ok(None),
            (None, Some(None)) => {
                return Err(Error::usage("nothing says where the calls are")
                    .fix("write --calls FILE, or add --from FOLDER"));
            }
            _ => {}
        }
        let origin = Origin {
            folder: self.from,
            only: self.only,
            solution: self.solution,
            statement: self.statement,
            inputs_are_calls: self.calls.is_some(),
            call_list: self.calls.flatten(),
        };
        let settings = Settings {
            compare: self.compare,
            language: None,
            flags: self.flags,
            driver: self.driver,
            time: self.time_limit,
            memory: self.memory_limit,
        };
        Ok(Some((origin, settings)))
    }
}

/// Takes a language's id, its name or one of its extensions.
fn language_id(engine: &Engine, typed: &str) -> Result<String> {
    let known = engine.languages();
    let typed = typed.to_lowercase();
    let by_id = known.iter().find(|language| language.id == typed);
    let found = by_id.or(known.iter().find(|language| {
        language.name.to_lowercase().replace(' ', "") == typed
            || language.extensions.contains(&typed)
    }));
    found.map(|language| language.id.clone()).ok_or_else(|| {
        let ids: Vec<_> = known.iter().map(|language| language.id.as_str()).collect();
        Error::usage(format!("there is no language `{typed}`"))
            .fix(format!("choose one of {}", ids.join(", ")))
    })
}
