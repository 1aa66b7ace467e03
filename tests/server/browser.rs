//! A student and a teacher in headless Chromium.
//!
//! With `KIBITZER_SCREENSHOTS=DIR`, each page is also saved there, at a desktop's width and a phone's.

use serde_json::json;

use crate::rig::{RIGHT, Server, course, skips_last};
use crate::support::{Folder, eventually, installed};
use crate::webdriver::Browser;

const CONTROL_ENTER: &str = "\u{e009}\u{e007}";

fn sign_in(server: &Server, folder: &Folder, who: &str) -> Browser {
    let browser = Browser::start(&folder.join("profile"));
    browser.visit(&server.url(&format!("/signin#{}", server.tokens[who])));
    sees(&browser, "h1", "Assignments");
    assert_eq!(browser.evaluate("location.href"), server.url("/"));
    browser
}

#[track_caller]
fn sees(browser: &Browser, selector: &str, text: &str) {
    eventually(&format!("{selector} shows {text:?}"), || {
        std::thread::sleep(std::time::Duration::from_millis(30));
        browser.texts(selector).iter().any(|shown| shown.contains(text))
    });
}

/// Checks that the page fits a phone, loads nothing from elsewhere, and runs no text as markup.
fn inspect(browser: &Browser, name: &str) {
    for (width, scheme, suffix) in [(375, "dark", "phone"), (1280, "light", "desktop")] {
        browser.emulate(width, scheme);
        let overflow = browser.evaluate("document.documentElement.scrollWidth - innerWidth");
        assert!(overflow.as_i64().unwrap() <= 0, "{name} is too wide for a {suffix}");
        if let Some(folder) = std::env::var_os("KIBITZER_SCREENSHOTS") {
            browser.screenshot(&std::path::Path::new(&folder).join(format!("{name}-{suffix}.png")));
        }
    }
    let loaded = "performance.getEntriesByType('resource').filter(r => !r.name.startsWith(origin))";
    assert_eq!(browser.evaluate(loaded), json!([]), "{name}");
    assert!(!browser.texts("b").contains(&"Novak".to_owned()), "{name}");
    assert_eq!(browser.console(), json!([]), "{name}");
}

#[test]
fn a_student_writes_tries_submits_and_is_shown_the_line() {
    if !(installed("chromium") && installed("chromedriver")) {
        return;
    }
    let folder = course(0);
    let server = Server::start(&folder, "");
    let browser = sign_in(&server, &folder, "ann");
    browser.devtools("Emulation.setTimezoneOverride", json!({"timezoneId": "Asia/Tokyo"}));
    browser.click("a[href$='/lab/sum/']");
    sees(&browser, "h1", "Sum of a List");
    sees(&browser, ".dates time", "08:59");
    assert_eq!(browser.evaluate("document.querySelector('.statement img').naturalWidth"), 200);
    assert!(!browser.texts(".statement math munderover").is_empty());
    browser.devtools("Emulation.setTimezoneOverride", json!({"timezoneId": "Europe/Lisbon"}));

    // A file goes into the editor, typing adds to it, and the draft outlives a reload.
    folder.write("sum.c", skips_last());
    browser.type_into("#files", folder.join("sum.c").to_str().unwrap());
    let code = || browser.evaluate("document.getElementById('code').value");
    eventually("the file is in the editor", || code() == skips_last());
    browser.type_into("#code", "// </textarea><b>Novak</b>");
    browser.visit(&server.url("/assignments/lab/sum/"));
    assert_eq!(code(), skips_last() + "// </textarea><b>Novak</b>");
    inspect(&browser, "problem");
    browser.type_into("#code", &"\u{e003}".repeat(26));

    browser.click("#trial summary");
    browser.click("#run");
    sees(&browser, "#output pre", "3\n");
    inspect(&browser, "trial");
    browser.click("#trial summary");

    browser.type_into("#code", CONTROL_ENTER);
    sees(&browser, "#result h2", "Wrong answer");
    sees(&browser, "#result [data-state=done] .advice", "");
    assert_eq!(browser.texts("#result .cases b"), ["WA", "WA", "AC", "AC"]);
    assert!(browser.texts("#result .source mark")[0].contains("i < n - 1"));
    assert!(browser.texts("#result .source .t-keyword").contains(&"for".to_owned()));
    inspect(&browser, "result");

    // Several files are sent as they are. These do not compile.
    folder.write("main.c", "#include \"a.h\"\nint main(void) { return f(); }\n");
    folder.write("a.h", "static int f(void) {\n  return x; // <b>Novak</b>\n}\n");
    let both = ["main.c", "a.h"].map(|name| folder.join(name).display().to_string());
    browser.type_into("#files", &both.join("\n"));
    sees(&browser, "#attached", "main.c, a.h");
    browser.click("#submit");
    sees(&browser, "#result h2", "Compile error");
    assert_eq!(browser.texts("#result .source").len(), 2);
    inspect(&browser, "compile-error");

    browser.click("#attempts tbody tr:last-child a");
    sees(&browser, "#result h2", "Wrong answer");
    browser.click("[data-restore]");
    assert_eq!(code(), skips_last());

    browser.click(".brand");
    sees(&browser, "td.number", "50");
    inspect(&browser, "home");
    browser.click("#signout button");
    sees(&browser, "h1", "Sign in");
    assert_eq!(browser.evaluate("localStorage.length"), 0);
    inspect(&browser, "signin");
    browser.visit(&server.url("/"));
    sees(&browser, "h1", "not signed in");
}

