//! Putting variables back, before each scenario, to what they were before the first.

use crate::base::SourceFile;
use crate::code::syntax::{Edit, Language, Loop, Tree, Variable};

/// Java has no general deep copy but serialisation.
const JAVA_COPY: &str = "
class KibitzerCopy {
    @SuppressWarnings(\"unchecked\")
    static <T> T of(T value) {
        try {
            java.io.ByteArrayOutputStream bytes = new java.io.ByteArrayOutputStream();
            new java.io.ObjectOutputStream(bytes).writeObject(value);
            java.io.InputStream saved = new java.io.ByteArrayInputStream(bytes.toByteArray());
            return (T) new java.io.ObjectInputStream(saved).readObject();
        } catch (Exception notCopyable) {
            return value;
        }
    }
}
";

/// The file with `variables` restored at each turn of `scenario`.
pub(crate) fn restoring(tree: &Tree, scenario: Loop, variables: &[Variable]) -> SourceFile {
    let (saves, restores): (Vec<_>, Vec<_>) =
        variables.iter().map(|&variable| statements(tree.language(), variable)).unzip();
    let separator = if tree.language() == Language::Python { "; " } else { " " };
    let mut edits = tree.at_each_turn(scenario, &restores.join(separator));
    if tree.language() != Language::Python {
        edits.push(tree.before(scenario, &saves.join(separator)));
    }
    if tree.language() == Language::Java {
        let end = tree.nodes().filter(|node| node.is(&["}"])).last().map_or(0, |it| it.range().end);
        edits.push(Edit::new(end..end, JAVA_COPY.replace('\n', " ")));
    }
    tree.rewritten(&edits)
}

/// A statement that saves the variable, and one that restores it.
fn statements(language: Language, variable: Variable) -> (String, String) {
    let name = variable.name.text();
    let saved = format!("kibitzer_{name}");
    match language {
        Language::C => (
            format!(
                "static char {saved}[sizeof {name}]; \
                 __builtin_memcpy({saved}, &{name}, sizeof {name});"
            ),
            format!("__builtin_memcpy(&{name}, {saved}, sizeof {name});"),
        ),
        // Inside a struct, even an array of vectors can be assigned.
        Language::Cpp => (
            format!(
                "struct {saved}_t {{ decltype({name}) value; }}; \
                 static {saved}_t {saved} = *({saved}_t *)&{name};"
            ),
            format!("*({saved}_t *)&{name} = {saved};"),
        ),
        Language::Rust => {
            (format!("let {saved} = {name}.clone();"), format!("{name} = {saved}.clone();"))
        }
        Language::Java => (
            format!("var {saved} = KibitzerCopy.of({name});"),
            format!("{name} = KibitzerCopy.of({saved});"),
        ),
        Language::Python => {
            let is_global = variable.name.function().is_none();
            let target = if is_global { format!("globals()['{name}']") } else { name.to_owned() };
            // Nothing can share a line with the loop, so the first turn does the saving.
            let first =
                format!("globals().setdefault('{saved}', __import__('pickle').dumps({name}))");
            let copy = format!("__import__('pickle').loads(globals().get('{saved}') or {first})");
            (String::new(), format!("{target} = {copy}"))
        }
    }
}
