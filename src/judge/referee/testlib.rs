//! The decision of a checker or an interactor that follows testlib's convention.

use regex::regex;

use super::message::{one_line, score};
use crate::base::Verdict;
use crate::judge::ruling::Ruling;
use crate::problem::Award;

/// What testlib adds to the status of `_pc(N)` when it is built with `TESTSYS`.
const TESTSYS_BASE: u32 = 50;

pub(super) fn ruling(status: i32, stderr: &str, award: Award) -> Result<Ruling, String> {
    // Only the first verdict is testlib's. A later one could be the candidate's output, quoted.
    let verdict_line = regex!(r"(?m)^(ok|wrong|FAIL|points|unexpected eof|partially correct) .*");
    let said = verdict_line.find(stderr).map_or(stderr, |found| found.as_str());
    let rejected = |verdict| {
        let message = one_line(stderr);
        Ruling::new(verdict, message.strip_prefix("wrong answer ").unwrap_or(&message))
    };
    let credit = match (percentage(status, said), status) {
        (Some(percentage), _) => from_percentage(percentage, award)?,
        (None, 7) => from_points(said.split_whitespace().find(|word| *word != "points"), award)?,
        (None, 0) => Credit::Whole,
        (None, 1) => Credit::Nothing,
        (None, 2 | 4 | 8) => return Ok(rejected(Verdict::PresentationError)),
        (None, 3) => return Err("it reports a fault in the problem's own files".to_owned()),
        (None, 42 | 43) => {
            return Err(format!("its status {status} needs `convention = \"kattis\"`"));
        }
        _ => return Err(format!("it exited with status {status}, which testlib does not use")),
    };
    let accepted = Ruling::new(Verdict::Accepted, "");
    Ok(match credit {
        Credit::Nothing => rejected(Verdict::WrongAnswer),
        Credit::Points(points) => Ruling { points: Some(points), ..accepted },
        Credit::Whole => accepted,
    })
}

enum Credit {
    Nothing,
    Points(f64),
    Whole,
}

/// The N of `_pc(N)`. It exits with N, so its status alone could be any other verdict's.
fn percentage(status: i32, said: &str) -> Option<&str> {
    let number = regex!(r"^partially correct \(([0-9]{1,6})\)").captures(said)?.get(1)?.as_str();
    let statuses = [0, TESTSYS_BASE].map(|base| Some((base + number.parse::<u32>().ok()?) % 256));
    statuses.contains(&status.try_into().ok()).then_some(number)
}

fn from_percentage(number: &str, award: Award) -> Result<Credit, String> {
    let share = score(number, 0.0, 100.0)? / 100.0;
    Ok(match award {
        Award::UpTo(worth) | Award::Percent(worth) if share > 0.0 => Credit::Points(share * worth),
        _ if share < 1.0 => Credit::Nothing,
        _ => Credit::Whole,
    })
}

/// The number that `quitp` gave.
fn from_points(number: Option<&str>, award: Award) -> Result<Credit, String> {
    let number = number.unwrap_or_default();
    let unbounded = || score(number, 0.0, 1e300);
    let points = match award {
        Award::Ignored => return Ok(Credit::Nothing),
        Award::Percent(_) => return from_percentage(number, award),
        Award::Full(full) => {
            let is_full = unbounded()? > (full - 0.005).max(0.0);
            return Ok(if is_full { Credit::Whole } else { Credit::Nothing });
        }
        // A checker does not know that a case, such as a sample, is worth nothing.
        Award::UpTo(0.0) if unbounded()? > 0.0 => return Ok(Credit::Whole),
        Award::UpTo(worth) => score(number, 0.0, worth)?,
        Award::Any | Award::Required => unbounded()?,
    };
    Ok(if points > 0.0 { Credit::Points(points) } else { Credit::Nothing })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn testlib_s_statuses_become_verdicts() {
        let read = |status, award| match ruling(status, "points 4 fine", award) {
            Ok(ruling) => format!("{} {:?}", ruling.verdict, ruling.points),
            Err(_) => "JE".to_owned(),
        };
        let verdicts = [0, 1, 2, 3, 7, 42].map(|status| read(status, Award::Ignored));
        assert_eq!(verdicts, ["AC None", "WA None", "PE None", "JE", "WA None", "JE"]);
        assert_eq!(read(7, Award::UpTo(5.0)), "AC Some(4.0)");
    }

    #[test]
    fn partial_scores_follow_the_message_and_the_case_s_worth() {
        let ten = Award::UpTo(10.0);
        for (status, said, award, expected) in [
            (0, "partially correct (0) none", ten, "WA None"),
            (1, "partially correct (1) ", ten, "AC Some(0.1)"),
            (3, "a log line\npartially correct (3) ", Award::UpTo(100.0), "AC Some(3.0)"),
            (50, "partially correct (50) half", ten, "AC Some(5.0)"),
            (100, "partially correct (50) built with TESTSYS", ten, "AC Some(5.0)"),
            (50, "partially correct (50) half", Award::Ignored, "WA None"),
            (100, "partially correct (100) all", Award::Ignored, "AC None"),
            (150, "partially correct (150) ", ten, "JE"),
            (1, "wrong answer got\npartially correct (1) ", ten, "WA None"),
            (7, "points 5", Award::Percent(10.0), "AC Some(0.5)"),
            (7, "log 9\npoints 2.5 fine", ten, "AC Some(2.5)"),
            (7, "points 10", Award::Full(10.0), "AC None"),
            (7, "points 9", Award::Full(10.0), "WA None"),
            (7, "points 10", Award::UpTo(0.0), "AC None"),
            (7, "points points_info=a", ten, "JE"),
        ] {
            let read =
                ruling(status, said, award).map(|it| format!("{} {:?}", it.verdict, it.points));
            assert_eq!(read.as_deref().unwrap_or("JE"), expected, "{said}");
        }
    }
}
