//! Why a program does not compile.

use crate::base::{Finding, FindingKind, Source, Standing, Verdict, text};
use crate::code::symptoms::{self, Symptoms};
use crate::run::engine::CompileFailure;

/// The well-known slips in the compiler's log, and its first error if they do not account for it.
pub(super) fn findings(source: &Source, failure: &CompileFailure) -> Vec<Finding> {
    let symptoms = Symptoms {
        verdict: Verdict::CompileError,
        compile_log: &failure.log,
        stdout: &[],
        stderr: &[],
        expected: &[],
    };
    let slips = symptoms::slips(source, &symptoms).into_iter().map(|slip| {
        let mut finding = Finding::new(slip.kind, format!("it does not compile. {}", slip.what));
        finding.advise(slip.fix);
        finding.mistake = Some(slip.name.to_owned());
        finding.at(slip.place)
    });
    let mut findings: Vec<_> = slips.collect();
    let Some(first) = symptoms::first_error(&failure.log, source) else {
        let message = format!("it does not compile: {}", text::clip(&failure.message, 200));
        return vec![Finding::new(FindingKind::Compile, message)];
    };
    let near = |finding: &&mut Finding| {
        finding.place.as_ref().is_some_and(|place| place.line.abs_diff(first.place.line) <= 1)
    };
    if let Some(finding) = findings.iter_mut().find(near) {
        finding.observe(format!("the compiler says: {}", first.message));
    } else {
        let line = symptoms::line_name(source, &first.place);
        let message = format!("{line} does not compile: {}", first.message);
        let mut finding = Finding::new(FindingKind::Compile, message).at(Some(first.place));
        if first.message.contains("expected") {
            finding.guess("a missing `;` or bracket is often noticed only on the next line");
        }
        findings.insert(0, finding);
    }
    findings.into_iter().map(|finding| Finding { standing: Standing::Cause, ..finding }).collect()
}
