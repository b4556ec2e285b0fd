//! Stacks of recurrent layers. A padded batch is a packed one in which no sequence ends early, so
//! one loop serves both.

use std::slice;

use super::cells::{Cell, Layer, check_operands};
use super::packing::read_batch_sizes;
use crate::ops::long_tail::steps::widened;
use crate::ops::table::Signature;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::rnn_tanh, |args| {
        padded_with_one_state(Cell::Tanh, args)
    });
    ops.compose(aten::rnn_relu, |args| {
        padded_with_one_state(Cell::Relu, args)
    });
    ops.compose(aten::gru, |args| padded_with_one_state(Cell::Gru, args));
    ops.compose(aten::lstm, |args| {
        let (output, state) = padded(Cell::Lstm, args)?;
        Ok((output, state[0].clone(), state[1].clone()))
    });
    ops.compose(aten::rnn_tanh_packed, |args| {
        packed_with_one_state(Cell::Tanh, args)
    });
    ops.compose(aten::rnn_relu_packed, |args| {
        packed_with_one_state(Cell::Relu, args)
    });
    ops.compose(aten::gru_packed, |args| {
        packed_with_one_state(Cell::Gru, args)
    });
    ops.compose(aten::lstm_packed, |args| {
        let (output, state) = packed(Cell::Lstm, args)?;
        Ok((output, state[0].clone(), state[1].clone()))
    });
}

type Args<'a, Operator> = <Operator as Signature>::Args<'a>;
/// The output at every step, and the parts of the final state.
type Outcome = (Tensor, Vec<Tensor>);

fn padded_with_one_state(cell: Cell, args: Args<aten::gru>) -> Result<(Tensor, Tensor)> {
    let (x, hidden, params, biases, depth, p, train, both, batch_first) = args;
    let state = slice::from_ref(hidden);
    let args = (x, state, params, biases, depth, p, train, both, batch_first);
    let (output, mut state) = padded(cell, args)?;
    Ok((output, state.remove(0)))
}

fn packed_with_one_state(cell: Cell, args: Args<aten::gru_packed>) -> Result<(Tensor, Tensor)> {
    let (x, sizes, hidden, params, biases, depth, p, train, both) = args;
    let state = slice::from_ref(hidden);
    let args = (x, sizes, state, params, biases, depth, p, train, both);
    let (output, mut state) = packed(cell, args)?;
    Ok((output, state.remove(0)))
}

fn padded(cell: Cell, args: Args<aten::lstm>) -> Result<Outcome> {
    let (x, state, params, has_biases, depth, dropout, train, bidirectional, batch_first) = args;
    let swapped = |x: Tensor| {
        if batch_first {
            x.transpose(0, 1)
        } else {
            Ok(x)
        }
    };
    let by_step = swapped(x.clone())?;
    let &[steps @ (1..), batch, _] = by_step.sizes() else {
        bail!(
            Runtime,
            "the input has sizes {:?}.\n\
             Expected [steps, n, in], or [n, steps, in] with batch_first, and at least one step.",
            x.sizes()
        );
    };
    check_operands(x, state, params)?;
    let stack = Stack {
        layers: layers(cell, params, has_biases, depth, bidirectional)?,
        bidirectional,
        dropout: if train { dropout } else { 0.0 },
    };
    let (output, state) = stack.run(
        cell,
        &by_step.flatten_with(0, 1)?,
        &vec![batch; steps],
        state,
    )?;
    Ok((swapped(output.unflatten(0, [steps, batch])?)?, state))
}

fn packed(cell: Cell, args: Args<aten::lstm_packed>) -> Result<Outcome> {
    let (x, batch_sizes, state, params, has_biases, depth, dropout, train, bidirectional) = args;
    ensure!(
        x.dim() == 2,
        Runtime,
        "the packed data has sizes {:?}.\nExpected [rows, in].",
        x.sizes()
    );
    check_operands(x, state, params)?;
    let stack = Stack {
        layers: layers(cell, params, has_biases, depth, bidirectional)?,
        bidirectional,
        dropout: if train { dropout } else { 0.0 },
    };
    stack.run(cell, x, &read_batch_sizes(batch_sizes, x)?, state)
}

