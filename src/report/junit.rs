//! JUnit XML, for CI systems.

use std::path::Path;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::base::{CandidateResult, Error, Result, Verdict, files};

pub(crate) fn write(path: &Path, suites: impl IntoIterator<Item = TestSuite>) -> Result<()> {
    let mut report = Report::new("kibitzer");
    report.add_test_suites(suites);
    files::write(path, report.to_string().map_err(Error::harness)?)
}

/// A suite with a test for each case that was judged, or one for the build if none was. A failure
/// that no case shows, such as a broken rule, gets a test of its own.
pub(crate) fn candidate(problem: &str, result: &CandidateResult) -> TestSuite {
    let name = format!("{problem}/{}", result.candidate);
    let mut suite = TestSuite::new(&name);
    let mut add = |case: &str, verdict, message: &str, time| {
        let mut test = TestCase::new(case, status(verdict, message));
        test.set_classname(&name).set_time(time);
        suite.add_test_case(test);
    };
    if result.cases.is_empty() {
        add("compile", result.verdict, &result.message, Duration::ZERO);
    }
    for case in &result.cases {
        add(&case.name, case.verdict, &case.message, case.cpu_time());
    }
    if !result.cases.is_empty() && result.first_failure().is_none() && !result.verdict.is_accepted()
    {
        add("rules", result.verdict, &result.message, Duration::ZERO);
    }
    suite
}

fn status(verdict: Verdict, message: &str) -> TestCaseStatus {
    let mut status = match verdict {
        Verdict::Accepted => return TestCaseStatus::success(),
        Verdict::JudgeError => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_type(verdict.code()).set_message(message);
    status
}
