//! A generator's state, and its bytes. They are laid out as PyTorch's `CPUGeneratorImplState` is,
//! so a state saved by either library can be restored by the other.

use super::twister::{Twister, WORDS};
use crate::{Result, ensure};

// The layout, in little-endian fields of 8 bytes. A field that is not named here is 0.
const SEED: usize = 0;
/// The low half is one more than the number of unused words. The high half is 1, for "seeded".
const LEFT: usize = 1;
const NEXT: usize = 2;
const FIRST_WORD: usize = 3;
const SPARE: usize = FIRST_WORD + WORDS + 1;
const HAS_SPARE: usize = SPARE + 2;
const FIELDS: usize = HAS_SPARE + 2;

pub struct State {
    pub seed: u64,
    pub bits: Twister,
    /// The Box-Muller transform makes two normal numbers at once. This is the one not yet used.
    pub spare: Option<f64>,
}

impl State {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            bits: Twister::new(seed as u32),
            spare: None,
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Twister { words, used } = self.bits;
        let mut fields = [0; FIELDS];
        fields[SEED] = self.seed;
        fields[LEFT] = (1 << 32) | (WORDS - used + 1) as u64;
        // PyTorch counts from 0 until it has replaced the words for the first time.
        let is_fresh = words == Twister::new(self.seed as u32).words;
        fields[NEXT] = if is_fresh { 0 } else { used as u64 };
        fields[FIRST_WORD..][..WORDS].copy_from_slice(&words.map(u64::from));
        if let Some(spare) = self.spare {
            fields[SPARE] = spare.to_bits();
            fields[HAS_SPARE] = 1;
        }
        fields.into_iter().flat_map(u64::to_le_bytes).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ensure!(
            bytes.len() == 8 * FIELDS,
            Runtime,
            "the random state has {} bytes.\nExpected the {} of a state saved on the CPU.",
            bytes.len(),
            8 * FIELDS
        );
        let (fields, _) = bytes.as_chunks();
        let field = |position: usize| u64::from_le_bytes(fields[position]);
        let left = field(LEFT) as u32 as usize;
        let is_seeded = field(LEFT) >> 32 != 0;
        ensure!(
            is_seeded && (1..=WORDS).contains(&left) && field(NEXT) <= WORDS as u64,
            Runtime,
            "these bytes are not a random state.\nExpected a saved state, unchanged."
        );
        let bits = Twister {
            words: std::array::from_fn(|i| field(FIRST_WORD + i) as u32),
            used: WORDS + 1 - left,
        };
        let has_spare = field(HAS_SPARE) as u32 != 0;
        Ok(Self {
            seed: field(SEED),
            bits,
            spare: has_spare.then(|| f64::from_bits(field(SPARE))),
        })
    }
}
