//! What each operator makes of small programs in each language.

use insta::assert_snapshot;

use super::{Clues, Mistake, Operator, mends, mistakes};
use crate::code::syntax::Tree;

/// Each mutant of one operator as its change and the lines that differ. Sizes become 16.
fn mutants(operator: Operator, language: &str, text: &str) -> String {
    let tree = Tree::of(language, text);
    let chosen = mistakes(&tree).into_iter().filter(|mistake| mistake.rank().0 == operator);
    let shown = chosen.map(|mistake| {
        let mutation = match mistake {
            Mistake::Single(mutation) => mutation,
            Mistake::Shrunk(capacity) => capacity.at(16),
        };
        let mutant = tree.rewritten(&mutation.edits).text().into_owned();
        assert!(!Tree::of(language, &mutant).nodes().any(|it| it.is(&["ERROR"])), "{mutant}");
        let changed = mutant.lines().zip(text.lines()).filter(|(new, old)| new != old);
        let lines: Vec<_> = changed.map(|(new, _)| format!("    {}", new.trim())).collect();
        format!("{language} {}: {}\n{}\n", mutation.line, mutation.change, lines.join("\n"))
    });
    shown.collect()
}

fn in_each(operator: Operator, programs: &[(&str, &str)]) -> String {
    programs.iter().map(|(language, text)| mutants(operator, language, text)).collect()
}

#[test]
fn capacity() {
    let c = "#define N 305 // side
        int seen[N][N + 1], queue[N * N], pair[2];
        int ring[4096];
        void push(int v) { ring[tail] = v; tail = (tail + 1) & 4095; }
        int xs[900], ys[900];
        void step() { head = (head + 1) % 900; }";
    let python = "SIZE = 10**5\nqueue = [0] * SIZE\nseen = [False] * (n + 1)";
    assert_snapshot!(in_each(
        Operator::Capacity,
        &[
            ("c", c),
            ("cpp", "const int M = 1e5;\narray<int, M> a;\nint main() { vector<int> v(n); }"),
            ("rust", "fn f() { let a: [u8; 99] = [0; 99];\nlet b = vec![0; n * n]; }"),
            ("python", python),
            ("java", "class A { static final int N = 90;\nint[] a = new int[N], b = new int[n]; }"),
        ]
    ));
}

#[test]
fn reset() {
    let c = "void solve() {
        memset(seen, 0, sizeof seen);
        memset(distance, -1, sizeof distance);
        head = tail = 0;
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) mark[i][j] = 0;
        seen[0] = 1;
        int best; best = 0;
        long sum = 0;
        }
        int main() { int total = 0; memset(seen, 0, sizeof seen); }";
    let cpp = "int main() { while (t--) {
        while (!q.empty()) q.pop();
        set<int> s;
        edges.clear();
        int x = read(); } }";
    let rust = "fn main() {
        for _ in 0..t {
        let n = read();
        let mut counts = [0; 26];
        let mut sized = vec![0; n];
        seen.fill(false);
        best = -1; } }";
    let java = "class A { void main() {
        while (t-- > 0) {
        int[] counts = new int[26];
        Arrays.fill(seen, false);
        Arrays.fill(far, -1); } } }";
    let python =
        "total = 0\nfor _ in range(t):\n    seen = set()\n    queue.clear()\n    n = int(input())";
    let programs = [("c", c), ("cpp", cpp), ("rust", rust), ("python", python), ("java", java)];
    assert_snapshot!(in_each(Operator::Reset, &programs));
}

#[test]
fn boundary() {
    assert_snapshot!(in_each(
        Operator::Boundary,
        &[
            ("c", "void f() { for (i = 0; i < n + 1; i++) g(x >= 0); }"),
            ("cpp", "vector<int> v; void f() { for (int i = n - 1; i > 0; i--) cin >> v[i]; }"),
            ("rust", "fn f(v: Vec<u8>) { for i in 1..n { g(&v[..], a <= b); } }"),
            ("python", "for i in range(n):\n    g(0 <= i < n)"),
            ("java", "class A { List<A> v; void f() { for (int i = 1; i <= n; i++) g(); } }"),
        ]
    ));
}

