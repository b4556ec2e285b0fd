//! Every kernel is reached through the dispatcher, and so shows in a trace.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Once;

use exercises::case;
use minitorch::autocast::autocast;
use minitorch::dispatch::{Call, Key, Outputs, Trace, trace, trace_call};
use minitorch::nn::Module;
use minitorch::optim::{AdamW, Optimizer, clip_grad_norm_};
use minitorch::{DType, Result, compile, dispatcher};
use minitorch_kernels::cuda::{self, AdamStep, BackendKind, RowKernel, count_launches};

use crate::fused::GPU;
use crate::tiny::tiny;
use crate::{random, support};

/// A kernel's name, and the innermost traced call that was under way when it was launched.
type Launch = (String, String);

thread_local! {
    static LAUNCHES: RefCell<Vec<Launch>> = const { RefCell::new(Vec::new()) };
}

/// Traces a call, and takes its launches out of any enclosing count.
fn trace_launches(call: &Call) -> Result<Outputs> {
    let mut outputs = Outputs::new();
    let profiles = count_launches(|| {
        outputs = trace_call(call)?;
        Ok(())
    })?;
    for profile in profiles {
        let kernel = profile.kernel.split('<').next().unwrap().to_owned();
        let operator = call.operator.schema().name().to_owned();
        LAUNCHES.with_borrow_mut(|launches| launches.push((kernel, operator)));
    }
    Ok(outputs)
}

/// Returns the trace of `work` and its launches, having checked that each was inside a traced call.
fn traced(work: impl FnOnce() -> Result<()>) -> Result<(Trace, Vec<Launch>)> {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| {
        for operator in dispatcher().operators() {
            operator.register(Key::Tracer, trace_launches).unwrap();
        }
    });
    let (untraced, calls) = trace(|| count_launches(work));
    let untraced: Vec<String> = untraced?.into_iter().map(|it| it.kernel).collect();
    case!("the kernels that were launched outside every traced call").equal(Vec::new(), untraced);
    Ok((calls, LAUNCHES.take()))
}

fn launched_by<'a>(operator: &str, launches: &'a [Launch]) -> Vec<&'a str> {
    let own = launches.iter().filter(|(_, by)| by == operator);
    own.map(|(kernel, _)| kernel.as_str()).collect()
}

fn can_count() -> bool {
    if !support::ready() {
        return false;
    }
    let is_simulated = cuda::backend().unwrap().kind() == BackendKind::Simulator;
    if !is_simulated {
        exercises::skip("only the simulator counts launches");
    }
    is_simulated
}

#[test]
fn a_trace_of_a_training_step_names_every_kernel() -> Result<()> {
    if !can_count() {
        return Ok(());
    }
    let (model, tokens) = tiny(GPU)?;
    let parameters = model.parameters();
    let mut optimizer = Optimizer::new(parameters.clone(), 0.02, AdamW::default())?;
    let (calls, launches) = traced(|| {
        model.loss(&tokens)?.backward()?;
        clip_grad_norm_(&parameters, 0.6)?;
        optimizer.step()
    })?;

    let named: BTreeSet<&str> = calls.0.iter().map(|call| &*call.operator).collect();
    for (kernel, operator) in &launches {
        assert!(named.contains(&**operator), "{operator} launched {kernel}");
    }
    // The model has two blocks. Each has two layer norms, and one more follows them.
    let has_norm = RowKernel::LayerNormBackward.is_solved();
    let has_causal = RowKernel::CausalSoftmax(1).is_solved();
    let has_loss = RowKernel::MeanLoss(0).is_solved();
    for (operator, is_fused, kernels) in [
        ("native_layer_norm", has_norm, vec!["layer_norm"; 5]),
        (
            "native_layer_norm_backward",
            has_norm,
            vec!["layer_norm_backward"; 5],
        ),
        ("_causal_softmax", has_causal, vec!["causal_softmax"; 2]),
        (
            "_causal_softmax_backward",
            has_causal,
            vec!["causal_softmax_backward"; 2],
        ),
        (
            "_cross_entropy",
            has_loss,
            vec!["summarize_scores", "mean_loss"],
        ),
        (
            "_cross_entropy_backward",
            has_loss,
            vec!["mean_loss_backward"],
        ),
        (
            "_fused_adamw_",
            AdamStep::is_solved(),
            vec!["adam"; parameters.len()],
        ),
    ] {
        // A composite kernel launches nothing itself.
        let expected = if is_fused { kernels } else { Vec::new() };
        let got = launched_by(&format!("aten::{operator}"), &launches);
        case!("the kernels that {operator} launched").equal(expected, got);
    }
    Ok(())
}

#[test]
fn a_trace_names_a_generated_kernel() -> Result<()> {
    if !can_count() {
        return Ok(());
    }
    let x = random(1, &[3, 7]).to_dtype(DType::F32)?.to_device(GPU)?;
    let compiled = compile(|x| Ok(vec![(x[0].sigmoid()? * &x[0])?]));
    compiled.plan(&[&x])?;
    let (calls, launches) = traced(|| compiled.call(&[&x]).map(drop))?;
    let case = case!("a compiled function of two operators");
    case.equal("fusion::launch [Cuda]\n", &calls.to_string());
    case.equal(vec!["fused"], launched_by("fusion::launch", &launches));
    Ok(())
}

#[test]
fn half_precision_is_multiplied_and_summed_without_a_wider_copy() -> Result<()> {
    if !can_count() {
        return Ok(());
    }
    let x = random(1, &[16, 16]).to_dtype(DType::F16)?.to_device(GPU)?;
    let (_, launches) = traced(|| {
        let product = autocast(GPU, Some(DType::F16), || x.mm(&x))?;
        product.sum_with(DType::F32).map(drop)
    })?;
    let operators: BTreeSet<&str> = launches.iter().map(|(_, by)| &**by).collect();
    let expected = BTreeSet::from(["aten::mm", "aten::sum.dim_IntList"]);
    case!("the operators that launched a kernel").equal(expected, operators);
    Ok(())
}
