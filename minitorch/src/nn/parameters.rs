//! Listing a module's parameters once.

use super::Module;
use crate::Tensor;

/// Writes [`Module::named_parameters`] and [`Module::parameters_mut`] from one list of fields.
///
/// A field may be a tensor or a module, or an `Option` or a `Vec` of those. Its parameters are
/// named after it, or after the text that follows `as`.
///
/// ```
/// use minitorch::prelude::*;
///
/// struct Residual {
///     layers: Vec<Linear>,
///     scale: Tensor,
/// }
///
/// impl Module for Residual {
///     parameters!(layers, scale as "gamma");
///
///     fn forward(&self, input: &Tensor) -> Result<Tensor> {
///         let mut x = input.clone();
///         for layer in &self.layers {
///             x = (&x + layer.forward(&x)? * &self.scale)?;
///         }
///         Ok(x)
///     }
/// }
///
/// let model = Residual {
///     layers: vec![Linear::new(3, 3)?],
///     scale: Tensor::ones([3])?.requires_grad_(true)?,
/// };
/// let names: Vec<_> = model.named_parameters().into_iter().map(|(name, _)| name).collect();
/// assert_eq!(names, ["layers.0.weight", "layers.0.bias", "gamma"]);
/// # Ok::<(), Error>(())
/// ```
#[macro_export]
macro_rules! parameters {
    (@name $field:ident) => {
        stringify!($field)
    };
    (@name $field:ident $name:literal) => {
        $name
    };
    ($($field:ident $(as $name:literal)?),+ $(,)?) => {
        fn named_parameters(&self) -> Vec<(String, $crate::Tensor)> {
            let mut found = Vec::new();
            $(
                let name = $crate::parameters!(@name $field $($name)?);
                $crate::nn::HoldsParameters::list(&self.$field, name, &mut found);
            )+
            found
        }

        fn parameters_mut(&mut self) -> Vec<&mut $crate::Tensor> {
            let mut found = Vec::new();
            $($crate::nn::HoldsParameters::lend(&mut self.$field, &mut found);)+
            found
        }
    };
}

/// A type that a field in [`parameters!`](crate::parameters) may have.
pub trait HoldsParameters {
    /// Adds a handle to each parameter to `found`, under a name that begins with `name`.
    fn list(&self, name: &str, found: &mut Vec<(String, Tensor)>);

    /// Adds each parameter itself to `found`, in the same order.
    fn lend<'a>(&'a mut self, found: &mut Vec<&'a mut Tensor>);
}

impl HoldsParameters for Tensor {
    fn list(&self, name: &str, found: &mut Vec<(String, Tensor)>) {
        found.push((name.to_owned(), self.clone()));
    }

    fn lend<'a>(&'a mut self, found: &mut Vec<&'a mut Tensor>) {
        found.push(self);
    }
}

impl<M: Module + ?Sized> HoldsParameters for M {
    fn list(&self, name: &str, found: &mut Vec<(String, Tensor)>) {
        for (inner, parameter) in self.named_parameters() {
            parameter.list(&[name, &inner].join("."), found);
        }
    }

    fn lend<'a>(&'a mut self, found: &mut Vec<&'a mut Tensor>) {
        found.extend(self.parameters_mut());
    }
}

impl HoldsParameters for Box<dyn Module> {
    fn list(&self, name: &str, found: &mut Vec<(String, Tensor)>) {
        (**self).list(name, found);
    }

    fn lend<'a>(&'a mut self, found: &mut Vec<&'a mut Tensor>) {
        (**self).lend(found);
    }
}

impl<T: HoldsParameters> HoldsParameters for Option<T> {
    fn list(&self, name: &str, found: &mut Vec<(String, Tensor)>) {
        if let Some(holder) = self {
            holder.list(name, found);
        }
    }

    fn lend<'a>(&'a mut self, found: &mut Vec<&'a mut Tensor>) {
        if let Some(holder) = self {
            holder.lend(found);
        }
    }
}

impl<T: HoldsParameters> HoldsParameters for Vec<T> {
    fn list(&self, name: &str, found: &mut Vec<(String, Tensor)>) {
        for (index, holder) in self.iter().enumerate() {
            holder.list(&format!("{name}.{index}"), found);
        }
    }

    fn lend<'a>(&'a mut self, found: &mut Vec<&'a mut Tensor>) {
        for holder in self {
            holder.lend(found);
        }
    }
}
