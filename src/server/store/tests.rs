use jiff::Timestamp;

use super::database::MIGRATIONS;
use super::*;
use crate::base::{CandidateResult, Digest, Score, Source, SourceFile, Verdict, files};
use crate::server::person::Person;

fn arrival(size: usize) -> Arrival {
    Arrival {
        person: Person::student("ann"),
        assignment: "lab".into(),
        problem: "sum".into(),
        arrived: Timestamp::UNIX_EPOCH,
        language: "c".into(),
        program: Source::new("a.c", vec![SourceFile::new("a.c", "x".repeat(size))]),
        idempotency_key: None,
    }
}

fn result(submission: &Submission, kind: Results, verdict: Verdict) -> NewResult {
    let mut result = CandidateResult::unjudged(&arrival(1).program, "");
    (result.verdict, result.score) = (verdict, Some(Score::ZERO));
    let (submission, version) = (submission.number, Digest::of(""));
    NewResult { submission, kind, version, cases: Vec::new(), worker: "w".into(), result }
}

fn verdict(store: &Store, of: Results) -> Verdict {
    store.in_assignment("lab", of).unwrap()[0].grade.as_ref().unwrap().verdict
}

#[test]
fn a_result_is_recorded_once_and_replaced_only_by_applying_a_rejudging() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let (submission, _) = store.add(&arrival(1)).unwrap();
    let record = |kind, verdict| store.record(&result(&submission, kind, verdict)).unwrap();
    record(Results::InForce, Verdict::WrongAnswer);
    record(Results::InForce, Verdict::Accepted);
    // This one is from a rejudging that was discarded.
    record(Results::Proposed, Verdict::Accepted);
    assert_eq!(verdict(&store, Results::Proposed), Verdict::WrongAnswer);

    store.start_rejudging("lab", true).unwrap();
    assert_eq!(store.awaiting_proposals().unwrap(), [submission.number].into());
    record(Results::Proposed, Verdict::RunTimeError);
    assert!(store.awaiting_proposals().unwrap().is_empty());
    assert_eq!(verdict(&store, Results::InForce), Verdict::WrongAnswer);
    assert_eq!(verdict(&store, Results::Proposed), Verdict::RunTimeError);
    store.end_rejudging("lab", true).unwrap();
    assert_eq!(verdict(&store, Results::InForce), Verdict::RunTimeError);
}

#[test]
fn a_migration_is_applied_whole_or_not_at_all_and_keeps_the_data() {
    let folder = tempfile::tempdir().unwrap();
    let open = |more: &[&str]| Store::open_with(folder.path(), &[&MIGRATIONS[..], more].concat());
    let (submission, _) = open(&[]).unwrap().add(&arrival(1)).unwrap();
    assert!(open(&["DELETE FROM programs", "not SQL"]).is_err());
    for _ in 0..2 {
        let store = open(&["ALTER TABLE settings ADD COLUMN later TEXT"]).unwrap();
        assert_eq!(store.program(&submission).unwrap(), arrival(1).program);
    }
    assert!(open(&[]).err().unwrap().headline().contains("a newer kibitzer wrote it"));
}

#[test]
fn a_file_that_is_not_ours_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kibitzer.db");
    rusqlite::Connection::open(&path).unwrap().execute_batch("CREATE TABLE t (a)").unwrap();
    let foreign = std::fs::read(&path).unwrap();
    for (bytes, reason) in
        [(foreign, "another program's"), (b"some notes\n".repeat(99), "no database")]
    {
        files::write(&path, &bytes).unwrap();
        assert!(Store::open(folder.path()).err().unwrap().headline().contains(reason));
        assert_eq!(std::fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn a_full_disk_refuses_a_submission_whole_and_loses_none() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let limit = |pages| store.write(|db| db.pragma_update(None, "max_page_count", pages)).unwrap();
    store.add(&arrival(1)).unwrap();
    limit(40);
    assert!(store.add(&arrival(1 << 20)).err().unwrap().headline().ends_with(DISK_FULL));
    assert_eq!(store.unfinished().unwrap().len(), 1);
    limit(1 << 20);
    store.add(&arrival(1 << 20)).unwrap();
}
