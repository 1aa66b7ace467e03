// Mistake: the total is kept in 32 bits.
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = text.split_whitespace().skip(1).map(|word| word.parse::<i32>().unwrap());
    println!("{}", numbers.sum::<i32>());
}
