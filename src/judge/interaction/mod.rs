//! One pass of an interactive case.

mod conversation;
mod relay;
mod transcript;

use self::conversation::{Conversation, converse};
use super::attempt::Attempt;
use super::referee::Referee;
use super::ruling::{Handover, Ruling};
use super::{Judge, verdict};
use crate::base::{Limits, Result, TimeSpan, Verdict};
use crate::problem::{Convention, Data};
use crate::run::engine::{Ending, Run};

impl Judge<'_> {
    /// Gives the candidate's run, and the ruling on it.
    pub(super) fn interact(
        &self,
        attempt: &Attempt,
        interactor: &Referee,
        handover: &Handover,
    ) -> Result<(Run, Ruling)> {
        let time = attempt.limits.time;
        let (mut talk, mut ruling) = self.talk(attempt, interactor, handover, time)?;
        // The wall cap is there to stop an idle candidate. One that was kept waiting by a slow
        // interactor, or by many exchanges, gets another run with the interactor's time added.
        let was_capped = talk.candidate.outcome.ending == Ending::WallLimit;
        if was_capped && ruling.verdict == Verdict::TimeLimitExceeded && talk.silence < time.0 {
            let patient = TimeSpan(time.0 + interactor.limits().time.0);
            (talk, ruling) = self.talk(attempt, interactor, handover, patient)?;
        }
        if ruling.verdict.is_accepted() && ruling.next.is_none() {
            ruling = self.follow_up(attempt, interactor, handover, &talk.interactor, ruling)?;
        }
        ruling.transcript = Some(talk.transcript);
        Ok((talk.candidate, ruling))
    }

    /// One conversation, in which the candidate is stopped after `time`.
    fn talk(
        &self,
        attempt: &Attempt,
        interactor: &Referee,
        handover: &Handover,
        time: TimeSpan,
    ) -> Result<(Conversation, Ruling)> {
        let mut ours = attempt.invocation(Data::of(""));
        ours.limits = Limits { time, ..attempt.limits };
        let mut theirs = interactor.invocation(attempt.case, handover, Data::of(""));
        // It must outlast a candidate that keeps it waiting.
        theirs.limits.time = theirs.limits.time.max(TimeSpan(time.0 + TimeSpan::secs(1).0));
        let talk = converse(
            attempt.turn,
            (attempt.program, ours),
            (&interactor.program, theirs),
            |run| interactor.ruling(attempt.case.settings.award, run).verdict.is_accepted(),
            attempt.is_unneeded,
        )?;

        let theirs = interactor.ruling(attempt.case.settings.award, &talk.interactor);
        let outcome = &talk.candidate.outcome;
        let ruling = match verdict::breach(&attempt.limits, outcome) {
            Some((verdict, why)) if talk.left_waiting && outcome.ending == Ending::WallLimit => {
                Ruling::new(
                    verdict,
                    format!("{why}. The interactor was waiting too; both must flush each line"),
                )
            }
            Some((verdict, why)) if talk.left_waiting || theirs.verdict.is_accepted() => {
                Ruling::new(verdict, why)
            }
            _ => theirs,
        };
        Ok((talk, ruling))
    }

    /// What a testlib interactor wrote is the next pass's input, or after the last the checker's.
    fn follow_up(
        &self,
        attempt: &Attempt,
        interactor: &Referee,
        handover: &Handover,
        run: &Run,
        mut ruling: Ruling,
    ) -> Result<Ruling> {
        let written = Referee::output_of(run);
        if interactor.convention() == Convention::Testlib && attempt.pass < self.problem.passes {
            ruling.next = Some(Handover::of(written));
            return Ok(ruling);
        }
        let mut last =
            self.consult(attempt.turn, attempt.case, handover, &written, attempt.is_unneeded)?;
        last.points = last.points.or(ruling.points).filter(|_| last.verdict.is_accepted());
        Ok(if self.referees.checkers.is_empty() { ruling } else { last })
    }
}
