//! How a mend and the evidence are told, and how much of that each hint level gives.

use predicates::str::contains;
use serde_json::Value;

use crate::honesty::exercise;
use crate::support::{Folder, json, stdout};
use crate::{UNHURRIED, can_build, findings, outline, text};

const IS_PRIME: &str = r#"#include <stdio.h>

int main(void) {
    int n, is_prime = 1;
    scanf("%d", &n);
    for (int i = 2; i * i < n; i++)
        if (n % i == 0) is_prime = 0;
    puts(is_prime ? "prime" : "composite");
}
"#;

/// Its program stops one divisor short.
fn primes() -> Folder {
    let cases =
        [("7\n", "prime\n"), ("12\n", "composite\n"), ("49\n", "composite\n"), ("2\n", "prime\n")];
    let folder = exercise(&cases, "prime.c", IS_PRIME);
    folder.write("p/solution.c", IS_PRIME.replace("i * i < n", "i < n"));
    folder
}

#[test]
fn a_mend_is_told_after_what_the_line_does() {
    if can_build("prime.c") {
        insta::assert_snapshot!(stdout(
            &primes().run(&format!("explain ./p prime.c {UNHURRIED}")).code(1)
        ));
    }
}

#[test]
fn each_hint_level_adds_to_the_one_before() {
    if !can_build("prime.c") {
        return;
    }
    let folder = primes();
    let verdict = json(&folder.run("explain ./p prime.c --json --hints verdict").code(1));
    assert_eq!(
        (text(&verdict, "verdict"), &verdict["findings"]),
        ("WA", &Value::Array(Vec::new()))
    );
    for (level, told) in [
        ("input", [true, false, false, false]),
        ("line", [true, true, false, false]),
        ("cause", [true, true, true, false]),
        ("mend", [true, true, true, true]),
    ] {
        let run = folder.run(&format!("explain ./p prime.c --json --hints {level} {UNHURRIED}"));
        let first = &findings(run)[0];
        let has = |words: &str| first.to_string().contains(words);
        assert_eq!(
            [first["input"].is_string(), first["line"] == 6, has("`i`"), has("<=")],
            told,
            "{first:#}"
        );
    }
}

#[test]
fn a_made_up_input_convicts_only_if_it_is_allowed() {
    if can_build("prime.c") {
        let folder = primes();
        folder.write("p/cases/secret/2.in", "48\n");
        let first = &findings(folder.run(&format!("explain ./p prime.c --json {UNHURRIED}")))[0];
        assert!(text(first, "message").starts_with("If this input is allowed"), "{first:#}");
        assert_eq!(first["inferred"], true);
    }
}

#[test]
fn a_slips_own_cure_is_a_mend() {
    if can_build("a.c") {
        let program = "#include <stdio.h>\nint main(void) {\n  int n;\n  scanf(\"%d\", n);\n  printf(\"%d\\n\", n);\n}\n";
        let folder = exercise(&[("5\n", "5\n")], "a.c", program);
        let found = findings(folder.run(&format!("explain ./p a.c --json {UNHURRIED}")));
        assert!(text(&found[0]["mend"], "patch").contains("+  scanf(\"%d\", &n);"), "{found:#?}");
    }
}

#[test]
fn with_no_mend_the_line_is_labelled_as_evidence() {
    for (file, program) in [
        (
            "a.c",
            "#include <stdio.h>\nint main(void) {\nputs(\"start\");\nint a = 5;\n\nprintf(\"%d\\n\", a); }",
        ),
        ("a.py", "\n\nprint('start')\na = 5\n\nprint(a)\n"),
        ("a.rs", "\nfn main() {\nprintln!(\"start\");\nlet a = 5;\n\nprintln!(\"{}\", a); }"),
        (
            "A.java",
            "class A {\npublic static void main(String[] s) {\nSystem.out.println(\"start\");\nint a = 5;\n\nSystem.out.println(a); } }",
        ),
    ] {
        if can_build(file) {
            // It reads nothing, so no change can give two answers.
            let folder =
                exercise(&[("1\n", "start\n7319\n"), ("2\n", "start\n-862\n")], file, program);
            let found = findings(folder.run(&format!("explain ./p {file} --json {UNHURRIED}")));
            assert_eq!(
                (&*outline(&found), text(&found[0], "standing")),
                ("wrong-answer@4", "evidence"),
                "{found:#?}"
            );
            assert!(found[0]["mend"].is_null(), "{found:#?}");
        }
    }
}

#[test]
fn a_function_is_explained_by_its_call_and_a_broken_rule_by_its_line() {
    if !can_build("a.py") {
        return;
    }
    let folder = Folder::new();
    let calls = ["[3, 1, 2]", "[5]", "[4, 9, 9, 0]"].iter().zip(1..).map(|(list, number)| {
        format!("[[cases]]\nname = \"sample/{number}\"\ncall = \"total({list})\"\n")
    });
    let manifest =
        format!("version = 1\n[rules]\nforbid = [\"sum\"]\n{}", calls.collect::<String>());
    let right = "def total(items):\n    result = 0\n    for i in range(len(items)):\n        result += items[i]\n    return result\n";
    folder
        .write("problems/total/problem.toml", manifest)
        .write("problems/total/solution.py", right);
    folder
        .write("a.py", right.replace("range(", "range(1, "))
        .write("b.py", "def total(items):\n    return sum(items)\n");
    folder.run("generate").success();

    let found = findings(folder.run(&format!("explain total a.py --json {UNHURRIED}")));
    assert_eq!(outline(&found), "wrong-answer@3");
    assert!(
        text(&found[0], "input").starts_with("total(") && found[0]["mend"].is_object(),
        "{found:#?}"
    );
    folder
        .run("explain total b.py --budget 200ms")
        .code(1)
        .stdout(contains("2 | return sum(items)"));
}
