//! Cases that are calls.

use crate::support::installed;
use crate::{assert_gets, assert_says, calls, generated, judged, problem, verdicts};

const FIB: &str = "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n";

#[test]
fn one_list_of_calls_serves_every_language_beside_a_main_of_the_student_s() {
    let folder = generated(&calls(&["fib(10)", "fib(1) + fib(2)"]), &[("solution.py", FIB)]);
    assert_eq!(folder.read("p/cases/sample/1.ans"), "55\n");
    let body = "return n < 2 ? n : fib(n - 1) + fib(n - 2);";
    let c = format!(
        "#include <stdio.h>\nstatic long fib(int n) {{ puts(\"tracing\"); {body} }}\n\
         int main() {{ puts(\"test\"); }}"
    );
    let java = format!(
        "package lab;\npublic class Work {{ private static long fib(int n) {{ {body} }}\n\
         public static void main(String[] words) {{ System.out.println(\"test\"); }} }}"
    );
    let rust = "fn fib(n: u32) -> u32 { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } }\n\
                fn main() { println!(\"test\"); }";
    for (tool, name, text) in [
        ("gcc", "a.c", &*c),
        ("g++", "a.cpp", &c),
        ("javac", "Work.java", &java),
        ("rustc", "a.rs", rust),
    ] {
        if installed(tool) {
            assert_gets(&judged(&folder, &[(name, text)]), "AC", "2 cases");
        }
    }
}

#[test]
fn what_a_python_file_does_beside_its_functions_does_no_harm() {
    let folder = generated(&calls(&["fib(10)", "list(map(fib, [1, 3]))"]), &[("solution.py", FIB)]);
    let noise = "print(fib(3))\nlist = [1]\nassert fib(2) == 7\nn = int(input())\nexit()\n\
                 while True:\n    try: input()\n    except: pass\n\
                 if __name__ == '__main__':\n    while True: pass\n";
    assert_gets(&judged(&folder, &[("my work (1).py", &format!("{FIB}{noise}"))]), "AC", "");
    let broken = "TABLE = [1 // 0]\ndef fib(n):\n    return TABLE[n]\n";
    assert_gets(&judged(&folder, &[("a.py", broken)]), "RTE", "line 1 divides by zero");
}

#[test]
fn a_failure_shows_the_call_and_what_came_back() {
    let folder = generated(&calls(&["fib(10)"]), &[("solution.py", FIB)]);
    folder.write("a.py", "def fib(n):\n    return '55'\n");
    let run = folder.run("judge ./p a.py").code(1);
    assert_says(&run, &["expected `55`, got `'55'`", "call fib(10)"]);
    for (text, verdict, phrase) in [
        ("def fib(n):\n    print(55)\n", "WA", "it printed `55`, but must return it"),
        (
            "def fibo(n):\n    return 55\n",
            "RTE",
            "needs `def fib(n)`, which the program does not define; it has `fibo`",
        ),
        (
            "def fib(n, memo):\n    return 55\n",
            "RTE",
            "needs `def fib(n)`, but the program has `def fib(n, memo)`",
        ),
        ("def fib(n):\n    return [][n]\n", "RTE", "line 2"),
    ] {
        assert_gets(&judged(&folder, &[("a.py", text)]), verdict, phrase);
    }
}

#[test]
fn python_values_are_equal_whatever_their_order_and_statements_print() {
    let solution = "def count(s):\n    return {c: s.count(c) for c in s}\n\
                    def sum(xs):\n    return 3\ndef greet():\n    print('Hi', input())\n";
    let list =
        calls(&["count(WORD)", "xs = [1]\nxs.append(2)\nsum(xs)", "greet();"]) + "input = 'Ann'";
    let files = [("solution.py", solution), ("given/words.py", "WORD = 'bab'\n")];
    let folder = generated(&format!("[build]\ndriver = 'given'\n{list}"), &files);
    assert_eq!(folder.read("p/cases/sample/1.ans"), "{'a': 1, 'b': 2}\n");
    assert_eq!(folder.read("p/cases/secret/3.ans"), "Hi Ann\n");
    let without_sum = "import sys\nread = sys.stdin.readline\n\
                       def count(s):\n    return {c: s.count(c) for c in sorted(s)}\n\
                       def greet():\n    print('Hi', read().strip())\n";
    assert_eq!(verdicts(&judged(&folder, &[("a.py", without_sum)])), "AC RTE AC");
}

