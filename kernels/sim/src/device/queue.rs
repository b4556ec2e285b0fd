//! Deferred work. Nothing runs until something waits for it, and then only what was waited for,
//! so a missing synchronisation gives a wrong result every time.
//!
//! Each host thread has its own queue on each stream. Tests that share a stream then never run
//! each other's work, nor hear of each other's faults. Threads that share a buffer stay in order,
//! since one thread's work on it is finished before another's is queued.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::{Allocation, Stream};
use crate::{Error, Result, lock};

/// As on a GPU, a full queue makes the host wait.
const MOST_PENDING: u64 = 512;

pub(super) enum Work {
    Run(Box<dyn FnOnce() -> Result<()> + Send>),
    WaitFor(Point),
}

/// The first fault in a host thread's work that the thread has not been told of.
type Mailbox = Mutex<Option<Error>>;

struct Queue {
    pending: Mutex<VecDeque<Work>>,
    submitted: AtomicU64,
    done: AtomicU64,
    owner: Weak<Mailbox>,
}

#[derive(Default)]
struct HostThread {
    queues: RefCell<HashMap<Stream, Arc<Queue>>>,
    mailbox: Arc<Mailbox>,
}

thread_local! {
    static THIS: HostThread = HostThread::default();
}

/// A place in a queue: all the work that had been submitted to it at some time.
#[derive(Clone)]
pub(super) struct Point(Arc<Queue>, u64);

impl Point {
    /// The end of this thread's queue on `stream`.
    pub fn end_of(stream: Stream) -> Self {
        let new = |owner| {
            let (pending, submitted, done) = Default::default();
            Arc::new(Queue {
                pending,
                submitted,
                done,
                owner,
            })
        };
        let queue = THIS.try_with(|this| {
            let mut queues = this.queues.borrow_mut();
            Arc::clone(
                queues
                    .entry(stream)
                    .or_insert_with(|| new(Arc::downgrade(&this.mailbox))),
            )
        });
        // A thread that is ending may still free its buffers.
        let queue = queue.unwrap_or_else(|_| new(Weak::new()));
        let end = queue.submitted.load(Ordering::Acquire);
        Self(queue, end)
    }

    pub fn is_reached(&self) -> bool {
        self.0.done.load(Ordering::Acquire) >= self.1
    }

    /// Runs the work before this point, and whatever that waits for.
    pub fn reach(&self) {
        let queue = &self.0;
        while !self.is_reached() {
            let mut pending = lock(&queue.pending);
            match pending.pop_front_if(|_| !self.is_reached()) {
                Some(Work::WaitFor(other)) if !other.is_reached() => {
                    // Holding two queues' locks at once could deadlock.
                    pending.push_front(Work::WaitFor(other.clone()));
                    drop(pending);
                    other.reach();
                    continue;
                }
                Some(Work::WaitFor(_)) => {}
                Some(Work::Run(run)) => run().unwrap_or_else(|fault| queue.report(fault)),
                None => return,
            }
            queue.done.fetch_add(1, Ordering::Release);
        }
    }
}

impl Queue {
    /// Tells the thread that queued the work or, if it has ended, the one that waits for it.
    fn report(&self, fault: Error) {
        let mailbox = self
            .owner
            .upgrade()
            .or_else(|| THIS.try_with(|this| Arc::clone(&this.mailbox)).ok());
        if let Some(mailbox) = mailbox {
            lock(&mailbox).get_or_insert(fault);
        }
    }
}

/// The last unfinished work on a buffer in each queue.
#[derive(Default)]
pub(super) struct Users(Mutex<Vec<Point>>);

impl Allocation {
    /// Whether work on it waits in more than one queue.
    pub(crate) fn is_wanted_by_two_streams(&self) -> bool {
        lock(&self.users.0)
            .iter()
            .filter(|point| !point.is_reached())
            .count()
            > 1
    }

    /// Whether any work on it is still to run.
    pub(super) fn is_in_use(&self) -> bool {
        let mut users = lock(&self.users.0);
        users.retain(|point| !point.is_reached());
        !users.is_empty()
    }
}

/// Queues `work`, which uses `buffers`, and returns the point just after it.
pub(super) fn submit(stream: Stream, buffers: &[Arc<Allocation>], work: Work) -> Point {
    let Point(queue, end) = Point::end_of(stream);
    let after = Point(Arc::clone(&queue), end + 1);
    for buffer in buffers {
        let users = lock(&buffer.users.0).clone();
        users
            .iter()
            .filter(|point| !point.0.owner.ptr_eq(&queue.owner))
            .for_each(Point::reach);
    }
    lock(&queue.pending).push_back(work);
    queue.submitted.store(end + 1, Ordering::Release);
    for buffer in buffers {
        let mut users = lock(&buffer.users.0);
        users.retain(|point| !point.is_reached() && !Arc::ptr_eq(&point.0, &queue));
        users.push(after.clone());
    }
    Point(queue, end.saturating_sub(MOST_PENDING)).reach();
    after
}

/// Returns, once, the first fault in the work that this thread queued.
pub(super) fn take_fault() -> Result<()> {
    THIS.try_with(|this| lock(&this.mailbox).take())
        .ok()
        .flatten()
        .map_or(Ok(()), Err)
}

/// Returns what [`take_fault`] would, and leaves it to be taken.
pub(super) fn peek_fault() -> Result<()> {
    THIS.try_with(|this| lock(&this.mailbox).clone())
        .ok()
        .flatten()
        .map_or(Ok(()), Err)
}

/// Runs all that this thread has queued on the devices that `on` accepts.
pub(crate) fn finish_own_work(on: impl Fn(usize) -> bool) -> Result<()> {
    let streams = THIS.try_with(|this| this.queues.borrow().keys().copied().collect());
    let mut streams: Vec<Stream> = streams.unwrap_or_default();
    // Streams that nothing orders run newest first, against the order that most code hopes for.
    streams.sort_unstable_by(|a, b| b.cmp(a));
    streams
        .into_iter()
        .filter(|it| on(it.device()))
        .for_each(|it| Point::end_of(it).reach());
    take_fault()
}
