//! Writing past the caches.
//!
//! An ordinary store first reads the line that it is about to replace. For an output that no cache
//! could keep anyway, that read is wasted.

#[cfg(target_arch = "x86_64")]
pub use x86::{outgrows_the_caches, stream};

/// Says whether an output of `nbytes` is worth [`stream`]ing: only on x86-64.
#[cfg(not(target_arch = "x86_64"))]
pub fn outgrows_the_caches(_nbytes: usize) -> bool {
    false
}

/// Copies `from` to `to`, which is as long.
#[cfg(not(target_arch = "x86_64"))]
pub fn stream(from: &[u8], to: &mut [u8]) {
    to.copy_from_slice(from);
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m128i, _mm_sfence, _mm_stream_si128};
    use std::sync::LazyLock;

    use raw_cpuid::{CacheParameter, CpuId};

    /// Says whether an output of `nbytes` is larger than the largest cache.
    pub fn outgrows_the_caches(nbytes: usize) -> bool {
        static LARGEST: LazyLock<Option<usize>> = LazyLock::new(|| {
            let size = |cache: CacheParameter| {
                let line = cache.physical_line_partitions() * cache.coherency_line_size();
                cache.associativity() * cache.sets() * line
            };
            CpuId::new().get_cache_parameters()?.map(size).max()
        });
        LARGEST.is_some_and(|largest| nbytes > largest)
    }

    /// Copies `from` to `to`, which is as long, without reading `to` or leaving it in a cache.
    pub fn stream(from: &[u8], to: &mut [u8]) {
        let (head, vectors, tail) = bytemuck::pod_align_to_mut::<u8, __m128i>(to);
        let (first, rest) = from.split_at(head.len());
        let (chunks, last) = rest.as_chunks::<16>();
        head.copy_from_slice(first);
        tail.copy_from_slice(last);
        // SAFETY: every x86-64 processor has both instructions. Each vector is aligned and ours to
        // write, and nothing touches them again until the fence has ordered these stores.
        unsafe {
            for (vector, chunk) in vectors.iter_mut().zip(chunks) {
                _mm_stream_si128(vector, bytemuck::cast(*chunk));
            }
            _mm_sfence();
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn streams_any_length_to_any_alignment() {
        let from: Vec<u8> = (1..=70).collect();
        for (start, len) in (0..17).flat_map(|start| (0..70).map(move |len| (start, len))) {
            let mut got = [0; 100];
            let mut expected = [0; 100];
            super::stream(&from[..len], &mut got[start..][..len]);
            expected[start..][..len].copy_from_slice(&from[..len]);
            assert_eq!(got, expected);
        }
    }
}
