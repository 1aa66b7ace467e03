//! What students are shown depends on secret cases only through their verdicts.

use regex::Regex;

use crate::support::{Folder, installed};

/// Right on the sample. On any other input it fails in a way that spells the input out: in its
/// output, its error output, its exit status, and the line on which it crashes.
const SPIES: [(&str, &str); 3] = [
    (
        "prints.py",
        "import sys\nn = int(input())\nprint(n, file=sys.stderr)\nprint(2 if n == 1 else -n)\n",
    ),
    ("exits.py", "n = int(input())\nif n > 1: raise SystemExit(n)\nprint(2)\n"),
    (
        "crashes.c",
        "#include <stdio.h>\nint main(void) {\n  static int a[2]; volatile int n, zero = 0;\n\
         scanf(\"%d\", (int *)&n);\n  if (n == 17) return n / zero;\n\
         if (n == 29) return *(volatile int *)(long)zero;\n  if (n > 1) return a[n * 99999999L];\n\
         puts(\"2\");\n}\n",
    ),
];

/// Every file that a student gets when `secrets` are the secret inputs, without timings.
fn shown_with(secrets: [u8; 2]) -> Vec<String> {
    let folder = Folder::new();
    folder.write("double/sample/1.in", "1\n").write("double/sample/1.ans", "2\n");
    for n in secrets {
        folder.write(&format!("double/secret/{n}.in"), format!("{n}\n"));
        folder.write(&format!("double/secret/{n}.ans"), format!("{}\n", 2 * n));
    }
    SPIES.iter().for_each(|(name, source)| _ = folder.write(&format!("class/{name}"), source));
    folder
        .run("grade class --problem double --out marks --explain --hints mend --budget 1s")
        .success();
    assert!(folder.read("marks/index.html").contains(&format!("-{}", secrets[0])));
    let varying = Regex::new(r"\d+ ms, [\d.]+ \w+|nonce[-=]\S+").unwrap();
    let shown = SPIES.iter().flat_map(|(name, _)| {
        folder.run(&format!("judge double class/{name} --gradescope g.json")).code(1);
        let student = name.split('.').next().unwrap();
        [folder.read(&format!("marks/feedback/{student}.html")), folder.read("g.json")]
    });
    shown.map(|text| varying.replace_all(&text, "").into_owned()).collect()
}

#[test]
fn other_secret_cases_with_the_same_verdicts_give_the_same_pages() {
    if !installed("gcc") || !installed("python3") {
        return;
    }
    for (one, other) in shown_with([17, 41]).into_iter().zip(shown_with([29, 53])) {
        assert_eq!(one, other);
    }
}

#[test]
fn an_interactors_input_and_its_words_to_the_judges_stay_hidden_on_a_sample() {
    if !installed("python3") {
        return;
    }
    let interactor = "import sys\nprint('guess', flush=True)\ninput()\n\
        open(sys.argv[3] + '/judgemessage.txt', 'w').write('it was hidden-number')\n\
        open(sys.argv[3] + '/teammessage.txt', 'w').write('not that one')\nsys.exit(43)\n";
    let folder = Folder::new();
    folder.write("p/problem.yaml", "name: Guess\nvalidation: custom interactive\n");
    folder.write("p/output_validators/v/v.py", interactor);
    for case in ["sample/1", "secret/1"] {
        folder.write(&format!("p/data/{case}.in"), "hidden-seed\n");
        folder.write(&format!("p/data/{case}.ans"), "");
    }
    folder.write("p/data/sample/1.interaction", "<guess\n>model reply\n");
    folder.write("class/ann.py", "input()\nprint(5, flush=True)\n");
    folder.run("grade class --problem ./p --out marks --explain --time-limit 5s").success();
    folder.run("judge ./p class/ann.py --gradescope g.json --time-limit 5s").code(1);
    for shown in ["marks/feedback/ann.html", "g.json"].map(|file| folder.read(file)) {
        assert!(!shown.contains("hidden-"), "{shown}");
        assert!(shown.contains("not that one") && shown.contains("model reply"), "{shown}");
    }
    let report = folder.read("marks/index.html");
    assert!(report.contains("hidden-number") && report.contains("hidden-seed"));
}
