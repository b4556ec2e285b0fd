use exercises::{case, random_f32};
use minitorch::optim::{Adam, Optimizer};
use minitorch::{DType, Device, Result, Tensor};
use minitorch_kernels::cuda::AdamStep;
use minitorch_kernels::work::Dense;

use crate::arrays::{MARGIN, Output, upload};
use crate::fused::GPU;
use crate::random;
use crate::support::ready;

#[test]
fn a_step_follows_the_formula() {
    if !ready() {
        return;
    }
    let ([beta1, beta2], eps, lr, step) = ([0.8, 0.9], 0.1, 0.5, 2.0);
    for len in [1, 301] {
        let case = case!("step 2 on {len} elements, with betas of 0.8 and 0.9, eps 0.1 and lr 0.5");
        let [start, grad, mean, root] = [1, 2, 3, 4].map(|seed| random_f32(seed, len));
        let square: Vec<_> = root.iter().map(|x| x * x).collect();
        let mut outputs = [&start, &mean, &square].map(|values| {
            let mut output = Output::<f32>::poisoned(len);
            let bytes = bytemuck::cast_slice(values);
            output.buffer.write(4 * MARGIN, bytes).unwrap();
            output
        });
        let on_device = Dense {
            memory: &upload(&grad),
            dtype: DType::F32,
            offset: 0,
        };
        let kernel = AdamStep::new([beta1, beta2], eps, lr, step);
        let written = outputs.each_mut().map(Output::dense);
        case.ok(kernel.run(len, &on_device, written.each_ref()));

        let mut expected = [const { Vec::new() }; 3];
        for i in 0..len {
            let [x, g, m, v] = [start[i], grad[i], mean[i], square[i]].map(f64::from);
            let (m, v) = (
                beta1 * m + (1.0 - beta1) * g,
                beta2 * v + (1.0 - beta2) * g * g,
            );
            let divisor = (v / (1.0 - beta2.powf(step))).sqrt() + eps;
            expected[0].push(x - lr * m / (1.0 - beta1.powf(step)) / divisor);
            expected[1].push(m);
            expected[2].push(v);
        }
        let got = outputs.map(|output| output.read(&case));
        let case = case.advice("This is `new_mean`, which moves towards the gradient.");
        case.close(&expected[1], &got[1], 1e-5);
        let case = case.advice("This is `new_square`, which moves towards the gradient's square.");
        case.close(&expected[2], &got[2], 1e-5);
        let case = case.advice(
            "This is the parameter. Use the new averages, and add `eps` after the correction.",
        );
        case.close(&expected[0], &got[0], 1e-5);
    }
}

#[test]
fn adam_moves_a_parameter_of_any_layout() -> Result<()> {
    if !ready() {
        return Ok(());
    }
    let train = |is_transposed, dtype, device| -> Result<Tensor> {
        let place = |seed| random(seed, &[9, 31]).to_dtype(dtype)?.to_device(device);
        let view = |x: Tensor| {
            if is_transposed {
                x.t()
            } else {
                x.narrow(0, 1, 8)
            }
        };
        let parameter = view(place(1)?)?.detach()?.requires_grad_(true)?;
        let rule = Adam::default().betas(0.8, 0.9).eps(0.1);
        let mut optimizer = Optimizer::new(vec![parameter.clone()], 0.05, rule)?;
        for seed in 2..5 {
            optimizer.zero_grad();
            let loss = parameter.mul(&parameter)?.mul(view(place(seed)?)?)?.sum()?;
            let stale = parameter.mul(&parameter)?.sum()?;
            loss.backward()?;
            optimizer.step()?;
            case!("a backward pass from before the step").refused(stale.backward(), &["version"]);
        }
        Ok(parameter)
    };
    for is_transposed in [false, true] {
        let expected = train(is_transposed, DType::F64, Device::Cpu)?.to_vec()?;
        let got = train(is_transposed, DType::F32, GPU)?.to_vec::<f32>()?;
        case!("three steps, transposed: {is_transposed}").close(&expected, &got, 1e-5);
    }
    Ok(())
}
