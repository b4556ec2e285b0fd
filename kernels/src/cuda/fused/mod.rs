//! A fused program on a GPU: one kernel, written and compiled at run time, whose intermediate
//! values never leave the registers.

mod adam;
pub mod source;
mod statement;

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, OnceLock};

use smallvec::SmallVec;

pub use self::adam::AdamStep;
use super::map::OPERATOR_HEADERS;
use super::map::arguments::Number;
use super::{Argument, DeviceBuffer, DevicePointer, Grid, Header, Kernel, Source, lock, on_device};
use crate::Result;
use crate::element::DType;
use crate::work::{Feed, Program};

const THREADS: u32 = 256;

/// A program, and the kernels that it has needed so far.
#[derive(Debug)]
pub struct FusedKernel {
    program: Program,
    count: usize,
    most_lanes: usize,
    /// The kernel for one element a thread, and the one for `most_lanes`.
    kernels: [OnceLock<&'static Kernel>; 2],
}

/// What a kernel is passed for one load or store.
enum Parameter {
    Pointer(DevicePointer),
    Number(Number),
}

impl FusedKernel {
    /// Checks a program. Nothing is compiled until it is launched, so this needs no GPU.
    pub fn new(program: Program) -> Result<Self> {
        let count = program.check()?;
        let most_lanes = source::most_lanes(&program);
        Ok(Self {
            program,
            count,
            most_lanes,
            kernels: Default::default(),
        })
    }

    /// Returns the program.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Returns the CUDA C++ that serves operands at aligned addresses.
    pub fn source(&self) -> String {
        source::source(&self.program, self.most_lanes)
    }

    /// Returns the machine code of [`source`](Self::source), as [`Kernel::cubin`] does.
    pub fn cubin(&self, capability: (u32, u32)) -> Result<Vec<u8>> {
        self.kernel(self.most_lanes).cubin(&[], capability)
    }

    /// Queues the program on the current stream of the outputs' device, given a feed for each load
    /// and a buffer for each store.
    pub fn launch(
        &self,
        feeds: &[Feed<&DeviceBuffer>],
        outputs: &[&mut DeviceBuffer],
    ) -> Result<()> {
        self.program.check_operands(feeds, outputs)?;
        if self.count == 0 {
            return Ok(());
        }
        on_device(outputs[0].device(), || {
            let (parameters, lanes) = self.parameters(feeds, outputs)?;
            let slowest = self.program.sizes[self.program.sizes.len() - 1] as u64;
            let mut arguments = SmallVec::<[&dyn Argument; 8]>::new();
            for parameter in &parameters {
                arguments.push(match parameter {
                    Parameter::Pointer(pointer) => pointer,
                    Parameter::Number(number) => number,
                });
            }
            arguments.push(&slowest);
            let grid = Grid::covering(self.count.div_ceil(lanes), THREADS)?;
            // SAFETY: the kernel was written for these parameters, and for the sizes and strides
            // whose bounds were checked. It has several lanes only if the addresses allow that.
            unsafe { self.kernel(lanes).launch(&[], grid, &arguments) }
        })
    }

    /// Returns the operands as the kernel takes them, and how many lanes their addresses allow.
    fn parameters(
        &self,
        feeds: &[Feed<&DeviceBuffer>],
        outputs: &[&mut DeviceBuffer],
    ) -> Result<(SmallVec<[Parameter; 8]>, usize)> {
        let Self {
            program,
            most_lanes,
            ..
        } = self;
        let mut is_aligned = true;
        let mut pointer = |buffer: &DeviceBuffer, dtype: DType, offset, strides: &[usize]| {
            let pointer = buffer.pointer(dtype, offset)?;
            is_aligned &= !source::moves_together(strides, *most_lanes)
                || pointer.is_multiple_of((most_lanes * dtype.size()) as u64);
            Ok(Parameter::Pointer(pointer))
        };
        let mut parameters = SmallVec::new();
        for (store, buffer) in program.stores.iter().zip(outputs) {
            parameters.push(pointer(
                buffer,
                program.steps[store.step].dtype,
                0,
                &store.strides,
            )?);
        }
        for (load, &feed) in program.loads.iter().zip(feeds) {
            let strides = load.strides.as_deref().unwrap_or_default();
            parameters.push(match feed {
                Feed::Memory(buffer, offset) => pointer(buffer, load.dtype, offset, strides)?,
                Feed::Number(value) => Parameter::Number(Number::new(value, load.dtype)),
            });
        }
        Ok((parameters, if is_aligned { *most_lanes } else { 1 }))
    }

    fn kernel(&self, lanes: usize) -> &'static Kernel {
        let slot = &self.kernels[usize::from(lanes > 1)];
        slot.get_or_init(|| kernel_for(source::source(&self.program, lanes)))
    }
}

/// Returns the one kernel with this text. Like its machine code, it lives as long as the process.
fn kernel_for(text: String) -> &'static Kernel {
    static KERNELS: Mutex<BTreeMap<&str, &Kernel>> = Mutex::new(BTreeMap::new());
    static HEADERS: LazyLock<Vec<Header>> = LazyLock::new(|| {
        let lanes = Header {
            name: "lanes.cuh",
            text: include_str!("lanes.cuh"),
        };
        [OPERATOR_HEADERS, &[lanes]].concat()
    });
    let mut kernels = lock(&KERNELS);
    if let Some(kernel) = kernels.get(&*text) {
        return kernel;
    }
    // Placed beside the operators' headers, so that a message names those by their real paths.
    let path = "kernels/src/cuda/map/generated.cu";
    let text = &*text.leak();
    let kernel = Box::leak(Box::new(Kernel::new(
        Source {
            path,
            text,
            headers: &HEADERS,
        },
        "fused",
    )));
    kernels.insert(text, kernel);
    kernel
}
