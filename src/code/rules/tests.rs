//! Each rule, in each language, on code that breaks it and on code that only seems to.

use proptest::prelude::*;

use super::*;

fn features(rules: &[&str]) -> Vec<Feature> {
    rules.iter().map(|rule| Feature::try_from(rule.to_string()).unwrap()).collect()
}

fn file(language: &str, code: &str) -> SourceFile {
    let extension = [("python", "py"), ("rust", "rs")].into_iter().find(|(id, _)| *id == language);
    SourceFile::new(format!("work.{}", extension.map_or(language, |(_, it)| it)), code)
}

const NOTHING: Inspection =
    Inspection { forbid: &[], require: &[], language: "", files: &[], provided: &[], calls: &[] };

/// The line that breaks a rule against `rule`, or 0.
fn line(language: &str, rule: &str, code: &str) -> usize {
    let (forbid, files) = (&features(&[rule]), &[file(language, code)]);
    let found = breaches(&Inspection { forbid, language, files, ..NOTHING }).unwrap();
    found.first().map_or(0, |breach| breach.place.as_ref().unwrap().line)
}

#[track_caller]
fn assert_lines(language: &str, table: &[(&str, usize, &str)]) {
    let got =
        table.iter().map(|&(rule, wanted, code)| (rule, wanted, line(language, rule, code), code));
    let wrong: Vec<_> = got.filter(|(_, wanted, got, _)| wanted != got).collect();
    assert!(wrong.is_empty(), "(rule, wanted, got, code): {wrong:#?}");
}

#[test]
fn c_and_cpp() {
    assert_lines(
        "c",
        &[
            ("goto", 2, "void f(void) { /* goto */ puts(\"goto\");\ngoto end; end: ; }"),
            ("goto", 1, "#define BAIL goto end\nint x;"),
            ("goto", 0, "#if 0\nvoid f(void) { goto a; }\n#endif\n"),
            ("goto", 4, "#if 0\nint x;\n#else\nvoid f(void) { goto a; }\n#endif\n"),
            ("<string.h>", 2, "// #include <string.h>\n#  include \"string.h\"\n"),
            (
                "qsort",
                1,
                "void qsort(void *, int, int, void *);\nint main() { qsort(0, 0, 0, 0); }",
            ),
            (
                "strlen",
                0,
                "int strlen(char *);\nint main() { strlen(0); }\nint strlen(char *s) { return 0; }",
            ),
            ("pow", 2, "int f(int pow) { return pow; }\nint g() { return pow(2, 3); }"),
            ("pow", 2, "struct s { int pow; };\nint g(struct s *p) { return p->pow + pow(2, 3); }"),
            ("float", 1, "float x;"),
            ("loops", 2, "void f() {\ndo {} while (0); }"),
            (
                "global-variables",
                4,
                "const int N = 3;\nint *f(void);\nint g() { int a; }\nint total;",
            ),
        ],
    );
    assert_lines(
        "cpp",
        &[
            ("<queue>", 1, "#include <bits/stdc++.h>\n"),
            ("<string.h>", 1, "#include <cstring>\n"),
            ("<string>", 0, "#include <cstring>\n#include <string.h>\n"),
            ("std::queue", 2, "using namespace std;\nqueue<int> q;"),
            ("std::queue", 2, "namespace s = std;\ns::queue<int> q;"),
            ("std::queue", 1, "#define Q std::queue<int>\nQ q;"),
            ("std::queue", 2, "class queue {\n::std::queue<int> inner; };"),
            (
                "std::queue",
                0,
                "using namespace std;\ntemplate <class T> class queue {};\nqueue<int> q;",
            ),
            (
                "std::queue",
                0,
                "struct Q { int queue[9]; int top(); };\nint Q::top() { return queue[0]; }",
            ),
            (
                "std::queue",
                0,
                "namespace my { struct queue {}; }\nmy::queue q; priority_queue<int> p;",
            ),
            ("sort", 2, "void sort(int *a, int n) {\nstd::sort(a, a + n); }"),
            (
                "sort",
                0,
                "struct L { void sort(); };\nvoid L::sort() {}\nint main() { L l; l.sort(); }",
            ),
            ("new", 1, "int *p = new int;"),
        ],
    );
}

