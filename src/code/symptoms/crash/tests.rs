//! Reports as GCC 12, rustc 1.95, Python 3.11 and Java 17 print them, cut to what is read.

use proptest::prelude::*;

use super::*;
use crate::code::symptoms::program;

const CPP: &str = "int queue[1000], g[10][20];\nvoid f() {\n  queue[tail++] = g[x][y - 1];\n  \
                   sum += v[i]; }\n";
const ABORT: &str = "\n==1==ERROR: AddressSanitizer: ABRT on unknown address 0x388e\n    \
    #0 0x7f in __GI_abort stdlib/abort.c:79\n    \
    #1 0x55 in std::vector<int, std::allocator<int> >::at(unsigned long) /usr/include/c++/12/a.cpp:1\n    \
    #2 0x55 in f(int, int) /my build/a.cpp:4\n";

#[track_caller]
fn assert_told(path: &str, text: &str, stderr: &str, kind: FindingKind, message: &str) {
    let crash = crash(stderr, &program(path, text)).unwrap();
    assert_eq!((crash.kind, crash.message.as_str()), (kind, message));
}

#[test]
fn names_the_array_the_index_and_the_size() {
    let told = |stderr: &str, message| {
        assert_told("a.cpp", CPP, stderr, FindingKind::OutOfBounds, message);
    };
    told(
        "debug\na.cpp:3:15: runtime error: index 1000 out of bounds for type 'int [1000]'\n",
        "line 3 writes queue[1000], but `queue` (line 1) holds 1,000",
    );
    told(
        "a.cpp:3:29: runtime error: index 20 out of bounds for type 'int [20]'",
        "line 3 uses g[x][20], but each row of `g` (line 1) holds 20",
    );
    told(
        &format!(
            "terminate called after throwing an instance of 'std::out_of_range'\n  what():  \
             vector::_M_range_check: __n (which is 18446744073709551615) >= this->size() \
             (which is 5){ABORT}"
        ),
        "line 4 uses v[-1], but the indexes of `v` start at 0",
    );
    let assertion = "/usr/include/c++/12/bits/stl_vector.h:1123: reference operator[](size_type) \
                     [with _Tp = int]: Assertion '__n < this->size()' failed.";
    told(assertion, "the program goes outside an array");
    told(&format!("{assertion}{ABORT}"), "line 4 goes outside `v`, at v[i]");
    told(
        "Error: attempt to subscript container with out-of-bounds index 7, but \ncontainer only \
         holds 5 elements.\n\nObjects involved in the operation:"
            .replace("Error", "\nError")
            .as_str(),
        "the program uses index 7, but the array holds 5",
    );
    told(
        "==1==ERROR: AddressSanitizer: global-buffer-overflow on address 0x55\nWRITE of size 9\n    \
         #0 0x7f in __interceptor_memset ../../src/interceptors.inc:799\n    \
         #1 0x55 in main /b/a.cpp:2\n\n\
         0x55 is located 32 bytes to the left of global variable 'queue' defined in 'a.cpp:1:5'\n\
         0x55 is located 0 bytes to the right of global variable 'g' defined in 'a.cpp:1:18'\n",
        "line 2 writes outside `g` (line 1)",
    );
}

#[test]
fn reads_other_native_reports() {
    let told = |stderr, kind, message| assert_told("a.cpp", CPP, stderr, kind, message);
    told(
        "a.cpp:4:7: runtime error: signed integer overflow: 2000000000 * 2 cannot be represented \
         in type 'int'",
        FindingKind::IntegerOverflow,
        "line 4 overflows an integer: 2000000000 * 2 does not fit in `int`",
    );
    told(
        "prog: a.cpp:3: int main(int, char**): Assertion `z>0' failed.\n",
        FindingKind::Crash,
        "line 3 fails an assertion: z>0",
    );
    told(
        "terminate called after throwing an instance of 'std::bad_alloc'\n  what():  std::bad_alloc",
        FindingKind::Memory,
        "the program asks for more memory than there is",
    );
    told(
        "==1==ERROR: AddressSanitizer: stack-overflow on address 0x7f\n    #0 0x5 in f() /b/a.cpp:2\n    \
         #1 0x5 in f() /b/a.cpp:4\n    #2 0x5 in f() /b/a.cpp:4\n",
        FindingKind::StackOverflow,
        "line 4 runs out of stack",
    );
}