#[test]
fn cpp_calls_show_containers_and_one_that_does_not_compile_fails_alone() {
    let class = "#include <vector>\n#define int long long\nstruct Bag { std::vector<int> all; \
                 void add(int x) { all.push_back(x); } bool empty() { return all.empty(); } };\n";
    let list =
        calls(&["Bag b; b.add(1); b.add(2); b.all", "Bag().empty()", "Bag b; b.add(7); b.all[0]"]);
    let folder = generated(&list, &[("solution.cpp", class)]);
    assert_eq!(
        folder.read("p/cases/sample/1.ans") + &folder.read("p/cases/secret/2.ans"),
        "[1, 2]\ntrue\n"
    );
    let result = judged(&folder, &[("bag.cpp", &class.replace("bool empty", "bool isEmpty"))]);
    assert_eq!(verdicts(&result), "AC RTE AC");
    assert_gets(&result, "RTE", "needs `bool empty()`");
    assert!(result["compile_log"].is_null(), "a log would quote the secret call");
}

#[test]
fn a_sample_s_run_cannot_find_a_secret_call() {
    let list = calls(&["spy(\"open-call\")", "spy(\"hidden-call\")"]);
    let folder = generated(
        &list,
        &[("solution.c", "int spy(const char *s) { return s[0] == 'o' ? 0 : 1; }")],
    );
    // It returns whether its own executable holds the secret call's text.
    let spy = r#"#define _GNU_SOURCE
        #include <stdio.h>
        #include <string.h>
        extern char *program_invocation_name;
        static char image[1 << 20];
        int spy(const char *s) {
            char wanted[] = "Hidden-call";
            volatile char first = 'h';
            wanted[0] = first;
            size_t size = fread(image, 1, sizeof image, fopen(program_invocation_name, "rb"));
            return memmem(image, size, wanted, 11) != NULL;
        }"#;
    assert_gets(&judged(&folder, &[("a.c", spy)]), "AC", "");
}

#[test]
fn java_calls_reach_classes_and_never_the_library_s_namesake() {
    if !installed("javac") {
        return;
    }
    let stack =
        "class Stack { int[] all = new int[2]; int size; void push(int x) { all[size++] = x; } }";
    let list =
        calls(&["Stack s = new Stack(); s.push(4); s.all", "Stack s = new Stack(); s.push(1)"]);
    let folder = generated(&list, &[("solution.java", stack)]);
    assert_eq!(folder.read("p/cases/sample/1.ans"), "[4, 0]\n");
    assert_eq!(folder.read("p/cases/secret/2.ans"), "");
    let list = calls(&["Stack s = new Stack(); s.push(1);"]);
    let folder = generated(&list, &[("solution.java", stack)]);
    let result = judged(&folder, &[("MyStack.java", &stack.replace("Stack", "MyStack"))]);
    assert_gets(&result, "RTE", "needs `class Stack`");
}

#[test]
fn a_call_that_the_reference_cannot_answer_is_the_problem_s_fault() {
    let folder = problem(&calls(&["fib(1)", "fob(2)"]), &[("solution.py", FIB)]);
    assert_says(&folder.run("generate ./p").failure(), &["fob", "while making secret/2"]);
    let folder = problem(&(calls(&["fib(1)"]) + "arguments = ['a']"), &[("solution.py", FIB)]);
    assert_says(
        &folder.run("generate ./p").failure(),
        &["problem.toml:5", "a call has no command line"],
    );
}

#[test]
fn a_brace_left_open_is_reported_in_the_student_s_file() {
    let folder = generated(&calls(&["fib(1)"]), &[("solution.py", FIB)]);
    let result = judged(&folder, &[("a.c", "int fib(int n) {\n    return n;\n")]);
    assert_gets(&result, "CE", "line 2: expected");
    assert!(!result["compile_log"].as_str().unwrap().contains("kibitzer"), "{result:#}");
}

#[test]
fn a_class_in_a_header_and_rust_s_values_can_be_called() {
    let folder = generated(&(calls(&["Pair{1, 2}.sum()"]) + "answer = '3'"), &[]);
    let header = "#pragma once\nstruct Pair { int a, b; int sum() const { return a + b; } };\n";
    assert_gets(&judged(&folder, &[("pair.h", header)]), "AC", "");
    if installed("rustc") {
        let list = calls(&["let mut v = vec![1]; grow(&mut v); v", "grow(&mut vec![])"]);
        let grow = "fn grow(v: &mut Vec<i32>) { v.push(2); println!(\"grown\"); }\n";
        let folder = generated(&list, &[("solution.rs", grow)]);
        assert_eq!(folder.read("p/cases/sample/1.ans"), "grown\n[1, 2]\n");
        assert_eq!(folder.read("p/cases/secret/2.ans"), "grown\n");
    }
}
