//! The server's costs, as ratios to `judge`, to `grade` and to itself. See `docs/server.md`.

#[path = "../tests/support/http.rs"]
mod http;
#[path = "../tests/server/rig.rs"]
mod rig;
#[path = "../tests/support/mod.rs"]
mod support;
#[allow(dead_code, reason = "the other benchmark uses the rest")]
#[path = "ratios/bench.rs"]
mod timing;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rig::{Nats, Process, RIGHT, Server, Worker, course, scores, skips_last};
use support::{Folder, json};
use timing::{median, ratio, row, seconds};

const PAGE: &str = "/assignments/lab/sum/";
/// Quicker than the workers can judge, so that it is their rate that is measured.
const RUSH: Duration = Duration::from_secs(5);

type Section = (&'static str, fn());

const SECTIONS: [Section; 4] = [("idle", idle), ("rush", rush), ("queue", queue), ("scale", scale)];

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let wanted: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|wanted| *wanted == name) {
            println!("\n{name}");
            section();
        }
    }
}

/// 500, unless `STUDENTS` says otherwise.
fn students() -> usize {
    std::env::var("STUDENTS").map_or(500, |count| count.parse().unwrap())
}

/// Each is different, so that nothing comes from a cache. One in ten is wrong.
fn program(number: usize) -> String {
    let source = if number % 10 == 9 { skips_last() } else { RIGHT.to_owned() };
    format!("{source}int student_{number};\n")
}

fn cold_server(folder: &Folder, options: &str) -> Server {
    let mut server = Server::start_with_cache(folder, options, Some(&folder.join("server-cache")));
    server.invite(folder, "");
    server
}

fn idle() {
    let folder = course(0);
    let server = cold_server(&folder, "");
    let next = AtomicUsize::new(0);
    let fresh = || program(next.fetch_add(10, Ordering::Relaxed));
    let submit = || {
        let program = fresh();
        seconds(|| _ = server.judged("ann", &server.submit("ann", &program)))
    };
    let judge = || {
        let mut judge = folder.write("sum.c", fresh()).kibitzer();
        judge.env("KIBITZER_CACHE_DIR", folder.join("cache")).args(["judge", "sum", "sum.c"]);
        seconds(|| _ = judge.assert().success())
    };
    let _warm = (submit(), judge());
    ratio("submitting to the verdict, against judge", 31, submit, judge);
}

/// The time that `grade` takes over the class, and its marks.
fn grade(folder: &Folder) -> (f64, serde_json::Value) {
    for student in 0..students() {
        folder.write(&format!("download/s{student}/sum.c"), program(student));
    }
    let words =
        "grade download --problem sum --score-by cases --roster roster.csv --out marks --json";
    let mut grade = folder.kibitzer();
    grade.env("KIBITZER_CACHE_DIR", folder.join("cache")).args(words.split(' '));
    let start = Instant::now();
    let graded = grade.assert().success();
    (start.elapsed().as_secs_f64(), scores(&json(&graded)))
}

/// Each student submits and waits for the verdict. A refusal ends the benchmark.
fn hand_in(server: &Server) -> f64 {
    let start = Instant::now();
    thread::scope(|scope| {
        for student in 0..students() {
            let due = RUSH.mul_f64(student as f64 / 500.0);
            thread::sleep(due.saturating_sub(start.elapsed()));
            scope.spawn(move || {
                let who = format!("s{student}");
                server.judged(&who, &server.submit(&who, &program(student)));
            });
        }
    });
    start.elapsed().as_secs_f64()
}

fn report_rate(server: &Server, served: f64, (graded, marks): (f64, serde_json::Value)) {
    assert_eq!(server.marks("lab"), marks);
    row(&format!("{} students", students()), "none lost or refused; the marks are grade's");
    let rate = format!("{:7.3}x  ({served:.1} s against {graded:.1} s)", graded / served);
    row("rate, against grade's", rate);
}

/// The 99th percentile of a page that is fetched again and again during `work`, in milliseconds.
fn slowest_pages<T>(server: &Server, work: impl FnOnce() -> T) -> (f64, T) {
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        let reader = scope.spawn(|| {
            let mut times = Vec::new();
            while !is_over.load(Ordering::Relaxed) {
                times.push(1e3 * seconds(|| _ = server.get("ann", PAGE).expect(200)));
                thread::sleep(Duration::from_millis(25));
            }
            times.sort_by(f64::total_cmp);
            times[times.len() * 99 / 100]
        });
        let done = work();
        is_over.store(true, Ordering::Relaxed);
        (reader.join().unwrap(), done)
    })
}

