//! The names that most programs need: `use minitorch::prelude::*;`. Each arrives with its chapter.
//!
//! ```
//! use minitorch::prelude::*;
//!
//! let x = Tensor::from_slice(&[1.0_f32, 2.0], &[2])?.requires_grad_(true)?;
//! let y = (3 * &x * &x - &x)?;
//! y.sum()?.backward()?;
//! assert_eq!(x.grad().unwrap().to_vec::<f32>()?, [5.0, 11.0]);
//! # Ok::<(), Error>(())
//! ```

#[cfg(feature = "dispatcher")]
pub use crate::manual_seed;
#[cfg(feature = "autograd")]
pub use crate::no_grad;
#[cfg(feature = "dtypes")]
pub use crate::{DType, Scalar};
pub use crate::{Device, Error, ErrorKind, Result};
#[cfg(feature = "strides")]
pub use crate::{MemoryFormat, Tensor};
#[cfg(feature = "nn")]
pub use crate::{
    data::DataLoader,
    nn::{Conv2d, Embedding, Flatten, LayerNorm, Linear, MaxPool2d, Module, ReLU, Sequential},
    optim::{Adam, AdamW, Optimizer, Sgd},
    parameters,
};
