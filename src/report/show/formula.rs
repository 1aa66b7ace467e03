//! A LaTeX formula as one line of plain text.

use crate::problem::statement::Reader;

/// Groups nested deeper than this are left as they were written.
const MAX_DEPTH: usize = 20;

/// Each symbol after its commands.
const SYMBOLS: &str = "le,leq,leqslant ≤ ge,geq,geqslant ≥ ne,neq ≠ lt < gt > approx ≈ equiv ≡ \
    times × cdot · div ÷ pm ± ldots,dots,cdots,dotsc,dotsb … infty ∞ sum Σ prod Π in ∈ notin ∉ \
    subset ⊂ subseteq ⊆ cup ∪ cap ∩ emptyset,varnothing ∅ oplus ⊕ land,wedge ∧ lor,vee ∨ neg,lnot ¬ \
    to,rightarrow → gets,leftarrow ← leftrightarrow ↔ Rightarrow,implies ⇒ iff ⇔ forall ∀ exists ∃ \
    lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ langle ⟨ rangle ⟩ mid,vert,lvert,rvert | circ ° prime ' ell ℓ \
    bmod,mod mod alpha α beta β gamma γ delta δ Delta Δ epsilon,varepsilon ε theta θ lambda λ mu μ \
    pi π rho ρ sigma σ Sigma Σ tau τ phi,varphi φ omega ω Omega Ω";

pub(super) fn plain(latex: &str) -> String {
    spelt(latex, 0).split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

fn spelt(latex: &str, depth: usize) -> String {
    if depth > MAX_DEPTH {
        return latex.to_owned();
    }
    let (mut reader, mut text) = (Reader(latex), String::new());
    while let Some(c) = reader.next_char() {
        match c {
            '\\' => text += &command(&mut reader, depth + 1),
            '{' => text += &spelt(reader.balanced("{", "}"), depth + 1),
            '^' | '_' => match operand(&mut reader, depth + 1).as_str() {
                "°" => text.push('°'),
                script => text += &format!("{c}{script}"),
            },
            '&' | '~' => text.push(' '),
            c => text.push(c),
        }
    }
    text
}

/// The next argument, in brackets unless it is one name or number.
fn operand(reader: &mut Reader, depth: usize) -> String {
    let text = spelt(reader.argument(), depth);
    let is_simple = text.trim_start_matches('-').chars().all(char::is_alphanumeric);
    if is_simple || text.chars().count() == 1 { text } else { format!("({})", text.trim()) }
}

fn command(reader: &mut Reader, depth: usize) -> String {
    let name = reader.command();
    let table: Vec<_> = SYMBOLS.split_ascii_whitespace().collect();
    if let Some([_, symbol]) = table.chunks(2).find(|row| row[0].split(',').any(|it| it == name)) {
        let is_relation = "≤≥≠<>≈≡∈∉mod".contains(symbol);
        return if is_relation { format!(" {symbol} ") } else { (*symbol).to_owned() };
    }
    match name {
        "frac" | "dfrac" | "tfrac" => {
            format!("{}/{}", operand(reader, depth), operand(reader, depth))
        }
        "binom" => {
            format!("C({}, {})", spelt(reader.argument(), depth), spelt(reader.argument(), depth))
        }
        "sqrt" => format!("{}√{}", reader.option().unwrap_or_default(), operand(reader, depth)),
        "pmod" => format!("(mod {})", spelt(reader.argument(), depth)),
        "begin" | "end" => {
            reader.argument();
            " ".to_owned()
        }
        "\\" => "; ".to_owned(),
        "," | ";" | ":" | " " | "quad" | "qquad" => " ".to_owned(),
        "!" | "left" | "right" | "displaystyle" | "limits" | "operatorname" | "mbox" => {
            String::new()
        }
        _ if ["text", "math", "big", "Big"].iter().any(|font| name.starts_with(font)) => {
            String::new()
        }
        // The likes of `\max`, `\log` and `\%` read as themselves.
        _ if reader.0.starts_with('{') && name.len() > 1 => {
            format!("{name}({})", spelt(reader.argument(), depth))
        }
        _ => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_read_as_they_would_be_typed() {
        for (latex, expected) in [
            (r"1\le n \leq 2 \cdot 10^{5}", "1 ≤ n ≤ 2 · 10^5"),
            (r"a_1, \ldots, a_{n+1} < 100\,000", "a_1, …, a_(n+1) < 100 000"),
            (r"\left\lfloor\frac{a+b}{2}\right\rfloor \bmod \sqrt{m}", "⌊(a+b)/2⌋ mod √m"),
            (r"\max(\mathrm{cost}, 10^{-6}) \in \{90^\circ\}", "max(cost, 10^-6) ∈ {90°}"),
        ] {
            assert_eq!(plain(latex), expected);
        }
    }
}
