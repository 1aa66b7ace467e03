//! Languages and toolchains, with their real compilers: what passes bare must pass here.

mod builds;
mod machine;
mod ordinary;
#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};

use serde_json::Value;
use support::{Folder, installed, json};

const TIERS: [&str; 2] = ["namespaces", "landlock"];

/// A folder with a plain problem, `p`, whose one case is 1 + 2.
fn adding() -> Folder {
    let folder = Folder::new();
    folder.write("p/1.in", "1 2\n").write("p/1.ans", "3\n");
    folder
}

/// Each candidate's verdict, with its message if that is not AC.
fn verdicts(document: &Value) -> Vec<String> {
    let results = document["results"].as_array().unwrap_or_else(|| panic!("{document:#}"));
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let verdict = |result: &Value| match text(&result["verdict"]) {
        accepted if accepted == "AC" => accepted,
        other => format!("{other} {}\n{}", text(&result["message"]), text(&result["compile_log"])),
    };
    results.iter().map(verdict).collect()
}

fn judged(folder: &Folder, arguments: &str) -> Vec<String> {
    verdicts(&json(&folder.run(&format!("judge --json {arguments}"))))
}

fn codes(verdicts: &[String]) -> Vec<&str> {
    verdicts.iter().filter_map(|verdict| verdict.split(' ').next()).collect()
}

/// Judges with `first` at the front of `PATH`.
fn judged_with(folder: &Folder, first: &Path, arguments: &str) -> Vec<String> {
    let mut command = folder.kibitzer();
    command.env("PATH", format!("{}:{}", first.display(), std::env::var("PATH").unwrap()));
    verdicts(&json(&command.args(["judge", "--json"]).args(arguments.split(' ')).assert()))
}

fn on_path(tool: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    std::env::split_paths(&path).map(|folder| folder.join(tool)).find(|path| path.is_file())
}

/// For compilers that are too large for CI to install.
fn happens_to_have(tool: &str) -> bool {
    let found = on_path(tool).is_some() && std::env::var_os("CI").is_none();
    if !found {
        let note = format!("skipped: `{tool}` is tried only outside CI, where it is installed\n");
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
    }
    found
}

/// A right program passes at both tiers, a broken one is CE, and one that fails is RTE.
fn assert_language_works(extension: &str, right: &str, failing: &str) {
    let folder = adding();
    let [right, broken, failing] = [("right", right), ("broken", "} ) ("), ("failing", failing)]
        .map(|(name, text)| {
            let name = format!("{name}/a.{extension}");
            folder.write(&name, text);
            name
        });
    let all = judged(&folder, &format!("./p {right} {broken} {failing} --isolation {}", TIERS[0]));
    assert_eq!(codes(&all), ["AC", "CE", "RTE"], "{all:#?}");
    // A comment or not, a changed source is compiled again, at this tier.
    folder.write(&right, folder.read(&right) + "\n");
    assert_eq!(judged(&folder, &format!("./p {right} --isolation {}", TIERS[1])), ["AC"]);
}

#[test]
fn go() {
    if installed("go") {
        let right = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }";
        assert_language_works("go", right, "package main\nfunc main() { panic(1) }");
    }
}

#[test]
fn javascript() {
    if installed("node") {
        let right = "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);
            const deep = n => n ? 0 + deep(n - 1) : 0; console.log(a + b + deep(100000));";
        assert_language_works("js", right, "null.x");
    }
}

#[test]
fn pypy() {
    if installed("pypy3") {
        assert_language_works("pypy", "print(sum(map(int, input().split())))", "1 // 0");
        let folder = adding();
        folder
            .write("problems/.keep", "")
            .write("cases/.keep", "")
            .write("languages.toml", "version = 1\npypy.extensions = ['py']\n")
            .write("a.py", "import __pypy__\nprint(3)\n");
        assert_eq!(judged(&folder, "./p a.py"), ["AC"]);
    }
}

#[test]
fn kotlin() {
    if happens_to_have("kotlinc") {
        let right = "fun main() = println(readLine()!!.split(\" \").map { it.toInt() }.sum())";
        assert_language_works("kt", right, "fun main() { error(1) }");
    }
}

#[test]
fn csharp() {
    if happens_to_have("mcs") {
        let right = "using System; using System.Linq;
            class P { static void Main() { Console.WriteLine(Console.ReadLine().Split().Sum(int.Parse)); } }";
        assert_language_works("cs", right, "class P { static void Main() { throw null; } }");
    }
}

#[test]
fn pascal() {
    if happens_to_have("fpc") {
        let right = "uses math; var a, b: longint; begin readln(a, b); writeln(a + b) end.";
        assert_language_works("pas", right, "begin runerror(5) end.");
    }
}

#[test]
fn haskell() {
    if happens_to_have("ghc") {
        let right = "main = getLine >>= print . sum . map read . words";
        assert_language_works("hs", right, "main = error \"no\" :: IO ()");
    }
}

#[test]
fn a_workspace_keeps_its_own_definition_of_a_language_that_is_now_built_in() {
    let folder = adding();
    folder.write("problems/.keep", "").write("cases/.keep", "").write("a.go", "echo 3\n");
    for id in ["go", "golang"] {
        let own = format!(
            "version = 1\n[{id}]\nextensions = ['go']\nrun = ['sh', '{{folder}}/{{entry}}']\n"
        );
        folder.write("languages.toml", own);
        assert_eq!(judged(&folder, "./p a.go"), ["AC"], "{id}");
    }
}

#[test]
fn doctor_gives_one_line_to_the_rarer_languages_that_are_missing() {
    let folder = Folder::new();
    let report =
        support::stdout(&folder.kibitzer().env("PATH", folder.path()).arg("doctor").assert());
    assert!(
        report.contains("not installed: C#, Go, Haskell, JavaScript, Kotlin, Pascal, PyPy 3"),
        "{report}"
    );
    assert_eq!(report.matches("Haskell").count(), 1);
    assert!(report.contains("Java needs `javac`"), "{report}");
}
