//! The course's tests of your fix. They tell more than the report does, so read them last.

use std::collections::BTreeMap;

use exercises::case;
use minitorch::optim::{Adam, Optimizer, Remembered, Rule, Sgd};
use minitorch::{DType, Result, Tensor};

type Snapshot = BTreeMap<String, Tensor>;

/// Takes three steps from the same weights, and returns where they end and the optimiser's state.
fn run<R: Rule<State: Remembered>>(
    rule: R,
    dtype: DType,
    from: &Snapshot,
) -> Result<(Vec<f64>, Snapshot)> {
    let weights = Tensor::from_slice(&[1.5, -0.25, 4.0], &[3])?.to_dtype(dtype)?;
    let weights = weights.requires_grad_(true)?;
    let mut optimizer = Optimizer::new(vec![weights.clone()], 0.1, rule)?;
    optimizer.load_state_dict(from)?;
    for _ in 0..3 {
        optimizer.zero_grad();
        weights.mul(&weights)?.sum()?.backward()?;
        optimizer.step()?;
    }
    let ends = weights.detach()?.to_dtype(DType::F64)?.to_vec()?;
    Ok((ends, optimizer.state_dict()?))
}

fn check<R: Rule<State: Remembered> + Copy>(name: &str, rule: R) -> Result<()> {
    let (afresh, snapshot) = run(rule, DType::F32, &Snapshot::new())?;
    let (first, _) = run(rule, DType::F32, &snapshot)?;
    let (second, _) = run(rule, DType::F32, &snapshot)?;

    let case = case!("two runs of {name} from one snapshot");
    case.close(&first, &second, 0.0);
    case.require(first != afresh, "the snapshot to be used", "a fresh start");
    drop(case);

    let case = case!("a run of {name} in float64, from a snapshot in float32");
    let (wider, _) = case.ok(run(rule, DType::F64, &snapshot));
    case.close(&first, &wider, 1e-5);
    Ok(())
}

#[test]
fn sgd_leaves_the_snapshot_as_it_is() -> Result<()> {
    check("SGD", Sgd::default().momentum(0.9))
}

#[test]
fn adam_leaves_the_snapshot_as_it_is() -> Result<()> {
    check("Adam", Adam::default())
}
