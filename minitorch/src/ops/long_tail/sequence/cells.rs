//! One step of a recurrent layer.

use std::slice;

use crate::ops::layers::operands::{check_floating, check_matches, check_sizes};
use crate::ops::long_tail::steps::widened;
use crate::ops::table::Signature;
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::rnn_tanh_cell, |args| with_one_state(Cell::Tanh, args));
    ops.compose(aten::rnn_relu_cell, |args| with_one_state(Cell::Relu, args));
    ops.compose(aten::gru_cell, |args| with_one_state(Cell::Gru, args));
    ops.compose(aten::lstm_cell, |args| {
        let state = one_step(Cell::Lstm, args)?;
        Ok((state[0].clone(), state[1].clone()))
    });
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cell {
    Tanh,
    Relu,
    Gru,
    Lstm,
}

impl Cell {
    /// Each weight stacks this many matrices, one for each gate.
    fn gate_count(self) -> usize {
        match self {
            Self::Tanh | Self::Relu => 1,
            Self::Gru => 3,
            Self::Lstm => 4,
        }
    }

    /// A state is the hidden state, and for an LSTM also the cell state.
    pub(super) fn check_state(self, state: &[Tensor]) -> Result<()> {
        ensure!(
            self != Self::Lstm || state.len() == 2,
            Runtime,
            "`hx` holds {} tensors.\nExpected two: the hidden state and the cell state.",
            state.len()
        );
        Ok(())
    }
}

/// A cell with its parameters. It computes half precision in `float32`.
pub(super) struct Layer {
    cell: Cell,
    input_weight: Tensor,
    hidden_weight: Tensor,
    input_bias: Option<Tensor>,
    hidden_bias: Option<Tensor>,
    /// An LSTM may map its output to a smaller hidden state.
    projection: Option<Tensor>,
}

impl Layer {
    /// Each pair is for the input and then for the hidden state.
    pub(super) fn new(
        cell: Cell,
        weights: [&Tensor; 2],
        biases: [Option<&Tensor>; 2],
        projection: Option<&Tensor>,
    ) -> Result<Self> {
        Ok(Self {
            cell,
            input_weight: widened(weights[0])?,
            hidden_weight: widened(weights[1])?,
            input_bias: biases[0].map(widened).transpose()?,
            hidden_bias: biases[1].map(widened).transpose()?,
            projection: projection.map(widened).transpose()?,
        })
    }

    /// Checks the sizes of a state for `batch` sequences, so that no step broadcasts by mistake.
    pub(super) fn check(&self, state: &[Tensor], batch: usize) -> Result<()> {
        let hidden = self.hidden_weight.size(-1)?;
        let width = match &self.projection {
            Some(projection) => projection.size(-1)?,
            None => hidden,
        };
        let gates = self.cell.gate_count() * width;
        check_sizes("w_hh", &self.hidden_weight, &[gates, hidden])?;
        check_sizes(
            "w_ih",
            &self.input_weight,
            &[gates, self.input_weight.size(-1)?],
        )?;
        check_sizes("hx", &state[0], &[batch, hidden])?;
        if let Some(memory) = state.get(1) {
            check_sizes("cx", memory, &[batch, width])?;
        }
        Ok(())
    }

    /// Returns the input's share of the gates. It needs no state, so one product serves all steps.
    pub(super) fn read(&self, input: &Tensor) -> Result<Tensor> {
        input.linear(&self.input_weight, self.input_bias.as_ref())
    }

    /// Returns the next state, given what `read` made of this step's input.
    pub(super) fn step(&self, from_input: &Tensor, state: &[Tensor]) -> Result<Vec<Tensor>> {
        let hidden = &state[0];
        let from_hidden = hidden.linear(&self.hidden_weight, self.hidden_bias.as_ref())?;
        Ok(match self.cell {
            Cell::Tanh => vec![(from_input + from_hidden)?.tanh()?],
            Cell::Relu => vec![(from_input + from_hidden)?.relu()?],
            Cell::Gru => {
                let [reset_x, update_x, new_x] = gates(from_input)?;
                let [reset_h, update_h, new_h] = gates(&from_hidden)?;
                let reset = (reset_x + reset_h)?.sigmoid()?;
                let update = (update_x + update_h)?.sigmoid()?;
                let candidate = (new_x + reset * new_h)?.tanh()?;
                vec![(&candidate + update * (hidden - &candidate))?]
            }
            Cell::Lstm => {
                let [input, forget, candidate, output] = gates(&(from_input + from_hidden)?)?;
                let kept = (forget.sigmoid()? * &state[1])?;
                let memory = (kept + input.sigmoid()? * candidate.tanh())?;
                let mut hidden = (output.sigmoid()? * memory.tanh())?;
                if let Some(projection) = &self.projection {
                    hidden = hidden.linear(projection, None)?;
                }
                vec![hidden, memory]
            }
        })
    }
}

/// Splits `[n, N * width]` into its gates.
fn gates<const N: usize>(stacked: &Tensor) -> Result<[Tensor; N]> {
    let parts = stacked.split_with_sizes_with([stacked.size(1)? / N; N], 1)?;
    Ok(std::array::from_fn(|i| parts[i].clone()))
}

/// Checks that the states and the parameters have the input's dtype and device.
pub(super) fn check_operands<'a>(
    input: &Tensor,
    state: &[Tensor],
    parameters: impl IntoIterator<Item = &'a Tensor>,
) -> Result<()> {
    for part in state {
        check_matches("state", part, input)?;
    }
    for parameter in parameters {
        check_matches("layer's weight", parameter, input)?;
    }
    check_floating(input.dtype())
}

fn with_one_state(cell: Cell, args: <aten::gru_cell as Signature>::Args<'_>) -> Result<Tensor> {
    let (x, hidden, w_ih, w_hh, b_ih, b_hh) = args;
    let state = slice::from_ref(hidden);
    Ok(one_step(cell, (x, state, w_ih, w_hh, b_ih, b_hh))?.remove(0))
}

fn one_step(cell: Cell, args: <aten::lstm_cell as Signature>::Args<'_>) -> Result<Vec<Tensor>> {
    let (x, state, w_ih, w_hh, b_ih, b_hh) = args;
    let &[batch, _] = x.sizes() else {
        bail!(
            Runtime,
            "the input has sizes {:?}.\nExpected [n, in].",
            x.sizes()
        );
    };
    cell.check_state(state)?;
    check_operands(x, state, [w_ih, w_hh].into_iter().chain(b_ih).chain(b_hh))?;
    let layer = Layer::new(cell, [w_ih, w_hh], [b_ih, b_hh], None)?;
    layer.check(state, batch)?;
    let state = state.iter().map(widened).collect::<Result<Vec<_>>>()?;
    let next = layer.step(&layer.read(&widened(x)?)?, &state)?;
    next.iter().map(|part| part.to_dtype(x.dtype())).collect()
}
