//! The engine's decisions, with the sandbox faked.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::fake::{Fake, Reply};
use super::*;
use crate::base::{ByteSize, Fault, Limits, SourceFile};
use crate::problem::Data;
use crate::run::sandbox::Trouble;

fn source(code: &str) -> Source {
    Source::new("a.c", vec![SourceFile::new("a.c", code)])
}

fn run(engine: &Engine, code: &str, stdin: &str) -> Result<Run> {
    match engine.build(&source(code), BuildMode::Plain)? {
        Build::Ready(program) => {
            engine.run(&program, Invocation::new(Data::of(stdin), Limits::default()))
        }
        other => panic!("{other:?}"),
    }
}

/// Echoes its input, but on `hang` says so and runs until it is stopped.
fn echoing(hanging: mpsc::Sender<()>) -> Fake {
    Fake::new(move |run| {
        if run.stdin != "hang" {
            return Reply::prints(&run.stdin);
        }
        let _ = hanging.send(());
        while !(run.is_stopped)() {
            thread::sleep(Duration::from_millis(1));
        }
        Reply::ends(Ending::Stopped)
    })
}

#[test]
fn nested_loops_keep_their_order_and_their_bound() {
    let engine = Fake::new(|_| Reply::prints("")).jobs(3).engine();
    let (running, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let numbers: Vec<usize> = (0..12).collect();
    let table = engine.parallel(&numbers, |row| {
        engine.parallel(&numbers, |column| {
            let _turn = if row == column { engine.turn_alone() } else { engine.turn() };
            let company = running.fetch_add(1, Relaxed);
            most.fetch_max(company + 1, Relaxed);
            thread::yield_now();
            running.fetch_sub(1, Relaxed);
            assert!(row != column || company == 0);
            Ok(row * 12 + column)
        })
    });
    assert_eq!(table.unwrap().concat(), (0..144).collect::<Vec<_>>());
    assert!(most.into_inner() <= 3);
}

#[test]
fn cancelling_a_job_stops_its_run_and_no_other() {
    let (hanging, has_hung) = mpsc::channel();
    let engine = echoing(hanging).engine();
    let cancel = Cancel::default();
    let job = engine.for_job(cancel.clone(), Events::default());
    // The handle that does the work is the shared one, as it is in a judge that was kept.
    let shared = engine.clone();
    let stuck = thread::spawn(move || job.scope(|| run(&shared, "", "hang")));
    has_hung.recv().unwrap();
    assert_eq!(run(&engine, "", "before").unwrap().stdout.bytes(), b"before");
    cancel.cancel();
    assert!(stuck.join().unwrap().unwrap_err().is_interrupt());
    assert_eq!(run(&engine, "", "after").unwrap().stdout.bytes(), b"after");
}

#[test]
fn a_deadline_ends_the_wait_for_a_turn() {
    let engine = echoing(mpsc::channel().0).jobs(1).engine();
    let busy = engine.turn();
    let soon = Cancel::at(Instant::now() + Duration::from_millis(30));
    assert!(soon.scope(|| run(&engine, "", "")).unwrap_err().is_out_of_time());
    drop(busy);
    assert!(run(&engine, "", "").unwrap().outcome.succeeded());
}

#[test]
fn another_job_goes_on_beside_a_long_run_alone() {
    let engine = echoing(mpsc::channel().0).engine();
    let [slow, other] = [(); 2].map(|()| engine.for_job(Cancel::default(), Events::default()));
    let alone = slow.turn_alone();
    assert_eq!(run(&other, "", "done").unwrap().stdout.bytes(), b"done");
    assert!(alone.had_company());
}

#[test]
fn many_jobs_leave_the_tables_and_the_cache_small() {
    let limit = ByteSize::kib(512);
    let engine = echoing(mpsc::channel().0).cache_limit(limit).engine();
    let numbers: Vec<_> = (0..1500).collect();
    let done = engine.parallel(&numbers, |&number| {
        let (cancel, input) = (Cancel::default(), format!("{number}"));
        if number % 7 == 0 {
            cancel.cancel();
        }
        let job = engine.for_job(cancel, Events::default());
        let ran = run(&job, &format!("#include <h{}>\n", number / 3), &input);
        Ok(ran.is_ok_and(|ran| ran.stdout.bytes() == input.as_bytes()))
    });
    assert_eq!(done.unwrap(), numbers.iter().map(|number| number % 7 != 0).collect::<Vec<_>>());
    assert_eq!(engine.cache().table_size(), 0);
    let files = walkdir::WalkDir::new(engine.cache().root()).into_iter().flatten();
    let blocks = files.filter(|entry| entry.file_type().is_file()).count() as u64;
    assert!(ByteSize::kib(4 * blocks) <= limit + limit, "{blocks} files are left");
}

#[test]
fn a_signal_from_outside_is_tried_again_and_never_becomes_an_outcome() {
    let runs = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&runs);
    let fake = Fake::new(move |run| {
        let killed = Reply::ends(Ending::Signalled(libc::SIGKILL));
        match (&*run.stdin, counted.fetch_add(1, Relaxed)) {
            ("once", 1..) => Reply::prints("fine"),
            ("its own", _) => killed.with_trouble(Trouble::MaybeSignal),
            _ => killed.with_trouble(Trouble::Signal(libc::SIGKILL)),
        }
    });
    let engine = fake.engine();
    assert_eq!(run(&engine, "", "once").unwrap().stdout.bytes(), b"fine");
    assert_eq!(runs.load(Relaxed), 2);
    assert_eq!(run(&engine, "", "always").unwrap_err().fault(), Fault::Harness);
    let own = run(&engine, "", "its own").unwrap();
    assert_eq!(own.outcome.ending, Ending::Signalled(libc::SIGKILL));
}

#[test]
fn only_a_refusal_that_is_the_sources_fault_is_remembered() {
    let is_troubled = Arc::new(std::sync::atomic::AtomicBool::new(true));
    let trouble = Arc::clone(&is_troubled);
    let fake = Fake::new(|_| Reply::prints("")).refusing(move |code| {
        let log = match code {
            "killed" => "g++: fatal error: Killed signal terminated program cc1plus",
            "full" => "a.c:1:1: fatal error: cannot write: No space left on device",
            quoting => quoting,
        };
        trouble.load(Relaxed).then(|| log.to_owned())
    });
    let engine = fake.engine();
    let outcomes = || {
        ["killed", "full", "print 'No space left on device'"].map(|code| {
            match engine.build(&source(code), BuildMode::Plain).unwrap() {
                Build::Ready(_) => "ready",
                Build::Failed(_) => "failed",
                Build::Unavailable(_) => "unavailable",
            }
        })
    };
    assert_eq!(outcomes(), ["unavailable", "unavailable", "failed"]);
    is_troubled.store(false, Relaxed);
    assert_eq!(outcomes(), ["ready", "ready", "failed"]);
}
