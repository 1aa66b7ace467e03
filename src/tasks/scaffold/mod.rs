//! Starting a workspace or a problem. Nothing that exists is ever overwritten.

mod calls;
mod exercise;
mod import;
mod place;
mod selection;
mod templates;

use std::path::Path;

use serde::Serialize;

pub(crate) use self::exercise::Origin;
pub(crate) use self::import::{Imported, Settings, import};
pub(crate) use self::place::make_workspace;
use self::place::{Place, write_folder};
pub(crate) use self::templates::Template;
use crate::base::Result;
use crate::problem::native::{CASES, Definition, PROBLEMS};
use crate::problem::workspace::bundled;
use crate::run::engine::Engine;
use crate::tasks::generate::{self, OnEdit};

/// What `init` did.
#[derive(Debug, Serialize)]
pub(crate) struct Initialised {
    pub workspace: String,
    pub added: Vec<&'static str>,
    /// The bundled problems whose names were in use.
    pub kept: Vec<&'static str>,
}

/// What `new` made from a template.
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
pub(crate) fn new_problem(
    engine: &Engine,
    root: &Path,
    name: &str,
    template: &Template,
) -> Result<Created> {
    let place = Place::find(root, name)?;
    place.fill(template.files.iter().map(|file| (&*file.path, file.text.as_bytes())))?;
    let definition = Definition::read(&place.problem)?;
    let cases = match generate::run(engine, &definition, OnEdit::Refuse) {
        Ok(summary) => summary.cases,
        Err(error) if error.is_interrupt() => return Err(error),
        // Someone without the compiler can still rewrite the programs in another language.
        Err(error) => {
            let command = definition.generate_command();
            engine.events().warn(format!("{error}\nThen run `{command}` to make the cases."));
            0
        }
    };
    Ok(Created { problem: name.to_owned(), path: place.problem.display().to_string(), cases })
}
