//! A copy of a program that works out an expression both as it is and as it should be, and reports
//! the first moment at which the two differ.

use super::after_includes;
use crate::base::SourceFile;
use crate::code::edits::Mutation;
use crate::code::outline::{
    Base, Binding, Gap, Scope, assignment, condition, is_number, is_print, is_pure, is_statement,
    statement_of,
};
use crate::code::syntax::{Edit, Language, Node, Tree};

/// The file in the working folder that gets the old value, the new one and the variables, a line each.
pub(crate) const SEEN: &str = "kibitzer-seen";
const MOST_VARIABLES: usize = 3;

const IN_C: &str = r#"
extern int kibitzer_creat(const char *, int) __asm__("creat");
extern int kibitzer_dprintf(int, const char *, ...) __asm__("dprintf");
extern void kibitzer_exit(int) __asm__("_exit");
static int kibitzer_see(double was, double now, double a, double b, double c) {
    if (was == now) return 1;
    kibitzer_dprintf(kibitzer_creat("kibitzer-seen", 0600), "%.15g\n%.15g\n%.15g\n%.15g\n%.15g\n", was, now, a, b, c);
    kibitzer_exit(0);
    return 0;
}
"#;
const IN_PYTHON: &str = r#"def kibitzer_see(*values: object) -> bool:
    if repr(values[0]) != repr(values[1]):
        with open("kibitzer-seen", "w") as seen:
            seen.writelines(repr(value) + "\n" for value in values)
        __import__("os")._exit(0)
    return True
"#;
const IN_JAVA: &str = r#"
final class KibitzerWatch {
    static boolean see(Object... values) {
        if (String.valueOf(values[0]).equals(String.valueOf(values[1]))) return true;
        try (java.io.PrintStream seen = new java.io.PrintStream("kibitzer-seen")) {
            for (Object value : values) seen.println(value);
        } catch (java.io.IOException unseen) {
        }
        Runtime.getRuntime().halt(0);
        return false;
    }
}
"#;
const IN_RUST: &str = r#"
fn kibitzer_see(values: &[&dyn std::fmt::Debug]) -> bool {
    let lines: Vec<_> = values.iter().map(|value| format!("{value:?}\n")).collect();
    lines[0] == lines[1] || std::process::exit(std::fs::write("kibitzer-seen", lines.concat()).map_or(1, |()| 0))
}
"#;

/// What the watched expression is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    LoopTest,
    BranchTest,
    /// What a loop goes over.
    Sequence,
    Value,
}

pub(crate) struct Watch {
    pub file: SourceFile,
    pub subject: Subject,
    /// The expression as it is.
    pub code: String,
    /// The names in it, each with whether it holds a character's code.
    variables: Vec<(String, bool)>,
}

/// The first moment at which the old and the new expression differed.
pub(crate) struct Sight {
    pub was: String,
    pub should_be: String,
    /// Names and values.
    pub variables: Vec<(String, String)>,
}

