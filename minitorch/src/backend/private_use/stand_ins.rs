//! Tensors on the CPU that stand in for a device's during one call.
//!
//! Each storage is copied once, and each stand-in has its original's layout. So operands that share
//! memory on the device share it on the CPU too, and a result that is a view can be told from a new one.

use crate::dispatch::Outputs;
use crate::storage::Storage;
use crate::{Device, Result, Tensor};

pub struct StandIns {
    /// Each operand once. One that is not on the device is its own stand-in.
    tensors: Vec<Pair<Tensor>>,
    /// Each with its copy's version before the call.
    storages: Vec<(Pair<Storage>, u64)>,
}

struct Pair<T> {
    original: T,
    on_cpu: T,
}

impl StandIns {
    /// Makes a stand-in for each of `operands` that is on `device`. The others stand for themselves.
    pub fn new<'a>(device: Device, operands: impl Iterator<Item = &'a Tensor>) -> Result<Self> {
        let mut tensors: Vec<Pair<Tensor>> = Vec::new();
        let mut storages: Vec<Pair<Storage>> = Vec::new();
        for x in operands {
            if tensors.iter().any(|pair| pair.original.is(x)) {
                continue;
            }
            let mut on_cpu = x.clone();
            if x.device() == device {
                let storage = copy_of(&mut storages, x.storage())?;
                on_cpu = Tensor::from_storage(storage, x.layout().clone(), x.dtype())?;
                copy_span(x, &on_cpu)?;
            }
            let original = x.clone();
            tensors.push(Pair { original, on_cpu });
        }
        let with_version = |pair: Pair<Storage>| {
            let version = pair.on_cpu.version();
            (pair, version)
        };
        let storages = storages.into_iter().map(with_version).collect();
        Ok(Self { tensors, storages })
    }

    /// Returns the stand-in for an operand.
    pub fn of(&self, x: &Tensor) -> Tensor {
        let found = self.tensors.iter().find(|pair| pair.original.is(x));
        found.map_or(x, |pair| &pair.on_cpu).clone()
    }

    /// Writes back what the call changed, and returns its results on `device`.
    pub fn finish(self, results: Outputs, device: Device) -> Result<Outputs> {
        self.write_back()?;
        self.bring_back(results, device)
    }

    /// Copies to the device whatever the call wrote to. The other originals keep their versions.
    ///
    /// The call wrote to a storage in `self.storages` if the [version](Storage::version) of its copy is
    /// no longer the one noted there. Each of `self.tensors` that uses such a storage is then copied by
    /// [`copy_span`]. Nothing else is copied, since the rest of the storage's copy was never filled.
    fn write_back(&self) -> Result<()> {
        // exercise: new-op/write-back
        for (storage, version) in &self.storages {
            if storage.on_cpu.version() == *version {
                continue;
            }
            for Pair { original, on_cpu } in &self.tensors {
                if original.storage().is(&storage.original) {
                    copy_span(on_cpu, original)?;
                }
            }
        }
        Ok(())
        // end exercise
    }

    /// Turns the results on the CPU into results on `device`, which alias in the same way.
    ///
    /// - A result that [is](Tensor::is) a stand-in becomes that stand-in's original.
    /// - A wrapped number, or a result that is on `device` already, stays as it is.
    /// - Any other result keeps its layout and dtype, and gets a storage on the device. If its storage
    ///   is the copy of an operand's, that is the operand's own. Otherwise [`move_storage`] makes one,
    ///   which all the results with that storage share.
    fn bring_back(&self, results: Outputs, device: Device) -> Result<Outputs> {
        // exercise: new-op/bring-back
        let mut moved: Vec<Pair<Storage>> = Vec::new();
        let mut outputs = Outputs::new();
        for result in results {
            if let Some(pair) = self.tensors.iter().find(|pair| pair.on_cpu.is(&result)) {
                outputs.push(pair.original.clone());
                continue;
            }
            // A wrapped number is how an operator returns a `bool` or an `int`.
            if result.is_wrapped_number() || result.device() == device {
                outputs.push(result);
                continue;
            }
            let of_operands = self.storages.iter().map(|(pair, _)| pair);
            let mut known = of_operands.chain(&moved);
            let storage = match known.find(|pair| pair.on_cpu.is(result.storage())) {
                Some(pair) => pair.original.clone(),
                None => move_storage(&mut moved, result.storage(), device)?,
            };
            let layout = result.layout().clone();
            outputs.push(Tensor::from_storage(storage, layout, result.dtype())?);
        }
        Ok(outputs)
        // end exercise
    }
}

/// Returns the storage that stands in for `original`, and allocates it if there is none yet.
fn copy_of(storages: &mut Vec<Pair<Storage>>, original: &Storage) -> Result<Storage> {
    if let Some(pair) = storages.iter().find(|pair| pair.original.is(original)) {
        return Ok(pair.on_cpu.clone());
    }
    let on_cpu = Storage::new(Device::Cpu, original.nbytes())?;
    storages.push(Pair {
        original: original.clone(),
        on_cpu: on_cpu.clone(),
    });
    Ok(on_cpu)
}

/// Copies a result's storage to `device`, and notes the two in `moved`.
fn move_storage(
    moved: &mut Vec<Pair<Storage>>,
    on_cpu: &Storage,
    device: Device,
) -> Result<Storage> {
    let original = Storage::new(device, on_cpu.nbytes())?;
    original.copy_from(0, on_cpu, 0, on_cpu.nbytes())?;
    moved.push(Pair {
        original: original.clone(),
        on_cpu: on_cpu.clone(),
    });
    Ok(original)
}

/// Copies only the bytes that the layout spans, so that a call on one row does not move the matrix.
fn copy_span(from: &Tensor, to: &Tensor) -> Result<()> {
    let span = from.layout().span();
    let size = from.dtype().size();
    let start = if span.is_empty() {
        0
    } else {
        span.start * size
    };
    to.storage()
        .copy_from(start, from.storage(), start, span.len() * size)
}
