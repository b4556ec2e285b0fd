use std::sync::{Condvar, Mutex};
use std::time::Duration;

use exercises::case;
use minitorch_kernels::cpu::threads::{ThreadPoolBuilder, work_queue};

/// How long the slow task waits for the others. Right code never waits this long.
const PATIENCE: Duration = Duration::from_secs(2);

#[test]
fn every_task_runs_once() {
    let pool = ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for (count, helpers) in [(0, 0), (1, 0), (3, 0), (2, 3), (23, 2)] {
        let done = Mutex::new(Vec::new());
        work_queue(&pool, helpers, 0..count, &|task| {
            done.lock().unwrap().push(task)
        });
        let mut done = done.into_inner().unwrap();
        done.sort_unstable();
        case!("the tasks that ran, out of {count}, with {helpers} helpers")
            .advice("Each thread takes tasks until the queue is empty.")
            .equal((0..count).collect::<Vec<_>>(), done);
    }
}

#[test]
fn a_slow_task_holds_up_no_other() {
    let pool = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let done = Mutex::new(Vec::new());
    let progress = Condvar::new();
    work_queue(&pool, 1, 0..6, &|task| {
        let mut done = done.lock().unwrap();
        if task == 0 {
            let waited = progress.wait_timeout_while(done, PATIENCE, |done| done.len() < 5);
            done = waited.unwrap().0;
        }
        done.push(task);
        progress.notify_all();
    });
    let done = done.into_inner().unwrap();
    let mut case = case!("the order in which 6 tasks end on 2 threads, if task 0 is very slow");
    if done.len() == 6 {
        case = case.advice("Is the queue still locked while `work` runs? Is the helper used?");
    }
    case.equal(vec![1, 2, 3, 4, 5, 0], done);
}
