//! Handing in through the API: results, retries, deadlines and limits.

use std::io::{Cursor, Write};

use base64::Engine;
use serde_json::json;

use crate::rig::{Nats, RIGHT, Server, course, id_of, skips_last, upload};
use crate::support::{assert_same_shape, installed};

#[test]
fn a_result_comes_and_then_its_explanation_at_the_hint_level() {
    let folder = course(0);
    folder.edit("course.toml", "closes = 2020-01-08T12:00:00\n", "");
    let server = Server::start(&folder, "");
    let created = server.submission("ann", "lab", &skips_last()).send();
    assert_same_shape("server/created.json", &created.json());
    let told = server.explained("ann", &id_of(created));
    assert_same_shape("server/submission.json", &told);
    let result = &told["result"];
    assert_eq!((&result["verdict"], &result["score"]), (&json!("WA"), &json!(50)));
    let verdicts: Vec<_> =
        result["cases"].as_array().unwrap().iter().map(|case| &case["verdict"]).collect();
    assert_eq!(verdicts, ["WA", "WA", "AC", "AC"]);
    assert!(result["findings"][0]["example"]["input"].is_string(), "{result:#}");
    assert!(result["findings"][0]["mend"].is_null());

    let id = id_of(server.submission("ann", "late", &skips_last()).send());
    let terse = server.explained("ann", &id);
    assert_eq!((&terse["result"]["score"], &terse["result"]["findings"]), (&json!(0), &json!([])));
    assert_eq!(terse["lateness"]["percent"], 100);
    let whole = server.judged("teacher", &id);
    assert_eq!(whole["worker"], "local");
    assert!(whole["result"]["compiler"].is_string() && whole["result"]["findings"][0].is_object());
}

#[test]
fn a_retry_with_the_same_key_is_recorded_once() {
    let folder = course(0);
    let server = Server::start(&folder, "");
    let keyed =
        |who, program| server.submission(who, "lab", program).header("Idempotency-Key", "k");
    let ids: Vec<_> = std::thread::scope(|scope| {
        let tries = [(); 6].map(|()| scope.spawn(|| id_of(keyed("ann", RIGHT).send())));
        tries.map(|one| one.join().unwrap()).into()
    });
    assert!(ids.iter().all(|id| *id == ids[0]));
    assert_ne!(id_of(keyed("bob", RIGHT).send()), ids[0]);
    keyed("ann", "int main(void) {}").send().expect(400);
    assert_eq!(
        server.get("ann", "/assignments/lab/sum/").text().matches("?submission=").count(),
        1
    );
}

