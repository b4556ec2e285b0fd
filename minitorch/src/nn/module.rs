//! What every layer and model has in common.

use std::fmt;

use crate::{Device, Result, Tensor};

/// A function with parameters. [`parameters!`](crate::parameters) writes the methods that list them.
pub trait Module: Send + Sync {
    /// Applies the function.
    fn forward(&self, input: &Tensor) -> Result<Tensor>;

    /// Returns handles to the parameters, under the names that PyTorch would give them.
    ///
    /// A parameter that several layers share, a *tied* one, is there under each of its names.
    fn named_parameters(&self) -> Vec<(String, Tensor)> {
        Vec::new()
    }

    /// Lends the parameters so that they can be replaced, in the same order.
    fn parameters_mut(&mut self) -> Vec<&mut Tensor> {
        Vec::new()
    }

    /// Returns a handle to each parameter. A tied one is there once, so a step moves it once.
    ///
    /// The order is that of `named_parameters`, with a tied parameter at its first place. Two
    /// handles are the same parameter if [`Tensor::is`] says so; equal elements do not count.
    fn parameters(&self) -> Vec<Tensor> {
        // exercise: nn/tied
        let mut distinct: Vec<Tensor> = Vec::new();
        for (_, parameter) in self.named_parameters() {
            if !distinct.iter().any(|seen| seen.is(&parameter)) {
                distinct.push(parameter);
            }
        }
        distinct
        // end exercise
    }

    /// Replaces each parameter with a copy on `device`. Make the optimiser afterwards.
    fn to_device(&mut self, device: Device) -> Result<()> {
        replace_parameters(self, |_, parameter| {
            if parameter.device() == device {
                return Ok(parameter.clone());
            }
            let moved = parameter.with_data(&parameter.detach()?.to_device(device)?)?;
            if let Some(grad) = parameter.grad() {
                moved.set_grad(&grad.to_device(device)?)?;
            }
            Ok(moved)
        })
    }

    /// Returns the name of the module's type, for printing.
    fn type_name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

/// Puts `replacement(name, parameter)` in the place of each parameter of `module`.
///
/// `named_parameters` lists the parameters, and `parameters_mut` lends their places in the same
/// order. A tied parameter stays tied: `replacement` is called for its first name only, and all its
/// places get that one result. If any call fails, the error is returned and no place has changed.
pub fn replace_parameters<M: Module + ?Sized>(
    module: &mut M,
    replacement: impl Fn(&str, &Tensor) -> Result<Tensor>,
) -> Result<()> {
    // exercise: nn/replace
    let old = module.named_parameters();
    let mut new: Vec<Tensor> = Vec::new();
    for (name, parameter) in &old {
        let earlier = &old[..new.len()];
        match earlier.iter().position(|(_, other)| other.is(parameter)) {
            Some(first_use) => new.push(new[first_use].clone()),
            None => new.push(replacement(name, parameter)?),
        }
    }
    for (place, parameter) in module.parameters_mut().into_iter().zip(new) {
        *place = parameter;
    }
    Ok(())
    // end exercise
}

/// Shows the sizes of the parameters, and not their elements.
impl fmt::Debug for dyn Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.type_name().split('<').next().unwrap_or_default();
        let mut fields = f.debug_struct(path.rsplit("::").next().unwrap_or(path));
        for (name, parameter) in self.named_parameters() {
            fields.field(&name, &format_args!("{:?}", parameter.sizes()));
        }
        fields.finish()
    }
}
