//! `verify` and `snapshot`, on a small problem of their own.

mod snapshot;
#[path = "../support/mod.rs"]
mod support;
mod verify;

use serde_json::Value;
use support::Folder;

const RIGHT: &str = "problems/twice/submissions/accepted/right.c";
const WRONG: &str = "problems/twice/submissions/wrong_answer/square.c";

/// A C program that reads `n` and then does `body`.
fn program(body: &str) -> String {
    let headers = ["stdio", "stdlib", "time"].map(|name| format!("#include <{name}.h>\n")).concat();
    format!("{headers}int main(void) {{ int n; scanf(\"%d\", &n); {body} return 0; }}\n")
}

fn printing(expression: &str) -> String {
    program(&format!("printf(\"%d\\n\", {expression});"))
}

/// A workspace whose problem `twice` asks for twice a number from 2 to 9.
fn workspace() -> Folder {
    let case = |name, n| format!("[[cases]]\nname = \"{name}\"\ninput = \"{n}\\n\"\n");
    let cases = [case("sample/1", 2), case("secret/five", 5), case("secret/nine", 9)].concat();
    let settings =
        "version = 1\ntitle = \"Twice\"\n[limits]\ntime = \"200ms\"\nmemory = \"64MiB\"\n";
    let folder = Folder::new();
    folder
        .write("problems/twice/problem.toml", format!("{settings}{cases}"))
        .write("problems/twice/input.ctd", "INT(2, 9) NEWLINE\n")
        .write("problems/twice/solution.c", printing("2 * n"))
        .write(RIGHT, printing("2 * n"))
        .write(WRONG, printing("n * n"));
    folder.run("generate").success();
    folder
}

/// Asserts that `actual` has every key of the frozen document of this name, at every depth.
fn assert_keeps_keys(frozen: &str, actual: &Value) {
    fn keeps(frozen: &Value, actual: &Value, path: &str) {
        match frozen {
            Value::Object(keys) => keys.iter().for_each(|(key, value)| {
                let path = format!("{path}.{key}");
                keeps(value, actual.get(key).unwrap_or_else(|| panic!("{path} is gone")), &path);
            }),
            Value::Array(items) => {
                items
                    .iter()
                    .enumerate()
                    .for_each(|(index, item)| keeps(item, &actual[index], path));
            }
            _ => {
                assert_eq!(std::mem::discriminant(frozen), std::mem::discriminant(actual), "{path}")
            }
        }
    }
    let path = support::repository("tests/frozen/regressions").join(frozen);
    keeps(&serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap(), actual, "");
}
