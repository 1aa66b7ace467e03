//! Groups with their own constraints.

use crate::{assert_says, generated, problem};

const GROUPS: &str = r#"
[[groups]]
name = "small"
points = 30
cases = ["secret/small-*"]
grammar = "small.ctd"

[[groups]]
name = "even"
points = 70
cases = ["secret/*"]
validator_args = [2]

[[cases]]
name = "secret/small-1"
input = "4"

[[cases]]
name = "secret/large"
input = "400"
"#;

const FILES: [(&str, &str); 3] = [
    ("small.ctd", "INT(1, 9) NEWLINE\n"),
    (
        "validator.py",
        "import sys\nassert int(input()) % int((sys.argv + [1])[1]) == 0, 'not a multiple'\n",
    ),
    ("solution.py", "print(input())\n"),
];

#[test]
fn generate_refuses_a_case_that_breaks_its_group_s_constraints() {
    for (old, new, phrase) in
        [("\"4\"", "\"40\"", "`small`"), ("\"400\"", "\"401\"", "not a multiple")]
    {
        let folder = problem(&GROUPS.replace(old, new), &FILES);
        assert_says(&folder.run("generate ./p").failure(), &["constraints of the group", phrase]);
    }
}

#[test]
fn verify_holds_every_case_to_its_groups() {
    let folder = generated(GROUPS, &FILES);
    let run = folder.run("verify ./p").success();
    assert!(!crate::support::stdout(&run).contains("small.ctd"), "it is in use");
    folder.write("p/cases/secret/small-2.in", "12\n").write("p/cases/secret/small-2.ans", "12\n");
    assert_says(&folder.run("verify ./p").failure(), &["secret/small-2", "the group `small`"]);

    let folder = generated(GROUPS, &FILES);
    folder.write("p/small.ctd", "INT(1, 3) NEWLINE\n");
    assert_says(&folder.run("verify ./p").failure(), &["secret/small-1"]);
}

#[test]
fn a_case_is_drawn_from_its_group_s_grammar() {
    let manifest = "[[groups]]\nname = 'small'\npoints = 1\ncases = ['secret/*']\ngrammar = 'small.ctd'\n\
                    [[cases]]\nname = 'secret/a'\ndraw = 'large'\n";
    let files = [
        ("input.ctd", "INT(1, 1000000) NEWLINE\n"),
        ("small.ctd", "INT(3, 3) NEWLINE\n"),
        FILES[2],
    ];
    assert_eq!(generated(manifest, &files).read("p/cases/secret/a.in"), "3\n");
}
