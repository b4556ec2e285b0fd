//! The parts of autograd that no exercise covers: several results, hooks and replaced data.
#![cfg(feature = "nn")]

use std::sync::{Arc, Mutex};

use minitorch::autograd::{
    CustomFunction, FunctionCtx, Graph, apply_custom, grad, gradcheck, gradgradcheck,
    queue_callback, register_derivative,
};
use minitorch::dispatch::{Key, TracedCall, trace};
use minitorch::library::Overload;
use minitorch::{DType, Result, Tensor, bail};

fn leaf(values: &[f64]) -> Result<Tensor> {
    Tensor::from_slice(values, &[values.len()])?.requires_grad_(true)
}

fn grad_of(x: &Tensor) -> Result<Vec<f64>> {
    x.grad().expect("a gradient").to_dtype(DType::F64)?.to_vec()
}

#[test]
fn the_pieces_of_a_tensor_make_its_gradient_once() -> Result<()> {
    type Cut = fn(&Tensor) -> Result<Vec<Tensor>>;
    let cuts: [Cut; 4] = [
        |m| m.unbind(),
        |m| m.split(1),
        |m| m.split_with_sizes(&vec![1; m.sizes()[0]]),
        |m| m.chunk(m.sizes()[0]),
    ];
    for cut in cuts {
        // How many tensors the backward pass allocates.
        let count = |rows: usize| -> Result<usize> {
            let m = Tensor::rand([rows, 7])?.requires_grad_(true)?;
            let total = Tensor::stack(&cut(&m)?)?.sum()?;
            let (outcome, calls) = trace(|| total.backward());
            outcome?;
            assert_eq!(grad_of(&m)?, vec![1.0; rows * 7]);
            let allocates = |call: &&TracedCall| call.operator.starts_with("aten::empty");
            Ok(calls.0.iter().filter(allocates).count())
        };
        assert!(count(5)? > 0);
        assert_eq!(count(5)?, count(41)?);
    }
    Ok(())
}

#[test]
fn writes_to_pieces_and_to_their_base_are_differentiated() -> Result<()> {
    let program = |t: &[Tensor]| {
        let base = t[0].sin()?;
        let pieces = base.split(2)?;
        let before = pieces[2].cos()?.deep_clone()?;
        let factor = pieces[0].exp()?;
        let copy = base.deep_clone()?;
        let parts = copy.split(2)?;
        parts[1].mul_(&factor)?;
        copy.mul_(before)?;
        &parts[0] * &parts[1]
    };
    let inputs = [leaf(&[0.3, -1.2, 0.7, 2.1, -0.4])?];
    gradcheck(program, &inputs)?;
    gradgradcheck(program, &inputs)
}

/// Defines an operator that returns `x * y` and `x + y`.
fn product_and_sum(name: &str) -> Result<Overload> {
    let schema = format!("test::{name}(Tensor x, Tensor y) -> (Tensor, Tensor)");
    let operator = Overload::define(&schema)?;
    operator.register(Key::Cpu, |call| {
        let x: &Tensor = call.arg(0)?;
        let y: &Tensor = call.arg(1)?;
        Ok([(x * y)?, (x + y)?].into())
    })?;
    Ok(operator)
}

