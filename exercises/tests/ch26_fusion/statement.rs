//! The generated kernels run on a GPU or the simulator. Every operator here is exact, so the CPU's
//! results are the ones to expect.

use exercises::case;
use minitorch::Device::Cuda;
use minitorch::fusion::{Graph, Plan};
use minitorch::{DType, Tensor};

use super::{Function, random, require_same, support};

/// Compares the function's one kernel with the CPU's operators. `arrange` cuts the inputs from
/// `arrays`, on each device.
#[track_caller]
fn check(function: Function, arrays: &[Tensor], arrange: Function, advice: &str) {
    let stays = |x: &Tensor| {
        if x.dim() == 0 {
            x.clone()
        } else {
            x.to_device(Cuda(0)).unwrap()
        }
    };
    let on_gpu = arrange(&arrays.iter().map(stays).collect::<Vec<_>>()).unwrap();
    let inputs: Vec<&Tensor> = on_gpu.iter().collect();
    let plan = Plan::new(Graph::capture(function, &inputs).unwrap()).unwrap();
    let sources: Vec<String> = plan.kernels().map(|kernel| kernel.source()).collect();
    let steps = sources[0]
        .lines()
        .skip_while(|line| !line.contains("for ("))
        .skip(1);
    let steps: Vec<&str> = steps.take_while(|line| !line.contains("results")).collect();
    let case = case!(
        "the plan\n{plan}\nwhose kernel computes\n{}",
        steps.join("\n")
    )
    .advice(advice);
    case.equal(1, sources.len());
    let expected = function(&arrange(arrays).unwrap()).unwrap();
    require_same(&case, &expected, &case.ok(plan.call(&inputs)));
}

const AS_THEY_ARE: Function = |x| Ok(x.to_vec());

#[test]
fn computes_a_chain_of_floats() {
    if !support::ready() {
        return;
    }
    let function: Function = |x| {
        let y = x[0].mul(0.3)?.sub(&x[1])?;
        Ok(vec![y.clamp_with(-1.5, None)?.div(&y.abs()?.add(1)?)?, y])
    };
    let advice = "Keep the terms in their order, and put what `signature` gives after them.";
    for len in [1, 4, 7, 1031] {
        check(
            function,
            &[random(1, &[len]), random(2, &[len])],
            AS_THEY_ARE,
            advice,
        );
    }
}

/// The simulator never joins a product to a sum, so there only the source can show the mistake.
#[test]
fn keeps_a_product_apart_from_the_next_sum() {
    if !support::ready() {
        return;
    }
    let x = random(1, &[4]).to_device(Cuda(0)).unwrap();
    let graph = Graph::capture(|x| Ok(vec![x[0].mul(&x[0])?.add(1)?]), &[&x]);
    let plan = Plan::new(graph.unwrap()).unwrap();
    let source: String = plan.kernels().map(|kernel| kernel.source()).collect();
    let product = source
        .lines()
        .find(|line| line.contains("Mul::apply"))
        .unwrap_or(&source);
    case!("x * x + 1")
        .advice("Without `rounded`, a GPU makes one multiply-add of the two steps.")
        .require(
            product.contains("rounded("),
            "the product inside `rounded`",
            product.trim(),
        );
}

#[test]
fn converts_between_dtypes() {
    if !support::ready() {
        return;
    }
    let function: Function = |x| {
        let (half, small) = (x[0].mul(0.3)?.mul(&x[2])?, x[1].mul(77)?);
        let chosen = half.add(&small)?.r#where(&half.gt(0.1)?, -0.7)?;
        Ok(vec![chosen.to_dtype(DType::F64)?.div(3)?, small.lt(0)?])
    };
    let half = random(1, &[37]).to_dtype(DType::BF16).unwrap();
    let small = random(2, &[37])
        .mul(50)
        .unwrap()
        .to_dtype(DType::I8)
        .unwrap();
    let advice = "Convert each variable to `step.compute`, and the result to `step.dtype`.";
    check(
        function,
        &[half, small, random(3, &[])],
        AS_THEY_ARE,
        advice,
    );
}

#[test]
fn serves_any_layout() {
    if !support::ready() {
        return;
    }
    let function: Function = |x| Ok(vec![x[0].mul(&x[1])?.sub(&x[2])?.maximum(&x[3])?]);
    let arrays = [
        random(1, &[3, 5, 16]),
        random(2, &[12]),
        random(3, &[12, 5]),
        random(4, &[3, 1, 1]),
    ];
    let aligned: Function = |x| {
        Ok(vec![
            x[0].narrow(2, 4, 12)?,
            x[1].clone(),
            x[2].t()?,
            x[3].clone(),
        ])
    };
    let shifted: Function = |x| {
        Ok(vec![
            x[0].narrow(2, 3, 12)?,
            x[1].clone(),
            x[2].t()?,
            x[3].clone(),
        ])
    };
    for arrange in [aligned, shifted] {
        check(
            function,
            &arrays,
            arrange,
            "`Term::Load(n)` is `xn`, and `Term::Step(n)` is `tn`.",
        );
    }
}
