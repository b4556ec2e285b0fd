//! `repeat`, against a loop over the result's elements.

use exercises::case;
use minitorch::{Device, Result, Tensor};

/// Sizes, and the counts to repeat them by.
pub const CALLS: [(&[usize], &[usize]); 8] = [
    (&[2], &[3]),
    (&[2, 3], &[1, 1]),
    (&[2, 3], &[3, 2]),
    (&[3], &[2, 4]),
    (&[2, 3], &[4, 1, 5]),
    (&[], &[3]),
    (&[], &[]),
    (&[2, 3], &[0, 2]),
];

/// Returns a tensor that holds 1, 2, 3 and so on.
pub fn counting(sizes: &[usize]) -> Result<Tensor> {
    let values: Vec<f64> = (1..=sizes.iter().product())
        .map(|n: usize| n as f64)
        .collect();
    Tensor::from_slice(&values, sizes)
}

/// Returns the result's sizes and, for each of its elements, the place of the element that it copies.
pub fn sources(sizes: &[usize], counts: &[usize]) -> (Vec<usize>, Vec<usize>) {
    let padded = [&vec![1; counts.len() - sizes.len()], sizes].concat();
    let mut result = Vec::new();
    let mut places = vec![0];
    for (size, count) in padded.into_iter().zip(counts) {
        result.push(size * count);
        let row = |place: usize| (0..size * count).map(move |index| place * size + index % size);
        places = places.into_iter().flat_map(row).collect();
    }
    (result, places)
}

#[test]
fn holds_whole_copies() -> Result<()> {
    for (sizes, counts) in CALLS {
        let x = counting(sizes)?;
        let case = case!(
            "{:?} repeated by {counts:?}, from the sizes {sizes:?}",
            x.to_dtype(minitorch::DType::I64)?.to_vec::<i64>()?
        );
        let (expected_sizes, places) = sources(sizes, counts);
        let got = case.ok(x.repeat(counts));
        case.equal(&expected_sizes[..], got.sizes());
        let expected: Vec<f64> = places.iter().map(|&place| place as f64 + 1.0).collect();
        case.equal(expected, got.to_vec()?);
        let on_meta = case.ok(x.to_device(Device::Meta)?.repeat(counts));
        case.equal(got.sizes(), on_meta.sizes());
    }
    Ok(())
}

#[test]
fn is_a_contiguous_copy() -> Result<()> {
    let case = case!("a matrix repeated by [1, 1]").advice("The result never shares memory.");
    let x = counting(&[2, 3])?;
    let is_shared = case.ok(x.repeat([1, 1])).storage().is(x.storage());
    case.require(!is_shared, "a copy", "a view");

    let case = case!("the transpose of [[1, 2, 3], [4, 5, 6]], repeated by [1, 1]");
    let got = case.ok(x.t()?.repeat([1, 1]));
    case.equal(vec![1.0, 4.0, 2.0, 5.0, 3.0, 6.0], got.to_vec::<f64>()?);
    case.equal(&[2, 1][..], got.strides());
    Ok(())
}