#[test]
fn a_zip_of_several_files_is_one_program_and_can_be_tried_first() {
    let folder = course(0);
    let server = Server::start(&folder, "");
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let main = RIGHT.replace("<stdio.h>", "\"lib/io.h\"");
    for (name, text) in [
        ("lab/main.c", &*main),
        ("lab/lib/io.h", "#include <stdio.h>\n"),
        ("lab/notes.pdf", "%PDF"),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let content = base64::prelude::BASE64_STANDARD.encode(zip.finish().unwrap().into_inner());
    let file = json!({"name": "lab.zip", "content": content, "encoding": "base64"});
    let body =
        json!({"assignment": "lab", "problem": "sum", "files": [file], "input": "2\n20 22\n"});
    let tried = server.request("ann", "POST", "/api/runs").json(&body).send().expect(200).json();
    assert_same_shape("server/run.json", &tried);
    assert_eq!((&tried["stdout"], &tried["failure"]), (&json!("42\n"), &json!(null)));
    assert_eq!(server.marks("lab")["ann"], json!(null));
    let id = id_of(server.request("ann", "POST", "/api/submissions").json(&body).send());
    assert_eq!(server.judged("ann", &id)["result"]["verdict"], "AC");
}

#[test]
fn what_cannot_be_taken_is_refused_with_the_reason() {
    let folder = course(0);
    let server = Server::start(&folder, "");
    let post = || server.request("ann", "POST", "/api/submissions");
    let files =
        |files| post().json(&json!({"assignment": "lab", "problem": "sum", "files": files}));
    let file = |name: &str, content: &str| json!({"name": name, "content": content});
    let padded = |size: usize| format!("{RIGHT}{}", "// padding\n".repeat(size / 11));
    for (request, status, reason) in [
        (post().body("application/json", "{"), 400, "cannot be read"),
        (post().json(&json!({"problem": "sum"})), 400, "files"),
        (files(json!([])), 400, "no source"),
        (files(json!([file("essay.txt", "Dear teacher")])), 400, "no source"),
        (files(json!([file("a.c", RIGHT), file("b.c", &skips_last())])), 400, "several programs"),
        (files(json!([{"name": "a.zip", "content": "?", "encoding": "base64"}])), 400, "base64"),
        (post().json(&upload("none", RIGHT)), 404, "no such assignment"),
        (post().json(&upload("late", RIGHT)), 403, "has closed"),
        (post().json(&upload("lab", &padded(1_200_000))), 413, "1 MiB"),
        (post().json(&upload("lab", &padded(8_000_000))), 413, "2 MiB"),
    ] {
        let refusal = request.send().expect(status).json();
        assert_same_shape("judge/error.json", &refusal);
        assert!(
            refusal["error"]["message"].as_str().unwrap().contains(reason),
            "{reason}: {refusal}"
        );
    }
    assert_eq!(server.marks("lab")["ann"], json!(null));
}

#[test]
fn a_disk_that_is_nearly_full_refuses_new_work_and_finishes_the_old() {
    let folder = course(0);
    let disk = rustix::fs::statvfs(folder.path()).unwrap();
    if disk.f_bavail * disk.f_frsize >= 1 << 40 {
        return eprintln!("skipped: this disk has more room than --keep-free can ask for");
    }
    let server = Server::start(&folder, "");
    let id = server.submit("ann", RIGHT);
    let server = server.kill_and_restart(&folder, "--keep-free 1024GiB");
    let refusal = server.submission("bob", "lab", RIGHT).send().expect(503).text();
    assert!(refusal.contains("disk is full") && refusal.contains("not recorded"), "{refusal}");
    assert_eq!(server.judged("ann", &id)["result"]["verdict"], "AC");
    assert!(server.get("teacher", "/").text().contains("disk is nearly full"));
}

#[test]
fn with_no_worker_everyone_is_told_and_each_student_has_a_share_of_the_queue() {
    if !installed("nats-server") {
        return;
    }
    let (folder, nats) = (course(0), Nats::start(None, &[]));
    let server = Server::start(&folder, &nats.option());
    let ids: Vec<_> = (0..30).map(|_| server.submit("ann", RIGHT)).collect();
    let refusal = server.submission("ann", "lab", RIGHT).send().expect(429);
    assert!(refusal.header("retry-after").is_some());
    let bobs = server.submit("bob", RIGHT);
    assert_eq!(server.get("bob", &format!("/api/submissions/{bobs}")).json()["state"], "queued");
    assert!(server.get("bob", "/assignments/lab/sum/").text().contains("No worker can take"));
    assert!(server.get("teacher", "/class/lab").text().contains("no worker is alive"));
    assert_eq!(server.metric("kibitzer_queue_depth{kind=\"verdict\"}"), 31.0);
    // Work that waits is no zero.
    assert_eq!(server.marks("lab")["bob"], json!(null));

    let follow = server.request("ann", "GET", &format!("/api/submissions/{}/events", ids[0]));
    let pages: Vec<_> = (0..65).map(|_| follow.open().unwrap()).collect();
    assert_eq!((pages[63].0.status, pages[64].0.status), (200, 429));

    let hasty = (0..200).position(|_| server.submission("cy", "late", RIGHT).send().status == 429);
    assert!(hasty.is_some_and(|allowed| allowed >= 60), "{hasty:?}");

    let _worker = crate::rig::Worker::start(&format!("{} -j1", nats.option()));
    server.judged("bob", &bobs);
    assert!(server.metric("kibitzer_queue_depth{kind=\"verdict\"}") > 10.0, "Bob waited for Ann");
}

#[test]
fn no_damaged_request_makes_the_server_fail() {
    let folder = course(0);
    let server = Server::start(&folder, "");
    let requests = [
        ("/api/runs", upload("lab", "int").to_string()),
        ("/class/lab/adjust", "id=ann&problem=sum&score=7.5&comment=a%20b".to_owned()),
        ("/class/lab/extend", "id=ann&due=2099-03-01T12:00".to_owned()),
        ("/class/lab/student?id=ann", String::new()),
        ("/assignments/lab/sum/attachments/0", String::new()),
        ("/api/submissions/0?wait=1", String::new()),
    ];
    let mut statuses = std::collections::BTreeSet::new();
    for (path, body) in requests {
        let (method, whole) = if body.is_empty() { ("GET", &path[1..]) } else { ("POST", &*body) };
        let junk = ["%00", "%ff", "..", "-9999999999999999999", "%22", "/", "&=", ""];
        for (at, junk) in (0..whole.len()).step_by(2).zip(junk.into_iter().cycle()) {
            let damaged = format!("{}{junk}{}", &whole[..at], &whole[at + 1..]);
            let request = match method {
                "GET" => server.request("teacher", method, &format!("/{damaged}")),
                _ => server.request("teacher", method, path).form(&damaged),
            };
            let reply = request.send();
            assert!(reply.status < 500, "{path} {damaged}: {}", folder.read("log"));
            statuses.insert(reply.status);
        }
    }
    assert!(statuses.is_superset(&[303, 400, 404].into()), "{statuses:?}");
}

#[test]
fn functions_zipped_packages_and_plain_folders_are_served_too() {
    if !installed("python3") {
        return;
    }
    let folder = crate::rig::workspace();
    folder.run("new digits --function --language python").success();
    folder.run("export sum --out problems/package.zip").success();
    folder.write("problems/a plain #1/1.in", "2\n1 2\n").write("problems/a plain #1/1.ans", "3\n");
    // One problem that is broken does not keep the others from practice.
    folder.write("problems/draft/problem.toml", "version = 1\nlimits = 3\n");
    let server = Server::start(&folder, "");
    assert!(folder.read("log").contains("draft"));
    let function = "def digit_sum(n):\n    return sum(map(int, str(n)))\n";
    let home = server.get("practice", "/").text();
    for (problem, in_url, name, content) in [
        ("digits", "digits", "mine.py", function),
        ("package.zip", "package.zip", "a.c", RIGHT),
        ("a plain #1", "a%20plain%20%231", "a.c", RIGHT),
    ] {
        let body = json!({"problem": problem, "files": [{"name": name, "content": content}]});
        let id = id_of(server.request("practice", "POST", "/api/submissions").json(&body).send());
        assert_eq!(
            server.judged("practice", &id)["result"]["verdict"],
            "AC",
            "{}",
            folder.read("log")
        );
        let page = format!("/assignments/practice/{in_url}/");
        assert!(home.contains(&page));
        server.get("practice", &page).expect(200);
    }
    let page = server.get("practice", "/assignments/practice/digits/").text();
    assert!(
        page.contains("digit_sum(472)")
            && !page.contains("999999999)")
            && !page.contains("\"cpp\"")
    );
    let files = json!([{"name": "mine.py", "content": function}]);
    let call = json!({"problem": "digits", "files": files, "input": "digit_sum(55)"});
    let tried = server.request("practice", "POST", "/api/runs").json(&call).send().json();
    assert_eq!(tried["stdout"], "10\n");
}
