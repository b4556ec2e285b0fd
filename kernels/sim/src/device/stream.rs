//! Streams and events: everything that the host asks of a device goes through them.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::launch::check_arguments;
use super::queue::{self, Point, Work};
use super::{Allocation, DEVICES, Launch, memory};
use crate::profile::Recorder;
use crate::{Error, Kernel, Result, execute, lock};

/// A sequence of work on one device. None of it runs until something waits for it, and no stream
/// waits for another unasked.
///
/// A fault in queued work is returned once, by the next call that waits in the thread that queued it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stream {
    number: u64,
    device: usize,
}

impl Stream {
    /// Creates a stream on `device`.
    pub fn new(device: usize) -> Result<Self> {
        static CREATED: AtomicU64 = AtomicU64::new(0);
        if device >= DEVICES {
            let last = DEVICES - 1;
            return Err(Error::Usage(format!(
                "the simulator has devices 0 to {last}, not {device}."
            )));
        }
        Ok(Self {
            number: CREATED.fetch_add(1, Ordering::Relaxed),
            device,
        })
    }

    /// The device that runs its work.
    pub fn device(self) -> usize {
        self.device
    }

    /// Allocates `bytes` on its device, aligned to 256, and returns their address.
    pub fn allocate(self, bytes: usize) -> Result<u64> {
        memory::allocate(self.device, bytes)
    }

    /// Frees a buffer once the work queued here so far is done, whatever other streams hold.
    pub fn free(self, address: u64) -> Result<()> {
        let buffer = memory::release(address)?;
        if buffer.is_in_use() {
            self.queue(vec![buffer], |buffers| {
                lock(&buffers[0].contents).freed = true;
                Ok(())
            });
        } else {
            lock(&buffer.contents).freed = true;
        }
        Ok(())
    }

    /// Queues a copy of `from`, as it is now, to the device.
    pub fn upload(self, from: &[u8], to: u64) -> Result<()> {
        let (buffer, offset) = Allocation::holding(to, from.len())?;
        let bytes = from.to_vec();
        self.queue(vec![buffer], move |buffers| {
            let mut contents = lock(&buffers[0].contents);
            refuse_freed(contents.freed)?;
            contents.write(offset, &bytes);
            Ok(())
        });
        Ok(())
    }

    /// Waits for this stream, then copies from the device. A byte that nothing wrote reads 0xff.
    pub fn download(self, from: u64, to: &mut [u8]) -> Result<()> {
        let (buffer, offset) = Allocation::holding(from, to.len())?;
        self.queue(vec![Arc::clone(&buffer)], |_| Ok(()));
        self.synchronize()?;
        let mut contents = lock(&buffer.contents);
        refuse_freed(contents.freed)?;
        to.copy_from_slice(&contents.bytes()[offset..][..to.len()]);
        Ok(())
    }

    /// Queues a kernel, given the bytes of each argument. Wrong settings or arguments fail at once.
    pub fn launch(self, kernel: &Kernel, launch: Launch, arguments: &[&[u8]]) -> Result<()> {
        launch.check(kernel.name())?;
        check_arguments(kernel, arguments)?;
        // An argument may be a struct, so any aligned word of it may be a pointer.
        let words = arguments.iter().flat_map(|bytes| bytes.as_chunks().0);
        let buffers = words
            .filter_map(|&word| Allocation::around(u64::from_ne_bytes(word)))
            .collect();
        let job = execute::Job {
            kernel: kernel.clone(),
            launch,
            device: self.device,
            arguments: arguments.iter().map(|bytes| bytes.to_vec()).collect(),
            recorder: Recorder::current(),
        };
        self.queue(buffers, move |buffers| execute::run(&job, buffers));
        Ok(())
    }

    /// Returns an event that happens when the work queued here so far is done.
    pub fn record(self) -> Event {
        let time = Arc::new(Mutex::new(None));
        let slot = Arc::clone(&time);
        let point = self.queue(Vec::new(), move |_| {
            *lock(&slot) = Some(std::time::Instant::now());
            Ok(())
        });
        Event { point, time }
    }

    /// Holds back later work until `event`, which may be another device's.
    pub fn wait(self, event: &Event) {
        queue::submit(self, &[], Work::WaitFor(event.point.clone()));
    }

    /// Runs the work queued here, and no other but what it waits for.
    pub fn synchronize(self) -> Result<()> {
        Point::end_of(self).reach();
        queue::take_fault()
    }

    fn queue(
        self,
        buffers: Vec<Arc<Allocation>>,
        work: impl FnOnce(&[Arc<Allocation>]) -> Result<()> + Send + 'static,
    ) -> Point {
        let held = buffers.clone();
        queue::submit(self, &buffers, Work::Run(Box::new(move || work(&held))))
    }
}

fn refuse_freed(freed: bool) -> Result<()> {
    if freed {
        let message = "a copy uses a device buffer after it was freed.\nKeep the buffer until every stream is done with it.";
        return Err(Error::Usage(message.to_owned()));
    }
    Ok(())
}

/// Runs the work that this thread has queued on all of `device`'s streams.
pub fn synchronize(device: usize) -> Result<()> {
    queue::finish_own_work(|it| it == device)
}

/// A point in a stream's work.
#[derive(Clone)]
pub struct Event {
    point: Point,
    time: Arc<Mutex<Option<std::time::Instant>>>,
}

impl Event {
    /// Runs the work before it.
    pub fn synchronize(&self) -> Result<()> {
        self.point.reach();
        queue::take_fault()
    }

    /// Like [`synchronize`](Self::synchronize), but the next call that waits returns the fault too.
    pub fn synchronize_keeping_fault(&self) -> Result<()> {
        self.point.reach();
        queue::peek_fault()
    }

    /// When it happened, if it has. This is the simulator's time, and says nothing of a GPU's.
    pub fn time(&self) -> Option<std::time::Instant> {
        *lock(&self.time)
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event")
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
