//! Sources as students save and name them.

use predicates::str::contains;

use crate::support::{installed, json};
use crate::{SUM, adding, assert_verdict, judged};

#[test]
fn any_encoding_compiles_and_is_shown_correctly() {
    if !installed("gcc") {
        return;
    }
    let text = "int main() {\r\n  return missing; // 骑士移动\r\n}\r\n";
    type Saver = fn(&str) -> Vec<u8>;
    let savers: [Saver; 3] = [
        |text| encoding_rs::GBK.encode(text).0.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for save in savers {
        let folder = adding();
        folder.write("bad.c", save(text)).write("good.c", save(&format!("// 骑士\r\n{SUM}")));
        folder.run("judge p good.c").success();
        folder
            .run("judge p bad.c")
            .code(1)
            .stdout(contains("bad.c:2:"))
            .stdout(contains("// 骑士移动"));
    }
}

#[test]
fn only_python_has_a_line_that_names_its_coding() {
    if !installed("g++") {
        return;
    }
    let folder = adding();
    folder.write("a.cpp", format!("#include <cstdio> // coding: week 3\n{SUM}"));
    folder.run("judge p a.cpp").success();
}

#[test]
fn any_file_name_compiles() {
    if !installed("g++") {
        return;
    }
    let folder = adding();
    for name in ["骑士 (1).CPP", "-o.cpp", "@list.cpp", "{program} $(x).cc"] {
        folder.write(name, SUM).kibitzer().args(["judge", "p", "--", name]).assert().success();
    }
}

#[test]
fn a_java_entry_point_is_found_whatever_the_file_is_called() {
    if !installed("javac") {
        return;
    }
    let text = "package hw;\nclass Helper {}\npublic class Knight {\n  public static void main(String[] a) { System.out.println((new int[2])[2]); }\n}\n";

    assert_verdict(&judged(adding().write("homework (1).java", text), "p ."), "RTE", "line 4");
}

#[test]
fn a_header_beside_the_source_is_taken_but_a_linked_one_is_not() {
    if !installed("gcc") {
        return;
    }
    let folder = adding();
    folder
        .write("own.h", SUM)
        .write("a.c", "#include \"own.h\"\n")
        .write("b.c", "#include \"alias.h\"\n");
    std::os::unix::fs::symlink("own.h", folder.join("alias.h")).unwrap();
    assert_verdict(&judged(&folder, "p a.c"), "AC", "");
    assert_verdict(&judged(&folder, "p b.c"), "CE", "alias.h");
}

#[test]
fn online_judge_is_defined_and_newer_cpp_is_accepted() {
    if !installed("g++") {
        return;
    }
    let text =
        format!("#ifdef ONLINE_JUDGE\ntemplate <class T> concept Any = true;\n{SUM}#endif\n");
    assert_verdict(&judged(adding().write("a.cpp", text), "p a.cpp"), "AC", "");
}

#[test]
fn a_missing_or_broken_compiler_is_never_a_compile_error() {
    let folder = adding();
    let missing = folder
        .kibitzer()
        .args(["judge", "p", "sum.c", "--json"])
        .env("PATH", folder.path())
        .assert()
        .code(3);
    assert_verdict(&json(&missing)["results"][0], "JE", "apt install gcc");
    assert!(json(&missing)["results"][0]["score"].is_null());

    if installed("gcc") {
        folder.write("problems/.keep", "").write("cases/.keep", "");
        folder.write("languages.toml", "version = 1\n[c]\nflags = ['--nonsense']\n");
        assert_verdict(&judged(&folder, "./p sum.c"), "JE", "does not work here");
    }
}

#[test]
fn a_workspace_adds_a_language_and_hears_of_its_mistakes() {
    let folder = adding();
    folder
        .write("problems/.keep", "")
        .write("cases/.keep", "")
        .write("a.sh", "read a b; echo $((a + b))\n");
    folder.run("judge ./p a.sh").code(2).stderr(contains("languages.toml"));
    folder.write("languages.toml", "\u{feff}version = 1\r\n[shell]\r\nextensions = ['sh']\r\nrun = ['sh', '{folder}/{entry}']\r\n");
    assert_verdict(&judged(&folder, "./p a.sh"), "AC", "");
    folder
        .edit("languages.toml", "run =", "rnu =")
        .run("judge ./p a.sh")
        .code(2)
        .stderr(contains("languages.toml:4:1"));
    folder
        .write("languages.toml", "version = 2\n")
        .run("judge ./p a.sh")
        .code(2)
        .stderr(contains("newer kibitzer"));
}

#[test]
fn a_precompiled_header_changes_no_meaning() {
    if !installed("g++") {
        return;
    }
    let folder = adding();
    let plain = |number| format!("#include <utility>\n#include <cassert>\n// {number}\n{SUM}");
    (0..5).for_each(|number| _ = folder.write(&format!("class/{number}.cpp"), plain(number)));
    let asserting = "#include <utility>\n#include <cassert>\n#include <stdio.h>\nint main() { assert(0); puts(\"3\"); }\n";
    folder
        .write("class/5.cpp", format!("#define NDEBUG\n{asserting}"))
        .write("class/6.cpp", asserting);
    let judge = |arguments: &[&str]| {
        folder.kibitzer().env("KIBITZER_CACHE_DIR", folder.join("cache")).args(arguments).assert()
    };
    let headers =
        || std::fs::read_dir(folder.join("cache/entries-v1/headers")).map_or(0, Iterator::count);

    judge(&["judge", "p", "class/6.cpp"]).code(1);
    assert_eq!(headers(), 0, "one file does not wait for a header");
    let document = json(&judge(&["judge", "p", "class", "--json"]));
    let verdicts: Vec<_> =
        document["results"].as_array().unwrap().iter().map(|result| &result["verdict"]).collect();
    assert_eq!(verdicts, ["AC", "AC", "AC", "AC", "AC", "AC", "RTE"]);
    assert_eq!(headers(), 1);
}

#[test]
fn a_checked_build_stops_every_overrun_by_one() {
    if !installed("g++") {
        return;
    }
    let statements = [
        "points[n] = {1, 2}",
        "pairs[n] = std::make_pair(1, 2)",
        "local[n] = {1, 2}",
        "total = std::max(numbers[n], total)",
        "std::swap(grid[1][n], total)",
        "list[n] = 1",
        "grid[n][0] = 1",
        "scanf(\"%d\", &numbers[n])",
        "std::fill(&list[0], &list[n + 1], 1)",
        // These are all within the rules.
        "std::fill(&numbers[0], &numbers[n], 1), sized[n - 1] = names[1][\"x\"] + text[n]",
        "std::fill(grid[0], grid[n], 1), std::fill(&grid[0][0], &grid[n][0], 1)",
        "std::fill(&list[0], &list[n], 1), std::fill(&none[0], &none[0], 1)",
        "std::fill(&sized[0], &sized[n], 1), std::fill(&text[0], &text[n], 1), *&names[0][\"x\"] = 1",
    ];
    let mut text = String::from(
        "#include <cstdio>\n#include <map>\n#include <string>\n#include <vector>
        struct Point { int x, y; } points[10]; std::pair<int, int> pairs[10]; int numbers[10], grid[10][10];
        int main() { int which, n, total = 0; scanf(\"%d %d\", &which, &n); int sized[n]; std::pair<int, int> local[10];
        std::vector<int> list(10), none; std::map<std::string, int> names[2]; std::string text(10, 'x');\n",
    );
    let manifest = String::from(
        "version = 1\ntitle = 'p'\n[limits]\ntime = '1s'\nmemory = '64MiB'\n[judging]\nbounds_checks = true\n",
    );
    let folder = adding();
    for (which, statement) in statements.iter().enumerate() {
        text += &format!("if (which == {which}) {statement};\n");
        folder.write(&format!("cases/q/secret/{which:02}.in"), format!("{which} 10\n"));
        folder.write(&format!("cases/q/secret/{which:02}.ans"), "");
    }
    folder.write("problems/q/problem.toml", manifest).write("a.cpp", text + "}\n");
    let result = judged(&folder, "q a.cpp --all");
    let (overruns, legal) = result["cases"].as_array().unwrap().split_at(9);
    for (which, case) in overruns.iter().enumerate() {
        assert_verdict(case, "RTE", &format!("line {}", which + 8));
        assert_verdict(case, "RTE", "holds 10");
    }
    legal.iter().for_each(|case| assert_verdict(case, "AC", ""));
}

#[test]
fn habits_from_other_judges_are_accepted() {
    let programs = [
        ("gcc", "a.c", "inline int f(int n) { return n < 2 ? 1 : f(n - 1) + f(n - 2); }
            int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", f(a + b)); }"),
        ("python3", "a.py", "from resource import *\nsetrlimit(RLIMIT_STACK, (2**29, getrlimit(RLIMIT_STACK)[1]))
print(len(str(10**5000)) - 4998)"),
        ("javac", "A.java", "class Solver { static void main() { System.out.println(3); } }
            class A { public static void main(String[] a) { if (Boolean.getBoolean(\"ONLINE_JUDGE\")) Solver.main(); } }"),
    ];
    for (_, name, text) in programs.into_iter().filter(|(compiler, ..)| installed(compiler)) {
        let arguments = format!("p {name} --memory-limit 1024GiB");
        assert_verdict(&judged(adding().write(name, text), &arguments), "AC", "");
    }
}

#[test]
fn every_command_takes_a_program_of_several_files() {
    if !["gcc", "python3", "javac"].into_iter().all(installed) {
        return;
    }
    let folder = adding();
    for (path, text) in [
        ("class/c/src/main.c", "#include \"say.h\"\nint main(void) { say(); }\n"),
        (
            "class/c/src/say.c",
            "#include <stdio.h>\nvoid say(void) { puts(\"3\"); }\nint main(void) {}\n",
        ),
        ("class/c/include/say.h", "void say(void);\n"),
        ("class/j/App.java", "class App { public static void main(String[] a) { io.Say.it(); } }"),
        (
            "class/j/io/Say.java",
            "package io; public class Say { public static void it() { System.out.println(3); }
            public static void main(String[] a) {} }",
        ),
        ("class/py/run.py", "from parts.say import it\nit()\n"),
        ("class/py/parts/say.py", "def it(): print(3)\n"),
        ("class/py/test_say.py", "import unittest\n"),
    ] {
        folder.write(path, text);
    }
    let entries = "class/c/src/main.c class/j/App.java class/py/run.py";
    let document = json(&folder.run("judge p class --json").success());
    let names = document["results"].as_array().unwrap().iter().map(|it| it["candidate"].as_str());
    assert_eq!(names.flatten().collect::<Vec<_>>().join(" "), entries);
    folder.run(&format!("snapshot p {entries} --accept")).success();
    assert!(folder.read("p/snapshots/App.java.snap").contains("AC 1\n| 3"));
    folder.write("class/py/unused.py", "def f(): pass\n");
    folder.run("judge p class/py --gradescope g.json").success();
    let marks = json(&folder.run("grade class --problem p --out marks --json").success());
    let scores = marks["students"].as_array().unwrap().iter().map(|it| it["score"].as_f64());
    assert_eq!(Vec::from_iter(scores), [Some(100.0); 3]);
}
