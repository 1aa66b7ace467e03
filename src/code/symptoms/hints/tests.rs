//! Each slip, beside a failure that does not bear it out.

use super::*;
use crate::code::symptoms::program;

const WRONG: Symptoms = Symptoms {
    verdict: Verdict::WrongAnswer,
    compile_log: "",
    stdout: b"5\n28\n1\n",
    stderr: b"",
    expected: b"5\n28\n0\n",
};
const SILENT: Symptoms = Symptoms { stdout: b"", ..WRONG };

fn told(path: &str, text: &str, symptoms: Symptoms) -> String {
    let hints = hints(&program(path, text), &symptoms);
    let line = |hint: &Hint| format!("{}: {}\n", hint.place.as_ref().unwrap().line, hint.message);
    hints.iter().map(line).collect()
}

fn mended(text: &str, symptoms: Symptoms) -> String {
    let slip = slips(&program("a.cpp", text), &symptoms).remove(0);
    slip.mended.unwrap().text().into_owned()
}

fn refused(compile_log: &str) -> Symptoms<'_> {
    Symptoms { verdict: Verdict::CompileError, compile_log, ..SILENT }
}

#[test]
fn a_named_file_is_blamed_for_silence() {
    let call = r#"freopen("in.txt", "r", stdin);"#;
    assert!(told("a.c", call, SILENT).starts_with("1: The program opens the file `in.txt`"));
    assert_eq!(mended(&format!("a;\n{call} b;"), SILENT), "a;\n; b;");
    assert_ne!(told("a.py", "sys.stdin = open('in.txt')", SILENT), "");
    assert_ne!(told("a.c", r#"if (!freopen("in", "r", stdin)) return 0;"#, SILENT), "");
    assert_eq!(told("a.c", call, WRONG), "");
    for harmless in [
        format!("// {call}"),
        format!("#ifndef ONLINE_JUDGE\n{call}\n#endif"),
        format!("if (argc > 1)\n{{\n{call}"),
        format!(r#"if (fopen("in.txt", "r")) {call}"#),
    ] {
        assert_eq!(told("a.c", &harmless, SILENT), "", "{harmless}");
    }
}

#[test]
fn slash_n_must_have_been_printed() {
    let text = "x = a/n;\nprintf(\"%d/n\", x);";
    let printed = Symptoms { stdout: b"5/n28/n0/n", ..WRONG };
    assert!(told("a.c", text, printed).starts_with("2: `/n`"));
    let asked = Symptoms { stdout: b"Again (y/n)? 5", ..WRONG };
    assert!(!told("a.c", "printf(\"Again (y/n)? \");", asked).contains("`/n`"));
    assert_eq!(mended(text, printed), "x = a/n;\nprintf(\"%d\\n\", x);");
    assert_eq!(told("a.c", text, WRONG), "");
}

#[test]
fn percent_c_is_blamed_for_an_index_made_of_a_line_break() {
    let text = "scanf(\"%c%d\", &c, &r); getchar();\nseen[c - 'a'] = 1;";
    let crashed = |stderr| Symptoms { verdict: Verdict::RunTimeError, stderr, ..SILENT };
    let below = crashed(b"a.c:2:13: runtime error: index -87 out of bounds for type 'int [8]'");
    let above = crashed(b"a.c:2:13: runtime error: index 8 out of bounds for type 'int [8]'");
    assert!(told("a.c", text, below).starts_with("1: `%c`"));
    assert_eq!(told("a.c", text, above), "");
    let garbled = Symptoms { stdout: b"5\n99\n", ..WRONG };
    assert_eq!(mended(r#"scanf("%c%d")"#, garbled), r#"scanf(" %c%d")"#);
    assert_eq!(told("a.c", r#"scanf("%c%d")"#, WRONG), "");
    assert_eq!(told("a.c", r#"scanf("%c%d\n")"#, garbled), "");
    assert_eq!(mended(r#"scanf("%c", &g[i][j])"#, garbled), r#"scanf(" %c", &g[i][j])"#);
    assert_eq!(told("a.c", r#"scanf("%c"); scanf("%c%d")"#, garbled), "");
}

#[test]
fn mixed_streams_are_blamed_for_garbled_input_or_shuffled_output() {
    let reads = "sync_with_stdio(false); scanf(f); cin >> n;";
    assert_eq!(mended(reads, SILENT), reads.replace("false", "true"));
    assert_eq!(told("a.cpp", reads, WRONG), "");
    let prints = "sync_with_stdio(0); puts(s); cout << n;";
    assert!(told("a.cpp", prints, Symptoms { stdout: b"28\n5\n0\n", ..WRONG }).contains("`cout`"));
    assert_eq!(told("a.cpp", prints, WRONG), "");
}

#[test]
fn a_missing_return_is_blamed_for_a_crash_in_cpp_alone() {
    let text = "int unused() {}\nint f() { g(); }\nint main() { f(); }";
    let crashed = Symptoms { verdict: Verdict::RunTimeError, ..SILENT };
    assert!(told("a.cpp", text, crashed).starts_with("2: `f` promises a value"));
    assert!(mended(text, crashed).contains("g(); return {};}"));
    assert_eq!(told("a.c", text, crashed) + &told("a.cpp", text, WRONG), "");
}

#[test]
fn a_pause_is_blamed_only_when_the_answer_was_right() {
    let text = r#"return system("pause");"#;
    let failed = Symptoms { verdict: Verdict::RunTimeError, stdout: WRONG.expected, ..WRONG };
    assert_eq!(mended(text, failed), "return 0;");
    assert_eq!(told("a.c", text, Symptoms { stderr: b"sh: 1: pause: not found", ..WRONG }), "");
}

#[test]
fn void_main_is_blamed_for_a_bad_status_after_the_right_answer() {
    let failed = Symptoms { verdict: Verdict::RunTimeError, ..WRONG };
    let answered = Symptoms { stdout: WRONG.expected, ..failed };
    assert!(told("a.c", "\nvoid main() {}", answered).starts_with("2: `void main`"));
    assert_eq!(told("a.c", "void main() {}", failed), "");
}

#[test]
fn only_a_huge_array_on_the_stack_is_blamed_for_a_crash() {
    let crashed = Symptoms { verdict: Verdict::RunTimeError, ..SILENT };
    let local = |declaration| told("a.cpp", &format!("int main() {{ {declaration}; }}"), crashed);
    assert!(local("int g[5000][5000]").starts_with("1: `g` has 25,000,000 elements"));
    for harmless in ["int g[500][500]", "static int g[5000][5000]", "vector<int> g(25000000)"] {
        assert_eq!(local(harmless), "", "{harmless}");
    }
    assert_eq!(told("a.c", "int g[5000][5000];", crashed), "");
}

#[test]
fn a_thread_that_died_is_blamed_for_the_missing_answer() {
    let trace = "Exception in thread \"t\" java.lang.ArithmeticException: / by zero\n\tat A.run(A.java:2)\n";
    let died = Symptoms { stderr: trace.as_bytes(), ..SILENT };
    assert!(told("A.java", "a\nb\n", died).starts_with("2: A thread ended early: line 2 divides"));
    assert_eq!(told("A.java", "a\nb\n", Symptoms { verdict: Verdict::RunTimeError, ..died }), "");
}

#[test]
fn a_prompt_is_text_round_a_right_answer() {
    let text = "n = int(input('How many? '))\nprint('NO')";
    let prompted = Symptoms { stdout: b"How many? 5\n28\n0\n", ..WRONG };
    assert!(told("a.py", text, prompted).starts_with("1: The program prints \"How many?\""));
    assert_eq!(told("a.py", text, Symptoms { stdout: b"5\n28\nNO\n", ..WRONG }), "");
}

#[test]
fn compile_errors_are_traced_to_their_slips() {
    let text = "#include <cstdio> // ；\nint\u{a0}x；\ngets(s);\nmemset(s); strlen(s);\n";
    let log = "a.cpp:2:1: error: extended character \u{a0} is not valid in an identifier\n\
               a.cpp:3:1: error: ‘gets’ was not declared in this scope; did you mean ‘getw’?\n\
               a.cpp:4:1: error: 'memset' was not declared in this scope\n\
               a.cpp:4:12: error: 'strlen' was not declared in this scope\n";
    let hints = told("a.cpp", text, refused(log));
    let starts = [
        "2: The code has a no-break space (U+00A0)",
        "2: The code has `；` in place of `;`",
        "3: `gets` was removed",
        "4: `memset` is declared in a header that is not included. Add `#include <cstring>`",
    ];
    assert_eq!(hints.lines().count(), starts.len(), "{hints}");
    assert!(hints.lines().zip(starts).all(|(hint, start)| hint.starts_with(start)), "{hints}");
    let typo = "a.cpp:1:1: error: 'memsett' was not declared in this scope";
    assert_eq!(told("a.cpp", "memsett(); // gets\u{a0}", refused(typo)), "");
}

#[test]
fn the_first_error_is_found_in_each_compilers_layout() {
    for (path, log) in [
        ("a.c", "a.c:1:1: warning: hm\na.c:2:3: error: bad\n"),
        ("A.java", "A.java:2: error: bad\n"),
        ("a.rs", "warning: hm\n --> a.rs:1:1\n\nerror[E0425]: bad\n --> a.rs:2:5\n"),
        ("a.py", "  File \"a.py\", line 2\n    x y\n     ^\nSyntaxError: bad\n"),
    ] {
        let error = first_error(log, &program(path, "one\ntwo\n")).unwrap();
        assert_eq!((error.place.text.as_str(), error.message.as_str()), ("two", "bad"), "{path}");
    }
}
