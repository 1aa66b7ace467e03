//! What a build depends on, and builds that share a compiler or a sandbox.

use crate::support::{Folder, installed};
use crate::{TIERS, adding, codes, judged};

#[test]
fn a_library_header_that_comes_or_changes_is_noticed() {
    if !installed("gcc") {
        return;
    }
    let (folder, library) = (adding(), Folder::new());
    let path = library.path().display();
    folder.write("problems/.keep", "").write("cases/.keep", "");
    folder.write(
        "languages.toml",
        format!("version = 1\n[c]\nflags = ['-isystem', '{path}']\nreads = ['{path}']\n"),
    );
    folder.write(
        "a.c",
        "#include <course/all.h>\nint puts(const char *);\nint main() { puts(ANSWER); }",
    );
    assert_eq!(codes(&judged(&folder, "./p a.c")), ["CE"]);
    for (answer, verdict) in [(4, "WA"), (3, "AC")] {
        library.write("course/all.h", format!("#define ANSWER \"{answer}\"\n"));
        assert_eq!(codes(&judged(&folder, "./p a.c")), [verdict]);
    }
}

#[test]
fn sources_compiled_together_stay_apart() {
    if !installed("javac") || !installed("python3") {
        return;
    }
    let folder = adding();
    // The folder's name makes these sources new to the cache that the tests share.
    let salt = folder.path().display().to_string();
    let java = |rest: &str| {
        format!(
            "class Main {{ public static void main(String[] a) {{ System.out.println(Helper.N); }} }} {rest} // {salt}"
        )
    };
    let helpers = [
        "class Helper { static int N = 3; }",
        "",
        "class Helper { static int N = 4; }",
        "interface Helper { int N = 3; }",
    ];
    let scripts = ["print(3)", "print(", "print(4)", "import sys; print(3); sys.exit()"];
    for (index, (helper, script)) in helpers.into_iter().zip(scripts).enumerate() {
        folder.write(&format!("java/{index}/Main.java"), java(helper));
        folder.write(&format!("python/{index}/a.py"), format!("# {salt}\n{script}\n"));
    }
    for class in ["java", "python"] {
        let all = judged(&folder, &format!("./p {class}"));
        assert_eq!(codes(&all), ["AC", "CE", "WA", "AC"], "{all:#?}");
    }
}

#[test]
fn programs_that_share_a_sandbox_see_nothing_of_each_other() {
    if !installed("gcc") {
        return;
    }
    let folder = adding();
    let looking = |own: u8| {
        format!(
            r#"#include <dirent.h>
            #include <libgen.h>
            #include <stdio.h>
            int entries(const char *path) {{ int n = -2; for (DIR *d = opendir(path); readdir(d);) n++; return n; }}
            int main(int count, char **words) {{
                printf("%d", entries(".") + entries(dirname(words[0])) + {own});
                fopen("left", "w");
            }}"#
        )
    };
    folder.write("a.c", looking(2)).write("b.c", looking(5)).write("c.c", looking(2) + "\n");
    for tier in TIERS {
        let all = judged(&folder, &format!("./p a.c b.c c.c -j1 --isolation {tier}"));
        assert_eq!(codes(&all), ["AC", "WA", "AC"], "{all:#?}");
    }
}

#[test]
fn a_warning_that_only_the_optimiser_finds_rejects_nothing() {
    if !installed("gcc") {
        return;
    }
    let folder = Folder::new();
    let manifest = "version = 1\ntitle = 'q'\n[limits]\ntime = '1s'\nmemory = '64MiB'\n[build.flags]\nc = ['-Wall', '-Werror']\n";
    let unset = "#include <stdio.h>
        int main(void) { int n, last; while (scanf(\"%d\", &n) == 1) last = n; printf(\"%d\", last + 1); return 0; }";
    folder
        .write("problems/q/problem.toml", manifest)
        .write("cases/q/secret/1.in", "1 2\n")
        .write("cases/q/secret/1.ans", "3\n")
        .write("unset.c", unset)
        .write("unused.c", unset.replace("int n,", "int unused, n,"));
    assert_eq!(codes(&judged(&folder, "q unset.c unused.c")), ["AC", "CE"]);
    folder.edit("problems/q/problem.toml", "'-Wall'", "'-Wall', '-O2'");
    assert_eq!(codes(&judged(&folder, "q unset.c")), ["CE"]);
}
