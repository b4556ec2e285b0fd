//! What one counter counts.

use exercises::{case, recorded};
use minitorch::{DType, Device, Result, Tensor, fake_mode};

use super::my_counter::new_counter;
use super::{mm, random, require_counts};

/// The layers of `recorded/ch24.py`.
fn layer(name: &str, x: &[Tensor]) -> Result<Tensor> {
    match name {
        "matmul" => x[0].matmul(&x[1]),
        "linear" => x[0].linear(&x[1], x.get(2)),
        "mlp" => x[0].linear(&x[1], None)?.relu()?.linear(&x[2], None),
        "conv" => x[0].conv2d(&x[1], None),
        "strided_conv" => x[0]
            .conv2d_options(&x[1])
            .stride([2, 2])
            .padding([1, 1])
            .call(),
        "attention" => x[0].scaled_dot_product_attention(&x[1], &x[2]),
        _ => unreachable!("no layer is named {name}"),
    }
}

/// Compares each recorded layer whose inputs have at most `most` elements with PyTorch's counts.
fn compare_with_pytorch(kind: &str, most: usize, make: fn(&[usize]) -> Result<Tensor>) {
    for recorded in recorded!("ch24").at("counts").items() {
        let name = recorded.at("layer");
        let sizes: Vec<_> = recorded
            .at("sizes")
            .items()
            .iter()
            .map(|it| it.sizes())
            .collect();
        if sizes[0].iter().product::<usize>() > most {
            continue;
        }
        let input = |sizes: &Vec<usize>| make(sizes)?.requires_grad_(true);
        let inputs: Vec<Tensor> = sizes.iter().map(|it| input(it).unwrap()).collect();
        let case = case!("{} of {kind} tensors {sizes:?}", name.text());
        let counter = new_counter();
        case.ok(counter.count(&mut || {
            let loss = layer(name.text(), &inputs)?.sum()?;
            counter.section("backward", &mut || loss.backward())
        }));
        let total = |path| counter.by_operator(path).values().sum::<u64>();
        let expected = ["forward", "backward"].map(|pass| recorded.at(pass).number() as u64);
        let got = [total("") - total("backward"), total("backward")];
        // Attention's backward pass is not made of matrix products until chapter 27 is done.
        let passes = if name.text() == "attention" { 1 } else { 2 };
        case!(
            "the FLOPs forward and backward of {} on {kind} tensors {sizes:?}",
            name.text()
        )
        .equal(&expected[..passes], &got[..passes]);
    }
}

#[test]
fn agrees_with_pytorch_on_real_tensors() {
    compare_with_pytorch("real", 1000, |sizes| Ok(random(sizes)));
}

#[test]
fn agrees_with_pytorch_on_meta_tensors() {
    compare_with_pytorch("Meta", usize::MAX, |sizes| {
        Tensor::empty_with(sizes, DType::F32, Device::Meta, None)
    });
}

#[test]
fn agrees_with_pytorch_on_fake_tensors() {
    compare_with_pytorch("fake", usize::MAX, |sizes| {
        fake_mode(|| Tensor::empty(sizes))
    });
}

#[test]
fn a_call_keeps_its_result() {
    let (a, b) = (random(&[3, 5]), random(&[5, 7]));
    let elements = || a.mm(&b)?.exp()?.to_vec::<f32>();
    let case = case!("exp of a [3, 5] by [5, 7] product");
    let counter = new_counter();
    let mut results = Vec::new();
    case.ok(counter.count(&mut || elements().map(|it| results.push(it))));
    case.equal(vec![elements().unwrap()], results);
    require_counts(&case, &*counter, "", &[("aten::mm", 2 * 3 * 5 * 7)]);
}

#[test]
fn a_formula_covers_the_calls_inside_its_operator() {
    let case = case!("a [4, 3, 2, 2] weight in two groups on a [6, 3, 3] image, and then `mm`")
        .advice("`conv2d` calls a product inside. Count only the outermost call with a formula.");
    let counter = new_counter();
    case.ok(counter.count(&mut || {
        let weight = random(&[4, 3, 2, 2]);
        random(&[6, 3, 3])
            .conv2d_options(&weight)
            .groups(2)
            .call()?;
        mm(3)
    }));
    let expected = [
        ("aten::conv2d", 2 * (3 * 2 * 2) * (4 * 2 * 2)),
        ("aten::mm", 30),
    ];
    require_counts(&case, &*counter, "", &expected);
}

#[test]
fn a_failed_call_is_not_counted() {
    let case = case!("a product whose sizes do not fit, and then one whose sizes do")
        .advice("A call that fails counts for nothing, and must not hide the later ones.");
    let counter = new_counter();
    case.ok(counter.count(&mut || {
        case.refused(random(&[2, 3]).mm(&random(&[4, 5])), &["mm"]);
        mm(7)
    }));
    require_counts(&case, &*counter, "", &[("aten::mm", 70)]);
}

#[test]
fn a_formula_can_be_added_or_replaced() {
    let case = case!("formulas for `exp` and `mm`, set on one of two counters");
    let [changed, other] = [new_counter(), new_counter()];
    changed.set_formula("aten::exp", |_, outputs| outputs[0].numel() as u64);
    changed.set_formula("aten::mm", |args, _| args.len() as u64);
    for counter in [&changed, &other] {
        case.ok(counter.count(&mut || random(&[3, 5]).exp().and_then(|_| mm(4))));
    }
    require_counts(&case, &*changed, "", &[("aten::exp", 15), ("aten::mm", 2)]);
    require_counts(&case, &*other, "", &[("aten::mm", 40)]);
}
