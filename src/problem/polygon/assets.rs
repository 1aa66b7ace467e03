//! A Polygon package's checker, interactor, validators and solutions.

use std::path::{Path, PathBuf};

use super::xml::Element;
use crate::base::{Result, Verdict};
use crate::problem::{
    Checker, Checking, Convention, Expectation, Problem, ProgramFile, Submission, Validator,
    confine,
};

pub(super) fn add(problem: &mut Problem, top: Element) -> Result<()> {
    refuse_unsupported(top)?;
    let root = problem.root.clone();
    let finder = Finder { headers: headers(&root, top)?, root: &root };
    let checker = |path: &str| {
        let program = top.first(path).map(|asset| finder.program(asset)).transpose();
        program.map(|found| found.map(|program| Checker::new(program, Convention::Testlib)))
    };
    problem.checking = match (checker("assets/interactor")?, checker("assets/checker")?) {
        (Some(interactor), checker) => {
            Checking::Interactive { interactor, checker: checker.map(Box::new) }
        }
        (None, Some(checker)) => Checking::Checkers(vec![checker]),
        (None, None) => Checking::default(),
    };
    for asset in [top.all("assets/validators/validator"), top.all("assets/validator")].concat() {
        problem.validators.push(Validator::new(finder.program(asset)?, Some(Convention::Testlib)));
    }
    let mut solutions = top.all("assets/solutions/solution");
    solutions.sort_by_key(|solution| solution.attribute("tag") != Some("main"));
    for solution in solutions {
        let program = finder.program(solution)?;
        let tag = solution.attribute("tag").unwrap_or_default();
        match verdicts(tag) {
            Some(verdicts) => {
                let expectation = Expectation::new(tag, verdicts);
                problem.submissions.push(Submission { program, expectation });
            }
            None => problem.skip(&program.path, format!("its tag, `{tag}`, names no verdict")),
        }
    }
    Ok(())
}

/// Judged without these, a right solution would not build, or would get another score.
fn refuse_unsupported(top: Element) -> Result<()> {
    let is_for_solutions = |file: &Element| {
        file.all("assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution"))
    };
    if let Some(grader) = top.all("files/resources/file").into_iter().find(is_for_solutions) {
        let path = grader.attribute("path").unwrap_or_default();
        return Err(grader
            .error(format!(
                "{path} is a grader, built into each solution; Polygon's are not supported"
            ))
            .fix("bring in its tests/ with `kibitzer new NAME --from FOLDER --driver FILE`"));
    }
    match top.first("assets/scorer") {
        Some(scorer) => Err(scorer
            .error("a scorer program is not supported")
            .fix("remove it, to add up the tests' points instead")),
        None => Ok(()),
    }
}

/// `testlib.h` and its like, which any of the programs may include.
fn headers(root: &Path, top: Element) -> Result<Vec<PathBuf>> {
    let paths = top.all("files/resources/file").into_iter().filter_map(|f| f.attribute("path"));
    let paths = paths.filter(|path| path.ends_with(".h") || path.ends_with(".hpp"));
    paths.map(|path| confine::inside(root, root.join(path))).collect()
}

struct Finder<'a> {
    root: &'a Path,
    headers: Vec<PathBuf>,
}

impl Finder<'_> {
    fn program(&self, asset: Element) -> Result<ProgramFile> {
        let source = asset.required("source")?;
        let name = source.attribute("path").unwrap_or_default();
        let path = confine::inside(self.root, self.root.join(name))?;
        if !path.is_file() {
            return Err(source.error("this source's `path` does not name a file"));
        }
        let mut program = ProgramFile::new(name, path);
        program.headers.clone_from(&self.headers);
        if matches!(source.attribute("type"), Some("python.2" | "python.pypy2")) {
            program.language = Some("python2".to_owned());
        }
        Ok(program)
    }
}

fn verdicts(tag: &str) -> Option<Vec<Verdict>> {
    use Verdict::*;
    Some(match tag {
        "main" | "accepted" => vec![Accepted],
        "wrong-answer" => vec![WrongAnswer],
        "presentation-error" => vec![PresentationError],
        "time-limit-exceeded" => vec![TimeLimitExceeded],
        "memory-limit-exceeded" => vec![MemoryLimitExceeded],
        "time-limit-exceeded-or-accepted" => vec![Accepted, TimeLimitExceeded],
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            vec![TimeLimitExceeded, MemoryLimitExceeded]
        }
        "runtime-error" => vec![RunTimeError],
        "failed" => vec![JudgeError],
        "rejected" => vec![
            WrongAnswer,
            PresentationError,
            TimeLimitExceeded,
            MemoryLimitExceeded,
            OutputLimitExceeded,
            RunTimeError,
        ],
        _ => return None,
    })
}
