//! Lending tensors' memory to a kernel.

use std::any::{Any, type_name};

use minitorch_kernels::work::{Dense, Strided};
use smallvec::SmallVec;

use crate::storage::{Data, DeviceMemory, Inputs, Outputs, lock};
use crate::{Error, ErrorKind, Result, Tensor};

/// What a kernel sees of a storage: `[u8]` on the CPU, or a back end's [`DeviceMemory`].
///
/// Every such type has this trait already, and no other crate can implement it.
pub trait KernelMemory {
    #[doc(hidden)]
    fn of(data: &Data) -> Option<&Self>;
    #[doc(hidden)]
    fn of_mut(data: &mut Data) -> Option<&mut Self>;
}

impl KernelMemory for [u8] {
    fn of(data: &Data) -> Option<&Self> {
        match data {
            Data::Host(buffer) => Some(buffer.bytes()),
            _ => None,
        }
    }

    fn of_mut(data: &mut Data) -> Option<&mut Self> {
        match data {
            Data::Host(buffer) => Some(buffer.bytes_mut()),
            _ => None,
        }
    }
}

impl<M: DeviceMemory> KernelMemory for M {
    fn of(data: &Data) -> Option<&Self> {
        match data {
            Data::Device(memory) => (&**memory as &dyn Any).downcast_ref(),
            _ => None,
        }
    }

    fn of_mut(data: &mut Data) -> Option<&mut Self> {
        match data {
            Data::Device(memory) => (&mut **memory as &mut dyn Any).downcast_mut(),
            _ => None,
        }
    }
}

/// Calls `kernel` with the memory of `inputs` to read, and that of `outputs` to write.
///
/// Each operand arrives as its whole storage, its dtype and the position of its first element. Its
/// sizes and strides are the tensor's. These are errors:
///
/// - An operand whose memory is not an `M`.
/// - An output whose storage [overlaps](crate::storage::Storage::overlaps) another operand's. To
///   work in place, name the tensor as an output only.
/// - Any use of a tensor's elements inside `kernel`, because the storages are locked meanwhile. For
///   the same reason `kernel` must not wait for another thread that uses them.
///
/// ```
/// use minitorch::Tensor;
/// use minitorch::ops::launch::with_operands;
///
/// let x = Tensor::from_slice(&[1_u8, 2, 3], &[3])?;
/// let out = Tensor::from_slice(&[0_u8; 3], &[3])?;
/// with_operands::<[u8], _, _, _>([&x], [&out], |[x], [out]| {
///     for i in 0..3 {
///         out.memory[out.offset + i] = 2 * x.memory[x.offset + i];
///     }
///     Ok(())
/// })?;
/// assert_eq!(out.to_vec::<u8>()?, [2, 4, 6]);
/// # Ok::<(), minitorch::Error>(())
/// ```
pub fn with_operands<M: KernelMemory + ?Sized, T, const INPUTS: usize, const OUTPUTS: usize>(
    inputs: [&Tensor; INPUTS],
    outputs: [&Tensor; OUTPUTS],
    kernel: impl FnOnce([Dense<&M>; INPUTS], [Dense<&mut M>; OUTPUTS]) -> Result<T>,
) -> Result<T> {
    with_operand_lists(&inputs, &outputs, |inputs, outputs| {
        let mut outputs = outputs.into_iter();
        let inputs = std::array::from_fn(|place| inputs[place]);
        let outputs = std::array::from_fn(|_| outputs.next().expect("one for each tensor"));
        kernel(inputs, outputs)
    })
}

/// Does what [`with_operands`] does, for a number of operands that is known only at run time.
pub fn with_operand_lists<M: KernelMemory + ?Sized, T>(
    inputs: &[&Tensor],
    outputs: &[&Tensor],
    kernel: impl FnOnce(&[Dense<&M>], SmallVec<[Dense<&mut M>; 3]>) -> Result<T>,
) -> Result<T> {
    let read = inputs.iter().map(|x| x.storage());
    let written = outputs.iter().map(|x| x.storage());
    lock(read, written, |read, mut written| {
        let mut lent_inputs = SmallVec::<[_; 6]>::new();
        for input in inputs {
            lent_inputs.push(readable(read, input)?);
        }
        let mut lent_outputs = SmallVec::new();
        for output in outputs {
            lent_outputs.push(writable(&mut written, output)?);
        }
        kernel(&lent_inputs, lent_outputs)
    })
}

pub(super) fn readable<'a, M: KernelMemory + ?Sized>(
    inputs: &'a Inputs,
    x: &Tensor,
) -> Result<Dense<&'a M>> {
    match M::of(inputs.get(x.storage())) {
        Some(memory) => Ok(dense(memory, x)),
        None => Err(misplaced(x, type_name::<M>())),
    }
}

/// Takes the next of `outputs`, which is the data of `x`.
pub(super) fn writable<'a, M: KernelMemory + ?Sized>(
    outputs: &mut Outputs<'a, '_>,
    x: &Tensor,
) -> Result<Dense<&'a mut M>> {
    match M::of_mut(outputs.take()) {
        Some(memory) => Ok(dense(memory, x)),
        None => Err(misplaced(x, type_name::<M>())),
    }
}

fn dense<M>(memory: M, x: &Tensor) -> Dense<M> {
    Dense {
        memory,
        dtype: x.dtype(),
        offset: x.layout().offset(),
    }
}

pub(super) fn strided<M>(operand: Dense<M>, strides: &[usize]) -> Strided<'_, M> {
    Strided {
        memory: operand.memory,
        dtype: operand.dtype,
        offset: operand.offset,
        strides,
    }
}

#[cold]
fn misplaced(x: &Tensor, memory: &str) -> Error {
    let message = format!(
        "a tensor on {} reached another device's kernel, which works on `{memory}`.\n\
         Check the dispatch keys of this call.",
        x.device()
    );
    Error::new(ErrorKind::Runtime, message)
}
