//! The CPU's random operators. They give PyTorch's numbers, which depend on the output's strides.

use minitorch_kernels::cpu;
use minitorch_kernels::work::Distribution;

use crate::dispatch::{Call, Key};
use crate::layout::Layout;
use crate::ops::{self, Operators, launch};
use crate::{DType, Device, Result, Tensor};

/// Fills `out`, as a call of an `out` variant asks.
type Fill = fn(&Call, out: &Tensor) -> Result<Tensor>;

/// Their composite kernels draw a contiguous tensor and copy it, which suits only a contiguous `out`.
const OUT_VARIANTS: [(&str, Fill); 5] = [
    ("aten::rand.out", |_, out| out.uniform_()),
    ("aten::randn.out", |_, out| out.normal_()),
    ("aten::normal.float_float_out", |call, out| {
        out.normal_with_(call.arg(0)?, call.arg(1)?)
    }),
    ("aten::randint.out", |call, out| {
        draw_integers(0, call.arg(0)?, out)
    }),
    ("aten::randint.low_out", |call, out| {
        draw_integers(call.arg(0)?, call.arg(1)?, out)
    }),
];

pub fn register(table: &Operators) {
    ops::random::register_for_any_layout(table, Key::Cpu, draw);
    for (name, fill) in OUT_VARIANTS {
        // The table has these only from a later chapter on.
        let Some(operator) = table.dispatcher.find(name) else {
            continue;
        };
        let registered = operator.register(Key::Cpu, move |call| match strided_out(call)? {
            Some(out) => Ok([fill(call, out)?].into_iter().collect()),
            None => call.composite(),
        });
        registered.expect("it is registered once");
    }
}

fn draw(distribution: Distribution, x: &Tensor) -> Result<()> {
    if x.is_contiguous() {
        return launch::random(cpu::random, distribution, x);
    }
    // It has no gaps, and its elements lie in memory in the same order as those of `x`.
    let drawn = x.empty_like()?;
    launch::random(cpu::random_one_by_one, distribution, &drawn)?;
    x.copy_(&drawn)?;
    Ok(())
}

/// Fills `out` in the order in which its elements lie in memory.
fn draw_integers(low: i64, high: i64, out: &Tensor) -> Result<Tensor> {
    let drawn = out.empty_like()?;
    let numbers = Tensor::randint_with(low, high, [out.numel()], out.dtype(), None)?;
    let in_memory_order = drawn.with_layout(Layout::contiguous(&[out.numel()])?)?;
    in_memory_order.copy_(&numbers)?;
    out.copy_(&drawn)
}

/// Returns the call's `out` if that is not contiguous, and agrees with the three arguments before
/// it: `size`, `dtype` and `device`. The composite kernel reports any disagreement.
fn strided_out<'a>(call: &Call<'a>) -> Result<Option<&'a Tensor>> {
    let first = call.args.len().saturating_sub(4);
    let size: &[i64] = call.arg(first)?;
    let dtype: Option<DType> = call.arg(first + 1)?;
    let device: Option<Device> = call.arg(first + 2)?;
    let out: &Tensor = call.arg(first + 3)?;
    let agrees = out
        .sizes()
        .iter()
        .map(|&n| n as i64)
        .eq(size.iter().copied())
        && dtype.is_none_or(|dtype| dtype == out.dtype())
        && device.is_none_or(|device| device == out.device());
    Ok((agrees && !out.is_contiguous()).then_some(out))
}