#[test]
fn reads_rust_panics() {
    let told = |stderr, kind, message| {
        assert_told("a.rs", "fn main() {\n    w[0] = v[k + 3];\n}", stderr, kind, message);
    };
    told(
        "\nthread 'main' (14748) panicked at a.rs:2:13:\nindex out of bounds: the len is 1 but the \
         index is 4\n",
        FindingKind::OutOfBounds,
        "line 2 uses v[4], but `v` holds 1",
    );
    told(
        "thread 'main' panicked at a.rs:2:13:\nindex out of bounds: the len is 0 but the index is 4\n",
        FindingKind::OutOfBounds,
        "line 2 uses v[4], but `v` is empty",
    );
    told(
        "thread 'main' panicked at /rustc/59/library/core/src/accum.rs:204:1:\nattempt to add with \
         overflow\nstack backtrace:\n   9: main::main\n             at ./a.rs:2:45\n",
        FindingKind::IntegerOverflow,
        "line 2 overflows an integer: attempt to add with overflow",
    );
    told(
        "thread 'main' (1) has overflowed its stack\nfatal runtime error: stack overflow, aborting",
        FindingKind::StackOverflow,
        "the program runs out of stack",
    );
}

#[test]
fn reads_python_tracebacks() {
    let told = |end: &str, kind, message| {
        let stderr = format!(
            "Traceback (most recent call last):\n  File \"/b/a.py\", line 3, in <module>\n    f()\n  \
             File \"/b/a.py\", line 2, in f\n    return a[0][k] + b[0]\n           ~~~~^^^\n{end}\n"
        );
        assert_told("a.py", "def f():\n  return a[0][k] + b[0]\nf()", &stderr, kind, message);
    };
    let outside = "line 2 goes outside `a`, at a[0][k]";
    told("IndexError: list index out of range", FindingKind::OutOfBounds, outside);
    told(
        "  [Previous line repeated 998 more times]\nRecursionError: maximum recursion depth exceeded",
        FindingKind::StackOverflow,
        "line 2 runs out of stack, 1,000 calls deep",
    );
    told("KeyError: (3, 4)", FindingKind::Crash, "line 2 looks up a key that is not there: (3, 4)");
}

#[test]
fn reads_java_exceptions() {
    let told = |error: &str, kind, message| {
        let stderr =
            format!("Exception in thread \"main\" {error}\n\tat hw.Main.main(Main.java:2)\n");
        assert_told("hw/Main.java", "class Main {\nq[t++] = 1;", &stderr, kind, message);
    };
    told(
        "java.lang.ArrayIndexOutOfBoundsException: Index 5 out of bounds for length 5",
        FindingKind::OutOfBounds,
        "line 2 writes q[5], but `q` holds 5",
    );
    told(
        "java.util.NoSuchElementException\n\tat java.base/java.util.Scanner.next(Scanner.java:1)",
        FindingKind::Crash,
        "line 2 reads past the end of the input",
    );
    told(
        "java.lang.ExceptionInInitializerError\nCaused by: java.lang.OutOfMemoryError",
        FindingKind::Memory,
        "line 2 asks for more memory than there is",
    );
}

#[test]
fn the_summary_holds_no_value_from_the_run() {
    let stderr = "a.cpp:3:15: runtime error: index 4711 out of bounds for type 'int [1000]'";
    let crash = crash(stderr, &program("a.cpp", CPP)).unwrap();
    assert_eq!(crash.summary, "line 3 writes outside `queue` (line 1), at queue[tail++]");
}

#[test]
fn other_text_is_no_report() {
    for stderr in ["", "x = 3\n", "==1==ERROR: AddressSanitizer: failed to mmap the shadow"] {
        assert_eq!(crash(stderr, &program("a.cpp", CPP)), None);
    }
}

proptest! {
    #![proptest_config(crate::base::testing::seeded())]

    #[test]
    fn any_line_and_column_can_be_reported(text in r"[a骑\[\] =.\n]{0,24}", column in 0..30) {
        let stderr = format!("a.c:1:{column}: runtime error: index 9 out of bounds for type 'int [9]'");
        prop_assert_eq!(crash(&stderr, &program("a.c", &text)).unwrap().kind, FindingKind::OutOfBounds);
    }
}
