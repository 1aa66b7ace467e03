//! Arguments, files read and written, and exit statuses.

use crate::support::Folder;
use crate::{assert_gets, assert_says, generated, judged, problem, verdicts};

const COPY: &str = "import shutil, sys\ntry:\n    shutil.copyfile(*sys.argv[1:])\nexcept OSError:\n    sys.exit(1)\n";
const CASES: &str = r#"
[[cases]]
name = "sample/copy"
arguments = ["in.txt", "to/out.txt"]
files = { "in.txt" = "a\nb\n" }
writes = ["to/out.txt"]

[[cases]]
name = "secret/binary"
arguments = ["in.bin", "out.bin"]
files = { "in.bin" = { file = "blob" } }
writes = ["out.bin"]

[[cases]]
name = "secret/missing"
arguments = ["none", "out"]
exit_status = 1
"#;

fn copying() -> Folder {
    generated(CASES, &[("solution.py", COPY), ("blob", "\0\0\0\0 \r\n\u{1}")])
}

#[test]
fn written_files_and_exit_statuses_are_judged() {
    let folder = copying();
    assert_gets(&judged(&folder, &[("a.py", COPY)]), "AC", "3 cases");
    let idle = judged(&folder, &[("a.py", "pass")]);
    assert_gets(&idle, "WA", "it did not write the file to/out.txt");
    assert_eq!(idle["cases"][2]["message"], "it exited with status 0, not 1");

    // The exception at the missing file also gives status 1, and text mode loses the carriage return.
    let as_text =
        "import sys\ntext = open(sys.argv[1]).read()\nopen(sys.argv[2], 'w').write(text)\n";
    let result = judged(&folder, &[("a.py", as_text)]);
    assert!(["AC WA RTE", "AC PE RTE"].contains(&&*verdicts(&result)), "{result:#}");
    folder.write("a.py", as_text.replace("(text)", "(text[:2])"));
    let run = folder.run("judge ./p a.py").code(1);
    assert_says(&run, &["in to/out.txt, ", "arguments in.txt to/out.txt", "in.txt a b"]);
}

#[test]
fn what_the_reference_wrote_follows_the_case_s_files() {
    let folder = copying();
    folder.run("generate ./p --check").success();
    folder.write("p/blob", "other\n");
    assert_says(&folder.run("generate ./p --check").failure(), &["secret/binary", "stale"]);
    folder.run("generate ./p").success();
    assert!(folder.read("p/cases/secret/binary.writes").contains("other"));

    std::fs::remove_file(folder.join("p/cases/secret/binary.writes")).unwrap();
    assert_says(
        &folder.run("judge ./p p/solution.py").failure(),
        &["lacks the files", "kibitzer generate"],
    );
    folder.run("generate ./p").success();
    folder.edit("p/problem.toml", "writes = [\"out.bin\"]", "").run("generate ./p").success();
    assert!(!folder.join("p/cases/secret/binary.writes").exists());
}

#[test]
fn a_reference_that_disagrees_with_the_case_is_named() {
    for (old, new, phrase) in [
        ("exit_status = 1", "exit_status = 2", "exited with status 1, not 2"),
        ("writes = [\"out.bin\"]", "writes = [\"out.txt\"]", "did not write out.txt"),
        ("writes = [\"out.bin\"]", "writes = [\"../out\"]", "problem.toml:13"),
        ("exit_status = 1", "exit_status = 256", "from 0 to 255"),
    ] {
        let folder = problem(&CASES.replace(old, new), &[("solution.py", COPY), ("blob", "")]);
        assert_says(&folder.run("generate ./p").failure(), &[phrase]);
    }
}

#[test]
fn a_case_s_arguments_reach_the_reference_in_a_search() {
    let manifest = "[[cases]]\nname = 'sample/1'\ninput = '5'\narguments = [3]\n";
    let times = "import sys\nprint(int(input()) * int((sys.argv + ['1'])[1]))\n";
    let folder =
        generated(manifest, &[("solution.py", times), ("input.ctd", "INT(1, 9) NEWLINE\n")]);
    folder.write("right.py", "import sys\nprint(int(sys.argv[1]) * int(input()))\n");
    folder.run("explain ./p right.py --budget 5s").success();
}
