//! A `__global__` function: compiled when it is first launched, and remembered.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

use smallvec::SmallVec;

use super::backend::driver;
use super::driver::gpu::Nvrtc;
use super::driver::{FunctionId, Source};
use super::{Grid, current_device, current_stream, lock};
use crate::element::DType;
use crate::{Result, unsolved};

/// Embeds a `.cu` file of `kernels/src/cuda/<folder>`, and the headers that it includes.
macro_rules! source {
    ($folder:literal / $file:literal $(, $header:literal)*) => {
        $crate::cuda::Source {
            path: concat!("kernels/src/cuda/", $folder, "/", $file),
            text: include_str!($file),
            headers: &[
                $crate::cuda::Header { name: "../common.cuh", text: include_str!("../common.cuh") },
                $($crate::cuda::Header { name: $header, text: include_str!($header) },)*
            ],
        }
    };
}
pub(super) use source;

/// Returns the name of a dtype's type in the kernels, to use as a template argument.
pub(super) fn cpp_type(dtype: DType) -> &'static str {
    match dtype {
        DType::Bool => "Bool",
        DType::U8 => "u8",
        DType::I8 => "i8",
        DType::I16 => "i16",
        DType::I32 => "i32",
        DType::I64 => "i64",
        DType::F16 => "Half",
        DType::BF16 => "BFloat16",
        DType::F32 => "float",
        DType::F64 => "double",
        DType::C64 => "Complex<float>",
        DType::C128 => "Complex<double>",
    }
}

/// A value that can be passed to a kernel: a number, a pointer, or a `#[repr(C)]` struct of them.
pub trait Argument {
    /// Returns the bytes that the kernel receives.
    fn bytes(&self) -> &[u8];
}

impl<T: bytemuck::NoUninit> Argument for T {
    fn bytes(&self) -> &[u8] {
        bytemuck::bytes_of(self)
    }
}

/// A kernel or a kernel template. Keep it in a `static`, so that it is compiled once.
#[derive(Debug)]
pub struct Kernel {
    source: Source,
    name: &'static str,
    unsolved: OnceLock<Option<&'static str>>,
    /// For each list of template arguments, the function on each device that has run it.
    compiled: Mutex<BTreeMap<Vec<&'static str>, BTreeMap<usize, FunctionId>>>,
}

impl Kernel {
    /// Names a `__global__` function in `source`.
    pub const fn new(source: Source, name: &'static str) -> Self {
        Self {
            source,
            name,
            unsolved: OnceLock::new(),
            compiled: Mutex::new(BTreeMap::new()),
        }
    }

    /// Returns whether every exercise in the kernel's source has been written.
    pub fn is_solved(&self) -> bool {
        self.unsolved_exercise().is_none()
    }

    fn unsolved_exercise(&self) -> Option<&'static str> {
        *self.unsolved.get_or_init(|| {
            let headers = self.source.headers.iter().map(|header| header.text);
            let mut lines = headers.chain([self.source.text]).flat_map(str::lines);
            lines.find_map(|line| {
                line.trim_start()
                    .strip_prefix("UNSOLVED(\"")?
                    .split('"')
                    .next()
            })
        })
    }

    /// Queues `name<template...><<<grid>>>(arguments...)` on the current device's current stream.
    ///
    /// A grid with no blocks along some axis does nothing, and compiles nothing. `self.function`
    /// gives the compiled kernel for a device. The `launch` of `driver()?` takes the stream's `id`,
    /// that function, the grid, and the bytes of each argument. The host does not wait.
    ///
    /// # Safety
    ///
    /// The arguments must match the kernel's parameters in number, order and layout. The kernel
    /// must touch only buffers whose [`pointer`](super::DeviceBuffer::pointer) was taken for this
    /// launch, and stay inside them.
    pub unsafe fn launch(
        &self,
        template: &[&'static str],
        grid: Grid,
        arguments: &[&dyn Argument],
    ) -> Result<()> {
        if let Some(exercise) = self.unsolved_exercise() {
            return unsolved(exercise, ());
        }
        // exercise: cuda-kernels/launch
        if grid.blocks.contains(&0) {
            return Ok(());
        }
        let stream = current_stream(current_device())?;
        let function = self.function(stream.device(), template)?;
        let arguments: SmallVec<[&[u8]; 12]> = arguments.iter().map(|&a| a.bytes()).collect();
        // SAFETY: the caller vouches for the arguments, and for what the kernel does with them.
        unsafe { driver()?.launch(stream.id, function, grid, &arguments) }
        // end exercise
    }

    /// Returns the kernel as `device` runs it. Only the first call for a `template` compiles.
    fn function(&self, device: usize, template: &[&'static str]) -> Result<FunctionId> {
        if let Some(&function) = lock(&self.compiled)
            .get(template)
            .and_then(|on| on.get(&device))
        {
            return Ok(function);
        }
        // Compiling is slow, so the lock is not held meanwhile. At worst two threads both compile.
        let function = driver()?.compile(device, &self.source, &self.entry(template))?;
        lock(&self.compiled)
            .entry(template.to_vec())
            .or_default()
            .insert(device, function);
        Ok(function)
    }

    fn entry(&self, template: &[&str]) -> String {
        match template {
            [] => self.name.to_owned(),
            _ => format!("{}<{}>", self.name, template.join(", ")),
        }
    }

    /// Returns the machine code for GPUs of a compute capability, which `cuobjdump` can show.
    /// It needs NVRTC, without which the error is `NotImplemented`, but no GPU.
    pub fn cubin(&self, template: &[&str], capability: (u32, u32)) -> Result<Vec<u8>> {
        const NEWEST_CUDA: u32 = 13;
        let nvrtc = Nvrtc::load(NEWEST_CUDA)?;
        let cubin = nvrtc.compile(&self.source, &self.entry(template), capability)?;
        Ok(cubin.image)
    }
}
