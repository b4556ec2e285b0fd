//! The library's product of halves: cuBLAS where it is present, or else your best rung.

use exercises::case;
use minitorch::{DType, Device, Tensor};
use minitorch_kernels::cuda::{self, BackendKind, TensorRung};
use minitorch_kernels::element::{bf16, f16};

use crate::products::{Product, product};
use crate::support::ready;

/// Sizes, strides and addresses that are no multiples of a vector.
const AWKWARD: [Product; 9] = [
    product(0, 3, 2),
    product(40, 40, 0),
    product(35, 43, 17),
    product(40, 40, 16).at_offset(3),
    product(33, 41, 12)
        .with_strides([16, 1], [48, 1])
        .accumulating(),
    product(40, 40, 8).with_strides([0, 1], [80, 2]),
    product(1, 1100, 9),
    product(40, 32, 8).batched(2, 324, 0),
    product(40, 32, 8)
        .with_strides([16, 1], [64, 1])
        .batched(2, 8, 32),
];

#[test]
fn multiplies_any_strides_and_alignment() {
    if !ready() {
        return;
    }
    for allowed in [false, true] {
        cuda::allow_cublas(allowed);
        for product in AWKWARD {
            let case = case!("{product}, with cuBLAS allowed: {allowed}");
            product.check::<f16>(&case, cuda::half_gemm);
        }
    }
}

#[test]
fn every_rung_multiplies_every_layout_on_a_gpu() {
    if !ready() {
        return;
    }
    if cuda::backend().unwrap().kind() != BackendKind::Gpu {
        return exercises::skip("the top two rungs and large products need a GPU");
    }
    let mut products = AWKWARD.to_vec();
    for (a, b) in [(false, false), (false, true), (true, false), (true, true)] {
        products.push(product(264, 328, 136).transposing(a, b));
        products.push(product(131, 259, 77).transposing(a, b).accumulating());
    }
    // More tiles than SMs, many turns of every ring, and more than one grid holds.
    products.push(product(72, 40, 24).batched(200, 8, 0));
    products.push(product(8, 16, 1000));
    products.extend([product(530_000, 2, 1), product(1, 530_000, 2)]);
    products.push(product(1, 2, 1).batched(66_000, 1, 2));
    for &rung in TensorRung::ALL.iter().filter(|rung| rung.is_solved()) {
        let runs = |dtype| rung.runs_on(cuda::current_device(), dtype).unwrap();
        for product in products.iter().filter(|_| runs(DType::F16)) {
            let case = case!("{product}, on the {rung:?} rung");
            product.check::<f16>(&case, |work, batch| rung.run_batch(work, batch));
        }
        if runs(DType::BF16) {
            let case = case!("bfloat16 on the {rung:?} rung");
            product(136, 72, 80).check::<bf16>(&case, |work, batch| rung.run_batch(work, batch));
        }
    }
}

/// A race between the stages of a ring shows only when every SM is busy for many turns.
#[test]
fn every_rung_is_exact_with_the_whole_gpu_at_work() -> minitorch::Result<()> {
    if !ready() {
        return Ok(());
    }
    if cuda::backend()?.kind() != BackendKind::Gpu {
        exercises::skip("large products need a GPU");
        return Ok(());
    }
    let whole = |sizes: [usize; 2]| {
        let x = Tensor::randn_with(sizes, DType::F32, Device::Cuda(0))?;
        x.mul(3)?.floor()?.to_dtype(DType::F16)
    };
    let (m, n, k) = (4200, 3592, 1416);
    cuda::allow_cublas(false);
    for a in [whole([m, k])?, whole([k, m])?.t()?] {
        for b in [whole([k, n])?, whole([n, k])?.t()?] {
            let exact = a.to_dtype(DType::F32)?.mm(&b.to_dtype(DType::F32)?)?;
            for &rung in TensorRung::ALL {
                cuda::limit_tensor_rung(rung);
                let wrong = a
                    .mm(&b)?
                    .ne(exact.to_dtype(DType::F16)?)?
                    .sum()?
                    .item::<i64>()?;
                let strides = [a.strides(), b.strides()];
                case!(
                    "[{m}, {k}] by [{k}, {n}], with strides {strides:?}, up to the {rung:?} rung"
                )
                .require(
                    wrong == 0,
                    "the exact sums, rounded once",
                    format!("{wrong} others"),
                );
            }
        }
    }
    cuda::allow_cublas(true);
    Ok(())
}

#[test]
fn a_linear_layer_of_halves_is_not_widened() -> minitorch::Result<()> {
    if !ready() {
        return Ok(());
    }
    minitorch::manual_seed(25);
    let half = |sizes: &[usize]| Tensor::randn(sizes)?.to_dtype(DType::F16);
    let operands = [half(&[5, 12])?, half(&[7, 12])?, half(&[7])?];
    let [x, weight, bias] = operands.each_ref().map(|x| x.to_dtype(DType::F64).unwrap());
    let expected = x.linear(&weight, Some(&bias))?.to_vec::<f64>()?;

    let [x, weight, bias] = operands
        .each_ref()
        .map(|x| x.to_device(Device::Cuda(0)).unwrap());
    let (y, trace) = minitorch::dispatch::trace(|| x.linear(&weight, Some(&bias)));
    let case = case!("x of [5, 12] and a weight of [7, 12], in float16");
    case.close(&expected, &y?.to_dtype(DType::F64)?.to_vec::<f64>()?, 1e-3);
    case.require(
        !trace.to_string().contains("_to_copy"),
        "no conversion",
        &trace,
    );
    Ok(())
}
