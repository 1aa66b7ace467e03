//! Starting a workspace or a problem. Nothing that exists is ever overwritten.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde::Serialize;

use crate::base::{Error, IoContext, Result, files, text};
use crate::problem::native::{CASES, Definition, PROBLEMS};
use crate::problem::workspace::bundled;
use crate::run::engine::Engine;
use crate::tasks::generate::{self, OnEdit};

macro_rules! template {
    ($($path:literal => $role:literal,)*) => {
        [$(TemplateFile {
            path: $path,
            role: $role,
            bytes: include_bytes!(concat!("template/", $path)),
        }),*]
    };
}

/// One file of a new problem.
pub(crate) struct TemplateFile {
    pub path: &'static str,
    pub role: &'static str,
    bytes: &'static [u8],
}

pub(crate) const TEMPLATE: [TemplateFile; 7] = template! {
    "problem.toml" => "the limits and the list of cases",
    "statement.md" => "what students read",
    "input.ctd" => "what a valid input looks like",
    "generator.cpp" => "prints an input",
    "solution.cpp" => "gives the answers",
    "submissions/accepted/sum.py" => "must pass",
    "submissions/wrong_answer/narrow.cpp" => "must fail",
};

/// What `init` did.
#[derive(Debug, Serialize)]
pub(crate) struct Initialised {
    pub workspace: String,
    pub added: Vec<&'static str>,
    /// The bundled problems whose names were in use.
    pub kept: Vec<&'static str>,
}

/// What `new` made.
#[derive(Debug, Serialize)]
pub(crate) struct Created {
    pub problem: String,
    pub path: String,
    /// How many cases were generated: none if the programs cannot be built here.
    pub cases: usize,
}

/// Makes `root` a workspace that holds the bundled problems.
pub(crate) fn init(root: &Path) -> Result<Initialised> {
    make_workspace(root)?;
    let is_free = |top: &str, name: &str| root.join(top).join(name).symlink_metadata().is_err();
    let (added, kept): (Vec<_>, _) =
        bundled::names().into_iter().partition(|name| is_free(PROBLEMS, name));
    for name in &added {
        // The problem comes last, so that running this again finishes an interrupted run.
        for top in [CASES, PROBLEMS].into_iter().filter(|top| is_free(top, name)) {
            write_folder(&root.join(top), name, bundled::files(top, name))?;
        }
    }
    Ok(Initialised { workspace: root.display().to_string(), added, kept })
}

/// Adds a small working problem to the workspace at `root`, which is made if need be.
pub(crate) fn new_problem(engine: &Engine, root: &Path, name: &str) -> Result<Created> {
    check_name(name)?;
    let [path, cases] = [PROBLEMS, CASES].map(|top| root.join(top).join(name));
    if let Some(taken) = [&path, &cases].into_iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::usage("it exists already").in_file(taken).fix("choose another name"));
    }
    make_workspace(root)?;
    write_folder(&root.join(PROBLEMS), name, TEMPLATE.iter().map(|file| (file.path, file.bytes)))?;
    let definition = Definition::read(&path)?;
    let cases = match generate::run(engine, &definition, OnEdit::Refuse) {
        Ok(summary) => summary.cases,
        Err(error) if error.is_interrupt() => return Err(error),
        // Someone with no C++ compiler can still rewrite the programs in another language.
        Err(error) => {
            let command = definition.generate_command();
            engine.events().warn(format!("{error}\nThen run `{command}` to make the cases."));
            0
        }
    };
    Ok(Created { problem: name.to_owned(), path: path.display().to_string(), cases })
}

fn check_name(name: &str) -> Result<()> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if is_plain && name.len() <= 100 && !files::is_litter(name) {
        return Ok(());
    }
    Err(Error::usage(format!("`{}` cannot name a problem", text::clip(name, 40)))
        .fix("use up to 100 letters, digits, - and _, like `two-sum`"))
}

/// Makes `root` a workspace, unless it is one.
pub(crate) fn make_workspace(root: &Path) -> Result<()> {
    for folder in [root.to_owned(), root.join(PROBLEMS), root.join(CASES)] {
        if folder.exists() && !folder.is_dir() {
            return Err(Error::usage("a workspace needs a folder where this file is")
                .in_file(folder)
                .fix("move the file, or choose another place"));
        }
    }
    [PROBLEMS, CASES].iter().try_for_each(|top| fs::create_dir_all(root.join(top)).writing(root))
}

/// Makes `parent/name` appear whole, or not at all.
fn write_folder<'a>(
    parent: &Path,
    name: &str,
    content: impl Iterator<Item = (&'a str, &'a [u8])>,
) -> Result<()> {
    let target = parent.join(name);
    let draft = tempfile::Builder::new()
        .prefix(files::DRAFT_PREFIX)
        .permissions(fs::Permissions::from_mode(0o777))
        .tempdir_in(parent)
        .writing(&target)?;
    for (path, bytes) in content {
        files::write(&draft.path().join(path), bytes)
            .map_err(|error| error.in_file(target.join(path)))?;
    }
    fs::rename(draft.path(), &target).writing(&target)
}
