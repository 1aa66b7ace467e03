//! `new-cases/`: inputs on which programs with full marks fail, ready to add to their problems.

use std::collections::BTreeMap;

use toml::Value;

use crate::base::Digest;
use crate::tasks::grade::{Class, GradedProblem, MissingCase, Output};

pub(super) const NEW_CASES: &str = "new-cases";

/// The folder, in the folder of marks, that offers this case.
pub(super) fn folder(case: &MissingCase) -> String {
    format!("{NEW_CASES}/{}", case.problem.replace('/', "-"))
}

/// It follows from the content, so a later run never gives a name that is in use to another case.
pub(super) fn name(case: &MissingCase) -> String {
    let files = case.files.iter().flat_map(|(name, text)| [name, text]);
    let content = Digest::keyed(&case.input).with_each(&case.arguments).with_each(files);
    format!("found-{:.6}", content.finish())
}

/// Each problem's cases as entries for `problem.toml`, and each plain one as a pair of files too.
pub(super) fn files(class: &Class) -> Vec<Output> {
    let (mut files, mut entries) = (Vec::new(), BTreeMap::<_, String>::new());
    for problem in &class.problems {
        for case in class.missing_cases.iter().filter(|case| case.problem == problem.name) {
            let (folder, name) = (folder(case), name(case));
            let is_plain = case.arguments.is_empty() && case.files.is_empty();
            let is_plain = is_plain && !problem.takes_calls && problem.writes.is_empty();
            if let Some(answer) = case.answer.as_ref().filter(|_| is_plain) {
                files.push((format!("{folder}/{name}.in"), case.input.clone().into_bytes()));
                files.push((format!("{folder}/{name}.ans"), answer.clone().into_bytes()));
            }
            *entries.entry(format!("{folder}/cases.toml")).or_default() += &entry(case, problem);
        }
    }
    files.extend(entries.into_iter().map(|(path, text)| (path, text.into_bytes())));
    files
}

fn entry(case: &MissingCase, problem: &GradedProblem) -> String {
    let given = match problem.takes_calls {
        true => ("call", Value::from(case.input.trim_end())),
        false => ("input", Value::from(&*case.input)),
    };
    let keys = [
        Some(("name", Value::from(format!("secret/{}", name(case))))),
        Some(given),
        (!case.arguments.is_empty()).then(|| ("arguments", case.arguments.clone().into())),
        (!case.files.is_empty()).then(|| ("files", case.files.clone().into())),
        (!problem.writes.is_empty()).then(|| ("writes", problem.writes.clone().into())),
    ];
    let lines: String =
        keys.into_iter().flatten().map(|(key, value)| format!("{key} = {value}\n")).collect();
    let doubt = if case.inferred { "# Check that the statement allows this input.\n" } else { "" };
    format!("\n{doubt}[[cases]]\n{lines}")
}
