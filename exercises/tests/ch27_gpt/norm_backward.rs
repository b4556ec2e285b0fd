use exercises::case;
use minitorch::Result;

use crate::reference::standardized;
use crate::{finite_differences, numbers, random};

#[test]
fn agrees_with_finite_differences() -> Result<()> {
    for (rows, len, has_weight) in [(1, 3, false), (3, 5, false), (3, 5, true)] {
        let x = random(1, &[rows, len]).requires_grad_(true)?;
        let weight = has_weight.then(|| random(2, &[len]));
        let factors = weight.as_ref().map_or(vec![1.0; len], numbers);
        let grad = random(3, &[rows, len]);
        let expected = finite_differences(&numbers(&x), &numbers(&grad), |x| {
            let normalized = x.chunks(len).flat_map(|row| standardized(row, 0.1));
            normalized
                .zip(factors.iter().cycle())
                .map(|(x, w)| x * w)
                .collect()
        });

        let with = if has_weight { "with" } else { "without" };
        let case = case!("the gradient of an input [{rows}, {len}], {with} a weight");
        let y = x.layer_norm_with([len], weight.as_ref(), None, 0.1)?;
        case.ok((y * grad)?.sum()?.backward());
        case.close(&expected, &numbers(&x.grad().unwrap()), 1e-6);
    }
    Ok(())
}
