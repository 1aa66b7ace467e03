//! What `audit` prints.

use super::{Page, Span, Tone};
use crate::base::text::{self, count, thousands};
use crate::problem::{Format, Problem};
use crate::tasks::audit::{Audit, CaseKills, Fix, Mutant, Status};

const INDENT: usize = 4;
const GRAMMAR_LINES: usize = 40;
const INPUT_LINES: usize = 8;
/// Weak cases have many gaps with the same cause, so only the first are shown in full.
const GAPS_IN_FULL: usize = 8;

pub(crate) fn page(problem: &Problem, audit: &Audit) -> Page {
    let mut page = Page::default();
    let (cases, solutions) =
        (count(audit.cases.len(), "case"), count(audit.solutions.len(), "solution"));
    page.paragraph(
        0,
        Tone::Faint,
        &format!("{}: {cases} against mistakes planted in {solutions}", audit.problem),
    );
    wrong_solutions(&mut page, audit);
    gaps(&mut page, audit);
    let (searched, unsearched): (Vec<_>, Vec<_>) =
        audit.with_status(Status::Survived).partition(|it| it.equivalent || it.inputs_tried > 0);
    list(&mut page, Tone::Faint, "Survived, and may be correct", searched.into_iter());
    list(
        &mut page,
        Tone::Caution,
        "Survived, and no other input was tried",
        unsearched.into_iter(),
    );
    list(&mut page, Tone::Caution, "Not judged", audit.with_status(Status::Unjudged));
    capacities(&mut page, audit);
    kills(&mut page, audit);
    inferred_format(&mut page, audit);
    cautions(page.gap(), audit);
    summary(page.gap(), audit);
    match &audit.fix {
        Some(fix) => fixed(&mut page, audit, fix),
        None if audit.inferred_grammar.is_some() => {}
        None if audit.has_open_gap() && problem.format == Format::Native => {
            page.paragraph(
                0,
                Tone::Plain,
                "Run it again with --fix to add cases that close the gaps.",
            );
        }
        None => {}
    }
    page
}

fn place(file: &str, line: usize) -> String {
    format!("{file}:{line}")
}

fn wrong_solutions(page: &mut Page, audit: &Audit) {
    for wrong in &audit.wrong_solutions {
        let heading = format!("{}, with no mistake planted", wrong.file);
        page.gap().item(0, Span::new(Tone::Bad, "gap"), &heading);
        let failure = format!("passes the cases, but gets {} on this input", wrong.verdict.words());
        page.paragraph(INDENT, Tone::Faint, &failure);
        page.block(INDENT + 2, &text::head(&wrong.input, INPUT_LINES, 72));
        page.paragraph(INDENT, Tone::Plain, &wrong.message);
    }
}

fn gaps(page: &mut Page, audit: &Audit) {
    let mut gaps: Vec<_> = audit.with_status(Status::Gap).collect();
    gaps.sort_by_key(|gap| gap.operator);
    // The first of each operator, then the second of each, and so on.
    let earlier =
        |at: usize| gaps[..at].iter().filter(|it| it.operator == gaps[at].operator).count();
    let mut order: Vec<_> = (0..gaps.len()).collect();
    order.sort_by_cached_key(|&at| earlier(at));
    let mut gaps = order.into_iter().map(|at| gaps[at]);
    gaps.by_ref().take(GAPS_IN_FULL).for_each(|mutant| gap(page.gap(), audit, mutant));
    list(page, Tone::Bad, "More gaps (--json has their inputs)", gaps);
}

fn gap(page: &mut Page, audit: &Audit, gap: &Mutant) {
    let heading = format!("{} {}: {}", place(&gap.file, gap.line), gap.operator, gap.change);
    page.item(0, Span::new(Tone::Bad, "gap"), &heading);
    for (tone, sign, line) in [(Tone::Good, '-', &gap.before), (Tone::Bad, '+', &gap.after)] {
        let line = text::clip(format!("{sign} {}", line.replace('\t', " ")), 80 - INDENT);
        page.line(INDENT, [Span::new(tone, line.trim_end())]);
    }
    let verdict = gap.verdict.map_or("", |verdict| verdict.words());
    let success = match gap.groups.as_slice() {
        [] => "passes the cases".to_owned(),
        groups => format!("earns the points of {}", groups.join(", ")),
    };
    let on =
        if audit.inferred_grammar.is_some() { "if this input is allowed" } else { "on this input" };
    page.paragraph(INDENT, Tone::Faint, &format!("{success}, but gets {verdict} {on}"));
    page.block(INDENT + 2, &text::head(gap.input.as_deref().unwrap_or_default(), INPUT_LINES, 72));
    page.paragraph(INDENT, Tone::Plain, gap.message.as_deref().unwrap_or_default());
}

/// A heading and rows, or nothing if there are no rows.
fn section(page: &mut Page, tone: Tone, heading: &str, rows: &[Vec<Span>]) {
    if !rows.is_empty() {
        page.gap().paragraph(0, tone, heading).table(2, rows);
    }
}

/// A line for each mutant, under the name of its file.
fn list<'a>(page: &mut Page, tone: Tone, heading: &str, mutants: impl Iterator<Item = &'a Mutant>) {
    let mut mutants: Vec<_> = mutants.collect();
    mutants.sort_by_key(|mutant| (&mutant.file, mutant.line));
    if !mutants.is_empty() {
        page.gap().paragraph(0, tone, heading);
    }
    for of_file in mutants.chunk_by(|a, b| a.file == b.file) {
        let row = |mutant: &&Mutant| {
            let remark = if mutant.equivalent { " (same machine code)" } else { "" };
            let cells = [
                format!("{:>4}", mutant.line),
                mutant.operator.to_string(),
                mutant.change.clone() + remark,
            ];
            cells.map(|cell| Span::new(Tone::Faint, cell)).into()
        };
        page.paragraph(2, Tone::Plain, &of_file[0].file)
            .table(2, &Vec::from_iter(of_file.iter().map(row)));
    }
}

