//! Loading Polygon packages.

use crate::base::{ByteSize, TimeSpan};
use crate::problem::Checking;
use crate::problem::fixture::{problem, refusal};

const PACKAGE: &str = r#"== problem.xml
<problem short-name="sum">
  <names><name language="russian" value="Сумма"/><name language="english" value="Sum"/></names>
  <judging input-file="sum.in" output-file="">
    <testset name="pretests"/>
    <testset name="tests">
      <time-limit>1500</time-limit><memory-limit>67108864</memory-limit>
      <test-count>2</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test sample="true"/><test group="big"/></tests>
    </testset>
  </judging>
  <files><resources><file path="files/testlib.h"/></resources></files>
  <assets>
    <checker><source path="check.cpp"/></checker>
    <validators><validator><source path="files/v.cpp"/></validator></validators>
    <solutions>
      <solution tag="do-not-run"><source path="old.py" type="python.2"/></solution>
      <solution tag="rejected"><source path="old.py" type="python.2"/></solution>
      <solution tag="main"><source path="files/v.cpp"/></solution>
    </solutions>
  </assets>
</problem>
== tests/01 == tests/01.a == tests/02 == tests/02.a == files/testlib.h == files/v.cpp == old.py
== check.cpp
#include "testlib.h"
"#;

#[test]
fn reads_limits_cases_and_programs() {
    let problem = problem(PACKAGE);
    assert_eq!(problem.title, "Sum");
    assert_eq!(problem.limits.time, TimeSpan::millis(1500));
    assert_eq!(problem.limits.memory, ByteSize::mib(64));
    assert_eq!((problem.input_file.as_deref(), &problem.output_file), (Some("sum.in"), &None));
    let cases: Vec<_> = problem.cases.iter().map(|case| (&*case.name, case.sample)).collect();
    assert_eq!(cases, [("tests/01", true), ("tests/02", false)]);
    let args = problem.validators[0].args_for(&problem.cases[1]);
    assert_eq!(args, ["--testset", "tests", "--group", "big"]);
    assert!(problem.scoring.is_none());

    let Checking::Checkers(checkers) = &problem.checking else { panic!("{:?}", problem.checking) };
    assert!(checkers[0].program.read().unwrap().file("testlib.h").is_some());
    assert!(problem.submissions[0].expectation.is_accepted());
    assert_eq!(problem.submissions[1].program.language.as_deref(), Some("python2"));
    assert_eq!(problem.skipped.len(), 2, "{:?}", problem.skipped);
}

#[test]
fn refuses_a_broken_package_with_the_place_and_the_cause() {
    for (old, new, expected) in [
        ("</problem>", "", "problem.xml: it is not XML"),
        (
            "<resources>",
            "<resources><file path=\"g.cpp\"><assets><asset name=\"solution\"/></assets></file>",
            "g.cpp is a grader",
        ),
        ("<assets>", "<assets><scorer/>", "a scorer program is not supported"),
        ("1500", "soon", "problem.xml:6:7: `soon` is not a usable number"),
        ("<test-count>2", "<test-count>99999999999", "tests/03: this test file is missing"),
        ("tests/%02d<", "tests/1<", "has no `%d`"),
        ("\"check.cpp\"", "\"..\"", "it leads out of the problem's folder"),
        ("\"sum.in\"", "\"../sum.in\"", "`input-file` is not a plain file name"),
        ("== tests/02 ", "== tests/02 -> / ", "tests/02: it leads out of the problem's folder"),
    ] {
        let error = refusal(&PACKAGE.replace(old, new));
        assert!(error.contains(expected), "{new}\n{error}");
    }
}
