//! Expected values: the definition of `einsum`, as one loop over every index of every letter.

use std::collections::BTreeMap;

/// Returns the result's sizes and elements. `equation` has a `->`, and neither spaces nor `...`.
pub fn evaluate(equation: &str, sizes: &[&[usize]], data: &[Vec<f64>]) -> (Vec<usize>, Vec<f64>) {
    let (inputs, output) = equation.split_once("->").unwrap();
    let mut limits = BTreeMap::new();
    for (term, sizes) in inputs.split(',').zip(sizes) {
        for (letter, &size) in term.chars().zip(*sizes) {
            if size != 1 || !limits.contains_key(&letter) {
                limits.insert(letter, size);
            }
        }
    }
    let output_sizes: Vec<_> = output.chars().map(|letter| limits[&letter]).collect();
    let mut result = vec![0.0; output_sizes.iter().product()];
    for mut number in 0..limits.values().product::<usize>() {
        let mut index = BTreeMap::new();
        for (&letter, &limit) in &limits {
            index.insert(letter, number % limit);
            number /= limit;
        }
        // The remainder sends every index of a broadcast dimension to 0.
        let position = |term: &str, sizes: &[usize]| {
            let dims = term.chars().zip(sizes);
            dims.fold(0, |at, (letter, size)| at * size + index[&letter] % size)
        };
        let mut product = 1.0;
        for (i, term) in inputs.split(',').enumerate() {
            product *= data[i][position(term, sizes[i])];
        }
        result[position(output, &output_sizes)] += product;
    }
    (output_sizes, result)
}
