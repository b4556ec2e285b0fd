//! Dividing a data set into minibatches, as `torch.utils.data` does.

use crate::{Device, Result, Tensor, ensure};

/// Some examples. Row `i` of `targets` is the right answer for row `i` of `inputs`.
#[derive(Clone, Debug)]
pub struct Batch {
    /// What the model is given: `[examples, ...]`.
    pub inputs: Tensor,
    /// What its output is compared with: `[examples, ...]`.
    pub targets: Tensor,
}

/// Serves a data set that fits in memory, a minibatch at a time.
///
/// ```
/// use minitorch::prelude::*;
///
/// let loader = DataLoader::new(&Tensor::randn([5, 3])?, &Tensor::arange(0, 5)?, 2)?.shuffle(true);
/// let mut sizes = Vec::new();
/// for batch in loader.batches()? {
///     sizes.push(batch?.inputs.size(0)?);
/// }
/// assert_eq!(sizes, [2, 2, 1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DataLoader {
    /// The whole data set, on the CPU.
    data: Batch,
    /// How many examples it has.
    examples: usize,
    batch_size: usize,
    shuffle: bool,
    drop_last: bool,
    /// Where the minibatches go.
    device: Device,
}

impl DataLoader {
    /// Creates a loader that serves the rows of `inputs` and `targets` in order, on the CPU.
    pub fn new(inputs: &Tensor, targets: &Tensor, batch_size: usize) -> Result<Self> {
        ensure!(
            inputs.dim() > 0 && inputs.sizes().first() == targets.sizes().first(),
            Value,
            "the inputs have sizes {:?}, and the targets {:?}.\n\
             Expected the same first size: a row of each for every example.",
            inputs.sizes(),
            targets.sizes()
        );
        ensure!(
            batch_size > 0,
            Value,
            "the batch size is 0.\nExpected 1 or more."
        );
        Ok(Self {
            data: Batch {
                inputs: inputs.to_device(Device::Cpu)?,
                targets: targets.to_device(Device::Cpu)?,
            },
            examples: inputs.size(0)?,
            batch_size,
            shuffle: false,
            drop_last: false,
            device: Device::Cpu,
        })
    }

    /// Sets whether each epoch has a new random order, which `manual_seed` decides.
    #[must_use]
    pub fn shuffle(self, shuffle: bool) -> Self {
        Self { shuffle, ..self }
    }

    /// Sets whether a last minibatch that is smaller than the others is left out.
    #[must_use]
    pub fn drop_last(self, drop_last: bool) -> Self {
        Self { drop_last, ..self }
    }

    /// Sets the device to which each minibatch is copied.
    #[must_use]
    pub fn device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// Returns how many minibatches an epoch has.
    pub fn batch_count(&self) -> usize {
        if self.drop_last {
            self.examples / self.batch_size
        } else {
            self.examples.div_ceil(self.batch_size)
        }
    }

    /// Plans one epoch: returns, for each minibatch, the indices of its examples.
    ///
    /// The indices from 0 up to `examples` are put in order: rising, or with `shuffle` in the order
    /// of one call of `Tensor::randperm`. Without `shuffle`, no random number is drawn. That list is
    /// cut into pieces of `batch_size`. The last piece may be shorter, and with `drop_last` a
    /// shorter piece is left out. No piece is empty.
    pub fn sample_indices(&self) -> Result<Vec<Vec<i64>>> {
        // exercise: nn/sampler
        let order: Vec<i64> = if self.shuffle {
            Tensor::randperm(self.examples)?.to_vec()?
        } else {
            (0..self.examples as i64).collect()
        };
        let mut batches = Vec::new();
        for indices in order.chunks(self.batch_size) {
            if indices.len() == self.batch_size || !self.drop_last {
                batches.push(indices.to_vec());
            }
        }
        Ok(batches)
        // end exercise
    }

    /// Starts an epoch. Its order is drawn now, and each minibatch is copied when it is asked for.
    pub fn batches(&self) -> Result<Batches<'_>> {
        Ok(Batches {
            data: &self.data,
            device: self.device,
            remaining: self.sample_indices()?.into_iter(),
        })
    }
}

/// The minibatches of one epoch. See [`DataLoader::batches`].
#[derive(Debug)]
pub struct Batches<'a> {
    /// The whole data set, on the CPU.
    data: &'a Batch,
    device: Device,
    /// The indices of each minibatch that has not been served yet.
    remaining: std::vec::IntoIter<Vec<i64>>,
}

impl Iterator for Batches<'_> {
    type Item = Result<Batch>;

    /// Takes the next list of indices from `remaining`, and returns those rows of the inputs and of
    /// the targets, in that order and on `device`. Returns `None` when no list remains.
    ///
    /// Only the chosen rows are copied to the device, since the whole data set may not fit there.
    fn next(&mut self) -> Option<Result<Batch>> {
        // exercise: nn/batches
        let indices = self.remaining.next()?;
        let fetch = || {
            let rows = Tensor::from_slice(&indices, &[indices.len()])?;
            let inputs = self.data.inputs.index_select(0, &rows)?;
            let targets = self.data.targets.index_select(0, &rows)?;
            Ok(Batch {
                inputs: inputs.to_device(self.device)?,
                targets: targets.to_device(self.device)?,
            })
        };
        Some(fetch())
        // end exercise
    }
}
