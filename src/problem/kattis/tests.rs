//! Loading Kattis packages.

use crate::base::{ByteSize, Comparison, TimeSpan, Tolerance};
use crate::problem::fixture::{problem, refusal};
use crate::problem::{Checking, Format, Problem, TimeRule};

const NEW: &str = "== problem.yaml\nproblem_format_version: 2025-09\n";

fn with_yaml(yaml: &str) -> Problem {
    problem(&format!("== cases secret/1\n== problem.yaml\n{yaml}"))
}

fn case_names(problem: &Problem) -> Vec<&str> {
    problem.cases.iter().map(|case| case.name.as_str()).collect()
}

#[test]
fn an_empty_problem_yaml_gives_the_legacy_defaults() {
    for yaml in ["", "# nothing\n", "limits:\n# memory: 1\n", "\u{feff}name: A\r\nlimits:\r\n"] {
        let problem = with_yaml(yaml);
        assert_eq!(problem.format, Format::KattisLegacy);
        assert_eq!(problem.limits.memory, ByteSize::mib(2048));
        assert_eq!(problem.time_rule.unwrap().multiplier, 5.0);
        assert!(!problem.language_allowances && !problem.bounds_checks);
    }
}

#[test]
fn reads_limits_and_names() {
    let problem = with_yaml(
        "problem_format_version: 2025-09\nname: {sv: Summa, en: Sum}\nlanguages: [python3, c]\n\
         limits: {memory: 64, output: 2, code: 4, time_resolution: 0.5,\n  \
         time_multipliers: {ac_to_time_limit: 3}}",
    );
    assert_eq!((problem.title.as_str(), problem.limits.output), ("Sum", ByteSize::mib(2)));
    assert_eq!(problem.limits.memory, ByteSize::mib(64));
    assert_eq!(problem.source_limit, Some(ByteSize::kib(4)));
    assert_eq!(problem.languages, ["python", "c"]);
    let rule = TimeRule { multiplier: 3.0, resolution: TimeSpan::millis(500) };
    assert_eq!(problem.time_rule, Some(rule));
}

#[test]
fn a_stated_time_limit_is_taken_from_the_yaml_then_the_ini_then_the_dotfile() {
    let mut files = "== cases secret/1\n".to_owned();
    for (file, millis) in [
        ("== .timelimit\n1.5\r\n", 1500),
        ("== domjudge-problem.ini\n; timelimit = 9\nTimeLimit = '2' ; seconds\n", 2000),
        ("== problem.yaml\nlimits: {time_limit: 3}\n", 3000),
    ] {
        files += file;
        let problem = problem(&files);
        assert_eq!((problem.limits.time, problem.time_rule), (TimeSpan::millis(millis), None));
    }
}

#[test]
fn cases_come_in_the_order_of_their_base_names() {
    let problem = problem("== cases secret/2 secret/10 secret/1-b secret/1 secret/1a/x sample/z");
    let order = ["sample/z", "secret/1", "secret/1-b", "secret/10", "secret/1a/x", "secret/2"];
    assert_eq!(case_names(&problem), order);
    assert!(problem.cases[0].sample && !problem.cases[1].sample);
}

#[test]
fn groups_add_their_flags_to_the_problem_s_and_pass_them_down() {
    let problem = problem(
        "== problem.yaml\nvalidator_flags: case_sensitive
        == cases sample/1 secret/a/1
        == data/secret/testdata.yaml
        output_validator_flags: float_relative_tolerance 1e-3
        input_validator_flags: {name: small, flags: n=5 m=2}
        == data/secret/a/testdata.yaml\non_reject: continue
        == input_validators/small.py\n== input_validators/wide.py\n== input_validators/a.ctd",
    );
    let flags =
        |tolerance| Comparison::Kattis { case_sensitive: true, space_sensitive: false, tolerance };
    let loose = Tolerance { absolute: None, relative: Some(1e-3) };
    assert_eq!(problem.cases[0].settings.comparison, Some(flags(None)));
    assert_eq!(problem.cases[1].settings.comparison, Some(flags(Some(loose))));
    let args =
        |validator: usize| problem.validators[validator].args_for(&problem.cases[1]).join(" ");
    assert_eq!([args(0), args(1)], ["n=5 m=2", ""]);
    assert_eq!(problem.grammars.len(), 1);
}

