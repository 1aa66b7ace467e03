//! Killing the server, its workers and NATS in mid-rush. Every submission still gets one result,
//! and the marks are those of `grade`.

use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::rig::{Nats, Process, RIGHT, Server, Worker, course, id_of, scores, skips_last};
use crate::support::{Folder, eventually, installed, json};

const STUDENTS: usize = 24;

/// Right, half right, not compiling, or crashing. Each sleeps a little, so that a rush lasts.
fn program(student: usize) -> String {
    let source = match student % 12 {
        1 => skips_last(),
        2 => RIGHT.replace("return 0;", "return 0"),
        3 => RIGHT.replace("return 0;", "return n == 1;"),
        _ => RIGHT.to_owned(),
    };
    format!("#include <unistd.h>\n{}", source.replace("int n;", "int n; usleep(30000);"))
}

/// A course, with each student's program also in `download/`.
fn class() -> Folder {
    let folder = course(STUDENTS);
    for student in 0..STUDENTS {
        folder.write(&format!("download/s{student}/sum.c"), program(student));
    }
    folder
}

fn grade(folder: &Folder, options: &str) -> Value {
    let command = "grade download --problem sum --score-by cases --roster roster.csv --out marks --json --fresh";
    scores(&json(&folder.run(&format!("{command} {options}")).success()))
}

/// Sends these students' programs at the same time. Each gets an id, unless the server is killed.
fn rush(
    server: &Server,
    students: std::ops::Range<usize>,
    meanwhile: impl FnOnce(),
) -> Vec<Option<String>> {
    std::thread::scope(|scope| {
        let send = |n: usize| {
            let request = server.submission(&format!("s{n}"), "lab", &program(n));
            scope
                .spawn(move || request.header("Idempotency-Key", "once").try_send().ok().map(id_of))
        };
        let sent: Vec<_> = students.map(send).collect();
        meanwhile();
        sent.into_iter().map(|one| one.join().unwrap()).collect()
    })
}

fn await_running(server: &Server) {
    eventually("a job is running", || server.metric("kibitzer_jobs_running") > 0.0);
}

fn kill_child(process: &Process) {
    eventually("it has a child", || {
        process.child().is_some_and(|child| kill_process(child, Signal::KILL).is_ok())
    });
}

/// Sends everything again, which must change nothing, and compares the marks.
fn assert_complete(server: &Server, folder: &Folder, acknowledged: &[Option<String>]) {
    let ids = rush(server, 0..STUDENTS, || {});
    assert_eq!(acknowledged.len(), STUDENTS);
    for (id, earlier) in ids.iter().zip(acknowledged) {
        assert!(earlier.is_none() || earlier == id);
        server.judged("teacher", id.as_ref().unwrap());
    }
    let expected = grade(folder, "");
    assert_eq!(
        [&expected["s0"], &expected["s1"], &expected["s2"], &expected["s3"]],
        [100, 50, 0, 75]
    );
    assert_eq!(server.marks("lab"), expected, "{}", folder.read("log"));
    let database = rusqlite::Connection::open(folder.join("kibitzer-data/kibitzer.db")).unwrap();
    for table in ["submissions", "results"] {
        let count =
            database.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0));
        assert_eq!(count.ok(), Some(STUDENTS as i64), "{table}");
    }
}

#[test]
fn the_server_and_its_own_worker_can_be_killed() {
    let folder = class();
    let server = Server::start(&folder, "-j2");
    let mut ids = rush(&server, 0..12, || {
        await_running(&server);
        kill_child(&server.process);
    });
    ids.extend(rush(&server, 12..STUDENTS, || {
        await_running(&server);
        kill_process(Pid::from_child(&server.process.0), Signal::KILL).unwrap();
    }));
    let server = server.kill_and_restart(&folder, "-j2");
    assert_complete(&server, &folder, &ids);
}

#[test]
fn a_worker_nats_and_the_server_can_each_be_killed() {
    if !installed("nats-server") {
        return;
    }
    let (folder, nats) = (class(), Nats::start(None, &[]));
    let (queue, port) = (nats.option(), nats.port);
    let server = Server::start(&folder, &queue);
    let [first, second, cut_off] =
        ["one", "two", "three"].map(|name| Worker::start(&format!("{queue} -j1 --name {name}")));
    server.await_workers(3);

    let mut ids = rush(&server, 0..8, || {
        eventually("all are busy", || server.metric("kibitzer_jobs_running") > 4.0);
        drop(first);
        kill_process(Pid::from_child(&cut_off.process.0), Signal::STOP).unwrap();
    });
    ids.extend(rush(&server, 8..16, || drop(nats)));
    let _nats = Nats::start(Some(port), &[]);
    // This needs the stream, the consumer and the problem, which NATS has all lost.
    assert_eq!(server.judged("teacher", ids[15].as_ref().unwrap())["worker"], "two");
    // It comes back with outcomes that are no longer wanted.
    kill_process(Pid::from_child(&cut_off.process.0), Signal::CONT).unwrap();
    ids.extend(rush(&server, 16..STUDENTS, || {}));
    kill_child(&second.process);
    let server = server.kill_and_restart(&folder, &queue);
    assert_complete(&server, &folder, &ids);
}

#[test]
fn grade_uses_the_same_workers_behind_a_password() {
    if !installed("nats-server") {
        return;
    }
    let (folder, nats) = (class(), Nats::start(None, &["--user", "k", "--pass", "p@ss"]));
    // With its messages' framing, this is more than NATS takes in one piece.
    folder.write("download/s0/sum.c", format!("{RIGHT}/*{}*/\n", "\t".repeat(540_000)));
    // The worker has no workspace, and must still build as this one says.
    folder.write("languages.toml", "version = 1\n[c]\nflags = ['-DFROM_THE_WORKSPACE']\n");
    folder.write("download/s4/sum.c", format!("#ifdef FROM_THE_WORKSPACE\n{RIGHT}#endif\n"));
    let queue = |password| format!("--queue nats://k:{password}@127.0.0.1:{}", nats.port);
    let refused = folder
        .run(&format!("worker {}", queue("wrong")))
        .code(3)
        .stderr(contains("cannot connect"));
    assert!(!crate::support::stderr(&refused).contains("wrong@"));

    let worker = Worker::start(&queue("p%40ss"));
    let through_queue = grade(&folder, &queue("p%40ss"));
    assert!(worker.home.join("cache/entries-v1/bundles").is_dir());
    assert_eq!([&through_queue["s0"], &through_queue["s4"]], [100, 100]);
    assert_eq!(through_queue, grade(&folder, ""));

    folder.run("export sum --out package.zip").success();
    let package =
        format!("grade download --problem package.zip --out other --json {}", queue("p%40ss"));
    assert_eq!(scores(&json(&folder.run(&package).success()))["s5"], 100);
}
