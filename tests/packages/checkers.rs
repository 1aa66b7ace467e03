//! Checkers in both conventions, and problems with several passes.

use predicates::str::contains;

use crate::support::{Folder, installed, json};
use crate::{
    SUM, TESTLIB_CHECKER, TESTLIB_INTERACTOR, VERSION_2025, add_case, assert_says, cases, judged,
    script, verdicts,
};

/// One of our own problems in `p/`, with one case, `1 2`, and these keys under `[judging]`.
pub fn own_problem(judging: &str) -> Folder {
    let folder = Folder::new();
    let manifest = format!(
        "version = 1\ntitle = \"Sum\"\n[limits]\ntime = \"5s\"\nmemory = \"256MiB\"\n\
         [judging]\n{judging}\n[[cases]]\nname = \"secret/1\"\ninput = \"1 2\\n\"\nanswer = \"3\\n\"\n"
    );
    folder.write("p/problem.toml", manifest).write("sum.c", SUM);
    for said in ["4", "9", "words"] {
        folder.write(said, script(&format!("echo {said}")));
    }
    folder
}

pub const CHECKER: &str = r#"checker = { path = "checker.c", convention = "testlib" }"#;
pub const INTERACTOR: &str = r#"interactor = { path = "interactor.c", convention = "testlib" }"#;

#[test]
fn a_kattis_checker_gets_its_files_and_flags_and_gives_its_reason() {
    let folder = Folder::new();
    folder.write("p/problem.yaml", "validation: custom\nvalidator_flags: one\n");
    folder.write("p/data/secret/testdata.yaml", "output_validator_flags: two");
    let checker = r#"echo $(cat "$1" "$2" -) $4 $5 > "${3}judgemessage.txt"; exit 43"#;
    folder.write("p/output_validators/a/run", script("exit 42"));
    folder.write("p/output_validators/b/build", script("cp source run"));
    folder.write("p/output_validators/b/source", script(checker));
    add_case(&folder, "secret/1", "input\n", "answer\n");
    folder.write("candidate", script("echo output"));
    let results = judged(&folder, "p candidate --time-limit 5s");
    assert_eq!(verdicts(&results), "WA");
    assert_says(&results[0], "input answer output one two");
}

