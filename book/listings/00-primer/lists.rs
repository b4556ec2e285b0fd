fn main() {
    // ANCHOR: all
    let mut prices = vec![4, 9, 2];
    prices.push(7);
    println!("{:?}", &prices[1..3]);

    let mut doubled = vec![0; prices.len()];
    for i in (0..prices.len()).rev() {
        doubled[i] = 2 * prices[i];
    }
    for (i, &p) in prices.iter().enumerate() {
        if p > 8 {
            println!("{p} at {i}");
        }
    }
    let pairs = prices.iter().zip(&doubled);
    let sums: Vec<i32> = pairs.map(|(p, d)| p + d).collect();
    println!("{sums:?}");
    // ANCHOR_END: all
}
