fn halvings(mut n: usize) -> usize {
    let mut count = 0;
    while n > 1 {
        n /= 2;
        count += 1;
    }
    count
}

fn main() {
    let steps = halvings(40);
    let word = if steps == 1 { "step" } else { "steps" };
    println!("{steps} {word}");
}
