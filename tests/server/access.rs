//! Who may use which route, and what no student is ever sent.

use serde_json::json;

use crate::http::Request;
use crate::rig::{RIGHT, SECRETS, Server, course, upload};
use crate::support::repository;

/// Prints its input to both streams and fails, so that any secret input that is shown would show.
const ECHO: &str = "#include <stdio.h>\nint main(void) { int c; while ((c = getchar()) != EOF) \
                    { putchar(c); fputc(c, stderr); } return 0; }\n";

/// A route as routes.rs spells it, a request to it, and the status for a stranger, for the author
/// of the submission, for another student and for the teacher.
const ROUTES: &[(&str, &str, [u16; 4])] = &[
    ("/healthz", "GET /healthz", [200; 4]),
    ("/signin", "GET /signin", [200; 4]),
    ("/signin", "POST /signin", [401, 204, 204, 204]),
    ("/assets/{version}/{name}", "GET /assets/0/site.css", [200; 4]),
    ("/", "GET /", [401, 200, 200, 200]),
    ("/signout", "POST /signout", [401, 303, 303, 303]),
    ("/assignments/{assignment}/{problem}/", "GET /assignments/lab/sum/", [401, 200, 200, 200]),
    ("", "GET /assignments/lab/sum/?submission=ID", [401, 200, 404, 404]),
    ("", "GET /assignments/exam/hidden/", [401, 404, 404, 200]),
    ("", "GET /assignments/lab/hidden/", [401, 404, 404, 404]),
    (
        "/assignments/{assignment}/{problem}/attachments/{number}",
        "GET /assignments/lab/sum/attachments/0",
        [401, 200, 200, 200],
    ),
    ("", "GET /assignments/lab/sum/attachments/1", [401, 404, 404, 404]),
    ("", "GET /assignments/lab/sum/attachments/..%2Fsolution.c", [401, 400, 400, 400]),
    ("", "GET /assignments/exam/hidden/attachments/0", [401, 404, 404, 200]),
    ("/submissions/{id}", "GET /submissions/ID", [401, 200, 404, 200]),
    ("/api/submissions", "POST /api/submissions", [401, 201, 201, 201]),
    ("/api/submissions/{id}", "GET /api/submissions/ID", [401, 200, 404, 200]),
    ("/api/submissions/{id}/events", "GET /api/submissions/ID/events", [401, 200, 404, 200]),
    ("/api/runs", "POST /api/runs", [401, 200, 200, 200]),
    ("/api/assignments/{assignment}/marks", "GET /api/assignments/lab/marks", TEACHER),
    ("", "GET /api/assignments/none/marks", [401, 403, 403, 404]),
    ("/metrics", "GET /metrics", TEACHER),
    ("/changes", "GET /changes", TEACHER),
    ("/queue", "GET /queue", TEACHER),
    ("/class/{assignment}", "GET /class/lab", TEACHER),
    ("/class/{assignment}/report", "GET /class/lab/report", TEACHER),
    ("/class/{assignment}/feedback/{file}", "GET /class/lab/feedback/SLUG.html", TEACHER),
    ("/class/{assignment}/marks.zip", "GET /class/lab/marks.zip", TEACHER),
    ("/class/{assignment}/student", "GET /class/lab/student?id=ann", TEACHER),
    ("/class/{assignment}/adjust", "POST /class/lab/adjust", TEACHERS_FORM),
    ("/class/{assignment}/extend", "POST /class/lab/extend", TEACHERS_FORM),
    ("/class/{assignment}/rejudge", "GET /class/lab/rejudge", TEACHER),
    ("/class/{assignment}/rejudge", "POST /class/lab/rejudge", TEACHERS_FORM),
    ("", "GET /problems/sum/solution.c", [404; 4]),
];
const TEACHER: [u16; 4] = [401, 403, 403, 200];
const TEACHERS_FORM: [u16; 4] = [401, 403, 403, 303];

