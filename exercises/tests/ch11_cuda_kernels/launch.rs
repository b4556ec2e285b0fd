use exercises::{Case, case};
use minitorch_kernels::Result;
use minitorch_kernels::cuda::{self, Grid, Kernel, Source, Stream};

use crate::arrays::on_simulator;
use crate::faults::on;

/// Its count of barriers shows which arguments it got. If there are none, it fails.
static WAITS: Kernel = Kernel::new(
    Source {
        path: "waits.cu",
        text: "template <int SCALE>
            __global__ void waits(int* nowhere, int first, int second) {
                if (first == 0) *nowhere = 1;
                for (int i = 0; i < SCALE * first + second; ++i) __syncthreads();
            }",
        headers: &[],
    },
    "waits",
);

const GRID: Grid = Grid {
    blocks: [3, 2, 1],
    threads: [4, 2, 3],
    shared_bytes: 0,
};

fn launch(scale: &'static str, grid: Grid, first: i32, second: i32) -> Result<()> {
    // SAFETY: these are the kernel's parameters, and the simulator stops the stray write.
    unsafe { WAITS.launch(&[scale], grid, &[&0_u64, &first, &second]) }
}

fn launches(case: &Case, scale: &'static str, grid: Grid) -> Vec<cuda::Profile> {
    case.ok(cuda::count_launches(|| launch(scale, grid, 2, 5)))
}

#[test]
fn passes_the_grid_and_the_arguments() {
    if !on_simulator() {
        return;
    }
    let case = case!("waits<10>(null, 2, 5) on {GRID:?}");
    let launches = launches(&case, "10", GRID);
    case.equal(1, launches.len());
    let launch = launches[0].launch;
    case.equal((GRID.blocks, GRID.threads), (launch.grid, launch.block));
    let case = case.advice("Each of 6 warps waits 10 * 2 + 5 times. Are the arguments in order?");
    case.equal(6 * 25, launches[0].total.barriers);
}

#[test]
fn an_empty_grid_does_nothing() {
    if !on_simulator() {
        return;
    }
    for blocks in [[0, 1, 1], [2, 0, 1], [2, 1, 0]] {
        let case = case!("{blocks:?} blocks, of a kernel that would not compile")
            .advice("Look at all three axes, before you compile.");
        let grid = Grid { blocks, ..GRID };
        case.equal(0, launches(&case, "no number", grid).len());
    }
}

#[test]
fn joins_the_current_stream_and_does_not_wait() {
    if !on_simulator() {
        return;
    }
    for device in [0, 1] {
        let stream = Stream::new(device).unwrap();
        let case = case!("a faulty kernel, with a second stream of cuda:{device} current");
        let queued = on(&stream, || launch("10", GRID, 0, 0));
        let waiting = case
            .clone()
            .advice("A launch must not wait for its kernel.");
        waiting.ok(queued);
        let case = case.advice("Use the current stream of the current device.");
        case.refused(stream.synchronize(), &["waits"]);
    }
}
