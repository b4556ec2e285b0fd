use exercises::{case, recorded};
use minitorch::DType::{BF16, F16, F32, F64, I64};
use minitorch::autocast::autocast;
use minitorch::dispatch::trace;
use minitorch::{DType, Device, Result, Tensor, fake_mode};

fn on_cpu<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    autocast(Device::Cpu, Some(BF16), body)
}

fn matrix(values: [f32; 4]) -> Tensor {
    Tensor::from_slice(&values, &[2, 2]).unwrap()
}

#[test]
fn rounds_the_factors_of_a_product() {
    // bfloat16 has 8 bits, so 257 becomes 256.
    let (x, y) = (
        matrix([257.0, -256.0, 1.0, 2.0]),
        matrix([1.0, 3.0, 1.0, 2.0]),
    );
    let case = case!("[[257, -256], [1, 2]] @ [[1, 3], [1, 2]] under autocast to bfloat16")
        .advice("Cast the arguments, not the result.");
    let product = case.ok(on_cpu(|| x.mm(&y)));
    case.equal(BF16, product.dtype());
    case.equal(
        vec![0.0, 256.0, 3.0, 7.0],
        product.to_dtype(F32).unwrap().to_vec::<f32>().unwrap(),
    );
}

#[test]
fn copies_only_what_it_must() -> Result<()> {
    for (dtype, copies) in [(F32, 2), (BF16, 0), (F64, 0), (I64, 0)] {
        let x = matrix([1.0, 2.0, 3.0, 4.0]).to_dtype(dtype)?;
        let case =
            case!("the conversions before a product of {dtype}").advice("Use `is_castable`.");
        let (product, trace) = trace(|| on_cpu(|| x.mm(&x)));
        let before = trace
            .0
            .iter()
            .take_while(|call| call.operator != "aten::mm");
        case.equal(
            copies,
            before
                .filter(|call| call.operator == "aten::_to_copy")
                .count(),
        );
        case.equal(
            if dtype == F32 { BF16 } else { dtype },
            case.ok(product).dtype(),
        );
    }
    Ok(())
}

#[test]
fn casts_the_tensors_of_a_list() -> Result<()> {
    let x = matrix([1.0, 2.0, 3.0, 4.0]).to_dtype(F16)?;
    let case = case!("cat of float16 under autocast to bfloat16, whose common dtype is float32")
        .advice("A `Value::Tensors` holds tensors too.");
    case.equal(
        F32,
        case.ok(on_cpu(|| Tensor::cat(&[x.clone(), x]))).dtype(),
    );
    Ok(())
}

#[test]
fn gradients_reach_the_float32_weights() -> Result<()> {
    let x = matrix([1.0, 2.0, 3.0, 5.0]);
    let weight = matrix([0.5, -1.0, 2.0, 0.25]).requires_grad_(true)?;
    let case = case!("the gradient of sum(linear(x, weight)), with x = [[1, 2], [3, 5]]")
        .advice("Is the cast recorded? `to_dtype` is differentiable.");
    case.ok(case
        .ok(on_cpu(|| x.linear(&weight, None)?.sum()))
        .backward());
    let Some(grad) = weight.grad() else {
        case.fail("a gradient", "none")
    };
    case.equal(F32, grad.dtype());
    case.equal(vec![4.0, 7.0, 4.0, 7.0], grad.to_vec::<f32>()?);
    Ok(())
}

/// The table of `exercises/recorded/ch25.py`.
fn call(name: &str, x: &Tensor, y: &Tensor) -> Result<Tensor> {
    let image = |x: &Tensor| x.view([1, 1, 2, 2]);
    let index = |sizes: &[usize]| Tensor::zeros_with(sizes, I64, x.device());
    match name {
        "mm" => x.mm(y),
        "matmul" => x.matmul(y),
        "addmm" => y.addmm(x, y),
        "bmm" => x.unsqueeze(0)?.bmm(&y.unsqueeze(0)?),
        "linear" => x.linear(y, None),
        "conv2d" => image(x)?.conv2d(&image(y)?, None),
        "attention" => x.scaled_dot_product_attention(y, y),
        "exp" => x.exp(),
        "expm1" => x.expm1(),
        "log" => x.log(),
        "log1p" => x.log1p(),
        "reciprocal" => x.reciprocal(),
        "rsqrt" => x.rsqrt(),
        "pow" => x.pow(2),
        "layer_norm" => x.layer_norm([2], None, None),
        "logsumexp" => x.logsumexp([1]),
        "mse_loss" => x.mse_loss(y),
        "cross_entropy" => x.cross_entropy(&index(&[2])?),
        "lp_pool2d" => image(x)?.lp_pool2d(2.0, [2]),
        "sum" => x.sum(),
        "sum of rows" => x.sum_dims([1]),
        "sum as float16" => x.sum_dims_with([1], false, F16),
        "prod" => x.prod(),
        "cumsum" => x.cumsum(0),
        "softmax" => x.softmax(1),
        "log_softmax" => x.log_softmax(1),
        "addcmul" => x.addcmul(y, y),
        "scatter_add" => x.scatter_add(0, &index(&[2, 2])?, y),
        "cat" => Tensor::cat(&[x.clone(), y.clone()]),
        "reflect" => image(x)?.pad_with([1, 1, 1, 1], "reflect", None),
        "constant" => image(x)?.pad([1, 1, 1, 1]),
        "add" => x.add(y),
        "exp_" => x.exp_(),
        "gelu" => x.gelu(),
        "mean" => x.mean(),
        "var" => x.var(),
        _ => panic!("no call is named {name}"),
    }
}

#[test]
fn gives_pytorchs_dtypes() {
    let named = |name: &str| {
        *DType::ALL
            .iter()
            .find(|dtype| dtype.to_string() == name)
            .unwrap()
    };
    for (kind, device) in [("cpu", Device::Cpu), ("cuda", Device::Cuda(0))] {
        for row in recorded!("ch25").at(kind).items() {
            let (name, [a, b]) = (row.at(0), [1, 2].map(|i| named(row.at(i).text())));
            let run = || {
                let [x, y] = [a, b].map(|dtype| Tensor::ones_with([2, 2], dtype, device).unwrap());
                autocast(device, Some(BF16), || call(name.text(), &x, &y))
            };
            let got = if device == Device::Cpu {
                run()
            } else {
                fake_mode(run)
            };
            let case = case!("{} of {a} and {b} on {device}, under autocast", name.text());
            match row.at(3).or_error() {
                Some(expected) => case.equal(named(expected.text()), case.ok(got).dtype()),
                None => drop(case.refused(got, &[])),
            }
        }
    }
}
