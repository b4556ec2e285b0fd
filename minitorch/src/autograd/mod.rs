//! Reverse-mode automatic differentiation, or backpropagation.
//!
//! A kernel at [`Key::Autograd`](crate::dispatch::Key::Autograd) records each call as a [`Node`] of
//! the computation graph, using the operator's entry in `derivatives/`.
//! [`Tensor::backward`](crate::Tensor::backward) then follows each [`Edge`] from the result back to
//! the leaves.
//!
//! ```
//! use minitorch::Tensor;
//!
//! let x = Tensor::from_slice(&[1.0_f32, 3.0], &[2])?.requires_grad_(true)?;
//! (&x * &x)?.sum()?.backward()?;
//! assert_eq!(x.grad().unwrap().to_vec::<f32>()?, [2.0, 6.0]);
//! # Ok::<(), minitorch::Error>(())
//! ```

// The graph.
mod accumulate_grad;
mod gradients;
mod hooks;
mod input_metadata;
mod node;

// A tensor's place in it.
mod canvas;
mod meta;
mod tensor_hooks;
mod variable;
mod views;

// Recording it.
mod derivatives;
mod formula;
mod inplace;
mod kernel;
mod mode;
mod record;
mod recorder;
mod saved;

#[cfg(feature = "inplace")]
mod function;
#[cfg(feature = "inplace")]
mod function_results;
#[cfg(feature = "inplace")]
mod function_traits;

// Running it.
mod backward;
mod callbacks;
mod engine;
mod gradcheck;
mod graph_task;
mod input_buffer;
mod ready_queue;

// Looking at it.
mod display;

mod lock;

pub use backward::{backward, backward_to, grad};
pub use callbacks::queue_callback;
pub(crate) use derivatives::register;
#[cfg(feature = "nn")]
pub(crate) use derivatives::register_composites;
#[cfg(feature = "nn")]
pub(crate) use derivatives::register_fused_layers;
pub use display::{graph_dot, graph_tree, trace_backward};
pub use engine::count_dependencies;
pub use formula::{Saved, SavedTensors};
#[cfg(feature = "inplace")]
pub use function::{apply, apply_custom};
#[cfg(feature = "inplace")]
pub use function_traits::{CustomFunction, Function, FunctionCtx};
pub use gradcheck::{gradcheck, gradgradcheck, numerical_jacobian};
pub use gradients::accumulate;
pub use graph_task::{Graph, GraphTask};
pub use hooks::{Hook, HookHandle};
pub use input_buffer::InputBuffer;
pub use kernel::register_derivative;
pub use mode::{GradModeGuard, is_grad_enabled, no_grad};
pub use node::{Edge, Node, NodeId};
pub use recorder::Recorder;
pub use saved::{Origin, SavedTensor};
