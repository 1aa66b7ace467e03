//! The build modes and the problem's rules, with the real sandbox and GCC.

use super::*;
use crate::base::{BuildRules, ByteSize, Limits, SourceFile};
use crate::problem::Data;

/// `None`, after saying so, where GCC or the tier is missing.
fn engine(isolation: Option<Isolation>) -> Option<Engine> {
    let cache = Arc::new(Cache::temporary(ByteSize::mib(512)).unwrap());
    let has_tools = ["gcc", "g++", "make"].into_iter().all(toolchain::is_on_system_path);
    let engine = Engine::new(Settings { isolation, ..Settings::default() }, cache).ok();
    let engine = engine.filter(|_| has_tools);
    if engine.is_none() {
        assert!(std::env::var_os("CI").is_none(), "in CI, nothing may be skipped");
        std::io::Write::write_all(&mut std::io::stderr(), b"skipped: no GCC, make or tier\n")
            .unwrap();
    }
    engine
}

fn source(files: &[(&str, &str)]) -> Source {
    Source::new("test", files.iter().map(|(path, text)| SourceFile::new(*path, text)).collect())
}

fn ready(build: Result<Build>) -> Program {
    match build.unwrap() {
        Build::Ready(program) => program,
        other => panic!("{other:#?}"),
    }
}

fn refusal(build: Result<Build>) -> String {
    match build.unwrap() {
        Build::Failed(failure) => failure.log,
        other => panic!("{other:#?}"),
    }
}

fn no_input() -> Invocation {
    Invocation::new(Data::of(""), Limits::GENEROUS)
}

fn output(engine: &Engine, program: &Program) -> String {
    String::from_utf8(engine.run(program, no_input()).unwrap().stdout.bytes()).unwrap()
}

fn with_flags(flags: &[&str], make: Option<&str>) -> BuildRules {
    let flags = [("c".into(), flags.iter().map(|&flag| flag.into()).collect())].into();
    BuildRules { flags, make: make.map(String::from) }
}

/// The line, blocks and bytes of each leak.
fn leaks(engine: &Engine, source: &Source, rules: &BuildRules) -> Option<Vec<(String, u64, u64)>> {
    let program = ready(engine.build(source, BuildSpec::new(BuildMode::LeakChecked, rules)));
    let brief = |leak: Leak| (format!("{}:{}", leak.file, leak.line), leak.blocks, leak.bytes);
    engine.leaks(&program, no_input()).unwrap().map(|leaks| leaks.into_iter().map(brief).collect())
}

#[test]
fn c_and_cpp_programs_suit_the_cell_that_tried_the_tier() {
    let Some(engine) = engine(None) else { return };
    for name in ["a.c", "a.cpp"] {
        let program = ready(engine.build(&source(&[(name, "int main() {}")]), BuildMode::Plain));
        let invocation = Invocation::new(Data::of(""), Limits::default());
        let execution = engine.execution(program.launch(invocation));
        assert_eq!(execution.view, usual_view(), "{name}");
        assert!(execution.executable.is_some(), "{name}");
    }
}

#[test]
fn a_problems_flags_judge_marks_but_not_drafts() {
    let Some(engine) = engine(None) else { return };
    let strict =
        BuildSpec::new(BuildMode::Plain, &with_flags(&["-Wall", "-Werror", "-ansi"], None));
    let unused = source(&[("a.c", "int main(void) { int unused; return 0; }")]);
    assert!(refusal(engine.build(&unused, &strict)).contains("unused"));
    let clean = ready(engine.build(&source(&[("a.c", "int main(void) { return 0; }")]), &strict));
    ready(engine.build(&unused, clean.spec(BuildMode::Draft)));
    let typo = BuildSpec::new(BuildMode::Plain, &with_flags(&["-Wal"], None));
    assert!(matches!(engine.build(&unused, typo), Ok(Build::Unavailable(_))));
}

#[test]
fn a_draft_keeps_a_long_log_and_the_standard_that_its_original_needed() {
    let Some(engine) = engine(None) else { return };
    let errors: String = (0..1500).map(|line| format!("int a{line} = missing{line};\n")).collect();
    let log = refusal(engine.build(&source(&[("a.c", &errors)]), BuildMode::Draft));
    assert!(log.contains("a.c:1500:") && !log.contains(" | "));
    let modern = |value| {
        source(&[(
            "a.cpp",
            &format!("consteval int f() {{ return {value}; }} int main() {{ return f(); }}"),
        )])
    };
    let original = ready(engine.build(&modern(0), BuildMode::Plain));
    refusal(engine.build(&modern(1), BuildMode::Draft));
    ready(engine.build(&modern(1), original.spec(BuildMode::Draft)));
}

