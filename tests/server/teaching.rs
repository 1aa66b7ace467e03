//! Marks on the server: what counts, and what the teacher can change.

use std::io::{Cursor, Read};

use serde_json::json;

use crate::rig::{RIGHT, Server, course, id_of, skips_last};
use crate::support::{Folder, assert_same_shape, eventually};

fn post(server: &Server, path: &str, form: &str) -> u16 {
    server.request("teacher", "POST", path).form(form).send().status
}

/// From here on, work is late by less than a day.
fn pass_the_deadline(folder: &Folder, server: &Server) {
    let due = jiff::Timestamp::now() + jiff::SignedDuration::from_secs(1);
    folder.edit("course.toml", "2099-02-08T23:59:00", &format!("{due:.0}"));
    eventually("the deadline has passed", || {
        server.get("ann", "/assignments/lab/sum/").text().contains("loses 10%")
    });
}

#[test]
fn the_best_attempt_counts_after_its_penalty_and_an_extension_lifts_that() {
    let folder = course(0);
    let server = Server::start(&folder, "");
    server.judged("ann", &server.submit("ann", &skips_last()));
    server.judged("bob", &server.submit("bob", RIGHT));
    pass_the_deadline(&folder, &server);
    for (who, program) in
        [("ann", RIGHT), ("bob", "int main(void) { return 1; }"), ("teacher", RIGHT)]
    {
        server.judged(who, &server.submit(who, program));
    }
    assert_eq!(server.marks("lab"), json!({"ann": 90, "bob": 100, "cy": null}));

    assert_eq!(post(&server, "/class/lab/extend", "id=ann&due=2001-01-01T10:00"), 400);
    assert_eq!(post(&server, "/class/lab/extend", "id=ann&due=2098-01-01T10:00"), 303);
    assert_eq!(server.marks("lab")["ann"], 100);
    assert_eq!(post(&server, "/class/lab/extend", "id=ann&due="), 303);
    assert_eq!(server.marks("lab")["ann"], 90);

    // As in `grade`, course.toml may name a student by their address.
    let extension = "extensions = { 'ann@example.edu' = 2098-01-01T10:00:00 }\nscore_by";
    folder.edit("course.toml", "score_by", extension);
    eventually("the extension counts", || server.marks("lab")["ann"] == 100);

    assert_eq!(post(&server, "/class/late/extend", "id=cy&due=2098-01-01T10:00"), 303);
    id_of(server.submission("cy", "late", RIGHT).send());
    server.submission("bob", "late", RIGHT).send().expect(403);
}

#[test]
fn a_late_attempt_that_is_no_better_takes_nothing_from_the_teacher_s_score() {
    let folder = course(0);
    let server = Server::start(&folder, "");
    server.judged("ann", &server.submit("ann", "int main(void) { return 1; }"));
    pass_the_deadline(&folder, &server);
    server.judged("ann", &server.submit("ann", "int main(void) { return 2; }"));
    assert_eq!(post(&server, "/class/lab/adjust", "id=ann&problem=sum&score=60"), 303);
    assert_eq!(server.marks("lab")["ann"], 60);
}

#[test]
fn an_adjustment_reaches_the_student_and_the_download() {
    let folder = course(0);
    let server = Server::start(&folder, "");
    server.judged("ann", &server.submit("ann", &skips_last()));
    for wrong in ["id=ann&score=101", "id=ann&score=NaN", "id=ann&score=most"] {
        assert_eq!(post(&server, "/class/lab/adjust", wrong), 400);
    }
    assert_eq!(post(&server, "/class/lab/adjust", "id=nobody&score=1"), 404);
    assert_eq!(
        post(&server, "/class/lab/adjust", "id=ann&problem=sum&score=72.5&comment=%3Ci%3ENearly"),
        303
    );
    let home = server.get("ann", "/").text();
    assert!(home.contains("72.5") && home.contains("&lt;i&gt;Nearly"), "{home}");
    assert!(!server.get("bob", "/").text().contains("Nearly"));
    assert_same_shape(
        "server/marks.json",
        &server.get("teacher", "/api/assignments/lab/marks").json(),
    );

    let download = server.get("teacher", "/class/lab/marks.zip").expect(200).body;
    let mut zip = zip::ZipArchive::new(Cursor::new(download)).unwrap();
    for name in ["grades.csv", "upload.csv", "results.json", "index.html"] {
        let mut text = String::new();
        zip.by_name(name).unwrap().read_to_string(&mut text).unwrap();
        assert!(text.contains("72.5"), "{name}");
    }
    assert_eq!(post(&server, "/class/lab/adjust", "id=ann&problem=sum&score=66.625"), 303);
    assert!(server.marks("lab")["ann"].as_f64().is_some_and(|mark| (mark - 66.625).abs() < 0.01));
    assert_eq!(post(&server, "/class/lab/adjust", "id=ann&problem=sum&score=&comment="), 303);
    assert_eq!(server.marks("lab")["ann"], 50);
}

#[test]
fn a_rejudging_changes_no_mark_until_it_is_applied_and_survives_a_restart() {
    let folder = course(0);
    let server = Server::start(&folder, "");
    server.judged("ann", &server.submit("ann", &skips_last()));
    server.judged("bob", &server.submit("bob", RIGHT));
    let page = |server: &Server| server.get("teacher", "/class/lab/rejudge").expect(200).text();
    folder.edit("problems/sum/statement.md", "print their sum", "print their total");
    assert!(page(&server).contains("nothing to rejudge"));
    assert!(server.get("ann", "/assignments/lab/sum/").text().contains("print their total"));

    // Until its cases are generated again the problem is broken, and the old one stays in force.
    folder.edit("problems/sum/problem.toml", "4 5 0", "4 5 6");
    assert!(page(&server).contains("an edit is not in force"));
    assert_eq!(server.judged("cy", &server.submit("cy", RIGHT))["result"]["verdict"], "AC");
    folder.run("generate sum").success();

    let rejudge = |server: &Server, action| {
        assert_eq!(post(server, "/class/lab/rejudge", &format!("action={action}")), 303);
    };
    let preview =
        |server: &Server| eventually("it is rejudged", || page(server).contains("would change: 1"));
    rejudge(&server, "start");
    preview(&server);
    rejudge(&server, "discard");
    rejudge(&server, "start");
    let server = server.kill_and_restart(&folder, "");
    preview(&server);
    assert!(page(&server).contains("Ann Almeida") && !page(&server).contains("Bob Okafor"));
    assert_eq!(server.marks("lab"), json!({"ann": 50, "bob": 100, "cy": 100}));
    rejudge(&server, "apply");
    assert_eq!(server.marks("lab"), json!({"ann": 25, "bob": 100, "cy": 100}));
    assert!(page(&server).contains("nothing to rejudge"));

    // New flags change no problem, so the teacher asks for everything.
    folder.write("languages.toml", "version = 1\n[c]\nflags = ['-Dprintf=no_such_function']\n");
    rejudge(&server, "start-all");
    eventually("it is rejudged", || page(&server).contains("Marks that would change: 3"));
}
