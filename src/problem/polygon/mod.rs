//! Polygon packages: a folder with `problem.xml`.

mod assets;
#[cfg(test)]
mod tests;
mod testset;
mod xml;

use std::path::Path;

use self::xml::Element;
use super::{Format, Problem, confine};
use crate::base::{ByteSize, Result, TimeSpan, files};

const FILE: &str = "problem.xml";

pub(super) fn is_package(folder: &Path) -> bool {
    folder.join(FILE).exists()
}

pub(super) fn load(folder: &Path, name: &str) -> Result<Problem> {
    let path = confine::inside(folder, folder.join(FILE))?;
    let text = files::read_text(&path)?;
    let document = xml::parse(&text, &path)?;
    let top = Element::top(&document, &path);
    let judging = top.required("judging")?;

    let mut problem = Problem::new(name, Format::Polygon, folder);
    problem.language_allowances = false;
    let title = in_english(top.all("names/name")).and_then(|name| name.attribute("value"));
    problem.title = title.unwrap_or(name).to_owned();
    problem.statement = statement(top, folder);
    problem.input_file = file_name(judging, "input-file", "stdin")?;
    problem.output_file = file_name(judging, "output-file", "stdout")?;
    problem.passes = judging.number_in("run-count")?.unwrap_or(1_u8).max(1).into();
    assets::add(&mut problem, top)?;

    let testset = main_testset(judging, &mut problem)?;
    let time = testset.required("time-limit")?;
    problem.limits.time = TimeSpan::from_secs_f64(time.number::<f64>()? / 1000.0)
        .ok_or_else(|| time.error("the time limit is not between 1 ms and 24 h"))?;
    problem.limits.memory = ByteSize(testset.required("memory-limit")?.number()?);
    let in_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    testset::add(&mut problem, testset, in_percent)?;
    problem.leave_room_for_answers();
    problem.choose_reference();
    Ok(problem)
}

fn in_english<'a>(choices: Vec<Element<'a>>) -> Option<Element<'a>> {
    choices.into_iter().min_by_key(|choice| choice.attribute("language") != Some("english"))
}

fn statement(top: Element, folder: &Path) -> Option<std::path::PathBuf> {
    let mut statements = top.all("statements/statement");
    statements.retain(|statement| statement.attribute("type") == Some("application/x-tex"));
    confine::inside(folder, folder.join(in_english(statements)?.attribute("path")?)).ok()
}

/// The file that stands in for a standard stream, if one does.
fn file_name(judging: Element, attribute: &str, stream: &str) -> Result<Option<String>> {
    match judging.attribute(attribute).filter(|name| *name != stream) {
        Some(name) if name.contains('/') || name.starts_with('.') => {
            Err(judging.error(format!("`{attribute}` is not a plain file name")))
        }
        name => Ok(name.map(str::to_owned)),
    }
}

/// The set called `tests`, else the first. The others, such as pretests, are named as skipped.
fn main_testset<'a>(judging: Element<'a>, problem: &mut Problem) -> Result<Element<'a>> {
    let mut sets = judging.all("testset");
    sets.sort_by_key(|set| set.attribute("name") != Some("tests"));
    for other in sets.iter().skip(1) {
        let name = other.attribute("name").unwrap_or_default();
        problem.skip(FILE.as_ref(), format!("the testset `{name}` is not the main one"));
    }
    sets.first().copied().map_or_else(|| judging.required("testset"), Ok)
}
