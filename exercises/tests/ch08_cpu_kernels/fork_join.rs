use std::sync::{Condvar, Mutex};
use std::thread;
use std::time::Duration;

use exercises::case;
use minitorch_kernels::cpu::threads::{ThreadPool, ThreadPoolBuilder, fork_join};

/// How long a call waits for the others. Right code never waits this long.
const PATIENCE: Duration = Duration::from_secs(3);

fn pool() -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(3).build().unwrap()
}

#[test]
fn the_caller_and_the_helpers_work_at_the_same_time() {
    let (pool, caller) = (pool(), thread::current().id());
    for helpers in 0..=3 {
        let (started, arrival, finished) = (Mutex::new(0), Condvar::new(), Mutex::new(Vec::new()));
        fork_join(&pool, helpers, &|| {
            let mut count = started.lock().unwrap();
            *count += 1;
            arrival.notify_all();
            let waited = arrival.wait_timeout_while(count, PATIENCE, |count| *count <= helpers);
            let met = !waited.unwrap().1.timed_out();
            let place = (
                thread::current().id() == caller,
                pool.current_thread_index().is_some(),
            );
            finished.lock().unwrap().push((met, place));
        });

        let finished = finished.into_inner().unwrap();
        let count = |place| finished.iter().filter(|call| call.1 == place).count();
        case!("the calls on the calling thread, with {helpers} helpers")
            .advice("`scope` and `install` move to the pool. Which method stays in place?")
            .equal(1, count((true, false)));
        case!("the calls on the pool, with {helpers} helpers")
            .advice("Spawn on the pool that is passed in, once for each helper.")
            .equal(helpers, count((false, true)));
        case!("{helpers} helpers")
            .advice("Spawn all of them first, and do your own share before the scope ends.")
            .require(
                finished.iter().all(|call| call.0),
                "calls that overlap",
                "one after another",
            );
    }
}
