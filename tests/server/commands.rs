//! What `serve`, `invite` and `backup` print, and what they refuse.

use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::rig::{RIGHT, Server, course, workspace};
use crate::support::{Folder, assert_same_shape, eventually, json, repository, stdout};

#[test]
fn outside_a_workspace_the_bundled_problems_are_served() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, "");
    assert_same_shape("server/serve.json", &server.started);
    for problem in ["1657", "1915", "2243"] {
        assert!(server.get("practice", "/").text().contains(&format!("/practice/{problem}/")));
        server.get("practice", &format!("/assignments/practice/{problem}/")).expect(200);
    }
    // SIGTERM is an orderly end, and takes the worker along.
    server.await_workers(1);
    let worker = server.process.child().unwrap();
    kill_process(Pid::from_child(&server.process.0), Signal::TERM).unwrap();
    assert!(server.process.0.wait().unwrap().success());
    let command = || std::fs::read(format!("/proc/{}/cmdline", worker.as_raw_nonzero()));
    eventually("the worker has ended", || command().unwrap_or_default().is_empty());
}

#[test]
fn what_would_be_unsafe_or_cannot_work_is_refused_at_the_start() {
    let refuses = |folder: &Folder, arguments: &str, reason: &str| {
        let mut command = folder.kibitzer();
        command.args(arguments.split(' ')).timeout(std::time::Duration::from_secs(60));
        command.assert().code(2).stderr(contains(reason));
    };
    let (practice, course) = (workspace(), course(0));
    refuses(&course, "serve --listen 0 --isolation none", "roster");
    // This is refused before the address is bound.
    refuses(&practice, "serve --listen 0.0.0.0:0 --isolation none", "--isolation none");
    refuses(
        &practice,
        "serve --listen 0 --public-url https://a.example --isolation none",
        "--isolation none",
    );
    refuses(&practice, "serve --public-url https://a.example/judge", "no path");
    refuses(&practice, "worker", "needs a queue");
    refuses(&practice, "backup copy.db --data nowhere", "no server's database");

    let server = Server::start(&course, "");
    refuses(&course, "serve --listen 0", "another server");
    refuses(&practice, &format!("serve --listen {}", server.port), "cannot listen");
    drop(server);
    course.edit("course.toml", "{ sum = 1 }", "{ summ = 1 }");
    refuses(&course, "serve --listen 0", "did you mean `sum`");
}

#[test]
fn links_come_as_json_or_for_a_mail_merge() {
    let folder = course(0);
    folder.edit("roster.csv", "Bob Okafor", "=Bób()");
    let invited =
        json(&folder.run("invite --json --public-url https://judge.example.edu").success());
    assert_same_shape("server/invite.json", &invited);
    let people = invited["people"].as_array().unwrap();
    let roles: Vec<_> = people.iter().map(|person| &person["role"]).collect();
    assert_eq!(roles, ["teacher", "student", "student", "student"]);
    let token = people[1]["token"].as_str().unwrap();
    assert_eq!(people[1]["link"], format!("https://judge.example.edu/signin#{token}"));

    let csv = stdout(&folder.run("invite --csv bob").success());
    let start = "\u{feff}id,name,email,role,link\nbob,'=Bób(),bob@example.edu,student,http://127.0.0.1:8080/";
    assert!(csv.starts_with(start) && csv.lines().count() == 2, "{csv}");
    folder.run("invite ann bobb").code(2).stderr(contains("did you mean `bob`"));
}

#[test]
fn a_backup_taken_while_serving_can_be_served() {
    let folder = course(0);
    let server = Server::start(&folder, "");
    let id = server.submit("ann", RIGHT);
    std::fs::create_dir(folder.join("restored")).unwrap();
    folder.run("backup restored/kibitzer.db").success();
    folder.run("backup restored/kibitzer.db").code(2).stderr(contains("there already"));
    server.submit("bob", RIGHT);
    let server = server.kill_and_restart(&folder, "--data restored");
    server.judged("ann", &id);
    assert_eq!(server.marks("lab"), json!({"ann": 100, "bob": null, "cy": null}));
}

/// The file is a dump of a database that this release wrote, with one submission still unjudged.
#[test]
fn the_frozen_database_opens_whole() {
    let folder = course(0);
    std::fs::create_dir(folder.join("kibitzer-data")).unwrap();
    let dump = std::fs::read_to_string(repository("tests/frozen/server/version-1.sql")).unwrap();
    let database = rusqlite::Connection::open(folder.join("kibitzer-data/kibitzer.db")).unwrap();
    database.execute_batch(&dump).unwrap();
    let read = |query| database.query_row(query, [], |row| row.get::<_, String>(0)).unwrap();
    let unjudged = read("SELECT id FROM submissions WHERE person = 'student:cy'");
    let explained = read("SELECT id FROM submissions WHERE person = 'student:ann'");
    drop(database);
    let mut server = Server::start_with_cache(&folder, "", None);
    let tokens = std::fs::read_to_string(repository("tests/frozen/server/version-1-tokens.json"));
    server.tokens = serde_json::from_str(&tokens.unwrap()).unwrap();
    server.judged("cy", &unjudged);
    assert_eq!(server.marks("lab"), json!({"ann": 50, "bob": 85, "cy": 100}));
    assert!(server.judged("ann", &explained)["result"]["findings"][0].is_object());
    assert!(server.get("ann", "/").text().contains("(extended)"));
}