#[test]
fn a_checker_that_fails_in_any_way_is_a_judge_error() {
    let folder = Folder::new();
    let yaml = format!("{VERSION_2025}limits: {{time_limit: 5, validation_time: 0.1}}");
    folder.write("p/problem.yaml", yaml).write("candidate", script(""));
    folder.write("p/output_validator/run", script(r#". "./$1""#));
    let failures = [
        ("exit 0", "status 0, where 42 accepts"),
        ("echo oops >&2; kill -ABRT $$", "it said: oops"),
        ("while :; do :; done", "CPU time"),
        ("touch $3/nextpass.in; exit 42", "asks for another pass"),
        ("touch $3/nextpass.in; exit 43", "yet wrote nextpass.in"),
    ];
    for (number, (commands, _)) in failures.iter().enumerate() {
        add_case(&folder, &format!("secret/{number}"), commands, "");
    }
    let result = judged(&folder, "p candidate").remove(0);
    assert_eq!(verdicts(cases(&result)), "JE JE JE JE JE");
    cases(&result).iter().zip(failures).for_each(|(case, (_, words))| assert_says(case, words));
    assert!(result["score"].is_null());
}

#[test]
fn a_checker_cannot_reach_the_package() {
    let folder = Folder::new();
    folder.write("p/problem.yaml", VERSION_2025).write("candidate", script(""));
    let private = folder.join("p/problem.yaml").display().to_string();
    let checker = format!("cat {private} || echo changed >> {private} || exit 42; exit 43");
    folder.write("p/output_validator/run", script(&checker));
    add_case(&folder, "secret/1", "", "");
    assert_eq!(verdicts(&judged(&folder, "p candidate --time-limit 5s")), "AC");
    assert_eq!(verdicts(&judged(&folder, "p candidate --time-limit 5s --isolation none")), "WA");
}

#[test]
fn a_pass_gets_the_checker_s_input_and_none_of_the_last_one_s_files() {
    let folder = Folder::new();
    folder.write("p/problem.yaml", format!("{VERSION_2025}type: multi-pass"));
    let checker = r#"
        if [ ! -e $3/seen ]; then touch $3/seen; echo decode $(cat) > $3/nextpass.in; exit 42; fi
        [ ! -e $3/nextpass.in ] && cmp -s - $2 && exit 42
        exit 43"#;
    folder.write("p/output_validator/run", script(checker));
    add_case(&folder, "secret/1", "encode abc\n", "abc\n");
    folder.write("honest", script("read step text; echo $text | tr abcxyz xyzabc"));
    folder.write(
        "cheat",
        script("read step text; [ $step = encode ] && echo $text > kept || cat kept; :"),
    );
    let results = judged(&folder, "p honest cheat --time-limit 5s");
    assert_eq!(verdicts(&results), "AC WA");
    assert_says(&results[1], "in pass 2");
}

#[test]
fn our_own_problem_may_have_a_testlib_checker_and_interactor() {
    if !installed("gcc") {
        return;
    }
    for judging in [CHECKER.to_owned(), format!("{CHECKER}\n{INTERACTOR}")] {
        let folder = own_problem(&judging);
        folder.write("p/checker.c", TESTLIB_CHECKER).write("p/interactor.c", TESTLIB_INTERACTOR);
        folder.run("generate p").success();
        let results = judged(&folder, "p sum.c 4 9 words");
        assert_eq!(verdicts(&results), "AC AC WA PE", "{judging}");
        assert_says(&results[2], "secret/1: 9 is far off");
    }
}

#[test]
fn a_testlib_interactor_s_output_is_the_next_pass_s_input() {
    if !installed("gcc") {
        return;
    }
    let folder = own_problem(&format!("{CHECKER}\n{INTERACTOR}\npasses = 2"));
    folder.write("p/checker.c", TESTLIB_CHECKER).write("p/interactor.c", TESTLIB_INTERACTOR);
    folder.run("generate p").success();
    assert_says(&judged(&folder, "p sum.c")[0], "in pass 2, 5 is far off");
}

#[test]
fn an_exception_in_a_testlib_checker_is_not_a_wrong_answer() {
    if !installed("python3") {
        return;
    }
    let folder = own_problem(&CHECKER.replace(".c", ".py"));
    folder.write("p/checker.py", "import sys\nint(open(sys.argv[2]).read())\n");
    folder.run("generate p").success();
    assert_eq!(verdicts(&judged(&folder, "p 4 words")), "AC JE");
}

#[test]
fn a_checker_s_run_may_be_a_link_to_what_its_build_makes() {
    let folder = Folder::new();
    folder.write("p/problem.yaml", VERSION_2025).write("candidate", script(""));
    add_case(&folder, "secret/1", "", "");
    let build = "printf '#!/bin/sh\\nexit 42\\n' > made; chmod +x made";
    folder.write("p/output_validator/build", script(&format!("{build}; ln -s made run")));
    assert_eq!(verdicts(&judged(&folder, "p candidate --time-limit 5s")), "AC");
    folder.write("p/output_validator/build", script(build));
    std::os::unix::fs::symlink("made", folder.join("p/output_validator/run")).unwrap();
    assert_eq!(verdicts(&judged(&folder, "p candidate --time-limit 5s")), "AC");
}

#[test]
fn a_validator_sees_the_source_and_keeps_its_two_messages_apart() {
    if !installed("gcc") {
        return;
    }
    let folder = Folder::new();
    folder.write("p/problem.yaml", format!("{VERSION_2025}limits: {{time_limit: 5}}"));
    let checker = r#"{ ls *.c; echo sought; seq 9; } > $3/judgemessage.txt
        echo 'try again' > $3/teammessage.txt; exit 43"#;
    folder.write("p/output_validator/run", script(checker));
    add_case(&folder, "sample/1", "1 2\n", "");
    folder.write("p/data/sample/1.interaction", "<1 2\n>3\n");
    folder.write("p/submissions/wrong_answer/sum.c", SUM);
    folder.write("p/submissions/submissions.yaml", "wrong_answer: {message: sought}");
    let result = judged(&folder, "p p/submissions/wrong_answer/sum.c").remove(0);
    assert_says(&result, "sum.c | …");
    let evidence = &cases(&result)[0]["evidence"];
    assert_eq!(evidence["team_message"], "try again");
    assert_eq!(evidence["shown"]["interaction"], "<1 2\n>3");
    folder.run("verify p").success();
    folder.edit("p/submissions/submissions.yaml", "sought", "try again").run("verify p").code(1);
}

#[test]
fn a_static_validator_has_its_share_of_the_points() {
    if !installed("gcc") {
        return;
    }
    let folder = Folder::new();
    folder
        .write("p/problem.yaml", format!("{VERSION_2025}type: scoring\nlimits: {{time_limit: 5}}"));
    let keys = "static_validation_score: 30\nstatic_validator_args: [TODO]";
    folder.write("p/data/secret/test_group.yaml", keys);
    folder.write(
        "p/static_validator/run",
        script("[ $1 = c ] && ! grep -q $4 $2 && exit 42; exit 43"),
    );
    add_case(&folder, "secret/1", "1 2\n", "3\n");
    folder.write("tidy.c", SUM).write("untidy.c", format!("{SUM} // TODO"));
    let results = judged(&folder, "p tidy.c untidy.c");
    assert_eq!(verdicts(&results), "AC WA");
    assert_eq!([&results[0]["score"], &results[1]["score"]], [100, 70]);
    assert_says(&results[1], "static validation of secret");
}

#[test]
fn a_checker_s_points_count_in_each_group_of_a_case_and_fail_no_sample() {
    if !installed("python3") {
        return;
    }
    let folder = own_problem(r#"checker = { path = "checker.py", convention = "testlib" }"#);
    let group = |name: &str, points: u8| {
        format!(
            "[[groups]]\nname = '{name}'\npoints = {points}\ncases = ['secret/*']\nscoring = 'each'\n"
        )
    };
    let sample = "[[cases]]\nname = 'sample/1'\ninput = '1 1'\nanswer = '2'\n";
    let manifest = folder.read("p/problem.toml") + sample + &group("a", 80) + &group("b", 20);
    folder.write("p/problem.toml", manifest);
    folder.write("p/checker.py", "import sys\nprint('points 40', file=sys.stderr)\nsys.exit(7)\n");
    folder.run("generate p").success();
    let results = judged(&folder, "p 4");
    assert_eq!((verdicts(&results), &results[0]["score"]), ("AC".to_owned(), &50.into()));
}

#[test]
fn an_interactor_s_input_is_not_shown_and_it_takes_no_exit_status() {
    let folder = own_problem(INTERACTOR);
    folder.write("p/interactor.c", TESTLIB_INTERACTOR).edit(
        "p/problem.toml",
        "secret/1",
        "sample/1",
    );
    folder.run("generate p").success();
    assert_eq!(json(&folder.run("show p --json"))["samples"][0]["input"], "");
    folder.write("p/problem.toml", folder.read("p/problem.toml") + "exit_status = 2\n");
    folder.run("generate p").failure().stderr(contains("remove `exit_status`"));
}