#[test]
fn a_teacher_watches_the_class_adjusts_a_mark_and_rejudges() {
    if !(installed("chromium") && installed("chromedriver")) {
        return;
    }
    let folder = course(0);
    let server = Server::start(&folder, "");
    let browser = sign_in(&server, &folder, "teacher");
    inspect(&browser, "teacher-home");
    browser.click("a[href='/class/lab']");
    sees(&browser, "#students", "0 submitted");

    // The page is not touched, and follows by itself.
    for (who, program) in [("ann", RIGHT), ("cy", &skips_last()), ("cy", &skips_last())] {
        server.explained(who, &server.submit(who, program));
    }
    sees(&browser, "#students tbody tr:first-child", "2 attempts");
    sees(&browser, "#students tbody tr:first-child .mistake", "");
    let mistake = browser.texts("#students .mistake").remove(0);
    let report = "document.getElementById('report').contentDocument.body?.textContent ?? ''";
    eventually("the report follows", || {
        browser.evaluate(report).as_str().unwrap().contains(&mistake[1..])
    });
    inspect(&browser, "class");

    browser.click("#students .cell a");
    sees(&browser, "#result", "canary-case");
    inspect(&browser, "submission");
    browser.click(".heading .quiet a");
    sees(&browser, "h1", "Cy <b>Novak</b>");
    browser.type_into("#adjust-mark [name=comment]", "See me about <b>Novak</b>.");
    browser.type_into("#adjust-mark [name=score]", "60\u{e007}");
    eventually("the mark is adjusted", || server.marks("lab")["cy"] == 60);
    sees(&browser, "#adjust-mark textarea", "See me");
    browser.evaluate("document.querySelector('[name=due]').value = '2099-03-01T12:00'");
    browser.click("#extend button");
    sees(&browser, ".dates", "(extended)");
    inspect(&browser, "student");

    server.judged("bob", &server.submit("bob", &skips_last()));
    folder.edit("problems/sum/problem.toml", "4 5 0", "4 5 6").run("generate sum").success();
    browser.visit(&server.url("/class/lab/rejudge"));
    browser.click("[value=start]");
    sees(&browser, "#changes", "Bob Okafor");
    assert_eq!(browser.texts("#changes td.number"), ["50", "25"]);
    inspect(&browser, "rejudge");
    browser.click("[value=apply]");
    sees(&browser, "#students td.number", "25");

    browser.click("a[href='/queue']");
    sees(&browser, ".worker h2", "local");
    inspect(&browser, "queue");
}
