//! Slips that make a program end badly.

use regex::regex;

use super::failure::Failure;
use super::{Check, Slip};
use crate::base::{FindingKind, Verdict, text};
use crate::code::symptoms::{Code, has_dead_thread, language_of};
use crate::code::syntax::{Array, Function, Node, Tree};

pub(super) const CHECKS: [Check; 5] = [
    ("It waits for a key", pause),
    ("A function lacks its `return`", no_return),
    ("`void main`", void_main),
    ("A local array is too large for the stack", huge_local),
    ("A thread ends with an exception", dead_thread),
];

/// As `int`s, this many fill the smallest memory limits in use.
const HUGE: u64 = 4_000_000;

fn died_silently(failure: &Failure) -> bool {
    failure.verdict == Verdict::RunTimeError && failure.crash.is_none()
}

/// In C++, an optimised function that lacks its `return` runs on into whatever comes next.
fn no_return(code: &Code, failure: &Failure) -> Option<Slip> {
    let is_cpp = language_of(code.file) == Some("cpp");
    let runs_wild = !matches!(failure.verdict, Verdict::WrongAnswer | Verdict::PresentationError);
    if !is_cpp || !runs_wild || code.has(regex!(r"# *define .*return")) {
        return None;
    }
    let tree = Tree::parse(code.file, "cpp")?;
    let function = tree.functions().into_iter().find(|Function { name, node }| {
        let has_result = node.field("type").is_some_and(|it| {
            it.text() != "void" && it.is(&["primitive_type", "sized_type_specifier"])
        });
        let leaves = regex!(r"(?-u:\b)(?:return|throw|exit|abort)(?-u:\b)");
        let is_called = || tree.nodes().any(|call| call.callee() == Some(name));
        has_result && *name != "main" && !leaves.is_match(node.text()) && is_called()
    })?;
    let what =
        format!("`{}` promises a value, but has no `return`.", text::clip(function.name, 40));
    let fix = "In C++ that can make it crash or run for ever. Make it `void`, or return a value.";
    let (start, end) = (function.node.range().start, function.node.range().end - 1);
    let slip = Slip::new(FindingKind::Crash, code.place(start), what, fix);
    Some(slip.mend(code, vec![(end..end, "return {};")]))
}

/// Waiting for a key before the window closes.
fn pause(code: &Code, failure: &Failure) -> Option<Slip> {
    let waits = regex!(r#"(?:os\.|std::)?system *\( *["'](?i-u:pause)["'] *\)"#);
    let call = code.find(waits).next()?.get_match();
    let complained = failure.has_stray("pause") || failure.has_stray("PAUSE");
    // Unflushed output is lost when a program is stopped there.
    let stopped_there = died_silently(failure)
        && (failure.is_answered() || failure.stderr.to_ascii_lowercase().contains("pause"));
    let what = "`system(\"pause\")` works only on Windows, and nobody is there to press a key.";
    let kind = if complained { FindingKind::OutputFormat } else { FindingKind::Crash };
    let edits = code.find(waits).map(|call| (call.get_match().range(), "0")).collect();
    (complained || stopped_there)
        .then(|| Slip::new(kind, code.place(call.start()), what, "Remove it.").mend(code, edits))
}

fn void_main(code: &Code, failure: &Failure) -> Option<Slip> {
    if code.file.extension() != "c" || !died_silently(failure) || !failure.is_answered() {
        return None;
    }
    let void = code.find(regex!(r"(?-u:\b)(void)\s+main\s*\(")).next()?.get(1)?;
    let what = "`void main` leaves the exit status to chance, and only 0 means success.";
    let slip = Slip::new(FindingKind::Crash, code.place(void.start()), what, "Write `int main`.");
    Some(slip.mend(code, vec![(void.range(), "int")]))
}

/// An array that overshoots the stack in one step, and so crashes with hardly any memory used.
fn huge_local(code: &Code, failure: &Failure) -> Option<Slip> {
    if !died_silently(failure) || !failure.stdout.is_empty() {
        return None;
    }
    let language = language_of(code.file).filter(|id| matches!(*id, "c" | "cpp"))?;
    let tree = Tree::parse(code.file, language)?;
    let (array, count, start) = tree.arrays().into_iter().find_map(|array| {
        let count = array.sizes.iter().try_fold(1_u64, |all, size| all.checked_mul(size.value?));
        let count = count.filter(|&count| count >= HUGE)?;
        let start = local_declaration(&tree, &array)?.range().start;
        Some((array, count, start))
    })?;
    let (name, count) = (text::clip(&array.name, 40), text::thousands(count));
    let what = format!("`{name}` has {count} elements on the stack, which may not hold them.");
    let fix = "Make it smaller, or move it out of the function: only the part in use then counts.";
    let slip = Slip::new(FindingKind::StackOverflow, code.place(start), what, fix);
    Some(slip.mend(code, vec![(start..start, "static ")]))
}

/// The declaration of an array that lives on the stack.
fn local_declaration<'t>(tree: &'t Tree, array: &Array) -> Option<Node<'t>> {
    let first = array.sizes.first()?;
    let size = tree.nodes().find(|node| node.range() == first.range)?;
    let declarator = size.parent().filter(|parent| parent.kind() == "array_declarator")?;
    let declaration = declarator.ancestors().find(|outer| outer.kind() == "declaration")?;
    let is_local = declaration.ancestors().any(|outer| outer.kind() == "function_definition");
    (is_local && !declaration.text().starts_with("static")).then_some(declaration)
}

fn dead_thread(code: &Code, failure: &Failure) -> Option<Slip> {
    let crash = failure.crash.as_ref().filter(|_| failure.verdict == Verdict::WrongAnswer)?;
    let place = crash.place.clone().filter(|place| place.file == code.file.path)?;
    let what = format!("A thread ended early: {}.", crash.summary);
    has_dead_thread(&failure.stderr).then(|| {
        Slip::new(crash.kind, Some(place), what, crash.advice.unwrap_or("Mend that first."))
    })
}