#[test]
fn a_case_has_its_own_arguments_and_files() {
    let problem = problem(&format!(
        "{NEW}constants: {{n: 7, eps: {{value: 0.5, tex: half}}}}
        == cases secret/1 secret/2
        == data/secret/test_group.yaml
        args: [\"{{{{n}}}}\", 007, a b]
        input_validator_args: {{check: [--strict]}}
        == data/secret/2.yaml\nargs: [own]\noutput_validator_args: [1e-6]
        == data/secret/2.files/deep/map.txt
        == input_validators/check.py\n{{{{eps}}}} {{{{eps.tex}}}}
        == output_validator/main.c"
    ));
    let [first, second] = &problem.cases[..] else { panic!("{:?}", case_names(&problem)) };
    assert_eq!(first.settings.args, ["7", "007", "a b"]);
    assert_eq!(second.settings.checker_args.as_deref().unwrap(), ["1e-6"]);
    assert_eq!(second.settings.files[0].0, "deep/map.txt");
    assert_eq!(problem.validators[0].args_for(second), ["--strict", "own"]);
    assert_eq!(problem.validators[0].program.read().unwrap().files[0].text().trim(), "0.5 half");
    assert!(matches!(problem.checking, Checking::Checkers(_)));
}

#[test]
fn names_what_it_does_not_use() {
    let problem = problem(
        "== problem.yaml\ncolour: red
        == cases secret/1 secret/ü invalid_input/1\n== data/secret/2.ans
        == input_validators/a.viva\n== output_validators/unused.c
        == submissions/accepted/a.out\n\x7fELF\0\0\0\x01\n== submissions/slow/a.c",
    );
    insta::assert_snapshot!(problem.skipped.join("\n"), @r"
    problem.yaml: the key `colour` is not supported
    input_validators/a.viva: VIVA validators are not supported
    output_validators/unused.c: problem.yaml lacks `validation: custom`
    data/invalid_input: only data/sample and data/secret are used
    data/secret/2.ans: an answer with no input
    data/secret/ü.in: the format allows only a-z, A-Z, 0-9, `_`, `.` and `-` in a name
    submissions/accepted/a.out: a compiled file, where the format has only sources
    submissions/slow/a.c: nothing says which verdict it should get
    ");
}

#[test]
fn tells_the_languages_that_an_extension_does_not() {
    let problem = problem(
        "== cases secret/1
        == submissions/accepted/a.py\n#!/usr/bin/env python2\nprint(1)
        == submissions/accepted/b.py\nif x: print x
        == submissions/accepted/c.py\n# print it\nprint ('print x')\n\"\"\"\nprint all\"\"\"
        == submissions/accepted/d.rb\n#!/usr/bin/ruby",
    );
    let languages = problem.submissions.iter().map(|one| one.program.language.as_deref());
    assert_eq!(
        languages.collect::<Vec<_>>(),
        [Some("python2"), Some("python2"), None, Some("ruby")]
    );
    assert_eq!(problem.reference.unwrap().name, "accepted/c.py");
}

#[test]
fn follows_links_that_stay_inside() {
    let problem = problem(
        "== cases secret/a/1\n== data/secret/b -> a
        == data/sample/1.in -> ../secret/a/1.in\n== data/sample/1.ans -> ../secret/a/1.ans",
    );
    assert_eq!(case_names(&problem), ["sample/1", "secret/a/1", "secret/b/1"]);
}

#[test]
fn refuses_a_broken_package_with_the_file_and_the_cause() {
    let scoring = format!("{NEW}type: scoring\n== data/secret/g/test_group.yaml\n");
    for (files, expected) in [
        ("== problem.yaml\nvalidaton: custom", "did you mean `validation`?"),
        ("== problem.yaml\nlimits: {memroy: 1}", "did you mean `memory`?"),
        ("== problem.yaml\nlimits:\n  memory: lots", "problem.yaml:2:11: "),
        ("== problem.yaml\nlimits: {memory: -1}", "-1 is not between"),
        ("== problem.yaml\ntime_limit: 1", "indent it under `limits:`"),
        ("== problem.yml\nname: p", "problem.yml: judges read only"),
        (&format!("{scoring}max_score: 110"), "the groups give 110 points"),
        ("== problem.yaml\nname: [", "problem.yaml:1:"),
        ("== problem.yaml\nproblem_format_version: 2031-01\nlimits: 7", "upgrade kibitzer"),
        ("== problem.yaml\ntype: submit-answer", "has no programs to judge"),
        ("== problem.yaml\nvalidation: custom", "but the package has none"),
        (
            "== problem.yaml\nvalidator_flags: float_tolerance",
            "problem.yaml: `float_tolerance` needs",
        ),
        ("== data/testdata.yaml\noutput_validator_flags: x", "data/testdata.yaml: the default"),
        ("== data/testdata.yaml\ngrading: custom", "there is no grader"),
        ("== .timelimit\n1,5", ".timelimit: `1,5` is not a time limit"),
        ("== data/secret/2.in", "data/secret/2.in: this input has no answer"),
        ("== data/secret/g/2.ans -> /", "2.ans: it leads out of the problem's folder"),
        ("== submissions/accepted/a/b.h -> ../../../..", "b.h: "),
        ("== data/secret/again -> .", "again: this link leads nowhere, or round in a circle"),
        (&scoring, "g/test_group.yaml: this group needs a whole number"),
        (&format!("{scoring}max_score: 1\nrequire_pass: secret/h"), "is not an earlier group"),
        (
            "== submissions/accepted/a.c\n== submissions/submissions.yaml\naccepted: {secert: {}}",
            "`secert` is no key, and matches no case",
        ),
    ] {
        let error = refusal(&format!("== cases secret/g/1\n{files}"));
        assert!(error.contains(expected), "{files}\n{error}");
    }
}

#[test]
fn domjudge_s_own_comparison_is_applied_or_refused() {
    let ini = "== cases secret/1\n== domjudge-problem.ini\n";
    let float = "special_compare='float'\nspecial_compare_args='float_absolute_tolerance 0.5'";
    let tolerance = Some(Tolerance { absolute: Some(0.5), relative: None });
    assert_eq!(
        problem(&format!("{ini}{float}")).cases[0].settings.comparison,
        Some(Comparison::Kattis { case_sensitive: false, space_sensitive: false, tolerance })
    );
    for line in ["special_compare = float", "special_compare = own", "special_run = boolfind"] {
        let (key, _) = line.split_once(' ').unwrap();
        assert!(refusal(&format!("{ini}{line}")).contains(&format!("`{key}` names")), "{line}");
    }
    let own =
        "special_compare = own\n== problem.yaml\nvalidation: custom\n== output_validators/a.c";
    assert!(matches!(problem(&format!("{ini}{own}")).checking, Checking::Checkers(_)));
    problem(&format!("{ini}special_compare = compare\nspecial_run = ''"));
}

#[test]
fn cases_that_bapctools_has_yet_to_generate_are_missed() {
    let yaml = "== generators/generators.yaml
        data:
          secret:
            data:
              - small: gen.py 1
              - big: {data: {random: {generate: gen.py 9, count: 2}}}
        == cases secret/1-small secret/2-big/random-1";
    assert!(refusal(yaml).contains("describes 3 secret cases, but data/ has 2"));
    assert_eq!(problem(&format!("{yaml} secret/2-big/random-2")).cases.len(), 3);
}