#[test]
fn python() {
    assert_lines(
        "python",
        &[
            ("sorted", 3, "# sorted\ns = 'sorted'\nprint(f'{sorted(s)}')"),
            ("sorted", 0, "def sorted(xs):\n  return xs\nsorted([])"),
            ("sorted", 4, "def f(xs):\n  sorted = []\n  return sorted\nsorted([])"),
            ("sorted", 3, "class A:\n  def sorted(self):\n    return sorted(self.xs)"),
            ("max", 1, "max = max(1, 2)"),
            ("sum", 0, "sum = 0\nfor x in [1]:\n  sum = sum + x\nprint(sum)"),
            ("max", 0, "def f(min, max=3):\n  return max\nf(1, max=2)"),
            ("list.sort", 2, "def sort(xs):\n  xs.sort()"),
            (".sort", 0, "sort(1)"),
            ("sort", 1, "rows[0].sort()"),
            ("heapq", 1, "from heapq import heappush as push\npush([], 1)"),
            ("math.sqrt", 3, "import math as m\nm.floor(1)\nm.sqrt(2)"),
            ("math.sqrt", 2, "from math import *\nsqrt(2)"),
            ("math.sqrt", 0, "from cmath import *\nsqrt(2)"),
            ("loops", 1, "[x for x in []]"),
            ("global-variables", 3, "N = 1\ndef f():\n  global N"),
        ],
    );
}

#[test]
fn java_and_rust() {
    assert_lines(
        "java",
        &[
            (
                "java.util.LinkedList",
                2,
                "import java.util.*;\nclass A { Object a = new LinkedList<>(); }",
            ),
            ("java.util.LinkedList", 1, "class A { java.util.LinkedList<A> a; }"),
            ("java.util.LinkedList", 1, "import java.util.LinkedList;\nclass A {}"),
            (
                "java.util.LinkedList",
                0,
                "import java.util.*;\nclass LinkedList { LinkedList next; }",
            ),
            ("java.util", 0, "import java.io.*;\nclass A { String s; }"),
            ("java.util.*", 1, "import java.util.Scanner;\nclass A {}"),
            ("Arrays.sort", 2, "class A { void sort(int[] a) {\nArrays.sort(a); } }"),
            (
                "Arrays.sort",
                2,
                "import static java.util.Arrays.*;\nclass A { void f() { sort(null); } }",
            ),
            (
                "sort",
                0,
                "class A { void sort() {} void f(A a) { a.sort(); this.sort(); sort(); } }",
            ),
            ("java.lang.Math.pow", 1, "class A { Object f = x -> Math.pow(x, 2); }"),
            (
                "global-variables",
                2,
                "class A { static final int N = 1; int own;\nstatic int all; }",
            ),
        ],
    );
    assert_lines(
        "rust",
        &[
            (
                "std::collections::VecDeque",
                1,
                "use std::{collections::{VecDeque as Q, HashMap}, io};",
            ),
            (
                "std::collections::VecDeque",
                2,
                "use std::collections::*;\nfn f() -> VecDeque<u8> {}",
            ),
            (
                "std::collections::VecDeque",
                0,
                "use std::collections::*;\nstruct VecDeque; fn f(_: VecDeque) {}",
            ),
            (
                "max",
                2,
                "fn f(v: &[u8]) { let max = 1; g(max);\nprintln!(\"{:?}\", v.iter().max()); }",
            ),
            ("loops", 0, "impl Default for A {}"),
            ("unsafe", 1, "fn f() { unsafe {} }"),
        ],
    );
}

#[test]
fn only_a_sure_call_breaks_a_rule_against_recursion() {
    for (language, wanted, code) in [
        (
            "c",
            2,
            "int odd(int);\nint even(int n) { return !n || odd(n - 1); }\nint odd(int n) { return even(n); }",
        ),
        ("cpp", 2, "int main() { auto f = [](auto self, int n) {\nreturn self(self, n); }; }"),
        ("cpp", 0, "int max(int a, int b, int c) { return max(a, max(b, c)); }"),
        ("cpp", 1, "int f(int a, int b = 0) { return a ? f(a - 1) : b; }"),
        ("cpp", 0, "struct Q { int size() { if (1) return items.size(); } };"),
        (
            "java",
            0,
            "class A { int f(int a) { return f(a, 0); } int f(int a, int b) { return a; } }",
        ),
        ("java", 0, "class A { int f(int a) { return f(\"\"); } int f(String a) { return 0; } }"),
        ("python", 3, "class A:\n  def f(self):\n    self.f()"),
        ("python", 0, "class A:\n  def max(self):\n    return max(self.xs)"),
        ("python", 0, "def f():\n  def g(): pass\n  return g()"),
        ("rust", 1, "fn f(n: u8) { println!(\"{:?}\", f(n)); }"),
    ] {
        assert_eq!(line(language, "recursion", code), wanted, "{code}");
    }
}

