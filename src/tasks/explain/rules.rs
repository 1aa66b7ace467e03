//! The course's rules that a program breaks.

use super::runner::Runner;
use crate::base::{BrokenRule, Finding, FindingKind, Outward, Result, Standing, sentence};
use crate::judge::Options;

/// Leaks show only in runs, so they are looked for in a program that `is_right` otherwise, and only
/// where every case may be used.
pub(super) fn findings(program: &Runner, is_right: bool) -> Result<Vec<Finding>> {
    let (judge, setting) = (program.judge, program.setting);
    let broken = if is_right && !setting.keeps_secrets() && judge.problem().rules.forbids_leaks {
        judge.candidate(&program.source, &Options::default())?.broken_rules
    } else {
        judge.broken_rules(&program.source)?
    };
    let finding = |BrokenRule { rule, message, place, .. }| Finding {
        standing: Standing::Cause,
        outward: Some(Outward { kind: FindingKind::BrokenRule, message: sentence(&message) }),
        mistake: Some(format!("It breaks the rule on `{rule}`")),
        ..Finding::new(FindingKind::BrokenRule, &message).at(place)
    };
    Ok(broken.into_iter().map(finding).collect())
}
