use jiff::Timestamp;

use super::*;
use crate::base::{HintLevel, Score};

const LAB: &str = r#"time_zone = "Europe/Lisbon"
[assignments.lab2]
problems = { ex02 = 3, ex01 = 1 }
opens = 2027-03-20
due = 2027-03-27T23:59:00
closes = 2027-03-30T23:59:00
late_penalty_per_day = 10
extensions = { ann = 2027-04-02 }
"#;

fn parse(text: &str) -> Result<Course> {
    Course::parse(Document { path: FILE.into(), text: text.to_owned() })
}

fn time(text: &str) -> Timestamp {
    text.parse().unwrap()
}

#[test]
fn only_problems_are_required_and_they_keep_their_order() {
    let course =
        parse("[assignments.b]\nproblems = ['y', 'x']\n[assignments.a]\nproblems = { z = 0.5 }");
    let [b, a] = &course.unwrap().assignments[..] else { panic!() };
    assert_eq!(b.problems, [("y".into(), 1.0), ("x".into(), 1.0)]);
    assert_eq!((&*a.title, a.score_by, a.hints), ("a", ScoreBy::Problem, HintLevel::Cause));
    assert!(a.schedule.lateness("ann", Timestamp::MAX).is_on_time());
    assert_eq!(parse(LAB).unwrap().assignments[0].problems[0], ("ex02".into(), 3.0));
}

#[test]
fn days_are_counted_on_the_calendar_across_a_change_of_the_clocks() {
    // Lisbon moves from UTC to UTC+1 early on 28 March 2027, so the first late day has 23 hours.
    let schedule = parse(LAB).unwrap().assignments.remove(0).schedule;
    for (student, arrived, days, left) in [
        ("bob", "2027-03-27T23:59:00Z", 0, 80.0),
        ("bob", "2027-03-27T23:59:01Z", 1, 72.0),
        ("bob", "2027-03-28T22:59:00Z", 1, 72.0),
        ("bob", "2027-03-28T22:59:01Z", 2, 64.0),
        ("bob", "2027-03-30T22:59:00Z", 3, 56.0),
        ("bob", "2027-03-30T22:59:01Z", 4, 0.0),
        ("ann", "2027-04-02T22:59:59Z", 0, 80.0),
        ("ann", "2027-04-02T23:00:00Z", 1, 0.0),
    ] {
        let lateness = schedule.lateness(student, time(arrived));
        assert_eq!((lateness.days, lateness.apply(Score::new(80.0)).value()), (days, left));
        assert_eq!(schedule.accepts(student, time(arrived)), left > 0.0, "{arrived}");
    }
    assert!(!schedule.accepts("ann", time("2027-03-19T23:59:59Z")));
    let left = |student, days| schedule.late_by_days(student, days).apply(Score::new(80.0)).value();
    assert_eq!(
        [left("bob", 0), left("bob", 3), left("bob", 4), left("ann", 1)],
        [80.0, 56.0, 0.0, 0.0]
    );
    let never_closes = Schedule { closes: None, ..schedule.clone() };
    assert_eq!(never_closes.late_by_days("bob", 11).percent, Score::FULL);
}

#[test]
fn a_time_may_be_quoted_or_carry_its_offset() {
    for due in ["'2027-03-27 23:59'", "2027-03-27 23:59", "2027-03-28T08:59:00+09:00"] {
        let course = parse(&LAB.replace("2027-03-27T23:59:00", due)).unwrap();
        assert_eq!(course.assignments[0].schedule.due, Some(time("2027-03-27T23:59:00Z")), "{due}");
    }
}

#[test]
fn each_mistake_is_given_its_line_and_a_fix() {
    for (right, wrong, line, said) in [
        ("Europe/Lisbon", "Lisbon", 1, "did you mean `Europe/Lisbon`?"),
        ("time_zone", "version = 2\ntime_zone", 1, "upgrade kibitzer"),
        ("time_zone", "roster = 'absent.csv'\ntime_zone", 1, "there is no file"),
        ("lab2", "'../lab'", 2, "cannot be an assignment's name"),
        ("ex02 = 3", "ex02 = 0", 3, "not a weight"),
        ("ex02 = 3", "ex02 = nan", 3, "not a weight"),
        ("{ ex02 = 3, ex01 = 1 }", "{}", 3, "no problems"),
        ("{ ex02 = 3, ex01 = 1 }", "['a', 'a']", 3, "twice"),
        ("{ ex02 = 3, ex01 = 1 }", "'ex01'", 3, "like { ex01 = 1"),
        ("opens =", "hints = 'lines'\nopens =", 4, "did you mean `line`?"),
        ("opens =", "roster = 'a'\nopens =", 4, "belongs above the first table"),
        ("2027-03-27T23:59:00", "'03/04/2027'", 5, "year-month-day"),
        ("2027-03-27T23:59:00", "23:59:00", 5, "year-month-day"),
        ("2027-03-27T23:59:00", "2027-03-28T01:30:00", 5, "clocks go forward"),
        ("2027-03-27T23:59:00", "2026-03-27T23:59:00", 5, "before `opens`"),
        ("2027-03-30T23:59:00", "2027-03-26", 6, "before `due`"),
        ("= 10", "= 110", 7, "from 0 to 100"),
        ("late_penalty_per_day", "late_penalty_by_day", 7, "did you mean `late_penalty_per_day`?"),
        ("due = 2027-03-27T23:59:00", "", 7, "no deadline"),
        ("2027-04-02", "2027-03-02", 8, "before `due`"),
        ("ann =", "ann.lee =", 8, "in quotes"),
    ] {
        let error = parse(&LAB.replace(right, wrong)).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{FILE}:{line}:")), "{error}");
        assert!(error.contains(said) && error.contains("\nfix: "), "{error}");
    }
}