#[test]
fn one_formula_sees_which_results_were_used_and_which_inputs_are_needed() -> Result<()> {
    let operator = product_and_sum("jointly")?;
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    register_derivative(operator.operator(), move |node, call| {
        let inputs: [&Tensor; 2] = [call.arg(0)?, call.arg(1)?];
        let others = [node.save(inputs[1]), node.save(inputs[0])];
        let log = log.clone();
        node.inputs(inputs.map(Some), move |grads, saved, needed| {
            let arrived = [grads[0].is_some(), grads[1].is_some()];
            log.lock().unwrap().push((arrived, needed));
            let mut gradients = [grads[1].clone(), grads[1].clone()];
            if let Some(of_product) = &grads[0] {
                for (gradient, other) in gradients.iter_mut().zip(others) {
                    let term = (of_product * saved.get(other))?;
                    *gradient = Some(match gradient {
                        Some(of_sum) => (term + &*of_sum)?,
                        None => term,
                    });
                }
            }
            Ok(gradients)
        });
        Ok(())
    })?;
    let both = |t: &[Tensor]| operator.call(&[(&t[0]).into(), (&t[1]).into()], &[]);

    let inputs = [leaf(&[2.0, -3.0])?, leaf(&[5.0, 0.5])?];
    let results = both(&inputs)?;
    grad(&[(&results[1].sum()?, None)], &[&inputs[1]], Graph::Retain)?;
    (&results[0] + &results[1])?.sum()?.backward()?;
    let expected = [([false, true], [false, true]), ([true, true], [true, true])];
    assert_eq!(*seen.lock().unwrap(), expected);
    gradgradcheck(|t| both(t).and_then(|it| &it[0] * &it[1]), &inputs)
}

#[test]
fn a_formula_for_the_first_result_does_not_drop_the_gradient_of_another() -> Result<()> {
    let operator = product_and_sum("partly")?;
    register_derivative(operator.operator(), |node, call| {
        node.input(call.arg(0)?, [call.arg(1)?], |grad, [y]| grad * y);
        Ok(())
    })?;
    let x = leaf(&[2.0])?;
    let y = Tensor::from_slice(&[5.0], &[1])?;
    let results = operator.call(&[(&x).into(), (&y).into()], &[])?;
    results[0].backward_with(None, Graph::Retain)?;
    assert_eq!(grad_of(&x)?, [5.0]);
    let error = results[1].backward().unwrap_err();
    assert!(error.to_string().contains("several results"), "{error}");
    Ok(())
}

/// Multiplies its first input by its second in place, and also returns the old first input's sign.
#[derive(Default)]
struct ScaleInPlace {
    factor_needs_grad: bool,
}

impl CustomFunction for ScaleInPlace {
    fn forward(&mut self, ctx: &mut FunctionCtx, inputs: &[&Tensor]) -> Result<Vec<Tensor>> {
        self.factor_needs_grad = ctx.needs_input_grad()[1];
        let sign = inputs[0].sign()?;
        ctx.save_for_backward(&inputs[0].deep_clone()?);
        ctx.save_for_backward(inputs[1]);
        ctx.mark_dirty(inputs[0]);
        ctx.mark_non_differentiable(&sign);
        ctx.set_materialize_grads(false);
        Ok(vec![sign, inputs[0].mul_(inputs[1])?])
    }

    fn backward(&self, grads: &[Option<Tensor>], saved: &[Tensor]) -> Result<Vec<Option<Tensor>>> {
        let [None, Some(grad)] = grads else {
            panic!("only the second result has a gradient");
        };
        let mut gradients = vec![Some((grad * &saved[1])?), None];
        if self.factor_needs_grad {
            gradients[1] = Some((grad * &saved[0])?);
        }
        Ok(gradients)
    }
}

#[test]
fn a_custom_function_may_write_to_a_view_and_have_several_results() -> Result<()> {
    let program = |t: &[Tensor]| {
        let base = t[0].sin()?;
        let view = base.narrow(0, 1, 2)?;
        let results = apply_custom(ScaleInPlace::default(), &[&view, &t[1]])?;
        assert!(!results[0].requires_grad());
        assert!(results[1].is(&view));
        Ok(base)
    };
    gradcheck(program, &[leaf(&[0.3, -1.2, 0.7])?, leaf(&[2.0, -0.5])?])
}

