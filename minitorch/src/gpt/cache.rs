//! The keys and values of the tokens so far, kept so that each token is computed once.

use crate::{Result, Tensor, ensure};

/// One block's keys and values. Use it inside `no_grad`.
#[derive(Debug)]
pub struct KvCache {
    capacity: usize,
    /// How many tokens it holds.
    len: usize,
    /// For the keys and for the values, each `[batch, heads, capacity, size]`.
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

    /// Adds some tokens' keys and values, both `[batch, heads, tokens, size]`, and returns views of
    /// all the keys and all the values so far.
    ///
    /// The first call allocates the two `stores`, with the dtype and device of `key`, and with its
    /// sizes except that they have room for `capacity` tokens. Later calls allocate nothing.
    /// [`extend`] writes to a store.
    pub fn append(&mut self, key: &Tensor, value: &Tensor) -> Result<(Tensor, Tensor)> {
        self.check_fits(key, value)?;
        // exercise: gpt/append
        let mut sizes = key.sizes().to_vec();
        sizes[2] = self.capacity;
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
        let all_keys = extend(keys, self.len, key)?;
        let all_values = extend(values, self.len, value)?;
        self.len += key.size(2)?;
        Ok((all_keys, all_values))
        // end exercise
    }

    fn check_fits(&self, key: &Tensor, value: &Tensor) -> Result<()> {
        let Self { len, capacity, .. } = *self;
        let new = key.size(2)?;
        ensure!(
            new <= capacity - len,
            Runtime,
            "a cache for {capacity} tokens holds {len}, and cannot take {new} more.\n\
             Make it with a larger capacity."
        );
        let mut wanted = key.sizes().to_vec();
        wanted[2] = capacity;
        let sizes = match &self.stores {
            Some([keys, _]) => keys.sizes(),
            None => &wanted,
        };
        ensure!(
            sizes == wanted && key.sizes() == value.sizes(),
            Runtime,
            "got keys {:?} and values {:?} for a cache of {sizes:?}.\n\
             Expected the same sizes, but for the number of tokens.",
            key.sizes(),
            value.sizes()
        );
        Ok(())
    }
}

/// Writes `new` into `store` after its first `len` tokens, and returns a view of all that it holds.
///
/// Tokens are dimension 2 of both, and `store` has room. Its earlier tokens are not copied, and
/// what lies beyond the new ones is uninitialised, so it must not be part of the view.
pub fn extend(store: &Tensor, len: usize, new: &Tensor) -> Result<Tensor> {
    // exercise: gpt/kv-cache
    let count = new.size(2)?;
    store.narrow(2, len, count)?.copy_(new)?;
    store.narrow(2, 0, len + count)
    // end exercise
}
