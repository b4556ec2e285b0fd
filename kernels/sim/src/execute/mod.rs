//! Runs a launch, one block after another, and checks every step.

mod abi;
mod block;
mod buffers;
mod checker;
mod copies;
mod history;
mod hooks;
mod library;
mod machine;
mod order;
mod region;
mod stop;
mod system;
mod warp;

use std::sync::Arc;

use block::ThreadBlock;
use checker::Checker;
pub(crate) use library::{Library, Parameter};
use machine::{Machine, Shared};
use order::Order;
use region::Region;

use crate::device::Allocation;
use crate::profile::{Recorder, Tracer};
use crate::{Error, Fault, Kernel, Launch, Result, Space};

/// About half a minute's worth of basic blocks.
const MOST_STEPS: u64 = 1 << 31;

/// A launch whose settings and arguments have been checked.
pub(crate) struct Job {
    pub kernel: Kernel,
    pub launch: Launch,
    pub device: usize,
    pub arguments: Vec<Vec<u8>>,
    /// Who wants its counts.
    pub recorder: Option<Recorder>,
}

/// Runs `job`, whose arguments point into `buffers`, up to its end or its first fault.
pub(crate) fn run(job: &Job, buffers: &[Arc<Allocation>]) -> Result<()> {
    let mut checker = Checker {
        regions: Vec::new(),
        forbidden: Vec::new(),
        read_only: Default::default(),
        order: Order::new(job.launch.threads_per_block()),
        other_stream_waits: false,
        unwritten_read: None,
    };
    let buffers = buffers::reachable(job, buffers);
    let held = buffers::Held::new(job, &buffers, &mut checker);
    let tracer = job.recorder.as_ref().map(|_| Tracer::default());
    let machine = Machine::new(
        job,
        Shared {
            checker,
            tracer,
            copies: Default::default(),
            thread: 0,
            printed: String::new(),
        },
    );
    let result = run_blocks(&machine);
    if let Ok(mut shared) = machine.shared.try_borrow_mut() {
        held.release(&mut shared.checker);
        if !shared.printed.is_empty() {
            print!("{}", shared.printed);
        }
        if let (Ok(()), Some(recorder), Some(tracer)) =
            (&result, &job.recorder, shared.tracer.take())
        {
            recorder.add(tracer.finish(&job.kernel, job.launch));
        }
    }
    result
}

fn run_blocks<'m>(machine: &'m Machine<'m>) -> Result<()> {
    let job = machine.job;
    let mut shared = machine.shared.borrow_mut();
    shared.checker.read_only = machine.read_only();
    let name = "the extern shared array".to_owned();
    let dynamic = Region::new(
        machine.dynamic_shared(),
        job.launch.shared_bytes,
        name,
        Some(Space::Shared),
    );
    shared.checker.regions.push(dynamic);
    drop(shared);

    let (mut steps, mut stop) = (0, None);
    for block in 0..job.launch.blocks() {
        match ThreadBlock::run(machine, block) {
            Ok(taken) => steps += taken,
            Err(fault) => stop = Some(fault),
        }
        if stop.is_some() || steps > MOST_STEPS {
            break;
        }
    }
    // Whatever follows a read of garbage may be its effect, but these two may be its cause.
    let unwritten_read = machine
        .shared
        .try_borrow_mut()
        .ok()
        .and_then(|mut it| it.checker.unwritten_read.take());
    let is_cause = |stop: &stop::Stop| matches!(stop.fault, Fault::Race | Fault::DivergentBarrier);
    match stop
        .take_if(|stop| is_cause(stop))
        .or(unwritten_read)
        .or(stop)
    {
        Some(stop) => Err(stop.explain(job).into()),
        None if steps > MOST_STEPS => Err(Error::Usage(format!(
            "`{}` is too long to simulate: the limit is {MOST_STEPS} steps a launch.\nUse a smaller input.",
            job.kernel.name()
        ))),
        None => Ok(()),
    }
}