fn capacities(page: &mut Page, audit: &Audit) {
    let rows = audit.capacities.iter().map(|it| {
        let size = it.size.map_or_else(String::new, |size| format!(" of {}", thousands(size)));
        let demand = format!("{}{size}", thousands(it.demanded));
        vec![Span::plain(place(&it.file, it.line)), Span::plain(&it.array), Span::plain(demand)]
    });
    section(page, Tone::Strong, "Sizes that the cases demand", &rows.collect::<Vec<_>>());
}

fn kills(page: &mut Page, audit: &Audit) {
    if audit.with_status(Status::Killed).next().is_none() {
        return;
    }
    let (useful, idle): (Vec<_>, Vec<_>) = audit.cases.iter().partition(|case| case.own_kills > 0);
    let row = |case: &&CaseKills| {
        let own = audit.mutants.iter().filter(|mutant| mutant.killed_by == [case.name.as_str()]);
        let mut operators: Vec<_> = own.map(|mutant| mutant.operator).collect();
        operators.sort();
        let kinds =
            operators.chunk_by(PartialEq::eq).map(|same| format!("{} {}", same.len(), same[0]));
        vec![Span::plain(&case.name), Span::plain(kinds.collect::<Vec<_>>().join(", "))]
    };
    section(
        page,
        Tone::Strong,
        "Mutants that one case alone kills",
        &Vec::from_iter(useful.iter().map(row)),
    );
    if !idle.is_empty() && audit.shows_idle_cases() {
        let names: Vec<_> = idle.iter().map(|case| case.name.as_str()).collect();
        page.gap().paragraph(0, Tone::Strong, "Cases that kill nothing of their own");
        page.paragraph(2, Tone::Plain, &names.join(", "));
    }
}

fn inferred_format(page: &mut Page, audit: &Audit) {
    let Some(grammar) = &audit.inferred_grammar else { return };
    let advice = "Inputs were made from this inferred format, which stays within the cases' own \
                  ranges. Correct it in input.ctd to find more gaps, and to use --fix.";
    page.gap().paragraph(0, Tone::Caution, advice);
    page.block(2, &text::head(grammar.as_bytes(), GRAMMAR_LINES, 200));
}

fn cautions(page: &mut Page, audit: &Audit) {
    let mut caution =
        |label: &str, prose: String| _ = page.item(0, Span::new(Tone::Caution, label), &prose);
    for flaw in &audit.checker_flaws {
        caution(
            "checker:",
            format!("it accepts {} output on {}", flaw.output, flaw.cases.join(", ")),
        );
    }
    let unjudged = audit.with_status(Status::Unjudged).count();
    if unjudged > 0 {
        let mutants = count(unjudged, "mutant");
        caution(
            "checker:",
            format!("it broke down (JE) on {mutants}; it should reject wrong output instead"),
        );
    }
    for skipped in &audit.skipped {
        caution("skipped:", format!("{}: {}", skipped.file, skipped.reason));
    }
    if let Some(obstacle) = &audit.search_obstacle {
        caution("no search:", format!("a survivor may hide a gap, since {obstacle}"));
    }
    let unfinished = [
        (audit.not_reached, format!("{} not reached", count(audit.not_reached, "mutant"))),
        (
            audit.searches_cut_short,
            format!("{} searched only briefly", count(audit.searches_cut_short, "survivor")),
        ),
    ];
    let unfinished: Vec<_> = unfinished.into_iter().filter(|it| it.0 > 0).map(|it| it.1).collect();
    if !unfinished.is_empty() {
        let advice = "Run it again to go on from here, or raise --budget.";
        caution("out of time:", format!("{}. {advice}", unfinished.join(", and ")));
    }
}

fn summary(page: &mut Page, audit: &Audit) {
    let [killed, gaps, survived, invalid] =
        [Status::Killed, Status::Gap, Status::Survived, Status::Invalid]
            .map(|status| audit.with_status(status).count());
    let tone = if !audit.found_gap() && audit.tested_anything() { Tone::Good } else { Tone::Bad };
    let (mutants, gaps) = (count(audit.mutants.len(), "mutant"), count(gaps, "gap"));
    page.paragraph(
        0,
        tone,
        &format!("{mutants}: {killed} killed, {gaps}, {survived} survived, {invalid} invalid"),
    );
    if !audit.tested_anything() {
        let advice = match audit.not_reached {
            0 if audit.mutants.is_empty() => "No mistake could be planted; try another solution.",
            0 => "No mutant that differs from its solution could be judged.",
            _ => "Raise --budget.",
        };
        page.paragraph(0, Tone::Bad, &format!("Nothing was tested. {advice}"));
    }
}

fn fixed(page: &mut Page, audit: &Audit, fix: &Fix) {
    let (tone, prose) = match fix.added.len() {
        0 if fix.complete && audit.found_gap() => {
            (Tone::Good, "Nothing added: cases outside --only close these gaps.".into())
        }
        0 => (Tone::Plain, "Nothing added.".into()),
        added => (
            Tone::Good,
            format!("Added {} to problem.toml: {}", count(added, "case"), fix.added.join(", ")),
        ),
    };
    page.paragraph(0, tone, &prose);
    if !fix.complete {
        page.paragraph(0, Tone::Caution, "Some gaps may remain. Run it again to go on from here.");
    }
}
