//! Static validation: a group's test of the source, which counts like one of its cases.

use super::data::Node;
use super::programs;
use super::yaml::{Loose, words};
use crate::base::{Error, Result};
use crate::problem::{Award, Checker, Convention, Problem, StaticCheck};

const FOLDER: &str = "static_validator";

/// Gives `problem` a check for each folder of `data/` that asks for one.
pub(super) fn add(problem: &mut Problem, tree: &Node) -> Result<()> {
    add_below(problem, tree)?;
    let folder = problem.root.join(FOLDER);
    if problem.static_checks.is_empty() && folder.exists() {
        problem.skip(&folder, "no group has a `static_validation_score`");
    }
    Ok(())
}

/// The name of a group's check. No case can have it, since it has a space.
pub(super) fn name(node: &Node) -> String {
    format!("static validation of {}", node.name)
}

fn add_below(problem: &mut Problem, node: &Node) -> Result<()> {
    if let Some(stated) = &node.keys.static_validation_score {
        let refuse = |cause: &str, fix: &str| Error::problem(cause).in_file(&node.file).fix(fix);
        let award = match Loose::text(stated).unwrap_or_default() {
            "pass-fail" => Award::Ignored,
            number => Award::UpTo(f64::from(number.parse::<u32>().map_err(|_| {
                refuse(
                    "`static_validation_score` is not a score",
                    "write a whole number, or `pass-fail`",
                )
            })?)),
        };
        let program = programs::folder_program(problem, FOLDER)?.ok_or_else(|| {
            refuse("there is no static validator", "put the program in static_validator/")
        })?;
        let args = words(&node.keys.static_validator_args);
        let checker = Checker { args, ..Checker::new(program, Convention::Kattis) };
        problem.static_checks.push(StaticCheck { name: name(node), checker, award });
    }
    node.folders().try_for_each(|folder| add_below(problem, folder))
}
