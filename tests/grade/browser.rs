//! The report, used in a real browser.

use serde_json::{Value, json};

use crate::support::installed;
use crate::webdriver::Browser;
use crate::{ECHO, GRADE, NARROW, RIGHT, with_class};

const HOSTILE: &str = "</script><script>window.hacked='name'</script>";
const NAMES: &str = "#rows .name";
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