fn rush() {
    let folder = course(students());
    let graded = grade(&folder);
    let server = cold_server(&folder, "");
    server.judged("ann", &server.submit("ann", RIGHT));
    let (idle, ()) = slowest_pages(&server, || thread::sleep(Duration::from_secs(10)));
    let (busy, served) = slowest_pages(&server, || hand_in(&server));
    let mut graded = graded;
    graded.1["ann"] = 100.into();
    report_rate(&server, served, graded);
    let pages = format!("{:7.3}x  ({busy:.2} ms against {idle:.2} ms)", busy / idle);
    row("pages' 99th percentile, against idle", pages);
}

/// The process's own CPU time, without its children's.
fn cpu_ms(process: &Process) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{}/stat", process.0.id())).unwrap();
    let fields = stat.rsplit(") ").next().unwrap().split(' ');
    let ticks: f64 = fields.skip(11).take(2).map(|field| field.parse::<f64>().unwrap()).sum();
    1e3 * ticks / rustix::param::clock_ticks_per_second() as f64
}

fn queue() {
    let (folder, nats) = (course(students()), Nats::start(None, &[]));
    let graded = grade(&folder);
    let server = cold_server(&folder, &nats.option());
    let processors = thread::available_parallelism().unwrap().get();
    let options = format!("{} -j{}", nats.option(), processors.div_ceil(2));
    let _workers = [(); 2].map(|()| Worker::start(&options));
    server.await_workers(2);
    let before = [&server.process, &nats.process].map(cpu_ms);
    let served = hand_in(&server);
    let after = [&server.process, &nats.process].map(cpu_ms);
    let [by_server, by_nats] = [0, 1].map(|at| (after[at] - before[at]) / students() as f64);
    let by_grade = 1e3 * graded.0 * processors as f64 / students() as f64;
    report_rate(&server, served, graded);
    row("CPU for a submission: server, NATS", format!("{by_server:7.2} ms, {by_nats:.2} ms"));
    row("judging one, on one processor", format!("{by_grade:7.2} ms"));
    row("processors that one can feed", format!("{:7.0}", by_grade / (by_server + by_nats)));
}

/// Adds copies of the first submission, as other students' work, until there are `total`.
/// Those past the first thousand belong to earlier assignments, a thousand to each.
fn fill(folder: &Folder, total: usize) {
    let database = rusqlite::Connection::open(folder.join("kibitzer-data/kibitzer.db")).unwrap();
    let students = students();
    let copies = format!(
        "BEGIN;
         CREATE TEMP TABLE new AS WITH RECURSIVE n(i) AS
             (SELECT max(number) + 1 FROM submissions UNION ALL SELECT i + 1 FROM n WHERE i < {total})
             SELECT i FROM n;
         INSERT INTO submissions SELECT i, 'copy' || i, 'student:s' || (i % {students}),
             CASE WHEN i <= 1000 THEN 'lab' ELSE 'old' || (i / 1000) END, problem, arrived, language,
             NULL FROM new, submissions WHERE number = 1;
         INSERT INTO programs SELECT i, program FROM new, programs WHERE submission = 1;
         INSERT INTO results SELECT i, proposed, version, verdict, problem_score, cases_score, worker,
             judged, explaining, mistake, findings, result FROM new, results WHERE submission = 1;
         COMMIT;"
    );
    database.execute_batch(&copies).unwrap();
}

fn scale() {
    let (nats, folders) = (Nats::start(None, &[]), [(); 2].map(|()| course(students())));
    let [small, large] = [(&folders[0], 1000), (&folders[1], 100_000)].map(|(folder, total)| {
        let server = Server::start(folder, "");
        server.explained("ann", &server.submit("ann", &skips_last()));
        fill(folder, total);
        // With no worker behind the queue, pages stay open and waiting.
        server.kill_and_restart(folder, &nats.option())
    });
    let page = |server: &Server| {
        median((0..5).map(|n| seconds(|| _ = server.get(&format!("s{n}"), PAGE).expect(200))))
    };
    ratio("a page, 100,000 stored against 1,000", 101, || page(&large), || page(&small));

    let most = rustix::process::getrlimit(rustix::process::Resource::Nofile).maximum;
    let limit = rustix::process::Rlimit { current: most, maximum: most };
    rustix::process::setrlimit(rustix::process::Resource::Nofile, limit).unwrap();
    let open = |student: usize| {
        let who = format!("s{student}");
        let events = format!("/api/submissions/{}/events", large.submit(&who, RIGHT));
        [(); 4].map(|()| {
            large.get(&who, PAGE).expect(200);
            let (reply, stream) = large.request(&who, "GET", &events).open().unwrap();
            (reply.expect(200), stream)
        })
    };
    let pages: Vec<_> = (0..students()).flat_map(open).collect();
    let status = fs::read_to_string(format!("/proc/{}/status", large.process.0.id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    let mib = peak.trim().trim_end_matches(" kB").parse::<f64>().unwrap() / 1024.0;
    row(&format!("peak memory with {} live pages", pages.len()), format!("{mib:7.1} MiB"));
}