#[test]
fn the_table_has_every_route() {
    let source = std::fs::read_to_string(repository("src/server/web/routes.rs")).unwrap();
    let routes: Vec<_> =
        source.split('"').skip(1).step_by(2).filter(|text| text.starts_with('/')).collect();
    assert!(routes.len() > 20);
    for route in routes {
        assert!(ROUTES.iter().any(|(tested, ..)| *tested == route), "add {route} to ROUTES");
    }
    for frozen in
        std::fs::read_to_string(repository("tests/frozen/server/routes.txt")).unwrap().lines()
    {
        let (method, route) = frozen.split_once(' ').unwrap();
        let is_kept = |(tested, request, _): &(&str, &str, _)| {
            *tested == route && request.starts_with(method)
        };
        assert!(ROUTES.iter().any(is_kept), "{frozen} is gone");
    }
}

#[test]
fn every_route_answers_every_role_as_it_should_and_shows_students_no_secret() {
    let folder = course(0);
    let server = Server::start(&folder, "");
    let id = server.submit("ann", &format!("// canary_of_ann\n{ECHO}"));
    server.explained("ann", &id);
    let class = server.get("teacher", "/api/assignments/lab/marks").json();
    let slug = class["students"][0]["slug"].as_str().unwrap();
    let mut seen_by_teacher = String::new();
    for (_, line, statuses) in ROUTES {
        let (method, path) = line.split_once(' ').unwrap();
        let path = path.replace("ID", &id).replace("SLUG", slug);
        for (who, &status) in ["stranger", "ann", "bob", "teacher"].into_iter().zip(statuses) {
            let request = match server.request(who, method, &path) {
                request if method == "GET" => request,
                request if path.starts_with("/api/") => request.json(&upload("lab", RIGHT)),
                request => request.form("id=cy&due=&action=discard"),
            };
            // This stream never ends.
            let reply = if path == "/changes" && status == 200 {
                request.open().unwrap().0
            } else {
                request.send()
            };
            assert_eq!(reply.status, status, "{line} for {who}: {}", reply.text());
            let policy = reply.header("content-security-policy").unwrap();
            assert!(policy.starts_with("default-src 'none'"), "{line}");
            if status >= 400 {
                assert!(reply.json()["error"]["message"].is_string(), "{line}");
            }
            let mut secrets = SECRETS.iter().chain((who != "ann").then_some(&"canary_of_ann"));
            match who {
                "teacher" => seen_by_teacher += &reply.text(),
                _ => assert_eq!(
                    secrets.find(|one| reply.text().contains(**one)),
                    None,
                    "{line} for {who}"
                ),
            }
        }
    }
    // The secrets are really there to be leaked.
    for secret in SECRETS.into_iter().filter(|secret| *secret != "canary_reference") {
        assert!(seen_by_teacher.contains(secret), "{secret}");
    }
    let unopened =
        json!({"assignment": "exam", "problem": "hidden", "files": upload("", RIGHT)["files"]});
    for route in ["/api/submissions", "/api/runs"] {
        server.request("ann", "POST", route).json(&unopened).send().expect(404);
    }
}

fn session(server: &Server, who: &str) -> String {
    let reply = server.request(who, "POST", "/signin").send().expect(204);
    let cookie = reply.header("set-cookie").unwrap();
    assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Lax"), "{cookie}");
    cookie.split(';').next().unwrap().to_owned()
}

