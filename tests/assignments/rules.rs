//! Languages, flags, rules and what breaking one costs.

use crate::{assert_gets, assert_says, calls, generated, judged, problem};

const CASE: &str = "[[cases]]\nname = 'sample/1'\ninput = ''\nanswer = '1'\n";
const ONE: &str = "#include <stdio.h>\nint main(void) { puts(\"1\"); return 0; }\n";

#[test]
fn languages_and_flags_belong_to_the_problem() {
    let build = "[build]\nlanguages = ['c']\n[build.flags]\nc = ['-Wall', '-Werror', '-ansi', '-pedantic']\n";
    let folder = generated(&format!("{build}{CASE}"), &[]);
    assert_gets(&judged(&folder, &[("a.c", ONE)]), "AC", "");
    assert_gets(&judged(&folder, &[("a.c", &ONE.replace("puts", "int idle; puts"))]), "CE", "idle");
    assert_gets(&judged(&folder, &[("a.py", "print(1)")]), "CE", "only these languages: c");

    let function = "int one(void) { return 1; }\nint main(void) { return 0; }\n";
    let folder = generated(&format!("{build}{}", calls(&["one()"])), &[("solution.c", function)]);
    assert_gets(&judged(&folder, &[("a.c", function)]), "AC", "");
}

#[test]
fn a_broken_rule_is_named_with_its_line_and_costs_the_penalty() {
    let rules = "[rules]\nforbid = ['sorted']\nrequire = ['recursion']\npenalty = 30\n";
    let solution =
        "def least(xs):\n    return xs[0] if len(xs) == 1 else min(xs[0], least(xs[1:]))\n";
    let list = calls(&["least(sorted([2, 1]))"]);
    let folder = generated(&format!("{rules}{list}"), &[("solution.py", solution)]);
    assert_gets(&judged(&folder, &[("a.py", solution)]), "AC", "");

    let result = judged(&folder, &[("main.py", "def least(xs):\n    return sorted(xs)[0]\n")]);
    assert_gets(&result, "RV", "main.py:2: it uses `sorted`");
    assert_eq!((&result["score"], &result["rule_penalty"]), (&70.into(), &30.into()));
    assert_eq!(result["broken_rules"][1]["rule"], "recursion");
    assert_says(
        &folder.run("judge ./p work/main.py").code(1),
        &["main.py:2 | return sorted", "score 70"],
    );

    folder.run("judge ./p work/main.py --junit report.xml").code(1);
    assert!(folder.read("report.xml").contains("<failure"), "every case passed, yet it failed");

    folder.edit("p/problem.toml", "penalty = 30", "penalty = 0");
    assert_says(&folder.run("judge ./p work/main.py").success(), &["it uses `sorted`"]);
}

#[test]
fn a_leak_is_named_with_the_line_that_allocated() {
    let rules = "[rules]\nleaks = 'forbid'\n";
    let sum = "#include <stdlib.h>\nint sum(int n) {\n    int *volatile all = calloc(n, sizeof *all);\n    \
               if (n < 5) free(all);\n    all = 0;\n    return n;\n}\n";
    let right = sum.replace("if (n < 5) ", "");
    let folder =
        generated(&format!("{rules}{}", calls(&["sum(1)", "sum(9)"])), &[("solution.c", &right)]);
    assert_gets(&judged(&folder, &[("a.c", &right)]), "AC", "");
    let result = judged(&folder, &[("a.c", sum)]);
    assert_gets(&result, "RV", "a.c:3");
    assert_eq!(
        (&result["score"], &result["broken_rules"][0]["case"]),
        (&0.into(), &"secret/2".into())
    );
    assert_gets(&judged(&folder, &[("a.py", "def sum(n):\n    return n\n")]), "AC", "");
}

#[test]
fn mistakes_in_the_new_keys_have_a_line_and_a_fix() {
    for (text, phrase) in [
        ("[build]\nlanguages = ['c++']", "did you mean `cpp`?"),
        ("[build.flags]\npyton = ['-O']", "did you mean `python`?"),
        ("[build.flags]\nc = ['-Wall -Werror']", "give each its own quotes"),
        ("[build]\nflags = ['-Wall']", "a table"),
        ("[build]\nlanguages = []", "no language is allowed"),
        ("[build]\nmake = '../calc'", "path from the Makefile's folder"),
        ("[build]\nforbid = ['goto']", "`forbid` belongs under [rules]"),
        ("[rules]\npenalty = 150", "from 0 to 100"),
        ("[rules]\nleaks = 'forbidden'", "did you mean `forbid`?"),
        ("[judging]\nextract = '(a'", "not a regular expression"),
        ("[judging]\nignore = ['prompt']", "did you mean `prompts`?"),
    ] {
        let folder = problem(&format!("{text}\n{CASE}"), &[]);
        assert_says(&folder.run("generate ./p").failure(), &["problem.toml:3", phrase]);
    }
}

#[test]
fn verify_holds_solutions_to_the_rules_but_not_a_reference_in_another_language() {
    let rules = "[build]\nlanguages = ['c']\n[rules]\nforbid = ['goto', 'print']\n";
    let jumping = ONE.replace("puts", "goto on; on: puts");
    let files = [("solution.py", "print(1)\n"), ("submissions/rule_violation/a.c", &jumping)];
    let folder = generated(&format!("{rules}{CASE}"), &files);
    folder.run("verify ./p").success();
    folder.write("p/submissions/accepted/b.c", &jumping);
    assert_says(
        &folder.run("verify ./p").failure(),
        &["expected AC, got RV", "b.c:2: it uses `goto`"],
    );
}

#[test]
fn a_warning_that_only_the_optimiser_gives_fails_nobody_unless_the_course_optimises() {
    let beyond = "#include <stdio.h>\nint main(int count, char **words) {\n    int all[2] = {1, 1}, at = 2;\n    \
                  printf(\"%d\\n\", count > 5 ? all[at] : all[0]);\n    return !words;\n}\n";
    let folder = generated(&format!("[build.flags]\nc = ['-Wall', '-Werror']\n{CASE}"), &[]);
    assert_gets(&judged(&folder, &[("a.c", beyond)]), "AC", "");
    folder.edit("p/problem.toml", "'-Wall'", "'-O2', '-Wall'");
    assert_gets(&judged(&folder, &[("a.c", beyond)]), "CE", "array-bounds");
}
