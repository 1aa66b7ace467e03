//! Output that counts as right although it differs from the answer.

use crate::checkers::own_problem;
use crate::support::{Folder, installed, json};
use crate::{assert_says, judged, verdicts};

fn adder(prompt: &str, result: &str) -> String {
    format!("a, b = map(int, input({prompt:?}).split())\nprint({result})\n")
}

#[test]
fn prompts_are_ignored_with_a_solution_or_without_one() {
    if !installed("python3") {
        return;
    }
    let folder = own_problem(r#"ignore = ["prompts", "case"]"#);
    folder.edit("p/problem.toml", r#"answer = "3\n""#, r#"answer = "Enter two numbers: Sum: 3\n""#);
    folder.write("typo.py", adder("Entr 2 numbers> ", "'SUM:', a + b"));
    folder.write("silent.py", adder("", "'Sum:', a + b"));
    folder.write("wrong.py", adder("Sum: 3", "")).write("bare.py", adder("Numbers: ", "a + b"));
    for _ in ["without", "with"] {
        folder.run("generate p").success();
        assert_eq!(verdicts(&judged(&folder, "p typo.py silent.py bare.py")), "AC AC WA");
        folder.write("p/solution.py", adder("Enter two numbers: ", "'Sum:', a + b"));
    }
    assert_eq!(verdicts(&judged(&folder, "p wrong.py")), "WA");
}

#[test]
fn only_what_the_pattern_captures_is_compared() {
    let folder = own_problem(r"extract = '(\d+)'");
    folder.write("wordy", crate::script("echo The sum is 3.")).run("generate p").success();
    let results = judged(&folder, "p wordy 4 words");
    assert_eq!(verdicts(&results), "AC WA WA");
    assert_says(&results[2], "nothing in the output matches");
}

#[test]
fn a_program_saved_in_its_answers_legacy_encoding_passes() {
    if !installed("gcc") {
        return;
    }
    let folder = Folder::new();
    let saved = |text: &str| encoding_rs::GBK.encode(text).0.into_owned();
    let program = |word| {
        saved(&format!(
            "#include <stdio.h>\nint main(void) {{ char s[9]; scanf(\"%8s\", s); printf(\"%s {word}\", s); }}"
        ))
    };
    folder.write("p/1.in", saved("七\n")).write("p/1.out", saved("七 是素数\n"));
    folder.write("right.c", program("是素数")).write("wrong.c", program("不是素数"));
    assert_eq!(verdicts(&judged(&folder, "p right.c wrong.c")), "AC WA");
}

#[test]
fn a_class_is_judged_again_when_the_solution_s_prompts_change() {
    if !installed("python3") {
        return;
    }
    let folder = own_problem(r#"ignore = ["prompts"]"#);
    folder.edit("p/problem.toml", r#"answer = "3\n""#, r#"answer = "Numbers: 3\n""#);
    folder.write("class/ann.py", adder("", "a + b"));
    for (solution, mark) in
        [(adder("Numbers: ", "a + b"), 100), (adder("", "'Numbers:', a + b"), 0)]
    {
        folder.write("p/solution.py", solution).run("generate p").success();
        let class = json(&folder.run("grade class --problem ./p --out marks --json"));
        assert_eq!(class["students"][0]["results"][0]["score"], mark, "{class}");
    }
}