#[test]
fn another_site_can_neither_forge_a_form_nor_borrow_the_address() {
    let folder = course(0);
    let server = Server::start(&folder, "--public-url https://judge.example.edu");
    let cookie = session(&server, "teacher");
    assert!(cookie.starts_with("__Host-"));
    let adjust = Request::new(server.port, "POST", "/class/lab/adjust").header("Cookie", &cookie);
    let adjust = adjust.header("Host", "judge.example.edu").form("id=ann&score=77");
    adjust.send().expect(403);
    for origin in [
        "https://other.example.edu",
        "null",
        "http://judge.example.edu",
        "https://judge.example.edu:8443",
    ] {
        adjust.clone().header("Origin", origin).send().expect(403);
    }
    assert_eq!(server.marks("lab")["ann"], json!(null));
    adjust.header("Origin", "https://judge.example.edu").send().expect(303);
    assert_eq!(server.marks("lab")["ann"], 77);
    server.request("teacher", "GET", "/").header("Host", "other.example.edu").send().expect(403);
}

#[test]
fn a_new_invitation_or_leaving_the_roster_ends_a_link_and_its_sessions() {
    let folder = course(0);
    let mut server = Server::start(&folder, "");
    let (old, cookie) = (server.request("ann", "GET", "/"), session(&server, "ann"));
    let browser = Request::new(server.port, "GET", "/").header("Cookie", &cookie);
    // Signing in has not used the link up.
    assert_eq!([&old, &browser].map(|request| request.send().status), [200; 2]);
    server.invite(&folder, "ann");
    assert_eq!([&old, &browser].map(|request| request.send().status), [401; 2]);
    assert_eq!(["ann", "bob"].map(|who| server.get(who, "/").status), [200; 2]);

    for file in std::fs::read_dir(folder.join("kibitzer-data")).unwrap().flatten() {
        let stored = std::fs::read(file.path()).unwrap_or_default();
        assert!(!String::from_utf8_lossy(&stored).contains(&server.tokens["ann"]));
    }

    folder.edit("roster.csv", "bob,Bob Okafor,bob@", "dee,Dee Park,dee@");
    server.invite(&folder, "dee");
    assert_eq!(["dee", "bob"].map(|who| server.get(who, "/").status), [200, 401]);
}

#[test]
fn a_header_names_the_user_only_when_it_comes_from_the_proxy() {
    let folder = course(0);
    let status = |server: &Server, name: &str, path: &str| {
        Request::new(server.port, "GET", path).header("X-User", name).send().status
    };
    let server = Server::start(&folder, "--user-header X-User --teacher prof");
    let asked = [
        ("ann", "/"),
        ("Ann@example.edu", "/"),
        ("ann", "/queue"),
        ("prof", "/queue"),
        ("teacher", "/"),
        ("", "/"),
    ];
    assert_eq!(
        asked.map(|(name, path)| status(&server, name, path)),
        [200, 200, 403, 200, 403, 401]
    );
    let server = server.kill_and_restart(&folder, "--user-header X-User --proxy 127.0.0.2");
    assert_eq!(status(&server, "ann", "/"), 401);
    let server = server.kill_and_restart(&folder, "");
    assert_eq!(status(&server, "ann", "/"), 401);
}

#[test]
fn guests_who_share_the_practice_link_do_not_share_their_work() {
    let folder = crate::rig::workspace();
    let mut server = Server::start_with_cache(&folder, "", None);
    server.tokens.insert("anyone".into(), server.started["token"].as_str().unwrap().to_owned());
    let guest = |cookie: &str, method: &str, path: &str| {
        Request::new(server.port, method, path)
            .header("Cookie", cookie)
            .header("Origin", &server.url(""))
    };
    let [first, second] = [(); 2].map(|()| session(&server, "anyone"));
    let id = crate::rig::id_of(
        guest(&first, "POST", "/api/submissions").json(&upload("practice", RIGHT)).send(),
    );
    let path = format!("/api/submissions/{id}?wait=55");
    assert_eq!(guest(&first, "GET", &path).send().json()["result"]["verdict"], "AC");
    guest(&second, "GET", &path).send().expect(404);
    server.get("anyone", "/metrics").expect(403);
    // The printed link outlives the process that printed it.
    server.kill_and_restart(&folder, "").get("anyone", "/").expect(200);
}
