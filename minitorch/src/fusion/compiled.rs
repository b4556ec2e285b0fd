//! A compiled function: the original, and a plan for each kind of input that it has met.

use std::fmt;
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
/// use minitorch::{Tensor, compile};
///
/// let scale_and_clip = compile(|inputs| {
///     let scaled = ((&inputs[0] * 2.0)? + 1.0)?;
///     Ok(vec![scaled.relu()?])
/// });
/// let x = Tensor::from_slice(&[-3.0_f32, 0.5, 2.0], &[3])?;
/// assert_eq!(scale_and_clip.call(&[&x])?[0].to_vec::<f32>()?, [0.0, 2.0, 5.0]);
/// // The three operators have become one kernel.
/// assert_eq!(scale_and_clip.plan(&[&x])?.kernels().count(), 1);
/// # Ok::<(), minitorch::Error>(())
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
        if let Ok(plan) = self.variants.find(&self.function, inputs)? {
            return plan.run(inputs);
        }
        let inputs: Vec<Tensor> = inputs.iter().map(|&input| input.clone()).collect();
        (self.function)(&inputs)
    }

    /// Returns what [`call`](Self::call) runs for such inputs, tracing if need be. The error says
    /// why it would run the function uncompiled.
    pub fn plan(&self, inputs: &[&Tensor]) -> Result<Arc<Plan>> {
        self.variants.find(&self.function, inputs)?
    }
}

impl<F> fmt::Debug for Compiled<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variants = self.variants.lock();
        let plans: Vec<&Variant> = variants.iter().map(|(_, variant)| variant).collect();
        f.debug_struct("Compiled")
            .field("plans", &plans)
            .finish_non_exhaustive()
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
            let reason = graph_break("is called on meta or fake tensors", "Pass real ones.");
            return Ok(Err(reason));
        }
        self.find_or_compile(function, inputs)
    }

    /// Returns the variant whose guards [hold](Guards::hold) for `inputs`, making it if need be.
    ///
    /// If there is none, and `MAX_VARIANTS` are kept already, the variant is `too_many_variants()`.
    /// Otherwise [`trace`] the function. Its outer error is this function's error. A graph gives a
    /// [`Plan`], and a graph break is the variant itself. Either way, `self.remember` the variant with
    /// its [`Guards`], so that such inputs are not traced again. An error from `Plan::new` is this
    /// function's error too, and nothing is remembered.
    ///
    /// Do not hold `self.lock()` while tracing: the function may use this very list.
    fn find_or_compile(&self, function: &Function, inputs: &[&Tensor]) -> Result<Variant> {
        // exercise: fusion/cache
        let variants = self.lock();
        for (guards, variant) in variants.iter() {
            if guards.hold(inputs) {
                return Ok(variant.clone());
            }
        }
        if variants.len() >= MAX_VARIANTS {
            return Ok(too_many_variants());
        }
        drop(variants);

        let graph = trace(function, inputs)?;
        let guards = Guards::new(inputs, graph.as_ref().ok());
        let variant = match graph {
            Ok(graph) => Ok(Arc::new(Plan::new(graph)?)),
            Err(reason) => Err(reason),
        };
        self.remember(inputs, guards, variant.clone());
        Ok(variant)
        // end exercise
    }

    /// Adds a variant, unless another thread has meanwhile added one for `inputs`, or filled the list.
    fn remember(&self, inputs: &[&Tensor], guards: Guards, variant: Variant) {
        let mut variants = self.lock();
        if variants.len() < MAX_VARIANTS && !variants.iter().any(|(other, _)| other.hold(inputs)) {
            variants.push((guards, variant));
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(Guards, Variant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn too_many_variants() -> Variant {
    let reason = format!("has been traced for {MAX_VARIANTS} other kinds of input");
    let advice = "Pad the inputs to fewer different sizes.";
    Err(graph_break(&reason, advice))
}