#[test]
fn a_draft_may_fork_many_children_in_turn() {
    let forking = source(&[(
        "a.c",
        r#"#include <stdio.h>
        #include <sys/wait.h>
        #include <unistd.h>
        int main() { int done = 0, status;
            for (int i = 0; i < 600; i++) { if (!fork()) _exit(7); wait(&status); done += WEXITSTATUS(status) == 7; }
            printf("%d", done); }"#,
    )]);
    for engine in
        [Isolation::Namespaces, Isolation::Landlock].map(Some).into_iter().filter_map(engine)
    {
        assert_eq!(output(&engine, &ready(engine.build(&forking, BuildMode::Draft))), "600");
    }
}

#[test]
fn make_gets_the_problems_flags_and_no_stale_binary() {
    let Some(engine) = engine(None) else { return };
    let project = source(&[
        ("Makefile", "calc: src/main.o\n\t$(CC) -o $@ $^\nsrc/main.o: CFLAGS = -Iinclude\n"),
        ("calc", "\x7fELF from the author's machine"),
        ("include/answer.h", "#define ANSWER (1 + MORE)\n"),
        (
            "src/main.c",
            "#include <stdio.h>\n#include <stdlib.h>\n#include \"answer.h\"\nint main() { malloc(5); printf(\"%d\", ANSWER); }",
        ),
    ]);
    let rules = with_flags(&["-DMORE=2"], Some("calc"));
    assert_eq!(
        output(&engine, &ready(engine.build(&project, BuildSpec::new(BuildMode::Plain, &rules)))),
        "3"
    );
    assert_eq!(leaks(&engine, &project, &rules), Some(vec![("src/main.c:4".into(), 1, 5)]));
    let other = BuildSpec::new(BuildMode::Plain, &with_flags(&["-DMORE=2"], Some("other")));
    assert!(refusal(engine.build(&project, other)).contains("other"));
}

#[test]
fn a_leak_is_a_block_that_nothing_reaches() {
    let Some(engine) = engine(None) else { return };
    let c = |ending: &str| {
        let text = format!(
            r#"#include <stdio.h>
            #include <stdlib.h>
            #include <string.h>
            struct node {{ struct node *next; }} *global;
            struct node *push(struct node *next) {{ struct node *n = malloc(sizeof *n); n->next = next; return n; }}
            int main() {{
                global = push(push(0));
                char *name = strdup("twenty-nine letters, and a 0.");
                struct node *ring = push(0); ring->next = push(ring);
                free(realloc(calloc(2, 2), 99)); fopen("open", "w"); puts(name);
                {ending}
            }}"#
        );
        leaks(&engine, &source(&[("a.c", &text)]), &BuildRules::default())
    };
    assert_eq!(c(""), Some(vec![("a.c:8".into(), 1, 30), ("a.c:5".into(), 2, 16)]));
    assert_eq!(c("free(name); free(ring->next); free(ring);"), Some(Vec::new()));
    assert_eq!(c("exit(0);"), Some(Vec::new()), "main's variables are still alive");
    assert_eq!(c("abort();"), None);

    let cpp = source(&[
        ("include/queue.h", "#include <vector>\nstruct Queue {\n  int *items = new int[100];\n};\n"),
        (
            "main.cpp",
            "#include <iostream>\n#include <thread>\n#include \"queue.h\"\nstd::vector<int> all(9);\nint main() {
                std::ios::sync_with_stdio(false); Queue queue;
                (new std::vector<char>)->resize(8);
                try { throw std::runtime_error(\"caught\"); } catch (std::exception &e) { std::cout << e.what(); }
                std::thread([] { thread_local std::string own(99, 'x'); }).join();
            }",
        ),
    ]);
    let expected = vec![("include/queue.h:2".into(), 1, 400), ("main.cpp:7".into(), 2, 32)];
    assert_eq!(leaks(&engine, &cpp, &BuildRules::default()), Some(expected));
}
