//! What a tracing compiler can get silently wrong.

use std::cell::RefCell;

use exercises::case;
use minitorch::Device::Cpu;
use minitorch::autocast::{AutocastGuard, autocast};
use minitorch::dispatch::Key;
use minitorch::{DType, Result, Tensor, compile, dispatcher, manual_seed, no_grad};

use super::{Function, random, require_same};

/// Calls a function twice on two views of one matrix, compiled and not. The results and the matrix
/// must agree. Returns how many operators each fused kernel holds, or why there is no plan.
#[track_caller]
fn check(function: impl Fn(&[Tensor]) -> Result<Vec<Tensor>>) -> Result<Vec<usize>> {
    let inputs = || {
        let x = random(1, &[5, 5]);
        [x.clone(), x.select(0, 2).unwrap()]
    };
    let (plain, given, compiled) = (inputs(), inputs(), compile(&function));
    let plan = compiled.plan(&given.each_ref());
    for round in 0..2 {
        let case = case!("call {round} of {plan:?}");
        let got = case.ok(compiled.call(&given.each_ref()));
        require_same(&case, &function(&plain).unwrap(), &got);
        require_same(&case, &plain, &given);
    }
    Ok(plan?
        .kernels()
        .map(|kernel| kernel.program().steps.len())
        .collect())
}

#[test]
fn a_private_write_is_fused() {
    let fused = check(|x| Ok(vec![x[0].zeros_like()?.add_(&x[1])?.mul_(&x[0])?.relu_()?]));
    assert_eq!(fused.unwrap(), [4]);
}

#[test]
fn a_write_is_seen_through_every_alias_and_no_sooner() {
    let fused = check(|x| {
        let (before, y) = (x[1].mul(2)?.sin()?, x[0].exp()?);
        let corner = y.select(0, 0)?;
        x[0].mul_(0.5)?;
        y.add_(1)?;
        Ok(vec![before.add(&x[1])?.add(&corner)?, corner, y])
    });
    assert_eq!(fused.unwrap(), [2, 2]);
}

#[test]
fn a_captured_tensor_is_read_afresh() {
    let (w, x) = (random(1, &[3, 3]), random(2, &[3, 3]));
    let function = |x: &[Tensor]| Ok(vec![x[0].linear(&w, None)?.mul(&w)?.tanh()?]);
    let compiled = compile(function);
    assert_eq!(compiled.plan(&[&x]).unwrap().kernels().count(), 1);
    w.mul_(-3).unwrap();
    let got = compiled.call(&[&x]).unwrap();
    require_same(
        &case!("a weight that has changed"),
        &function(&[x]).unwrap(),
        &got,
    );
}

#[test]
fn what_no_graph_can_hold_runs_uncompiled() {
    let breaks: [(Function, &str); 6] = [
        (
            |x| Ok(vec![x[0].mul(x[1].sum()?.item::<f32>()?)?]),
            "reads an element",
        ),
        (
            |x| Ok(vec![x[0].mul(x[1].sum()?.item::<f32>().unwrap_or(7.0))?]),
            "reads an element",
        ),
        (|x| Ok(vec![x[0].gt(0)?.nonzero()?]), "nonzero"),
        (
            |x| Ok(vec![random(9, &[5]).add_(&x[1])?.exp()?]),
            "writes to a tensor that it captured",
        ),
        (
            |_| Ok(vec![random(9, &[5, 2]).t()?]),
            "returns a tensor that it captured",
        ),
        (
            |x| Ok(vec![x[0].with_layout(x[1].layout().clone())?.exp()?]),
            "fake tensor",
        ),
    ];
    for (function, reason) in breaks {
        case!("a function that should not compile").refused(check(function), &[reason]);
    }
}

#[test]
fn a_number_read_from_a_captured_tensor_is_not_frozen() {
    let (scale, x) = (random(1, &[]), random(2, &[3]));
    let compiled = compile(|x| Ok(vec![x[0].mul(scale.item::<f32>()?)?]));
    compiled.call(&[&x]).unwrap();
    scale.fill_(4).unwrap();
    require_same(
        &case!("a new scale"),
        &[x.mul(4).unwrap()],
        &compiled.call(&[&x]).unwrap(),
    );
}

#[test]
fn an_offset_that_the_function_used_is_guarded() {
    let function: Function = |x| {
        let next = x[0].layout().offset() as i64 + 1;
        Ok(vec![x[0].as_strided_with([2], [1], next)?.neg()?])
    };
    let compiled = compile(function);
    for row in random(1, &[3, 4]).unbind().unwrap() {
        let got = compiled.call(&[&row]).unwrap();
        require_same(
            &case!("{:?}", row.layout()),
            &function(&[row]).unwrap(),
            &got,
        );
    }
}

/// The only test here that draws random numbers, since all threads share the generator.
#[test]
fn random_numbers_are_those_of_the_function() {
    let drawing: Function = |x| {
        Tensor::randn([7])?;
        Ok(vec![
            x[0].add(Tensor::rand([4])?)?.dropout(0.4, true)?,
            Tensor::randperm(9)?,
        ])
    };
    let seeding: Function = |x| {
        manual_seed(3);
        Ok(vec![x[0].add(Tensor::rand([4])?)?])
    };
    for (function, has_plan) in [(drawing, true), (seeding, false)] {
        let (x, compiled) = ([random(1, &[6, 4])], compile(function));
        assert_eq!(compiled.plan(&[&x[0]]).is_ok(), has_plan);
        manual_seed(5);
        let expected = [function(&x).unwrap(), function(&x).unwrap()].concat();
        manual_seed(5);
        let got = [(); 2].map(|()| compiled.call(&[&x[0]]).unwrap()).concat();
        require_same(&case!("two calls after one seed"), &expected, &got);
    }
}

