//! In-place and `out` variants that have no kernels of their own. Each calls the operator that
//! returns a new tensor, and copies the result.

use smallvec::SmallVec;

use super::Operators;
use crate::dispatch::{Call, Key, KeySet, Operator, Outputs, Value};
use crate::dtype::{Category, can_cast, category};
use crate::{DType, Result, Tensor, bail, ensure};

/// What the table's tags say about one variant.
#[derive(Clone, Copy)]
struct Variant {
    /// Its place among the built-in operators.
    index: usize,
    /// The place of the operator that returns a new tensor.
    declared: usize,
    /// How many arguments it adds to that operator's. It adds none if it works in place.
    out_count: usize,
    rule: OutDtype,
}

/// How the dtype of `out` bears on the computation. PyTorch decides this for each operator.
#[derive(Clone, Copy, PartialEq)]
enum OutDtype {
    /// The result is converted afterwards.
    Cast,
    /// The result must have that dtype already.
    Exact,
    /// Floating-point operands are converted beforehand.
    Operands,
    /// It must be `bool` or `uint8`.
    Truth,
    /// It is passed as the argument in the place `dtype`, and the device of `out` in `device`.
    Argument { dtype: usize, device: Option<usize> },
}

type Arguments<'a> = SmallVec<[Value<'a>; 6]>;

static VARIANTS: &[Variant] = include!(concat!(env!("OUT_DIR"), "/variants.rs"));

pub fn register(ops: &Operators) {
    for &variant in VARIANTS {
        // It may have a kernel already: an elementwise one writes straight to its destination.
        if ops.builtins[variant.index].lookup(Key::Meta.into()).is_ok() {
            continue;
        }
        let declared = ops.builtins[variant.declared].clone();
        ops.register(
            variant.index,
            KeySet::COMPOSITE,
            move |call| match variant.out_count {
                0 => in_place(&declared, variant.rule, call),
                count => out(&declared, variant.rule, count, call),
            },
        );
    }
}

fn in_place(declared: &Operator, rule: OutDtype, call: &Call) -> Result<Outputs> {
    let target: &Tensor = call.arg(0)?;
    // Autograd may save the operand, which is about to be overwritten.
    let is_recorded = call.key == Key::Autograd && call.tensors().any(Tensor::would_be_recorded);
    let operand = if is_recorded {
        target.deep_clone()?
    } else {
        target.clone()
    };
    // The target may be among the other arguments too, as in `x.clamp_max_(x)`.
    let mut args: Arguments = call.args.into();
    for arg in &mut args {
        if matches!(arg, Value::Tensor(x) if x.is(target)) {
            *arg = Value::Tensor(&operand);
        }
    }
    overwrite(&[target], declared, rule, args)
}

fn out(declared: &Operator, rule: OutDtype, count: usize, call: &Call) -> Result<Outputs> {
    ensure!(
        !call.tensors().any(Tensor::would_be_recorded),
        Runtime,
        "an operand requires grad, and a call with `out` cannot be recorded.\n\
         Use the form that returns a new tensor, or call it inside `no_grad`."
    );
    let first = call.args.len().saturating_sub(count);
    let mut targets = SmallVec::<[&Tensor; 2]>::new();
    for place in first..first + count {
        targets.push(call.arg(place)?);
    }
    let mut operands = Vec::new();
    let mut args: Arguments = call.args[..first].into();
    if rule != OutDtype::Operands {
        return overwrite(&targets, declared, rule, args);
    }
    for x in args[0].tensors() {
        operands.push(converted(x, targets[0].dtype())?);
    }
    args[0] = match args[0] {
        Value::Tensor(_) => Value::Tensor(&operands[0]),
        _ => Value::Tensors(&operands),
    };
    overwrite(&targets, declared, rule, args)
}

/// Converts an operand only if that keeps its kind, so that the operator still refuses the others.
fn converted(x: &Tensor, dtype: DType) -> Result<Tensor> {
    let kind = category(x.dtype());
    if kind >= Category::Float && kind == category(dtype) {
        return x.to_dtype(dtype);
    }
    Ok(x.clone())
}

fn overwrite(
    targets: &[&Tensor],
    declared: &Operator,
    rule: OutDtype,
    mut args: Arguments,
) -> Result<Outputs> {
    if let OutDtype::Argument { dtype, device } = rule {
        give_default(&mut args, dtype, targets[0].dtype().into());
        if let Some(device) = device {
            give_default(&mut args, device, targets[0].device().into());
        }
    }
    let results = declared.call(&args)?;
    // Every target is checked before any is written.
    for (target, result) in targets.iter().zip(&results) {
        check_dtype(target.dtype(), result.dtype(), rule, &args)?;
        target.check_fits(result.sizes(), result.dtype(), result.device())?;
    }
    if declared.schema().short_name() == "empty" {
        // Nothing has written to its result, so there is nothing to copy.
        return Ok(targets.iter().copied().cloned().collect());
    }
    let mut outputs = Outputs::new();
    for (target, result) in targets.iter().zip(&results) {
        outputs.push(target.copy_(result)?);
    }
    Ok(outputs)
}

fn check_dtype(target: DType, result: DType, rule: OutDtype, args: &[Value]) -> Result<()> {
    let is_join = matches!(args.first(), Some(Value::Tensors(_)));
    match rule {
        OutDtype::Exact | OutDtype::Argument { .. } if target != result => bail!(
            Runtime,
            "the result is {result}, but the output is {target}.\n\
             This operator does not convert: use the form that returns a new tensor."
        ),
        OutDtype::Truth if !matches!(target, DType::Bool | DType::U8) => {
            bail!(Runtime, "the output is {target}.\nExpected bool or uint8.")
        }
        // Only when it joins tensors does PyTorch call this a `TypeError`.
        OutDtype::Operands if is_join && !can_cast(result, target) => bail!(
            Type,
            "{result} tensors cannot be joined in a {target} output.\n\
             Use the form that returns a new tensor, or convert the output with `to_dtype`."
        ),
        _ => Ok(()),
    }
}

fn give_default<'a>(args: &mut [Value<'a>], place: usize, default: Value<'a>) {
    if let Some(arg @ Value::None) = args.get_mut(place) {
        *arg = default;
    }
}