/// Deals out the parameters. Each layer and direction has two weights, then any two biases, and
/// then any projection.
fn layers(
    cell: Cell,
    params: &[Tensor],
    has_biases: bool,
    depth: i64,
    bidirectional: bool,
) -> Result<Vec<Layer>> {
    let count = (depth.max(0) as usize).saturating_mul(1 + usize::from(bidirectional));
    let plain = if has_biases { 4 } else { 2 };
    let each = params.len().checked_div(count).unwrap_or(0);
    ensure!(
        each * count == params.len()
            && (each == plain || (cell == Cell::Lstm && each == plain + 1)),
        Runtime,
        "got {} parameters for {depth} layers.\nExpected {plain} for each layer and direction.",
        params.len()
    );
    let mut layers = Vec::new();
    for own in params.chunks(each) {
        let biases = [2, 3].map(|place| own[..plain].get(place));
        layers.push(Layer::new(
            cell,
            [&own[0], &own[1]],
            biases,
            own.get(plain),
        )?);
    }
    Ok(layers)
}

struct Stack {
    /// From the input upward. In a bidirectional stack, every second one reads from the end.
    layers: Vec<Layer>,
    bidirectional: bool,
    /// The probability of dropout between two levels.
    dropout: f64,
}

impl Stack {
    /// `x` is packed, and each part of the `initial` state is `[layers, n, size]`.
    fn run(
        &self,
        cell: Cell,
        x: &Tensor,
        batch_sizes: &[usize],
        initial: &[Tensor],
    ) -> Result<Outcome> {
        cell.check_state(initial)?;
        let mut states = vec![Vec::new(); self.layers.len()];
        for part in initial {
            ensure!(
                part.dim() == 3 && part.size(0)? == states.len(),
                Runtime,
                "a state has sizes {:?}.\nExpected [{}, n, size]: one for each layer and direction.",
                part.sizes(),
                states.len()
            );
            for (state, own) in states.iter_mut().zip(widened(part)?.unbind()?) {
                state.push(own);
            }
        }

        let directions = 1 + usize::from(self.bidirectional);
        let mut signal = widened(x)?;
        let levels = self
            .layers
            .chunks(directions)
            .zip(states.chunks_mut(directions));
        for (level, (layers, states)) in levels.enumerate() {
            if level > 0 {
                signal = signal.dropout(self.dropout, true)?;
            }
            let mut outputs = Vec::new();
            for ((layer, state), is_reversed) in layers.iter().zip(states).zip([false, true]) {
                outputs.push(scan(layer, &signal, batch_sizes, is_reversed, state)?);
            }
            signal = match &outputs[..] {
                [only] => only.clone(),
                both => Tensor::cat_with(both, 1)?,
            };
        }

        let mut last = Vec::new();
        for part in 0..initial.len() {
            let of_each: Vec<Tensor> = states.iter().map(|state| state[part].clone()).collect();
            last.push(Tensor::stack(&of_each)?.to_dtype(x.dtype())?);
        }
        Ok((signal.to_dtype(x.dtype())?, last))
    }
}

/// Runs one layer over the steps in one direction. Returns its packed output, and updates `state`.
fn scan(
    layer: &Layer,
    x: &Tensor,
    batch_sizes: &[usize],
    is_reversed: bool,
    state: &mut Vec<Tensor>,
) -> Result<Tensor> {
    layer.check(state, batch_sizes[0])?;
    let mut inputs = layer.read(x)?.split_with_sizes(batch_sizes)?;
    if is_reversed {
        inputs.reverse();
    }
    let mut outputs = Vec::new();
    for input in &inputs {
        let running = input.size(0)?;
        if running == batch_sizes[0] {
            *state = layer.step(input, state)?;
            outputs.push(state[0].clone());
            continue;
        }
        // The sequences that lack this step come last, and their states pass through unchanged.
        let heads = state.iter().map(|part| part.narrow(0, 0, running));
        let next = layer.step(input, &heads.collect::<Result<Vec<_>>>()?)?;
        outputs.push(next[0].clone());
        for (part, head) in state.iter_mut().zip(next) {
            *part = Tensor::cat(&[head, part.slice(0, running as i64, None)?])?;
        }
    }
    if is_reversed {
        outputs.reverse();
    }
    Tensor::cat(&outputs)
}
