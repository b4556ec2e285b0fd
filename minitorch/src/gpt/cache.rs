//! The keys and values of the tokens so far, kept so that each token is computed once.

use crate::{Result, Tensor, ensure};

/// One block's keys and values. Use it inside `no_grad`.
#[derive(Debug)]
pub struct KvCache {
    capacity: usize,
    len: usize,
    /// Each `[batch, heads, capacity, size]`. The first keys decide the sizes, dtype and device.
    stores: Option<[Tensor; 2]>,
}

impl KvCache {
    /// Creates an empty cache with room for `capacity` tokens.
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            len: 0,
            stores: None,
        }
    }

    /// Returns how many tokens it holds.
    pub fn tokens(&self) -> usize {
        self.len
    }

    /// Adds some tokens' keys and values, both `[batch, heads, tokens, size]`, and returns all so far.
    pub fn append(&mut self, key: &Tensor, value: &Tensor) -> Result<(Tensor, Tensor)> {
        let len = self.len;
        let capacity = self.capacity;
        let new = key.size(2)?;
        ensure!(
            new <= capacity - len,
            Runtime,
            "a cache for {capacity} tokens holds {len}, and cannot take {new} more.\n\
             Make it with a larger capacity."
        );
        let mut sizes = key.sizes().to_vec();
        sizes[2] = capacity;
        let store = || {
            Tensor::empty_options(&sizes)
                .dtype(key.dtype())
                .device(key.device())
                .call()
        };
        let [keys, values] = match &mut self.stores {
            Some(stores) => stores,
            none => none.insert([store()?, store()?]),
        };
        ensure!(
            keys.sizes() == sizes && key.sizes() == value.sizes(),
            Runtime,
            "got keys {:?} and values {:?} for a cache of {:?}.\n\
             Expected the same sizes, but for the number of tokens.",
            key.sizes(),
            value.sizes(),
            keys.sizes()
        );
        let all = (extend(keys, len, key)?, extend(values, len, value)?);
        self.len += new;
        Ok(all)
    }
}

/// Writes `new` into `store` after its first `len` tokens, and returns a view of all that it holds.
///
/// Tokens are dimension 2 of both, and `store` has room. Its earlier tokens are not copied, and
/// what lies beyond the new ones is uninitialised, so it must not be part of the view.
fn extend(store: &Tensor, len: usize, new: &Tensor) -> Result<Tensor> {
    // exercise: gpt/kv-cache
    let count = new.size(2)?;
    store.narrow(2, len, count)?.copy_(new)?;
    store.narrow(2, 0, len + count)
    // end exercise
}
