//! One step of a fused program, as one line of CUDA C++.

use crate::cuda::kernel::cpp_type;
use crate::cuda::map::names::describe;
use crate::element::{Complex64, DType, Scalar};
use crate::work::{MapOp, Program, Term};

/// Returns the C++ statement that declares `t{index}`, the result of that step for one element.
///
/// The loads' elements are in scope as `x0`, `x1`, ... and the earlier steps' as `t0`, `t1`, ...,
/// each of its own dtype. The value is `rounded(Name::apply(a, b, c, s))`, [converted] to the step's
/// dtype. [`signature`] gives the name, and what follows the step's own terms. Every argument is of
/// the compute type: a variable is [converted] to it, and a number is a [`literal`] of it.
pub(super) fn statement(program: &Program, index: usize) -> String {
    // exercise: fusion/statement
    let step = &program.steps[index];
    let argument = |&term: &Term| match term {
        Term::Load(n) => converted(&format!("x{n}"), program.loads[n].dtype, step.compute),
        Term::Step(n) => converted(&format!("t{n}"), program.steps[n].dtype, step.compute),
        Term::Number(value) => literal(value, step.compute),
    };
    let (name, rest) = signature(step.op, step.compute);
    let arguments: Vec<String> = step.terms.iter().map(argument).chain(rest).collect();
    let value = format!("rounded({name}::apply({}))", arguments.join(", "));
    format!(
        "{} t{index} = {};",
        cpp_type(step.dtype),
        converted(&value, step.compute, step.dtype)
    )
    // end exercise
}

/// Returns an operator's name in `ops.cuh`, and the arguments that fill its list up to four: `{}`
/// for an input that it lacks, and its own numbers.
fn signature(op: MapOp, compute: DType) -> (&'static str, Vec<String>) {
    let (name, own) = describe(op);
    let mut rest = match op {
        MapOp::Clamp(least, most) => vec![Some(least), Some(most)],
        _ => vec![None; 3 - op.arity()],
    };
    rest.push(own);
    let text = |number: Option<Scalar>| number.map_or("{}".into(), |n| literal(n, compute));
    (name, rest.into_iter().map(text).collect())
}

/// Returns an expression of dtype `to` for one of dtype `from`.
fn converted(expression: &str, from: DType, to: DType) -> String {
    if from == to {
        expression.into()
    } else {
        format!("convert<{}>({expression})", cpp_type(to))
    }
}

/// Returns an expression for exactly `value` in a compute type.
fn literal(value: Scalar, compute: DType) -> String {
    let parts = |dtype: DType| {
        let Complex64 { re, im } = value.to();
        let [re, im] = [re, im].map(|part| literal(Scalar::Float(part), dtype));
        format!("{}{{{re}, {im}}}", cpp_type(compute))
    };
    // Rust prints as many digits as it takes to read the same number back.
    let single = value.to::<f32>();
    let double = value.to::<f64>();
    let whole = value.to::<i64>();
    match compute {
        DType::F32 if single.is_finite() => format!("{single:?}f"),
        DType::F32 => format!("__uint_as_float({:#x})", single.to_bits()),
        DType::F64 if double.is_finite() => format!("{double:?}"),
        DType::F64 => format!("__longlong_as_double({:#x})", double.to_bits()),
        DType::C64 => parts(DType::F32),
        DType::C128 => parts(DType::F64),
        // In C++ the sign is an operator, and the smallest number has no positive twin.
        _ if whole == i64::MIN => format!("i64({whole:#x})"),
        _ => format!("{whole}LL"),
    }
}