#[test]
fn required_recursion_must_be_reached() {
    let lack = |language, code: &str, calls: &[&str]| {
        let (require, files) = (&features(&["recursion"]), &[file(language, code)]);
        let found = breaches(&Inspection { require, language, files, calls, ..NOTHING }).unwrap();
        found.first().map(|breach| breach.message.clone())
    };
    for (language, code) in [
        ("python", "def go(n):\n  return go(n - 1) if n else 0\ndef f(n):\n  return go(n)"),
        ("python", "f = lambda n: n and f(n - 1)"),
        ("python", "def f(x):\n  return sum(map(f, x)) if x else 0"),
        ("java", "class T { T left; int f() { return left == null ? 0 : left.f(); } }"),
        ("cpp", "int &T::go(int n) { return go(n); }\nint main() { T().go(1); }"),
        ("c", "#define RUN go(3)\nint go(int n) { return go(n); }\nint main() { RUN; }"),
        ("rust", "impl T { fn f(n: u8) { Self::f(n) } }"),
    ] {
        assert_eq!(lack(language, code, &["f(3)"]), None, "{code}");
    }
    let decoy = lack("python", "def decoy(): decoy()\ndef f(n): return n", &["f(3)"]).unwrap();
    assert!(decoy.ends_with("(`decoy` is recursive, but is never called)"), "{decoy}");
    let wrapper = lack("java", "class A { int f() { return items.f(); } }", &["f()"]).unwrap();
    assert!(wrapper.ends_with("(no function calls itself)"), "{wrapper}");
}

#[test]
fn the_teacher_s_files_break_no_rule_and_their_names_are_not_the_library_s() {
    let provided = &[SourceFile::new("queue.h", "#include <queue>\nclass queue { void pop(); };")];
    let files = &[
        SourceFile::new("src/queue.h", "#include <queue>\n"),
        SourceFile::new("queue.cpp", "#include \"queue.h\"\nvoid queue::pop() {}"),
    ];
    let forbid = &features(&["<queue>", "std::queue"]);
    let inspection = Inspection { forbid, language: "cpp", files, provided, ..NOTHING };
    assert_eq!(breaches(&inspection).unwrap(), []);
    assert!(breaches(&Inspection { language: "go", ..inspection }).is_err());
}

#[test]
fn a_student_s_own_module_is_not_the_library() {
    let files = &[
        SourceFile::new(
            "main.py",
            "import tools\nfrom tools import sorted\nsorted(tools.sorted(1))",
        ),
        SourceFile::new("other.py", "from tools import *\nsorted(1)"),
        SourceFile::new("tools.py", "def sorted(x): return x"),
    ];
    let forbid = &features(&["sorted"]);
    assert_eq!(breaches(&Inspection { forbid, language: "python", files, ..NOTHING }).unwrap(), []);
}

#[test]
fn what_cannot_be_a_rule_is_refused() {
    for bad in ["", "no loops", "<>", "a..b", "#include <queue>", "recursive", "3d"] {
        assert!(Feature::try_from(bad.to_owned()).is_err(), "{bad}");
    }
}

proptest! {
    #![proptest_config(crate::base::testing::seeded())]

    #[test]
    fn any_text_can_be_inspected_and_a_comment_breaks_nothing(
        code in r"(sort|goto|import |use |def |fn |std|::|->|#define |f|[.(){}<>,;=*: \n]){0,24}",
        language in prop::sample::select(&["c", "cpp", "java", "python", "rust"][..]),
    ) {
        let mark = if language == "python" { "#" } else { "//" };
        let comment: String = code.lines().map(|line| format!("{mark} {line}\n")).collect();
        for rule in ["std::sort", "goto", "recursion", "global-variables"] {
            prop_assert!(line(language, rule, &code) <= code.lines().count());
            prop_assert_eq!(line(language, rule, &comment), 0);
        }
    }
}
