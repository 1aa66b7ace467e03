// Plain breadth-first search.
use std::collections::VecDeque;
use std::io::Read;

const MOVES: [(i32, i32); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

fn bfs(side: i32, start: (i32, i32), target: (i32, i32)) -> i32 {
    let mut visited = vec![vec![false; side as usize]; side as usize];
    visited[start.0 as usize][start.1 as usize] = true;
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((now, steps)) = queue.pop_front() {
        if now == target {
            return steps;
        }
        for (dx, dy) in MOVES {
            let (x, y) = (now.0 + dx, now.1 + dy);
            if x >= 0 && x < side && y >= 0 && y < side && !visited[x as usize][y as usize] {
                visited[x as usize][y as usize] = true;
                queue.push_back(((x, y), steps + 1));
            }
        }
    }
    -1
}

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let numbers: Vec<i32> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    for scenario in numbers[1..].chunks(5) {
        println!("{}", bfs(scenario[0], (scenario[1], scenario[2]), (scenario[3], scenario[4])));
    }
}
