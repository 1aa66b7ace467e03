//! The decision of a validator that follows Kattis's convention.

use super::message::{one_line, score};
use crate::base::{SourceFile, Verdict};
use crate::judge::ruling::Ruling;
use crate::problem::Award;

/// The folder in which it leaves its messages and its score.
pub(super) const FEEDBACK: &str = "feedback/";

/// `files` are those that it left.
pub(super) fn ruling(
    status: i32,
    files: &[SourceFile],
    stderr: &str,
    award: Award,
) -> Result<Ruling, String> {
    let text = |name| {
        let file = files.iter().find(|file| file.path.strip_prefix(FEEDBACK) == Some(name));
        file.map(SourceFile::text)
    };
    let (for_judges, for_team) = (text("judgemessage.txt"), text("teammessage.txt"));
    let told = for_judges.as_deref().or(for_team.as_deref());
    let ruling = match status {
        42 => {
            let (score, share) = (text("score.txt"), text("score_multiplier.txt"));
            let points = awarded(award, score.as_deref(), share.as_deref())?;
            Ruling { points, ..Ruling::new(Verdict::Accepted, one_line(told.unwrap_or_default())) }
        }
        43 => Ruling::new(Verdict::WrongAnswer, one_line(told.unwrap_or(stderr))),
        _ => {
            return Err(format!("it exited with status {status}, where 42 accepts and 43 rejects"));
        }
    };
    Ok(Ruling {
        team_message: Some(one_line(&for_team.unwrap_or_default())),
        judge_message: for_judges.map(Into::into),
        ..ruling
    })
}

/// The points for an accepted case, from a number of them or from a share of its worth.
fn awarded(award: Award, points: Option<&str>, share: Option<&str>) -> Result<Option<f64>, String> {
    match (award, points, share) {
        (Award::Ignored | Award::Full(_), ..) => Ok(None),
        (_, Some(_), Some(_)) => Err("it gave both a score and a multiplier".to_owned()),
        (Award::UpTo(most) | Award::Percent(most), Some(points), _) => {
            score(points, 0.0, most).map(Some)
        }
        (Award::UpTo(most) | Award::Percent(most), _, Some(share)) => {
            Ok(Some(score(share, 0.0, 1.0)? * most))
        }
        (_, Some(points), _) => score(points, -1e300, 1e300).map(Some),
        (Award::Required, ..) | (_, _, Some(_)) => {
            Err("it must write score.txt, since the case has no maximum".to_owned())
        }
        _ => Ok(None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_must_fit_the_case() {
        for (award, score, share, expected) in [
            (Award::Ignored, Some("junk"), None, Ok(None)),
            (Award::UpTo(10.0), None, None, Ok(None)),
            (Award::UpTo(10.0), Some("2.5\n"), None, Ok(Some(2.5))),
            (Award::UpTo(10.0), None, Some("0.5"), Ok(Some(5.0))),
            (Award::UpTo(10.0), Some("11"), None, Err(())),
            (Award::UpTo(10.0), Some("1"), Some("1"), Err(())),
            (Award::Any, Some("-3"), None, Ok(Some(-3.0))),
            (Award::Any, Some("nan"), None, Err(())),
            (Award::Required, None, Some("1"), Err(())),
        ] {
            assert_eq!(awarded(award, score, share).map_err(drop), expected, "{award:?} {score:?}");
        }
    }
}
