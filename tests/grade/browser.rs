//! The report, used in a real browser.

use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::installed;
use crate::webdriver::Browser;
use crate::{ECHO, GRADE, NARROW, RIGHT, with_class};

const HOSTILE: &str = "</script><script>window.hacked='name'</script>";
const NAMES: &str = "#rows .name";
const ENTER: &str = "\u{e007}";
const BACKSPACE: &str = "\u{e003}";

#[test]
fn the_report_sorts_filters_and_opens_students_and_runs_none_of_their_text() {
    if !installed("gcc") || !installed("chromedriver") {
        return;
    }
    let folder = with_class(&[("1.c", RIGHT), ("2.c", NARROW), ("3.c", ECHO), ("4.c", RIGHT)]);
    folder.write("roster.csv", format!("id,name\n1,Ann\n2,Bob\n3,{HOSTILE}\n4,Dan\n5,Eve\n"));
    folder.run(&format!("{GRADE} --roster roster.csv --score-by cases")).success();
    let browser = Browser::start(&folder.join("profile"));
    browser.open(&folder.join("marks/index.html"));
    assert_eq!(browser.texts(NAMES), ["Ann", "Bob", HOSTILE, "Dan", "Eve"]);
    assert_eq!(browser.texts("#rows tr:nth-child(2) .case"), ["·", "W", "·", "·"]);
    assert_eq!(browser.texts("#rates b"), ["50%", "75%", "75%", "100%"]);
    assert_eq!(browser.texts("#distribution .value"), ["1", "1", "2"]);

    browser.click("[data-sort=score]");
    assert_eq!(browser.texts(NAMES), [HOSTILE, "Bob", "Ann", "Dan", "Eve"]);
    browser.click("[data-sort=score]");
    assert_eq!(browser.texts(NAMES), ["Ann", "Dan", "Bob", HOSTILE, "Eve"]);

    browser.type_into("#search", "AN");
    assert_eq!(browser.texts(NAMES), ["Ann", "Dan"]);
    browser.type_into("#search", &BACKSPACE.repeat(2));
    browser.click("option[value=unmarked]");
    assert_eq!(browser.texts(NAMES), ["Eve"]);
    browser.click("#twins button");
    assert_eq!(browser.texts(NAMES), ["Ann", "Dan"]);
    browser.click("#failures button");
    assert_eq!(browser.texts(NAMES), ["Bob", HOSTILE]);

    browser.click("#rows .name button");
    assert_eq!(browser.texts("dialog[open] .listing pre:last-child"), [NARROW]);
    browser.click("#next");
    assert_eq!(browser.texts("dialog[open] h1"), [HOSTILE]);
    assert_eq!(browser.texts("dialog .listing pre:last-child"), [ECHO]);
    assert!(browser.texts("dialog .line.v-W")[0].contains("<script>window.hacked='output'"));
    assert_eq!(browser.evaluate("[window.hacked, document.scripts.length]"), json!([null, 2]));

    browser.click("#feedback");
    assert_eq!(browser.texts(".feedback h1"), [HOSTILE]);
    assert_eq!(browser.evaluate("[window.hacked, document.scripts.length]"), json!([null, 0]));
    assert_eq!(browser.console(), Value::Array(Vec::new()));
}

/// Right on the sample, and prints 40 lines on any other case.
const WORDY: &str = r#"#include <stdio.h>
int main(void) {
    if (getchar() == '1') return puts("3"), 0;
    for (int line = 1; line <= 40; line++) printf("line %d\n", line);
}
"#;

#[test]
fn the_report_leads_to_a_case_keeps_its_list_and_fits_a_phone() {
    if !installed("gcc") || !installed("chromedriver") {
        return;
    }
    let folder = with_class(&[
        ("José Łukasz/easy.c", RIGHT),
        ("José Łukasz/sum.c", WORDY),
        ("A student with a name that is far too long for a phone/sum.c", NARROW),
    ]);
    (0..40).for_each(|n| std::fs::create_dir(folder.join(&format!("class/absent{n}"))).unwrap());
    folder.write("easy/1.in", "1 1\n").write("easy/1.ans", "2\n");
    let run = folder.run("grade class --problem easy --problem sum --out marks --score-by cases");
    run.success().stdout(contains("Feedback is bare: with no sample in easy,"));
    let browser = Browser::start(&folder.join("profile"));
    browser.open(&folder.join("marks/index.html"));
    assert_eq!(browser.texts("#bare").len(), 1);
    assert_eq!(browser.texts(".rate span, .rate i")[..2], ["sum: secret/huge", "0 of 2"]);
    assert_eq!(
        browser.texts(".counts td"),
        ["1 of 42", "1 of 42", "100", "2 of 42", "0 of 42", "50"]
    );
    assert_eq!(browser.texts("#twins p")[0], "None.");

    browser.evaluate("grid.scrollTop = 300");
    browser.click("[data-sort=score]");
    assert_eq!(browser.evaluate("grid.scrollTop"), 0);

    browser.type_into("#search", &format!("lukasz jose{ENTER}"));
    assert_eq!(browser.texts("dialog[open] h1"), ["José Łukasz"]);
    browser.click("#feedback");
    browser.back();
    assert_eq!(browser.texts(NAMES), ["José Łukasz"]);
    assert_eq!(browser.texts("[aria-sort] button"), ["Score"]);

    browser.evaluate("student.close()");
    browser.click("td[data-problem='1'][data-case='3']");
    assert_eq!(browser.texts("dialog .chosen[open] > summary"), ["Wrong answer on secret/zero"]);
    assert!(browser.texts("dialog .chosen .output pre")[0].ends_with("line 39\nline 40\n"));
    let is_in_sight = |selector: &str| {
        let edges = format!("document.querySelector('{selector}').getBoundingClientRect()");
        browser.evaluate(&format!(
            "(r => r.top >= 0 && r.top < innerHeight && r.right <= innerWidth)({edges})"
        ))
    };
    assert_eq!(is_in_sight("dialog .chosen"), true);
    browser.click("#close");

    browser.resize(390, 800);
    browser.type_into("#search", &BACKSPACE.repeat(11));
    browser.evaluate("grid.scrollLeft = 0");
    assert_eq!(is_in_sight("#rows .number"), true);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    assert_eq!(browser.console(), Value::Array(Vec::new()));
}
