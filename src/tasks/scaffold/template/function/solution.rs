// The reference solution: what it returns is each call's answer.
fn digit_sum(n: u32) -> u32 {
    if n < 10 { n } else { n % 10 + digit_sum(n / 10) }
}
