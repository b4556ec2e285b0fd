//! Saving and restoring what an optimiser remembers.

use std::collections::BTreeMap;

use super::{Optimizer, Rule};
use crate::{Result, Tensor, bail, ensure};

/// What a rule remembers about a parameter, as tensors under PyTorch's names for them.
pub trait Remembered: Sized {
    /// The names of the tensors. One called `step` is a 0-d count; the others are like the parameter.
    const NAMES: &[&str];

    /// Returns a tensor for each name.
    fn to_tensors(&self) -> Result<Vec<Tensor>>;

    /// Takes a tensor for each name.
    fn from_tensors(tensors: &[Tensor]) -> Result<Self>;
}

impl<R: Rule<State: Remembered>> Optimizer<R> {
    /// Returns handles to the state, named by the parameter's position: `0.exp_avg`.
    ///
    /// A state's [`to_tensors`](Remembered::to_tensors) gives its tensors in the order of
    /// `R::State::NAMES`. A parameter with no state yet adds nothing, but still has a position.
    pub fn state_dict(&self) -> Result<BTreeMap<String, Tensor>> {
        // exercise: nn/state-dict
        let mut all = BTreeMap::new();
        for (position, (_, state)) in self.parameters.iter().enumerate() {
            if let Some(state) = state {
                all.extend(names::<R>(position).zip(state.to_tensors()?));
            }
        }
        Ok(all)
        // end exercise
    }

    /// Replaces the state with copies of these tensors. After an error it is as it was.
    pub fn load_state_dict(&mut self, saved: &BTreeMap<String, Tensor>) -> Result<()> {
        let mut states = Vec::new();
        let mut used = 0;
        for (position, (parameter, _)) in self.parameters.iter().enumerate() {
            if names::<R>(position).all(|name| !saved.contains_key(&name)) {
                states.push(None);
                continue;
            }
            let mut tensors = Vec::new();
            for name in names::<R>(position) {
                tensors.push(fitted(saved, &name, parameter)?);
            }
            states.push(Some(R::State::from_tensors(&tensors)?));
            used += R::State::NAMES.len();
        }
        ensure!(
            used == saved.len(),
            Value,
            "{} of the saved tensors belong to no parameter of this optimiser.\n{SAME}",
            saved.len() - used
        );
        for ((_, old), new) in self.parameters.iter_mut().zip(states) {
            *old = new;
        }
        Ok(())
    }
}

const SAME: &str = "Expected the state of the same kind of optimiser, for the same parameters.";

fn names<R: Rule<State: Remembered>>(position: usize) -> impl Iterator<Item = String> {
    R::State::NAMES
        .iter()
        .map(move |name| format!("{position}.{name}"))
}

fn fitted(saved: &BTreeMap<String, Tensor>, name: &str, parameter: &Tensor) -> Result<Tensor> {
    match saved.get(name) {
        Some(count) if name.ends_with(".step") => Ok(count.clone()),
        Some(tensor) if tensor.sizes() == parameter.sizes() => tensor
            .to_copy_options()
            .dtype(parameter.dtype())
            .device(parameter.device())
            .call(),
        _ => bail!(
            Value,
            "found no tensor {name} of sizes {:?}.\n{SAME}",
            parameter.sizes()
        ),
    }
}