impl Watch {
    /// `None` unless the change lies within one expression that can safely be worked out twice.
    pub fn of(tree: &Tree, mutation: &Mutation) -> Option<Self> {
        let first = mutation.edits.first()?;
        let holds = |node: Node, edit: &Edit| {
            node.range().start <= edit.range.start && edit.range.end <= node.range().end
        };
        let innermost = tree
            .nodes()
            .filter(|&node| holds(node, first))
            .last()
            .filter(|_| mutation.spans.is_empty())?;
        let mut layers = std::iter::once(innermost)
            .chain(innermost.ancestors())
            .take_while(|&it| !is_statement(it));
        let (node, subject) = layers.find_map(|node| Some((node, subject(node)?)))?;
        let edits: Vec<_> =
            mutation.edits.iter().filter(|edit| holds(node, edit)).cloned().collect();
        let changed = tree.rewritten(&edits).text().into_owned();
        let new = changed
            .get(node.range().start..changed.len() - (tree.text().len() - node.range().end))?;
        let (scope, language) = (Scope::of(tree), tree.language());
        let is_printable =
            |node: Node| !language.is_c_family() || scope.class_of(node).is_numeric();
        let is_test = matches!(subject, Subject::LoopTest | Subject::BranchTest);
        if !is_pure(node) || is_number(node) || !(is_test || is_printable(node)) {
            return None;
        }
        let mut variables: Vec<(String, bool)> = Vec::new();
        for part in node.subtree().filter(|&it| it != node && is_printable(it)) {
            let is_variable =
                scope.resolve(part).is_some_and(|name| !name.is_constant && name.class.depth == 0);
            let is_coded = language.is_c_family() && scope.class_of(part).base == Base::Character;
            if is_variable
                && variables.len() < MOST_VARIABLES
                && variables.iter().all(|(it, _)| it != part.text())
            {
                variables.push((part.text().to_owned(), is_coded));
            }
        }
        let wrapper = match (subject, language) {
            (Subject::Sequence, _) => "list",
            (Subject::Value, _) | (_, Language::Java | Language::Rust) => "",
            (_, Language::Python) => "bool",
            _ => "!!",
        };
        let mut values = vec![format!("{wrapper}({})", node.text()), format!("{wrapper}({new})")];
        values.extend(variables.iter().map(|(name, _)| name.clone()));
        let (call, (at, watcher)) = (call(language, values), watcher(tree));
        let watched = match is_test {
            true => node.replaced_by(format!(
                "{call} {} {}",
                language.and(),
                Binding::Atom.operand(node)
            )),
            false => Gap::before(tree, statement_of(node)?).filled(&language.statement(&call))?,
        };
        let includes = mutation.edits.iter().filter(|it| super::units::is_include(it)).cloned();
        let edits: Vec<_> = includes.chain([Edit::new(at..at, watcher), watched]).collect();
        Some(Self {
            file: tree.rewritten(&edits),
            subject,
            code: node.text().to_owned(),
            variables,
        })
    }

    /// Reads the file that a run left.
    pub fn sight(&self, seen: &str) -> Option<Sight> {
        // A `float` has about seven digits, and the rest of what is printed of one is noise.
        let rounded = |line: &str| match line.parse::<f64>() {
            Ok(real) if line.contains('.') && line.len() > 10 => (real as f32).to_string(),
            _ => line.to_owned(),
        };
        let mut lines = seen.lines().map(rounded);
        let (was, should_be) = lines.next().zip(lines.next()).filter(|(was, new)| was != new)?;
        let shown = |((name, is_coded), value): (&(String, bool), String)| {
            let character = value.parse::<u8>().ok().filter(|_| *is_coded);
            (name.clone(), character.map_or(value, |code| format!("'{}'", code.escape_ascii())))
        };
        Some(Sight {
            was,
            should_be,
            variables: self.variables.iter().zip(lines).map(shown).collect(),
        })
    }
}

fn subject(node: Node) -> Option<Subject> {
    let outer = node.parent()?;
    if let Some(tester) = node.ancestors().take(4).find(|&it| condition(it) == Some(node)) {
        return Some(if tester.is_loop() { Subject::LoopTest } else { Subject::BranchTest });
    }
    if outer.is(&["for_statement"]) && node.role() == "right" {
        return Some(Subject::Sequence);
    }
    let statement = statement_of(node)?;
    let is_value = assignment(outer).is_some_and(|[.., value]| value == node)
        || (node.role() == "value" && !outer.is_loop() && outer.subscripted().is_none())
        || outer.is(&["return_statement", "return_expression"])
        || (is_print(statement) && outer.is(&["argument_list"]));
    let is_literal = node.kind().contains("string")
        || node.kind().contains("literal")
        || node.is(&["true", "false", "none"]);
    (is_value && !is_literal && !statement.is_loop()).then_some(Subject::Value)
}

fn call(language: Language, mut values: Vec<String>) -> String {
    match language {
        Language::Java => format!("KibitzerWatch.see({})", values.join(", ")),
        Language::Rust => format!("kibitzer_see(&[&{}])", values.join(", &")),
        Language::Python => format!("kibitzer_see({})", values.join(", ")),
        Language::C | Language::Cpp => {
            values.resize(2 + MOST_VARIABLES, "0".to_owned());
            format!("kibitzer_see({})", values.join(", "))
        }
    }
}

/// The function that reports, and where it goes.
fn watcher(tree: &Tree) -> (usize, &'static str) {
    match tree.language() {
        Language::C | Language::Cpp => (after_includes(tree), IN_C),
        Language::Python => (0, IN_PYTHON),
        Language::Java => (tree.text().len(), IN_JAVA),
        Language::Rust => (tree.text().len(), IN_RUST),
    }
}
