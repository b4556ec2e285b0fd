//! What the recorded samples cannot show of the layers: seeds, second derivatives and absurd arguments.
#![cfg(feature = "casting")]

use minitorch::autograd::{gradcheck, gradgradcheck};
use minitorch::{DType, Device, ErrorKind, Result, Tensor, fake_mode, manual_seed};

/// Distinct numbers in no order. The generator is left to the one test of seeds.
fn numbers(sizes: &[usize]) -> Result<Tensor> {
    let values: Vec<f64> = (1..=sizes.iter().product())
        .map(|i| (i as f64 * 2.3).sin())
        .collect();
    Tensor::from_slice(&values, sizes)
}

type Layer = fn(&Tensor) -> Result<Tensor>;

/// Each takes `[1, 2, 3, 4]`, and makes any other operand from that.
const LAYERS: &[(&str, Layer)] = &[
    ("conv2d", |x| {
        x.conv2d_with(
            &x.narrow(3, 0, 2)?.transpose(0, 1)?,
            None,
            [1],
            [1],
            [1, 2],
            2,
        )
    }),
    ("max_pool2d", |x| {
        x.max_pool2d_with([2], [1, 2], [1], [1], true)
    }),
    ("avg_pool2d", |x| {
        x.avg_pool2d_with([3], [2], [1], true, false, None)
    }),
    ("lp_pool2d", |x| x.lp_pool2d(2.0, [2])),
    ("pad", |x| x.pad([2, -1])),
    ("reflect", |x| x.pad_with([2, 1, 0, 1], "reflect", None)),
    ("layer_norm", |x| x.layer_norm([4], None, None)),
    ("diagonal", |x| x.diagonal_with(1, 2, 3)),
    ("cross_entropy", |x| x.cross_entropy(&x.softmax(1)?)),
    ("attention", |x| {
        x.scaled_dot_product_attention_with(x, x, None, 0.0, true, None, false)
    }),
];

#[test]
fn layers_can_be_differentiated_twice() -> Result<()> {
    let inputs = [numbers(&[1, 2, 3, 4])?.requires_grad_(true)?];
    for (name, layer) in LAYERS {
        // Squaring gives the linear layers a second derivative too.
        let squared = |inputs: &[Tensor]| layer(&inputs[0])?.pow(2);
        gradcheck(squared, &inputs).unwrap_or_else(|error| panic!("{name}: {error}"));
        gradgradcheck(squared, &inputs).unwrap_or_else(|error| panic!("{name}: {error}"));
    }
    Ok(())
}

#[test]
fn layers_run_on_fake_tensors() -> Result<()> {
    let (x, gpu) = (numbers(&[1, 2, 3, 4])?, Device::Cuda(3));
    let fake = fake_mode(|| x.to_device(gpu))?.requires_grad_(true)?;
    for (name, layer) in LAYERS {
        let result = layer(&fake)?;
        assert_eq!(
            (result.sizes(), result.device()),
            (layer(&x)?.sizes(), gpu),
            "{name}"
        );
        result.sum()?.backward()?;
    }
    assert!(fake_mode(|| Tensor::randint_with(0, 9, [1_i64 << 40], None, gpu))?.is_fake());
    assert!(fake_mode(|| Tensor::linspace_with(0, 9, 1_i64 << 40, None, gpu))?.is_fake());
    Ok(())
}

/// The expected values are PyTorch 2.11's, for the same calls after `torch.manual_seed(7)`.
#[test]
fn draws_follow_the_seed_and_stay_in_range() -> Result<()> {
    manual_seed(7);
    assert_eq!(
        Tensor::randint(-3, 10, [5])?.to_vec::<i64>()?,
        [3, 9, 1, 1, 0]
    );
    assert_eq!(
        Tensor::randint(0, 1 << 28, [2])?.to_vec::<i64>()?,
        [154469271, 173901148]
    );
    let widest = Tensor::randint(i64::MIN, i64::MAX, [1])?;
    assert_eq!(widest.item::<i64>()?, -3541539350324257394);

    // One float32 in 512 rounds up to a bfloat16 of 1.
    assert!(
        Tensor::rand_with([5000], DType::BF16, None)?
            .max()?
            .item::<f64>()?
            < 1.0
    );
    Ok(())
}

#[test]
fn halves_are_summed_in_float32() -> Result<()> {
    let x = Tensor::full_with([1, 1, 8, 8], 2000, DType::F16, None)?;
    assert_eq!(x.avg_pool2d([8])?.item::<f64>()?, 2000.0);
    assert_eq!(x.lp_pool2d(2.0, [8])?.item::<f64>()?, 16000.0);
    // 300 squared is past float16's range.
    let pair = Tensor::from_slice(&[-300.0, 300.0], &[2])?.to_dtype(DType::F16)?;
    assert_eq!(
        pair.layer_norm([2], None, None)?
            .to_dtype(DType::F64)?
            .to_vec::<f64>()?,
        [-1.0, 1.0]
    );
    Ok(())
}

