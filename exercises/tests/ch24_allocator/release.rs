use std::cell::RefCell;
use std::rc::{Rc, Weak};

use exercises::case;
use minitorch_kernels::Result;
use minitorch_kernels::cache::Cache;

use crate::is_locked;

/// Memory that notes its size when it is freed, and whether its cache was locked then.
#[derive(Debug)]
struct Watched {
    size: usize,
    cache: Weak<Cache<Watched>>,
    freed: Rc<RefCell<Vec<(usize, bool)>>>,
}

impl Drop for Watched {
    fn drop(&mut self) {
        let locked = self.cache.upgrade().is_some_and(|cache| is_locked(&cache));
        self.freed.borrow_mut().push((self.size, locked));
    }
}

#[test]
fn keeps_what_fits_and_frees_the_rest() -> Result<()> {
    let examples: [(&[usize], &[usize], &str); 5] = [
        (&[1024], &[], "A released block becomes a spare."),
        (&[3072], &[], "A block of exactly the limit fits."),
        (
            &[1024, 512, 2048],
            &[1024],
            "Add the block, and then shrink.",
        ),
        (
            &[1024, 512, 3072],
            &[1024, 512],
            "Add the block, and then shrink.",
        ),
        (
            &[1024, 3584],
            &[3584],
            "A block larger than the limit must not push the others out.",
        ),
    ];
    for (sizes, expected, advice) in examples {
        let cache = Rc::new(Cache::new(3072));
        let freed = Rc::default();
        let system = |size| {
            Ok(Watched {
                size,
                cache: Rc::downgrade(&cache),
                freed: Rc::clone(&freed),
            })
        };
        for &size in sizes {
            cache.release(cache.allocate(size, 0, system)?);
        }
        let (got, locked): (Vec<usize>, Vec<bool>) = freed.take().into_iter().unzip();
        case!("the blocks freed by releasing {sizes:?}, with a limit of 3072")
            .advice(advice)
            .equal(expected, &got);
        case!("whether one of {expected:?} was freed while the cache was locked")
            .advice("Unlock the cache before you drop a block.")
            .equal(false, locked.contains(&true));
        let kept = sizes.iter().sum::<usize>() - expected.iter().sum::<usize>();
        case!("the bytes reserved after releasing {sizes:?}, with a limit of 3072")
            .advice("A block is reserved until it is freed.")
            .equal(kept, cache.stats().reserved);
        case!("the bytes allocated after that").equal(0, cache.stats().allocated);
    }
    Ok(())
}

#[test]
fn only_the_loan_s_own_bytes_stop_being_allocated() -> Result<()> {
    let cache = Cache::new(1 << 20);
    let _in_use = cache.allocate(700, 0, |_| Ok(()))?;
    cache.release(cache.allocate(100, 0, |_| Ok(()))?);
    case!("the bytes allocated after loans of 700 and 100, and releasing the second")
        .equal(700, cache.stats().allocated);
    Ok(())
}
