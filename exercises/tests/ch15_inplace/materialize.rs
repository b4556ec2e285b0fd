//! Zeros for the unused results of a custom function.

use super::*;

/// Returns `x` doubled, and three `float32` ones. It notes the gradients that it is given.
struct Spy(Arc<Mutex<Vec<Option<Tensor>>>>);

impl CustomFunction for Spy {
    fn forward(&mut self, _: &mut FunctionCtx, inputs: &[&Tensor]) -> Result<Vec<Tensor>> {
        Ok(vec![inputs[0].mul(2)?, Tensor::ones([3])?])
    }

    fn backward(&self, grads: &[Option<Tensor>], _: &[Tensor]) -> Result<Vec<Option<Tensor>>> {
        *self.0.lock().unwrap() = grads.to_vec();
        Ok(vec![None])
    }
}

#[test]
fn gives_an_unused_result_zeros_of_its_own_sizes_and_dtype() -> Result<()> {
    for used in [0, 1] {
        let seen = Arc::default();
        let results = apply_custom(Spy(Arc::clone(&seen)), &[&leaf(&[1.0, 2.0], &[2])])?;
        let case = case!("results of float64 [2] and float32 [3], of which only {used} is used")
            .advice("The zeros take their sizes, dtype and device from their own result.");
        let start = results[used].ones_like()?;
        case.ok(results[used].backward_with(Some(&start), Graph::Free));
        let seen = seen.lock().unwrap();
        case.equal(2, seen.len());
        for (n, (grad, result)) in seen.iter().zip(&results).enumerate() {
            let grad = case.ok(grad.as_ref().ok_or("`backward` was given `None`"));
            case.equal(
                (result.sizes(), result.dtype()),
                (grad.sizes(), grad.dtype()),
            );
            let expected = vec![f64::from(n == used); result.numel()];
            case.equal(expected, grad.to_dtype(DType::F64)?.to_vec()?);
        }
    }
    Ok(())
}