#[test]
fn gradients_reach_inputs_and_captured_tensors() {
    let (x, w) = (random(1, &[5]), random(2, &[5]));
    let compiled = compile(|x| Ok(vec![x[0].mul(&w)?.mul(2)?]));
    assert!(compiled.plan(&[&x]).is_ok());
    for (leaf, other) in [(&w, &x), (&x, &w)] {
        let case = case!("2 * x * w, where one requires grad");
        leaf.requires_grad_(true).unwrap();
        assert!(no_grad(|| compiled.plan(&[&x])).is_ok());
        case.refused(compiled.plan(&[&x]), &["requires grad"]);
        case.ok(compiled.call(&[&x]).and_then(|y| y[0].sum()?.backward()));
        require_same(
            &case,
            &[other.mul(2).unwrap()],
            &[leaf.take_grad().unwrap()],
        );
        leaf.requires_grad_(false).unwrap();
    }
}

#[test]
fn an_update_inside_no_grad_is_compiled() {
    let step: Function = |x| no_grad(|| Ok(vec![x[0].sub_(x[1].tanh()?.mul(0.1)?)?]));
    let inputs = || {
        [
            random(1, &[5]).requires_grad_(true).unwrap(),
            random(2, &[5]),
        ]
    };
    let (given, compiled) = (inputs(), compile(step));
    assert_eq!(
        compiled.plan(&given.each_ref()).unwrap().kernels().count(),
        1
    );
    assert!(compiled.call(&given.each_ref()).unwrap()[0].is(&given[0]));
    require_same(
        &case!("a parameter"),
        &step(&inputs()).unwrap(),
        &given[..1],
    );
}

#[test]
fn autocast_counts_outside_the_function_and_inside() {
    let layer: Function = |x| {
        let y = x[0].linear(&x[0], Some(&x[1]))?.gelu()?.mul(2)?;
        Ok(vec![y.layer_norm([5], None, None)?, y.mse_loss(&x[0])?, y])
    };
    check(|x| autocast(Cpu, Some(DType::BF16), || layer(x))).unwrap();
    let (x, compiled) = ([random(1, &[5, 5]), random(2, &[5])], compile(layer));
    for dtype in [None, Some(DType::BF16), Some(DType::F16)] {
        let _guard = AutocastGuard::new(Cpu, dtype).unwrap();
        assert!(compiled.plan(&x.each_ref()).is_ok());
        let got = compiled.call(&x.each_ref()).unwrap();
        require_same(&case!("autocast to {dtype:?}"), &layer(&x).unwrap(), &got);
    }
}

#[test]
fn errors_are_those_of_the_function() {
    let whole = |values: &[i64]| Tensor::from_slice(values, &[values.len()]).unwrap();
    let compiled = compile(|x| Ok(vec![x[0].add(1)?.floor_divide(x[1].sub(2)?)?]));
    let (x, case) = (whole(&[7, 8]), case!("(x + 1) // (y - 2)"));
    require_same(
        &case,
        &[whole(&[8, 4])],
        &case.ok(compiled.call(&[&x, &whole(&[3, 4])])),
    );
    case.refused(
        compiled.call(&[&x, &whole(&[3, 2])]),
        &["ZeroDivisionError"],
    );
    case.refused(
        compiled.call(&[&x, &whole(&[3, 4, 5])]),
        &["floor_divide", "[3]"],
    );
}

#[test]
fn a_fake_tensor_may_not_escape() {
    let kept = RefCell::new(None);
    let compiled = compile(|x| Ok(vec![kept.borrow_mut().insert(x[0].exp()?).neg()?]));
    case!("a function that keeps a tensor").refused(compiled.call(&[&random(1, &[3])]), &["kept"]);
}

#[test]
fn a_wrong_meta_kernel_is_caught() {
    let operator = dispatcher()
        .define("mine::widen(Tensor x) -> Tensor")
        .unwrap();
    let answer = |x: Result<Tensor>| Ok([x?].into_iter().collect());
    operator
        .register(Key::Cpu, move |call| {
            answer(call.arg::<&Tensor>(0)?.to_dtype(DType::F64))
        })
        .unwrap();
    operator
        .register(Key::Meta, move |call| {
            answer(call.arg::<&Tensor>(0)?.empty_like())
        })
        .unwrap();
    let compiled = compile(|x| Ok(vec![operator.call(&[(&x[0]).into()])?[0].exp()?.neg()?]));
    let result = compiled.call(&[&random(1, &[3])]);
    case!("a Meta kernel with another dtype").refused(result, &["mine::widen", "float64", "Meta"]);
}

#[test]
fn a_compiled_function_inside_another_joins_its_kernel() {
    let inner = compile(|x| Ok(vec![x[0].sin()?.mul(2)?]));
    assert_eq!(
        check(|x| Ok(vec![inner.call(&[&x[0].exp()?])?[0].neg()?])).unwrap(),
        [4]
    );
}

#[test]
fn a_long_chain_is_cut_into_kernels() {
    let chain = |x: &[Tensor]| (0..50).try_fold(x[0].clone(), |y, _| y.add(&x[1])?.sin());
    assert_eq!(check(|x| Ok(vec![chain(x)?])).unwrap(), [64, 36]);
}
