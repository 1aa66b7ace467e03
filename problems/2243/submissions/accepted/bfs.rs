// Plain breadth-first search.
use std::collections::VecDeque;

const MOVES: [(i32, i32); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

fn square(name: &str) -> (i32, i32) {
    let bytes = name.as_bytes();
    ((bytes[0] - b'a') as i32, (bytes[1] - b'1') as i32)
}

fn bfs(start: (i32, i32), target: (i32, i32)) -> i32 {
    let mut steps = [[-1; 8]; 8];
    steps[start.0 as usize][start.1 as usize] = 0;
    let mut queue = VecDeque::from([start]);
    while let Some((x, y)) = queue.pop_front() {
        for (dx, dy) in MOVES {
            let (nx, ny) = (x + dx, y + dy);
            if nx >= 0 && nx < 8 && ny >= 0 && ny < 8 && steps[nx as usize][ny as usize] == -1 {
                steps[nx as usize][ny as usize] = steps[x as usize][y as usize] + 1;
                queue.push_back((nx, ny));
            }
        }
    }
    steps[target.0 as usize][target.1 as usize]
}

fn main() {
    for line in std::io::stdin().lines() {
        let line = line.unwrap();
        let (from, to) = line.split_once(' ').unwrap();
        let moves = bfs(square(from), square(to));
        println!("To get from {from} to {to} takes {moves} knight moves.");
    }
}
