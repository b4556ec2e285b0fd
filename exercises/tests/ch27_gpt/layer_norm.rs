use exercises::case;
use minitorch::{Result, Tensor};

use crate::reference::standardized;
use crate::{numbers, random};

#[test]
fn each_row_gets_mean_0_and_variance_1() {
    for (sizes, count) in [(&[2][..], 1), (&[3, 1], 1), (&[3, 5], 1), (&[2, 3, 7], 2)] {
        let (x, last) = (random(2, sizes), &sizes[sizes.len() - count..]);
        let case = case!("sizes {sizes:?} over the last {count}, with an eps of 0.1")
            .advice("Divide by n, not n - 1, and add eps under the square root.");
        let values = numbers(&x);
        let expected = values
            .chunks(last.iter().product())
            .flat_map(|row| standardized(row, 0.1));
        let got = case.ok(x.layer_norm_with(last, None, None, 0.1));
        case.close(&expected.collect::<Vec<_>>(), &numbers(&got), 1e-9);
    }
}

#[test]
fn a_large_mean_changes_nothing() -> Result<()> {
    let row = [10_000_f32, 10_001.0, 10_002.0, 10_005.0];
    let case = case!("{row:?} in float32")
        .advice("Which two large numbers cancel? See \"Layer normalisation\".");
    let got = case.ok(Tensor::from_slice(&row, &[4])?.layer_norm([4], None, None));
    case.close(
        &standardized(&row.map(f64::from), 1e-5),
        &numbers(&got),
        1e-4,
    );
    Ok(())
}
