//! Slips in how a program reads and prints.

use regex::regex;

use super::failure::{Failure, WINDOW};
use super::{Check, Slip, endings};
use crate::base::{FindingKind, Verdict, text};
use crate::code::symptoms::{Cause, Code, tree_of};
use crate::code::syntax::Node;

pub(super) fn slips(code: &Code, failure: &Failure) -> Vec<Slip> {
    // A program that never saw its input fails in ways that bear out nothing else.
    if let Some(slip) = named_file(code, failure) {
        return vec![slip];
    }
    let checks: [Check; 5] = [
        ("`scanf` without `&`", missing_ampersand),
        ("`/n` for a line break", slash_n),
        ("`%c` reads a line break", char_reads_break),
        ("It prints prompts or debugging text", stray_text),
        ("C's and C++'s streams are mixed", unsynchronised),
    ];
    let checks = checks.iter().chain(&endings::CHECKS);
    checks.filter_map(|(name, check)| Some(check(code, failure)?.called(name))).collect()
}

/// `freopen("in.txt", ...)` and its like in each language.
fn named_file(code: &Code, failure: &Failure) -> Option<Slip> {
    let opens = regex!(
        r#"(?-u:\b)(freopen|fopen|[io]?fstream +[A-Za-z_0-9]+|open|read_to_string|File::create|File|File(?:Reader|Writer|InputStream|OutputStream)|PrintWriter) *\( *["']([^"'\n]+)["']"#
    );
    let call = code.find(opens).find(|call| !call[2].starts_with("/dev/"))?;
    let start = call.get_match().start();
    let refused = failure.crash.as_ref().is_some_and(|crash| crash.kind == FindingKind::FileIo);
    let silent = failure.stdout.trim().is_empty() && !failure.expected.trim().is_empty();
    let redirects = &call[1] == "freopen";
    let borne_out = silent || (redirects && failure.wrong_within(1));
    if !(refused || (borne_out && !is_optional(&code.text()[..start], redirects))) {
        return None;
    }
    let what = format!(
        "The program opens the file `{}`, but the judge uses standard input and output.",
        text::clip(&call[2], 40),
    );
    let fix = if redirects { "Remove the `freopen`." } else { "Read and write those instead." };
    let slip = Slip::new(FindingKind::FileIo, code.place(start), what, fix);
    let statements = code.find(regex!(r#"(?:std::)?freopen *\([^;()]*std(?:in|out) *\) *;"#));
    let edits: Vec<_> = statements.map(|found| (found.get_match().range(), ";")).collect();
    Some(if edits.is_empty() { slip } else { slip.mend(code, edits) })
}

/// Whether the call that follows `before` is under a condition, or only probes for the file.
fn is_optional(before: &str, redirects: bool) -> bool {
    let mut lines = before.rsplit('\n');
    let same = lines.next().unwrap_or_default();
    let previous = lines.find(|line| !["", "{"].contains(&line.trim())).unwrap_or_default();
    let opens_branch = regex!(r"(?-u:\b)(?:if|try|else)(?-u:\b)[^;}]*$");
    let is_the_condition = same.trim_end().ends_with(['(', '!']);
    (opens_branch.is_match(same) && !(redirects && is_the_condition))
        || opens_branch.is_match(previous)
}

fn slash_n(code: &Code, failure: &Failure) -> Option<Slip> {
    // In C++, '/n' is a number.
    let printed = ["/n", "12142"].iter().any(|text| failure.has_stray(text));
    let typed = code.literals().filter(|_| printed).flat_map(|(offset, inside)| {
        mistyped_breaks(inside).map(move |at| (offset + at..offset + at + 2, r"\n"))
    });
    let edits: Vec<_> = typed.collect();
    let slip = Slip::new(
        FindingKind::OutputFormat,
        code.place(edits.first()?.0.start),
        "`/n` is printed as it stands.",
        r"A line break is `\n`, with a backslash.",
    );
    Some(slip.mend(code, edits))
}

/// The offset of each `/n`, but for those that offer a choice, as `(y/n)` does.
fn mistyped_breaks(text: &str) -> impl Iterator<Item = usize> {
    let found = regex!(r"(?-u:\b)[yY](?:es)?/no?(?-u:\b)[)\]?]|/n").find_iter(text);
    found.filter(|it| it.len() == 2).map(|it| it.start())
}

/// `scanf("%c")` where the next character is the line break that the last read left behind.
fn char_reads_break(code: &Code, failure: &Failure) -> Option<Slip> {
    let formats = code.find(regex!(r#"(?-u:\b)scanf *\( *"(%c[^"]*)""#));
    let formats: Vec<_> = formats.filter_map(|call| call.get(1)).collect();
    let first = formats.first()?;
    let blank_as_index = failure.crash.as_ref().is_some_and(|crash| match &crash.cause {
        Cause::Overrun(overrun) => overrun.index.is_some_and(is_blank_minus_letter),
        _ => false,
    });
    let skips_breaks =
        regex!(r#"getc|fgets|ignore *\(|isspace|'\\n'|scanf *\( *"[^"]*(?:%\*c|\\n| )""#);
    // Of several, one that reads a single character may be there to take the break.
    let has_spare = formats.len() > 1 && formats.iter().any(|format| format.as_str() == "%c");
    let garbled = failure.verdict != Verdict::PresentationError && failure.wrong_within(2);
    let is_handled = has_spare || code.has(skips_breaks);
    if !blank_as_index && (is_handled || !garbled) {
        return None;
    }
    let what = "`%c` takes the very next character, even the break that ends the line before.";
    let fix = "Put a space in front of it, as in \" %c\", to skip white space first.";
    let kind = failure.crash.as_ref().map_or(FindingKind::WrongAnswer, |crash| crash.kind);
    let edits = formats.iter().map(|format| (format.start()..format.start(), " ")).collect();
    Some(Slip::new(kind, code.place(first.start()), what, fix).mend(code, edits))
}

/// Whether `index` is what `c - 'a'` and its like give for white space, counting from 0 or 1.
fn is_blank_minus_letter(index: i128) -> bool {
    let differences = b"\n "
        .iter()
        .flat_map(|&blank| b"aA0".iter().map(move |&first| i128::from(blank) - i128::from(first)));
    differences.into_iter().any(|difference| index.abs_diff(difference) <= 1)
}

/// C's and C++'s streams used together, after they were told not to keep in step.
fn unsynchronised(code: &Code, failure: &Failure) -> Option<Slip> {
    let off = code.find(regex!(r"sync_with_stdio *\( *(false|0) *\)")).next()?.get(1)?;
    let reads_both = code.has(regex!(r"cin *>>|getline *\( *(?:std::)?cin"))
        && code.has(regex!(r"(?-u:\b)(?:scanf|getchar|fgets) *\("));
    let prints_both =
        code.has(regex!(r"cout *<<")) && code.has(regex!(r"(?-u:\b)(?:printf|puts|putchar) *\("));
    let sorted = |text: &str| {
        let mut bytes: Vec<_> = text.bytes().filter(|it| !it.is_ascii_whitespace()).collect();
        bytes.sort_unstable();
        bytes
    };
    let (ours, theirs) = match () {
        () if prints_both && sorted(&failure.stdout) == sorted(&failure.expected) => {
            ("cout", "printf")
        }
        () if reads_both && failure.wrong_within(2) => ("cin", "scanf"),
        () => return None,
    };
    let what = format!("`{ours}` and `{theirs}` are mixed after `sync_with_stdio(false)`.");
    let fix = "Each then has a buffer of its own. Use only one of them, or remove that call.";
    let slip = Slip::new(FindingKind::WrongAnswer, code.place(off.start()), what, fix);
    Some(slip.mend(code, vec![(off.range(), "true")]))
}

/// Prompts and debugging text: the answer is all there, among words that the source spells out.
fn stray_text(code: &Code, failure: &Failure) -> Option<Slip> {
    if !matches!(failure.verdict, Verdict::WrongAnswer | Verdict::OutputLimitExceeded) {
        return None;
    }
    let stray: Vec<_> = (code.literals().take(500))
        .filter_map(|(offset, inside)| Some((offset, fixed_words(inside)?)))
        .filter(|(_, words)| mistyped_breaks(words).next().is_none() && failure.has_stray(words))
        .collect();
    // Text that only one branch prints is an answer to some other input, and the branch is wrong.
    if stray.iter().any(|&(offset, _)| is_in_branch(code, offset)) {
        return None;
    }
    let &(offset, words) = stray.iter().min_by_key(|(_, words)| failure.stdout.find(words))?;
    let rest = stray.iter().fold(failure.stdout.to_string(), |rest, (_, it)| rest.replace(it, " "));
    let mut printed = rest.split_whitespace();
    // Of a long output only the start was kept, so only the start of the answer can be in it.
    let wanted = if failure.stdout.len() < WINDOW / 2 { usize::MAX } else { 20 };
    let mut answer = failure.expected.split_whitespace().take(wanted);
    let what = format!(
        "The program prints \"{}\", which is not part of the answer.",
        text::clip(words, 40)
    );
    let fix = "Remove prompts and debugging text, or send them to standard error.";
    (answer.all(|token| printed.any(|other| other == token)))
        .then(|| Slip::new(FindingKind::OutputFormat, code.place(offset), what, fix))
}

fn is_in_branch(code: &Code, offset: usize) -> bool {
    let Some(tree) = tree_of(code.file) else { return false };
    tree.nodes()
        .filter(|node| node.range().contains(&offset))
        .last()
        .is_some_and(Node::is_conditional)
}

/// `scanf("%d", n)`, where `n` is a number and not its address.
fn missing_ampersand(code: &Code, failure: &Failure) -> Option<Slip> {
    if failure.verdict != Verdict::RunTimeError && !failure.wrong_within(1) {
        return None;
    }
    let tree = tree_of(code.file).filter(|tree| tree.language().is_c_family())?;
    let is_number = |name: &str| {
        let named = tree.nodes().filter(|node| node.role() == "declarator" && node.text() == name);
        let holders = named.filter_map(|it| it.ancestors().find(|it| !it.is(&["init_declarator"])));
        let kinds: Vec<_> = holders.map(|holder| holder.field("type")).collect();
        let is_plain = |kind: Node| kind.is(&["primitive_type", "sized_type_specifier"]);
        !kinds.is_empty() && kinds.into_iter().all(|kind| kind.is_some_and(is_plain))
    };
    let calls = tree.nodes().filter(|node| node.callee() == Some("scanf"));
    let bare: Vec<_> = calls.flat_map(Node::arguments).filter(|it| is_number(it.text())).collect();
    let name = text::clip(bare.first()?.text(), 40);
    let what = format!("`scanf` is given the value of `{name}`, but needs its address.");
    let place = code.place(bare[0].range().start);
    let edits = bare.iter().map(|it| (it.range().start..it.range().start, "&")).collect();
    Some(Slip::new(FindingKind::Crash, place, what, format!("Write `&{name}`.")).mend(code, edits))
}

/// The longest part of a literal that is printed as it is written, if that has a letter.
fn fixed_words(literal: &str) -> Option<&str> {
    let variable = regex!(r"\\.|%[-+ #0-9.l]*[a-zA-Z]|\{[^}]*\}");
    let parts = variable.split(literal).map(str::trim);
    parts
        .filter(|part| part.len() > 1 && part.contains(char::is_alphabetic))
        .max_by_key(|it| it.len())
}
