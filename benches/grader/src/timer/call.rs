//! One call of a kernel: fresh secret inputs, a poisoned output, and a check of all three after.

use minitorch_protocol::{Counts, Numbers, POISON, Pick, Reply, Request};

use super::answers::{Answers, Mistake};
use super::samples::Clocks;
use super::secret::secret;
use super::shared::Shared;
use super::worker::{Stop, Worker};
use crate::outcome::Cause;
use crate::problem::{Device, Problem, Work};

/// How hard a call's inputs are, and how much of its output is checked.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// All of it, with inputs that overflow a careless softmax.
    Harsh,
    /// All of it.
    Whole,
    /// Parts of it that are chosen afterwards.
    Sample,
}

pub struct Call {
    pub clocks: Clocks,
    pub counts: Option<Counts>,
}

pub fn checked(
    worker: &mut Worker,
    shared: &mut Shared,
    problem: &Problem,
    work: Work,
    extent: Extent,
) -> Result<Call, Stop> {
    let (kernel, inputs) = (
        problem.id.to_owned(),
        [numbers(work, extent), numbers(work, extent)],
    );
    let [a, b, out] = work.places();
    let request = match problem.device {
        Device::Cpu => {
            inputs[0].fill(0, &mut shared.floats()[a.clone()]);
            inputs[1].fill(0, &mut shared.floats()[b.clone()]);
            shared.floats()[out.clone()].fill(f32::from_bits(POISON));
            Request::CallCpu { kernel, work }
        }
        Device::Cuda => Request::CallCuda {
            kernel,
            work,
            inputs,
        },
    };
    let (reply, outside) = worker.ask(&request)?;
    let Reply::Called {
        seconds,
        until_idle,
        counts,
    } = reply
    else {
        return Err(Stop::unexpected(&reply));
    };
    let mut clocks = Clocks {
        claimed: seconds.clamp(0.0, outside),
        until_idle,
        outside,
    };

    let pick = pick(work, extent);
    let answers = Answers { work, inputs };
    let (inputs_intact, mistake) = match problem.device {
        Device::Cpu => {
            let all = &*shared.floats();
            let mut runs = pick.runs().map(|run| (run.start, &all[out.clone()][run]));
            let mistake = runs.find_map(|(start, values)| answers.check(start, values).err());
            (
                inputs[0].matches(&all[a]) && inputs[1].matches(&all[b]),
                mistake,
            )
        }
        Device::Cuda => {
            let (reply, fetching) = worker.ask(&Request::Fetch(pick))?;
            let Reply::Fetched { inputs_intact } = reply else {
                return Err(Stop::unexpected(&reply));
            };
            // Work that is put off until the result is asked for counts too.
            clocks.outside += fetching;
            let mut runs = pick.runs().zip(shared.floats().chunks(pick.width));
            (
                inputs_intact,
                runs.find_map(|(run, values)| answers.check(run.start, values).err()),
            )
        }
    };
    match mistake {
        _ if !inputs_intact => Err(Stop::failed(
            Cause::ChangedInput,
            format!("For {work}, it changed an input."),
        )),
        Some(mistake) => Err(explain(work, mistake)),
        None => Ok(Call { clocks, counts }),
    }
}

fn numbers(work: Work, extent: Extent) -> Numbers {
    let scale = match work {
        Work::Softmax(_) if extent == Extent::Harsh => 128.0,
        Work::Softmax(_) | Work::Exp(_) => 8.0,
        _ => 1.0,
    };
    let bits = if work.element_size() == 2 {
        11
    } else {
        f32::MANTISSA_DIGITS
    };
    Numbers {
        keys: [secret() as u32, secret() as u32],
        scale,
        bits,
    }
}

fn pick(work: Work, extent: Extent) -> Pick {
    let len = work.lens()[2];
    // An element of a softmax needs its whole row.
    let (count, width) = if let Work::Softmax([_, row]) = work {
        (24, row)
    } else {
        (512, 1)
    };
    let room = len / width / count;
    if extent != Extent::Sample || room < 2 {
        return Pick {
            first: 0,
            step: len,
            count: 1,
            width: len,
        };
    }
    // An odd step meets every lane of a vector, and every column of a tile.
    let step = (room - 1 - secret() as usize % room.div_ceil(16)) | 1;
    let first = secret() as usize % (len / width - (count - 1) * step);
    Pick {
        first: first * width,
        step: step * width,
        count,
        width,
    }
}

fn explain(
    work: Work,
    Mistake {
        index,
        got,
        expected,
        tolerance,
    }: Mistake,
) -> Stop {
    let place = match work {
        Work::Sum(_) => "the sum".to_owned(),
        Work::Add(_) | Work::Exp(_) => format!("element {index}"),
        Work::Softmax([_, n]) | Work::Gemm([_, n, _]) | Work::HalfGemm([_, n, _]) => {
            format!("element [{}, {}]", index / n, index % n)
        }
    };
    if got.to_bits() == POISON {
        let how = "was never written, or was added to without being cleared";
        return Stop::failed(Cause::Unwritten, format!("For {work}, {place} {how}."));
    }
    let expected = expected as f32;
    let message =
        format!("For {work}, {place} is {got:?}. Expected {expected:?} ± {tolerance:.0e}.");
    Stop::failed(Cause::Wrong, message)
}
