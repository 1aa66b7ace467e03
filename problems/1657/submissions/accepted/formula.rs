// Works each piece's answer out from how many files and ranks lie between the squares.
fn main() {
    for line in std::io::stdin().lines().skip(1) {
        let line = line.unwrap().into_bytes();
        let (dx, dy) = (line[0].abs_diff(line[3]), line[1].abs_diff(line[4]));
        let rest = if dx == 0 && dy == 0 {
            "0 0 0"
        } else if dx == dy {
            "1 2 1"
        } else if dx == 0 || dy == 0 {
            if (dx + dy) % 2 == 0 {
                "1 1 2"
            } else {
                "1 1 Inf"
            }
        } else if (dx + dy) % 2 == 0 {
            "2 2 2"
        } else {
            "2 2 Inf"
        };
        println!("{} {rest}", dx.max(dy));
    }
}
