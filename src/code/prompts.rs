//! The prompts of a program: fixed texts that it prints only to ask for input.
//!
//! Ignoring a prompt must not turn a wrong answer right, so a text counts only if it can tell nothing.
//! It has no computed part, no branch chooses it, and nothing else in the program prints it.

use regex::regex;

use super::syntax::{Language, Node, Tree};
use crate::base::Source;

const STRINGS: [&str; 2] = ["string_literal", "string"];
/// The prompts as they are printed, the longest first.
pub(crate) fn of(source: &Source, language: &str) -> Vec<String> {
    let trees: Vec<_> =
        source.files.iter().filter_map(|file| Tree::parse(file, language)).collect();
    let (mut prompts, mut used) = (Vec::new(), Vec::new());
    for (index, tree) in trees.iter().enumerate() {
        for node in tree.nodes() {
            let text = argument_of_input(node).or_else(|| printed_before_a_read(node));
            if let Some(text) =
                text.filter(|text| !text.trim().is_empty() && !is_chosen(node, &trees))
            {
                prompts.push(text);
                used.push((index, node.range()));
            }
        }
    }
    let mut others = Vec::new();
    for (index, tree) in trees.iter().enumerate() {
        let is_prompt = |string: &Node| {
            used.iter().any(|(file, range)| *file == index && range.contains(&string.range().start))
        };
        others.extend(tree.nodes().filter(|it| it.is(&STRINGS) && !is_prompt(it)).map(Node::text));
    }
    prompts.retain(|prompt| !others.iter().any(|other| other.contains(prompt.trim())));
    prompts.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
    prompts.dedup();
    prompts
}

/// The prompts that `start` opens with, for answers that come with no program to read them from.
pub(crate) fn at_start_of(start: &str) -> Vec<String> {
    let pieces = regex!(r"[^:?>\n]+(?:[:?>]+[ \t]*\n?|\n)").find_iter(start).map(|it| it.as_str());
    pieces.take_while(|piece| has_asking_word(piece)).map(str::to_owned).collect()
}

fn has_asking_word(text: &str) -> bool {
    regex!(
        r"(?ix) \b(enter|please|introdu[zc]\w*|insira|digite|ingrese|entrez|saisissez|eingeben|inserisci|podaj|введите)\b
        | ^\W*(input|type|give|choose|insert)\s | 输入 | 入力"
    )
    .is_match(text)
}

/// Whether a branch decides if it runs: one round it, or round a call that leads to it.
fn is_chosen<'t>(node: Node<'t>, trees: &'t [Tree]) -> bool {
    let mut unseen: Vec<_> = trees.iter().flat_map(Tree::functions).collect();
    let mut pending = vec![node];
    while let Some(node) = pending.pop() {
        if node.is_conditional() {
            return true;
        }

        for function in unseen.extract_if(.., |function| node.function() == Some(function.node)) {
            pending.extend(
                trees.iter().flat_map(Tree::nodes).filter(|it| it.callee() == Some(function.name)),
            );
        }
    }
    false
}

/// Python's `input("text")`.
fn argument_of_input(node: Node) -> Option<String> {
    let is_input = node.is(&["call"]) && node.field_text("function") == "input";
    let text = value(node.arguments().next().filter(|_| is_input)?)?;
    (text.contains(char::is_alphabetic) || text.contains([':', '?', '>'])).then_some(text)
}

fn printed_before_a_read(statement: Node) -> Option<String> {
    let text = fixed_print(statement)?;
    let asks = text.trim_end().ends_with([':', '?', '>', '=', '：']) || has_asking_word(&text);
    let complains = regex!(r"(?i)invalid|error|wrong|incorrect").is_match(&text);
    let next = statement.following().find(|&other| other.reads_input() || !is_idle(other))?;
    (asks && !complains && next.reads_input()).then_some(text)
}

/// Whether a statement may stand between a prompt and its read: it prints nothing computed.
fn is_idle(statement: Node) -> bool {
    let is_declaration = statement.kind().ends_with("declaration")
        || statement.children().any(|child| child.is(&["assignment"]));
    let calls = || statement.subtree().filter_map(Node::callee);
    fixed_print(statement).is_some()
        || is_declaration && calls().all(|name| name == "new")
        || calls().any(|name| name.ends_with("flush"))
}

/// What a statement prints, if it does nothing but print literal text to stdout.
fn fixed_print(statement: Node) -> Option<String> {
    let call = statement.children().next().filter(|_| statement.is(&["expression_statement"]))?;
    if call.is(&["binary_expression"]) {
        return streamed(call);
    }
    let mut arguments: Vec<_> = match call.children().find(|child| child.is(&["token_tree"])) {
        Some(tokens) => tokens.children().collect(),
        None => call.arguments().filter(|argument| argument.text() != "stdout").collect(),
    };
    let is_python = call.language() == Language::Python;
    let (name, mut end) = (call.callee()?, String::new());
    match name {
        _ if call.field_text("object").contains("err") => return None,
        "puts" | "println" => end.push('\n'),
        "print" if is_python => end.push('\n'),
        "print" | "printf" | "fprintf" | "fputs" => {}
        "write" if call.text().contains("stdout") => {}
        _ => return None,
    }
    for keyword in arguments.extract_if(.., |argument| argument.is(&["keyword_argument"])) {
        match keyword.field_text("name") {
            "end" => end = value(keyword.field("value")?)?,
            "flush" => {}
            _ => return None,
        }
    }
    let [only] = arguments[..] else { return None };
    let text = value(only)?;
    let is_computed = call.is(&["macro_invocation"]) && text.contains('{');
    let text =
        if name.ends_with("printf") { text.replace("%n", "\n").replace("%%", "%") } else { text };
    (!is_computed).then_some(text + &end)
}

