use std::cell::{Cell, RefCell};
use std::rc::Rc;

use exercises::case;
use minitorch_kernels::cache::Cache;
use minitorch_kernels::{ErrorKind, Result, bail, ensure};

/// A system with room for one block, which is in use for as long as a clone of `room` lives.
#[derive(Default)]
struct System {
    room: Rc<()>,
    requests: Cell<usize>,
}

impl System {
    fn allocate(&self, _size: usize) -> Result<Rc<()>> {
        self.requests.set(self.requests.get() + 1);
        assert!(
            self.requests.get() < 10,
            "the cache keeps asking: one more try is enough"
        );
        ensure!(
            Rc::strong_count(&self.room) == 1,
            OutOfMemory,
            "the system is full"
        );
        Ok(Rc::clone(&self.room))
    }
}

#[test]
fn gives_the_spare_blocks_back_and_asks_again() -> Result<()> {
    let (cache, system) = (Cache::new(1 << 20), System::default());
    cache.release(cache.allocate(1024, 0, |size| system.allocate(size))?);
    let case = case!("a request for 2048 bytes, when a spare block of 1024 fills the system");
    case.ok(cache.allocate(2048, 0, |size| system.allocate(size)));
    case!("the bytes reserved after that").equal(2048, cache.stats().reserved);
    Ok(())
}

#[test]
fn gives_up_after_the_second_try() -> Result<()> {
    let (cache, system) = (Cache::new(1 << 20), System::default());
    let _in_use = cache.allocate(1024, 0, |size| system.allocate(size))?;
    let case = case!("a request when a block in use fills the system");
    let error = case.refused(
        cache.allocate(2048, 0, |size| system.allocate(size)),
        &["full"],
    );
    case.equal(ErrorKind::OutOfMemory, error.kind());
    case!("the number of tries for that request").equal(2, system.requests.get() - 1);
    Ok(())
}

#[test]
fn leaves_the_cache_alone_otherwise() -> Result<()> {
    for fails in [false, true] {
        let (cache, sizes) = (Cache::new(1 << 20), RefCell::new(Vec::new()));
        cache.release(cache.allocate(1024, 0, |_| Ok(()))?);
        let outcome = cache.allocate(2048, 0, |size| {
            sizes.borrow_mut().push(size);
            if fails {
                bail!(Runtime, "the device has failed")
            } else {
                Ok(())
            }
        });
        let how = if fails {
            "fails with a `Runtime` error"
        } else {
            "succeeds"
        };
        case!("whether a request that {how} is an error").equal(fails, outcome.is_err());
        case!("the sizes asked for by a request that {how}").equal(vec![2048], sizes.take());
        case!("the bytes reserved after a request that {how}, with 1024 spare before it")
            .advice("Only running out of memory is a reason to empty the cache.")
            .equal(if fails { 1024 } else { 3072 }, cache.stats().reserved);
    }
    Ok(())
}
