//! Polygon packages.

use crate::support::{Folder, installed};
use crate::{SUM, TESTLIB_CHECKER, assert_says, judged, script, verdicts};

fn package(files: &str) -> Folder {
    let folder = Folder::new();
    let xml = format!(
        r#"<problem><judging {files}><testset name="tests">
          <time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
          <input-path-pattern>tests/%02d</input-path-pattern>
          <answer-path-pattern>tests/%02d.a</answer-path-pattern>
          <tests><test group="small" points="25"/><test group="large" points="75"/></tests>
        </testset></judging><assets>
          <checker><source path="check.c"/></checker>
          <validators><validator><source path="validate"/></validator></validators>
          <solutions><solution tag="main"><source path="sum.c"/></solution>
            <solution tag="wrong-answer"><source path="three"/></solution></solutions>
        </assets></problem>"#
    );
    folder.write("p/problem.xml", xml).write("p/check.c", TESTLIB_CHECKER).write("p/sum.c", SUM);
    folder.write("p/validate", script("read a b; [ $4 = large ] || [ $a -lt 10 ]"));
    folder.write("p/three", script("echo 3"));
    folder.write("p/tests/01", "1 2\r\n").write("p/tests/01.a", "3\r\n");
    folder.write("p/tests/02", "10 20\r\n").write("p/tests/02.a", "30\r\n");
    folder
}

#[test]
fn a_package_is_scored_and_verified() {
    if !installed("gcc") {
        return;
    }
    let folder = package("");
    let results = judged(&folder, "p p/sum.c p/three");
    assert_eq!(verdicts(&results), "AC WA");
    assert_eq!([&results[0]["score"], &results[1]["score"]], [100, 25]);
    folder.run("verify p").success();
    folder.edit("p/problem.xml", "\"large\"", "\"small\"").run("verify p").code(1);
}

#[test]
fn input_and_output_may_be_files() {
    if !installed("gcc") {
        return;
    }
    let folder = package(r#"input-file="sum.in" output-file="sum.out""#);
    folder.write("files", script("read a b < sum.in; echo $((a + b)) > sum.out"));
    let results = judged(&folder, "p files p/three");
    assert_eq!(verdicts(&results), "AC WA");
    assert_says(&results[1], "did not write the file sum.out");
}