#[test]
fn narrow() {
    let c = r#"int a[99];
        long long sum = 0;
        long long best = 1e18;
        void f() { scanf("%d %lld", &a[0], &best);
        printf("100%% %lld %lld", 1LL * n * n, sum); }"#;
    assert_snapshot!(in_each(
        Operator::Narrow,
        &[
            ("c", c),
            ("cpp", "#define ll long long\nll sum;"),
            ("rust", "fn f(x: u32) -> i64 {\nx as i64 * 2i64 }"),
            (
                "python",
                "total += x\ncount += 1\nprint(sum(a))\nrow = [0] * n\nrun = max(x, run + x)"
            ),
            (
                "java",
                "class A { int[] a = new int[9];\nvoid f() { long sum = 0L;\nsum += in.nextLong(); } }"
            ),
        ]
    ));
}

#[test]
fn table() {
    assert_snapshot!(in_each(
        Operator::Table,
        &[
            ("c", "int dx[] = {1, 0, -2}, zero[9] = {0}, point[] = {0, 1};"),
            (
                "cpp",
                "int moves[][2] = {{1, 2}, {2, -1}};\nvoid f() { puts(\"YES\"); g({x, y, z}); }"
            ),
            ("rust", "const DAYS: [u32; 3] = [31, 28, 31];"),
            ("python", "MOVES = [(1, 2), (-1, 2)]\nvowel = c in 'aei'"),
            ("java", "class A { String[] names = {\"Mon\", \"Tue\", \"Wed\"}; }"),
        ]
    ));
}

#[test]
fn special_case() {
    let c = r#"int f() { if (scanf("%d", &n) != 1) return 0;
        if (x < 0 || y < 0) return -1;
        if (x > best) best = x;
        return a == b ? 0 : g(); }"#;
    let rust = "fn f() { if let Some(x) = y { return; }\nmatch n { 1 => 3,\n_ => 4 } }";
    assert_snapshot!(in_each(
        Operator::SpecialCase,
        &[
            ("c", c),
            ("cpp", "void f() { if (a == b) { puts(\"0\"); } else g(); }"),
            ("rust", rust),
            ("python", "def f():\n    if not a:\n        return 0\n    return 1 if a == b else 2"),
            (
                "java",
                "class A { int f() { if (n == 4) return 5;\nswitch (n) { case 1: return 3;\ndefault: return 0; } } }"
            ),
        ]
    ));
}

#[test]
fn a_size_changes_in_parameters_but_not_in_tables() {
    let text = "int seen[5][5];\nint dx[5] = {1, 2, 3, 4, 5};\nvoid f(int rows[][5]);";
    let shrunk = "c 1: 5 -> 16\n    int seen[16][16];\n    void f(int rows[][16]);\n";
    assert_eq!(mutants(Operator::Capacity, "c", text), shrunk);
}

#[test]
fn a_diff_shows_the_line_of_the_mistake() {
    let tree = Tree::of("rust", "fn f() {\n  loop {\n    let mut sum = 0;\n  }\n}");
    let mut resets = mistakes(&tree);
    resets.retain(|mistake| mistake.rank().0 == Operator::Reset);
    let [Mistake::Single(mutation)] = &resets[..] else { panic!("not one mutant") };
    assert_eq!(mutation.diff(&tree), ["let mut sum = 0;", ""]);
}

#[test]
fn no_mend_turns_a_threshold_into_all_values_but_one() {
    let offers = |test: &str, other: &str| {
        let tree = Tree::of("c", &format!("void f(int x) {{ if ({test}) g(); }}"));
        let all = mends(&tree, &Clues { failures: &[], models: &[] });
        all.iter().any(|it| tree.rewritten(&it.edits).text().contains(other))
    };
    assert!(!offers("x >= 60", "(x != 60)"));
    assert!(offers("x == 60", "(x != 60)"));
    assert!(offers("x > 1", "(x != 1)"));
}
