//! Statements in LaTeX and plain text, and their pictures.

use proptest::prelude::*;

use super::*;
use crate::problem::fixture::folder;

#[test]
fn a_kattis_statement_keeps_its_structure_and_its_formulas() {
    let latex = r#"\problemname{Caf\'e \& Co}
\newcommand{\most}[1]{10^{#1}}
\illustration{0.3}{cups}{Two cups} % a remark
    Print ``\texttt{a\_b--}''---or {\bf 50\%} of \( n \le \most{9} \), at most \constant{n}.

\section*{Input}
\begin{itemize}
  \item One \emph{line}\\ and a second.
  % \item Gone
  \item \begin{enumerate} \item $a_i$ \end{enumerate}
\end{itemize}
\begin{verbatim}
  100% \raw
\end{verbatim}
\begin{tabular}{|l|l|} \hline Group & Limit \\ \hline 1 & $|s| < 5$ \\ \hline \end{tabular}
\[ x = 1 \]"#;
    insta::assert_snapshot!(latex::to_markdown(latex, &|_| Some("7".into())), @r"
    # Café \& Co

    ![Two cups](cups)

    Print “`a_b--`”—or **50%** of $n \le 10^{9}$, at most 7.

    ## Input

    - One *line*\
      and a second.
    - 1. $a_i$

    ```
      100% \raw
    ```

    | Group | Limit |
    | - | - |
    | 1 | $\|s\| < 5$ |

    $$x = 1$$
    ");
}

#[test]
fn a_polygon_statement_loses_its_limits_and_samples() {
    let latex = "\\begin{problem}{Sum}{standard input}{standard output}{1 second}{256 megabytes}\n\
        Add $$$a$$$.\n\\InputFile\nTwo.\n\\Examples\n\\begin{example}\\exmp{1}{2}\\end{example}\n\
        \\end{problem}";
    assert_eq!(latex::to_markdown(latex, &|_| None), "# Sum\n\nAdd $a$.\n\n## Input\n\nTwo.\n");
}

#[test]
fn plain_text_stays_as_it_was_typed() {
    assert_eq!(from_plain_text("a*b*c\nnext\n\n  code\n"), "a\\*b\\*c  \nnext\n\n```\ncode\n```\n");
}

#[test]
fn pictures_go_along_but_nothing_else_does() {
    let folder = folder(
        "== p/s.md\n![a](img/a) ![](solution.c) ![](../b.png) ![](c.png) ![](missing.png)
        == p/img/a.png\n== p/solution.c\n== b.png\n== p/c.png -> solution.c",
    );
    let files = portable(&folder.path().join("p/s.md")).unwrap();
    assert_eq!(
        files.iter().map(|file| &file.path).collect::<Vec<_>>(),
        ["statement.md", "img/a.png"]
    );
    assert!(files[0].text().starts_with("![a](img/a.png) "));
}

#[test]
fn macros_that_call_each_other_end() {
    let markdown = latex::to_markdown(r"\def\a#1{\a{#1#1#1}\a{#1}}\a{x} $\a{y}$", &|_| None);
    assert!(markdown.len() < 64 << 20);
}

proptest! {
    #![proptest_config(crate::base::testing::seeded())]

    #[test]
    fn no_word_is_lost_and_nothing_panics(
        junk in r"(\\(begin|end)\{(itemize|tabular|verbatim)\}|\\(item|def|verb|bf|a|')|[\\{}$%&\[\]#é \n]){0,20}",
    ) {
        let markdown = latex::to_markdown(&format!("word {junk}"), &|_| None);
        prop_assert!(markdown.starts_with("word"));
    }
}
