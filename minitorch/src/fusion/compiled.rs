//! A compiled function: the original, and a plan for each kind of input that it has met.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Plan;
use super::capture::{Function, trace};
use super::guards::Guards;
use super::tracer::graph_break;
use crate::storage::is_fake_mode;
use crate::{Result, Tensor};

/// How many kinds of input one function is traced for. For any more it runs uncompiled, since
/// compiling each time would be slower still. PyTorch's `recompile_limit` is the same.
pub const MAX_VARIANTS: usize = 8;

/// Returns a faster `function` with the same results, as `torch.compile` does.
///
/// The function itself runs only when it is traced, once for each kind of input. So it must depend
/// on nothing that changes but the elements of tensors, and have no effect but on its inputs.
///
/// ```
/// let swish = minitorch::compile(|x| Ok(vec![x[0].mul(x[0].mul(1.702)?.sigmoid()?)?]));
/// let outputs = swish.call(&[&input])?;
/// ```
pub fn compile<F: Fn(&[Tensor]) -> Result<Vec<Tensor>>>(function: F) -> Compiled<F> {
    Compiled {
        function,
        variants: Variants::default(),
    }
}

/// What [`compile`] returns. Threads may share it.
pub struct Compiled<F> {
    function: F,
    variants: Variants,
}

impl<F: Fn(&[Tensor]) -> Result<Vec<Tensor>>> Compiled<F> {
    /// Returns what the function would. Where there is no [`plan`](Self::plan), it calls it.
    pub fn call(&self, inputs: &[&Tensor]) -> Result<Vec<Tensor>> {
        match self.variants.find(&self.function, inputs)? {
            Ok(plan) => plan.run(inputs),
            Err(_) => (self.function)(&inputs.iter().map(|&x| x.clone()).collect::<Vec<_>>()),
        }
    }

    /// Returns what [`call`](Self::call) runs for such inputs, tracing if need be. The error says
    /// why it would run the function uncompiled.
    pub fn plan(&self, inputs: &[&Tensor]) -> Result<Arc<Plan>> {
        self.variants.find(&self.function, inputs)?
    }
}

/// A plan, or the reason for having none.
type Variant = Result<Arc<Plan>>;

#[derive(Default)]
struct Variants(Mutex<Vec<(Guards, Variant)>>);

impl Variants {
    fn find(&self, function: &Function, inputs: &[&Tensor]) -> Result<Variant> {
        // Inside another trace, this makes the function a part of that graph.
        if is_fake_mode() || !inputs.iter().all(|input| input.has_data()) {
            return Ok(Err(graph_break(
                "is called on meta or fake tensors",
                "Pass real ones.",
            )));
        }
        let variants = self.lock();
        if let Some((_, variant)) = variants.iter().find(|(guards, _)| guards.hold(inputs)) {
            return Ok(variant.clone());
        }
        if variants.len() >= MAX_VARIANTS {
            let reason = format!("has been traced for {MAX_VARIANTS} other kinds of input");
            return Ok(Err(graph_break(
                &reason,
                "Pad the inputs to fewer different sizes.",
            )));
        }
        // The function may call this one, so the lock is not held. At worst two threads both trace.
        drop(variants);

        let graph = trace(function, inputs)?;
        let guards = Guards::new(inputs, graph.as_ref().ok());
        let variant = match graph {
            Ok(graph) => Ok(Arc::new(Plan::new(graph)?)),
            Err(reason) => Err(reason),
        };
        let mut variants = self.lock();
        if variants.len() < MAX_VARIANTS && !variants.iter().any(|(other, _)| other.hold(inputs)) {
            variants.push((guards, variant.clone()));
        }
        Ok(variant)
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(Guards, Variant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