#[test]
fn a_zero_norm_and_a_wrong_rank_are_refused() -> Result<()> {
    let x = numbers(&[1, 2, 3])?;
    for (result, kind) in [
        (x.lp_pool1d(0.0, [2]), ErrorKind::Value),
        (x.lp_pool2d(-0.0, [2]), ErrorKind::Value),
        (
            x.pad_with([1; 6], "reflect", None),
            ErrorKind::NotImplemented,
        ),
        (
            x.unsqueeze(0)?.pad_with([1; 2], "circular", None),
            ErrorKind::NotImplemented,
        ),
    ] {
        assert_eq!(result.unwrap_err().kind(), kind);
    }
    let harmonic = Tensor::from_slice(&[3.0, 6.0], &[1, 2])?.lp_pool1d(-1.0, [2])?;
    assert!((harmonic.item::<f64>()? - 2.0).abs() < 1e-12);
    Ok(())
}

/// On Meta nothing is too large to allocate, so the arithmetic on sizes is reached in full.
#[test]
fn no_argument_makes_a_panic() -> Result<()> {
    const EXTREMES: [i64; 8] = [i64::MIN, -3, 0, 1, 2, i32::MAX as i64, 1 << 62, i64::MAX];
    let mut accepted = 0;
    for sizes in [[1, 2, 3, 4], [0, 2, 3, 4], [0, 1, 1, i64::MAX]] {
        let x = Tensor::empty_with(sizes, None, Device::Meta, None)?;
        let weight = x.narrow(3, 0, 1)?.transpose(0, 1)?;
        for (a, b) in EXTREMES.into_iter().flat_map(|a| EXTREMES.map(|b| (a, b))) {
            let results = [
                x.max_pool2d_with([a], [b], [a / 2], [b], true),
                x.avg_pool2d_with([a], [b], [a / 2], true, true, None),
                x.conv2d_with(&weight, None, [a], [b], [a], 2),
                x.conv2d_with(&x, None, [1], [a], [1], b),
                x.pad([a, b]),
                x.pad_with([a, b, b, a], "reflect", None),
                x.pad_with([a, b, 0, 0], "replicate", None),
                x.pad_with([a, b, 0, 0], "circular", None),
                x.unfold(3, a, b),
                x.unfold_backward([a, 2, 3], 0, 4, b),
                x.diagonal_with(a, b, 3),
                x.split_with_sizes_with([a, b], 3)
                    .and_then(|_| x.squeeze_dims([a, b])),
                x.split_with(a, 3)
                    .and_then(|_| x.chunk(b))
                    .and_then(|_| x.squeeze()),
                Tensor::eye_rectangular_with(a, b, None, Device::Meta),
                Tensor::linspace_with(a, b, b, DType::I64, Device::Meta),
                Tensor::randint_with(a, b, [b], DType::F32, Device::Meta),
            ];
            accepted += results.iter().flatten().count();
        }
    }
    assert!(accepted > 100, "only {accepted} calls got past the checks");
    Ok(())
}

#[test]
fn class_weights_get_a_gradient_only_against_probabilities() -> Result<()> {
    let scores = Tensor::from_slice(&[0.5_f64, -1.0, 2.0], &[1, 3])?;
    let weight = Tensor::from_slice(&[1.0_f64, 2.0, 4.0], &[3])?.requires_grad_(true)?;
    let loss = |target: &Tensor| scores.cross_entropy_with(target, Some(&weight), "sum", -100, 0.0);

    let error = loss(&Tensor::arange(1, 2)?).unwrap_err();
    assert!(error.to_string().contains("weight.detach()"), "{error}");

    let probabilities = Tensor::from_slice(&[0.25_f64, 0.0, 0.75], &[1, 3])?;
    loss(&probabilities)?.backward()?;
    let expected = (-scores.log_softmax(1)? * probabilities)?;
    assert_eq!(
        weight.grad().unwrap().to_vec::<f64>()?,
        expected.to_vec::<f64>()?
    );
    Ok(())
}

/// Returns a copy of `start` after the second step of AdamW, whose averages are made of `grad`.
fn after_adamw(start: &Tensor, grad: &Tensor) -> Result<Tensor> {
    let parameters = [(start * 1.0)?];
    let means = [(grad * 0.5)?];
    let squares = [(grad * grad)?];
    let steps = [Tensor::from_slice(&[2.0_f64], &[])?];
    let grads = std::slice::from_ref(grad);
    Tensor::_fused_adamw_(
        &parameters,
        grads,
        &means,
        &squares,
        &[],
        &steps,
        0.1,
        0.8,
        0.9,
        0.25,
        0.5,
        false,
        false,
    )?;
    parameters[0].sigmoid()? * 2.0
}

#[test]
fn a_compiled_function_sees_what_a_step_of_adam_wrote() -> Result<()> {
    let start = Tensor::from_slice(&[0.5_f64, -1.25, 2.0], &[3])?;
    let grad = Tensor::from_slice(&[1.5_f64, 0.25, -0.75], &[3])?;
    let compiled = minitorch::compile(|x| Ok(vec![after_adamw(&x[0], &x[1])?]));
    compiled.plan(&[&start, &grad])?;
    assert_eq!(
        compiled.call(&[&start, &grad])?[0].to_vec::<f64>()?,
        after_adamw(&start, &grad)?.to_vec::<f64>()?
    );
    Ok(())
}
