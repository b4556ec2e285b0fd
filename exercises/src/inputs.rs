//! Inputs that wrong code cannot pass by luck.

/// Lengths on both sides of the usual vector, warp and block widths, smallest first.
pub const AWKWARD_LENGTHS: &[usize] = &[
    0, 1, 2, 3, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 65, 127, 129, 255, 257, 1023, 1031,
];

/// Returns `len` numbers between -2 and 2, the same ones for the same seed.
pub fn random_f32(seed: u64, len: usize) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| rng.f32() * 4.0 - 2.0).collect()
}

/// Returns the numbers of [`random_f32`], widened.
pub fn random_f64(seed: u64, len: usize) -> Vec<f64> {
    random_f32(seed, len).into_iter().map(f64::from).collect()
}

/// Returns every shape of up to `max_rank` dimensions drawn from `sizes`, fewest dimensions first.
pub fn small_shapes(max_rank: usize, sizes: &[usize]) -> Vec<Vec<usize>> {
    let mut shapes = vec![vec![]];
    let mut next = 0;
    while shapes.get(next).is_some_and(|shape| shape.len() < max_rank) {
        for &size in sizes {
            shapes.push([&shapes[next][..], &[size]].concat());
        }
        next += 1;
    }
    shapes
}
