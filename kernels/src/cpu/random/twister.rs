//! The Mersenne Twister MT19937, from which PyTorch's CPU generator takes its bits.
//!
//! It is written out here because a saved state must hold its words, and the crates hide those.

/// How many words the state has.
pub const WORDS: usize = 624;

/// How far ahead lies the word that is mixed into each new one.
const AHEAD: usize = 397;

pub struct Twister {
    pub words: [u32; WORDS],
    /// How many of the words have been handed out. When all have, they are replaced.
    pub used: usize,
}

impl Twister {
    pub fn new(seed: u32) -> Self {
        let mut words = [seed; WORDS];
        for i in 1..WORDS {
            let mixed = words[i - 1] ^ (words[i - 1] >> 30);
            words[i] = mixed.wrapping_mul(1_812_433_253).wrapping_add(i as u32);
        }
        Self { words, used: WORDS }
    }

    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        if self.used >= WORDS {
            self.twist();
        }
        let mut bits = self.words[self.used];
        self.used += 1;
        bits ^= bits >> 11;
        bits ^= (bits << 7) & 0x9d2c_5680;
        bits ^= (bits << 15) & 0xefc6_0000;
        bits ^ (bits >> 18)
    }

    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        let high = u64::from(self.next_u32());
        let low = u64::from(self.next_u32());
        (high << 32) | low
    }

    /// Replaces every word. The indices wrap round; three parts spare the loops a remainder.
    fn twist(&mut self) {
        let words = &mut self.words;
        for i in 0..WORDS - AHEAD {
            words[i] = words[i + AHEAD] ^ mix(words[i], words[i + 1]);
        }
        for i in WORDS - AHEAD..WORDS - 1 {
            words[i] = words[i + AHEAD - WORDS] ^ mix(words[i], words[i + 1]);
        }
        words[WORDS - 1] = words[AHEAD - 1] ^ mix(words[WORDS - 1], words[0]);
        self.used = 0;
    }
}

#[inline]
fn mix(word: u32, next: u32) -> u32 {
    let joined = (word & 0x8000_0000) | (next & 0x7fff_ffff);
    (joined >> 1) ^ ((joined & 1) * 0x9908_b0df)
}