#[test]
fn callbacks_wait_for_their_own_pass_and_go_with_one_that_fails() -> Result<()> {
    let log = Arc::new(Mutex::new(Vec::new()));
    let noting = |name: &'static str| {
        let log = log.clone();
        move |_: &Tensor| {
            log.lock().unwrap().push(format!("hook of {name}"));
            let log = log.clone();
            queue_callback(move || {
                log.lock().unwrap().push(format!("callback of {name}"));
                Ok(())
            })
        }
    };
    let outer = leaf(&[1.0])?;
    let inner = leaf(&[2.0])?;
    outer.register_post_accumulate_grad_hook(noting("outer"))?;
    inner.register_post_accumulate_grad_hook(noting("inner"))?;

    let failing = outer.register_post_accumulate_grad_hook(|_| bail!(Runtime, "no.\nNever."))?;
    assert!(outer.backward().is_err());
    assert!(queue_callback(|| Ok(())).is_err());
    failing.remove();

    outer.register_post_accumulate_grad_hook(move |_| inner.backward())?;
    outer.backward()?;
    let expected = [
        "hook of outer",
        "hook of outer",
        "hook of inner",
        "callback of inner",
        "callback of outer",
    ];
    assert_eq!(*log.lock().unwrap(), expected);
    Ok(())
}

#[test]
fn a_post_hook_gets_a_leaf_whose_handles_have_all_gone() -> Result<()> {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let x = leaf(&[2.0, -3.0])?;
    x.register_post_accumulate_grad_hook(move |x| {
        log.lock()
            .unwrap()
            .extend([x.to_vec::<f64>()?, grad_of(x)?]);
        Ok(())
    })?;
    (x * 5)?.sum()?.backward()?;
    assert_eq!(*seen.lock().unwrap(), [[2.0, -3.0], [5.0, 5.0]]);
    Ok(())
}

#[test]
fn graphs_from_before_and_after_a_conversion_reach_the_same_grad_and_hooks() -> Result<()> {
    let old = leaf(&[2.0, -3.0])?;
    old.register_hook(|gradient| Ok(Some((gradient * 10)?)))?;
    let before = (&old * 3)?.sum()?;
    let new = old.with_data(&old.data()?.to_dtype(DType::F32)?)?;
    (&new * &new)?.sum()?.backward()?;
    before.backward()?;
    assert_eq!(new.grad().expect("a gradient").dtype(), DType::F32);
    assert_eq!(grad_of(&new)?, [70.0, -30.0]);
    Ok(())
}

#[test]
fn a_tensor_owns_its_hooks_only_while_nothing_else_leads_to_it() -> Result<()> {
    let owned = |x: &Tensor| {
        let mut count = 0;
        x.visit_own_hooks(|_| count += 1);
        count
    };
    let x = leaf(&[1.0])?;
    x.register_hook(|_| Ok(None))?;
    x.register_post_accumulate_grad_hook(|_| Ok(()))?;
    assert_eq!(owned(&x), 2);
    let others: [fn(&Tensor) -> Result<Tensor>; 3] = [
        |x| Ok(x.clone()),
        |x| x.neg(),
        |x| x.with_data(&Tensor::ones([3])?),
    ];
    for other in others {
        let _other = other(&x)?;
        assert_eq!(owned(&x), 0);
    }
    x.clear_own_hooks();
    assert_eq!(owned(&x), 0);
    Ok(())
}

#[test]
fn the_gradient_of_a_transposed_weight_becomes_its_grad_without_a_copy() -> Result<()> {
    let weight = Tensor::rand([5, 3])?.t()?.detach()?.requires_grad_(true)?;
    let address = |x: &Tensor| x.storage().read(0, 0, |bytes| Ok(bytes.as_ptr().addr()));
    let arrived = Arc::new(Mutex::new(0));
    let log = arrived.clone();
    weight.register_hook(move |gradient| {
        *log.lock().unwrap() = address(gradient)?;
        Ok(None)
    })?;
    Tensor::rand([2, 3])?.mm(&weight)?.sum()?.backward()?;
    let grad = weight.grad().expect("a gradient");
    assert_eq!(grad.strides(), [1, 3]);
    assert_eq!(address(&grad)?, *arrived.lock().unwrap());
    Ok(())
}
