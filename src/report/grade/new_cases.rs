//! `new-cases/`: inputs on which programs with full marks fail, ready to add to their problems.

use std::collections::BTreeMap;

use crate::base::Digest;
use crate::tasks::grade::{Class, MissingCase, Output};

pub(super) const NEW_CASES: &str = "new-cases";

/// Its path in the folder of marks, without an extension. It is named after its input, so that a
/// later run never gives the name of a case that the teacher took to another.
pub(super) fn path(case: &MissingCase) -> String {
    format!("{NEW_CASES}/{}/{}", case.problem.replace('/', "-"), name(case))
}

fn name(case: &MissingCase) -> String {
    format!("found-{:.6}", Digest::of(&case.input))
}

/// Each case as a pair of files, and each problem's together as entries for `problem.toml`.
pub(super) fn files(class: &Class) -> Vec<Output> {
    let (mut files, mut entries) = (Vec::new(), BTreeMap::<_, String>::new());
    for case in &class.missing_cases {
        let (path, name) = (path(case), name(case));
        files.push((format!("{path}.in"), case.input.clone().into_bytes()));
        files
            .extend(case.answer.clone().map(|answer| (format!("{path}.ans"), answer.into_bytes())));
        let doubt =
            if case.inferred { "# Check that the statement allows this input.\n" } else { "" };
        let input = toml::Value::from(&*case.input);
        *entries.entry(format!("{}cases.toml", path.trim_end_matches(&name))).or_default() +=
            &format!("\n{doubt}[[cases]]\nname = \"secret/{name}\"\ninput = {input}\n");
    }
    files.extend(entries.into_iter().map(|(path, text)| (path, text.into_bytes())));
    files
}