/// `cout << "text" << endl`.
fn streamed(node: Node) -> Option<String> {
    match node.text().trim_start_matches("std::") {
        "cout" | "flush" => Some(String::new()),
        "endl" | r"'\n'" => Some("\n".to_owned()),
        _ if node.field_text("operator") == "<<" => {
            let left = node.field("left").filter(|left| left.text().contains("cout"))?;
            Some(streamed(left)? + &streamed(node.field("right")?)?)
        }
        _ => value(node),
    }
}

/// The text of a string literal with no computed part and only the common escapes.
fn value(node: Node) -> Option<String> {
    if node.is(&["concatenated_string"]) {
        return node.children().map(value).collect();
    }
    if !node.is(&STRINGS) || node.subtree().any(|part| part.is(&["interpolation"])) {
        return None;
    }
    let quoted = node.text().trim_start_matches(['f', 'u']);
    let quote = quoted.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let mut characters = quoted.get(1..)?.strip_suffix(quote)?.chars();
    let mut text = String::new();
    while let Some(c) = characters.next() {
        text.push(match (c, (c == '\\').then(|| characters.next()).flatten()) {
            (c, None) | (_, Some(c @ ('"' | '\'' | '\\'))) => c,
            (_, Some('n')) => '\n',
            (_, Some('t')) => '\t',
            _ => return None,
        });
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::SourceFile;

    fn prompts(language: &str, code: &str) -> String {
        of(&Source::new("a", vec![SourceFile::new("a", code)]), language).join("|")
    }

    #[test]
    fn finds_the_prompts_of_each_language() {
        for (language, expected, code) in [
            (
                "c",
                "Entr 3 numbers > ",
                r#"void f() { printf("Entr 3 numbers > "); fflush(stdout); int a; scanf("%d", &a); }"#,
            ),
            ("c", "Enter them\n", r#"void f() { puts("Enter them"); for (;;) scanf("%d", &a); }"#),
            ("cpp", "n?\n", r#"void f() { std::cout << "n" << "?" << std::endl; std::cin >> n; }"#),
            (
                "java",
                "Age: ",
                r#"class A { void f() { System.out.print("Age: "); int a = in.nextInt(); } }"#,
            ),
            (
                "python",
                "Your age|x = ",
                "if __name__ == '__main__':\n  a = int(input('Your age'))\n  print('x =', end=' ')\n  x = input()",
            ),
            (
                "rust",
                "n: ",
                r#"fn f() { print!("n: "); stdout().flush(); let mut s = String::new(); stdin().read_line(&mut s); }"#,
            ),
        ] {
            assert_eq!(prompts(language, code), expected, "{code}");
        }
    }

    #[test]
    fn text_that_could_tell_something_is_no_prompt() {
        for (language, code) in [
            ("c", r#"void f() { while (n) { puts("YES"); scanf("%d", &n); } }"#),
            ("c", r#"void f() { printf("Case %d: ", i); scanf("%d", &n); }"#),
            ("c", r#"void f() { printf("Sum: "); printf("%d", s); scanf("%d", &n); }"#),
            (
                "c",
                r#"void f() { while (n < 0) { puts("Invalid, enter again:"); scanf("%d", &n); } }"#,
            ),
            ("python", "if g < x:\n  g = input('Too low: ')\nelse:\n  g = input('Too high: ')"),
            ("c", r#"void f() { printf("Series: "); for (;;) { nextTerm = a + b; a = input; } }"#),
            ("python", "input(f'Total {t}: ')\ninput('-')"),
            ("python", "a = input('Name: ')\nprint('Name: ' + a)"),
        ] {
            assert_eq!(prompts(language, code), "", "{code}");
        }
    }

    #[test]
    fn answers_alone_show_only_prompts_that_ask_in_words() {
        assert_eq!(at_start_of("Enter a: Enter b:\nThe sum is: "), ["Enter a: ", "Enter b:\n"]);
    }

    #[test]
    fn a_text_that_a_branch_reaches_through_calls_is_no_prompt() {
        let helpers = "def ask(): return input('Too low: ')\ndef again(): return ask()\n";
        let prompts = |rest: &str| {
            let file = crate::base::SourceFile::new("a.py", format!("{helpers}{rest}"));
            of(&Source::new("", vec![file]), "python")
        };
        assert_eq!(prompts("again()\n"), ["Too low: "]);
        assert_eq!(prompts("if guess < 5: again()\n"), [""; 0]);
    }
}
