//! The driver for real GPUs: NVIDIA's driver API through cudarc, with NVRTC as the compiler.

mod cache;
mod context;
#[cfg_attr(
    not(feature = "cuda-gemm"),
    expect(dead_code, reason = "chapter 13 calls it")
)]
mod cublas;
mod curand;
mod graph;
mod handles;
mod library;
mod nvrtc;
mod status;
#[cfg(feature = "tensor-cores")]
pub mod tensor_map;

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::time::Duration;

use cudarc::driver::sys;
use smallvec::SmallVec;

use context::Context;
pub use cublas::Cublas;
#[cfg(feature = "cuda-gemm")]
pub use cublas::CublasGemm;
pub use curand::Curand;
pub use nvrtc::Nvrtc;
use status::{NO_GPU_ADVICE, check};

use super::{DevicePointer, Driver, EventId, FunctionId, GraphId, Properties, Source, StreamId};
use crate::cuda::Grid;
use crate::{Result, ensure};

/// Up to this many bytes are copied to the device without waiting for it.
const SMALL_COPY: usize = 64 << 10;

struct Gpu {
    /// The newest major version of CUDA that the driver can run.
    cuda_major: u32,
    devices: Vec<Properties>,
    nvrtc: OnceLock<Result<Nvrtc>>,
    cublas: OnceLock<Option<Cublas>>,
    curand: OnceLock<Option<Curand>>,
}

/// Starts NVIDIA's driver.
pub fn open() -> Result<Box<dyn Driver>> {
    // SAFETY: this only tries to load NVIDIA's library. cudarc would panic without it.
    let is_installed = unsafe { sys::is_culib_present() };
    ensure!(
        is_installed,
        Runtime,
        "CUDA is not available: no NVIDIA driver.\n{NO_GPU_ADVICE}"
    );
    let mut version = 0;
    // SAFETY: the library is there, and every version has these two functions.
    unsafe {
        check(sys::cuInit(0), "starting the driver")?;
        check(sys::cuDriverGetVersion(&mut version), "starting the driver")?;
    }
    let cuda_major = version as u32 / 1000;
    ensure!(
        cuda_major >= 12,
        Runtime,
        "the NVIDIA driver is too old: it runs CUDA {cuda_major}, and 12 is needed.\n\
         Update it, or set MINITORCH_CUDA=sim."
    );
    let devices = context::list_devices()?;
    ensure!(
        !devices.is_empty(),
        Runtime,
        "CUDA is not available: no GPU.\n{NO_GPU_ADVICE}"
    );

    Ok(Box::new(Gpu {
        cuda_major,
        devices,
        nvrtc: OnceLock::new(),
        cublas: OnceLock::new(),
        curand: OnceLock::new(),
    }))
}

// Each call first enters its device's context. The handles that it then passes on are ones that
// NVIDIA's driver gave us for that context, which is what "our handles" means below.
impl Driver for Gpu {
    fn devices(&self) -> &[Properties] {
        &self.devices
    }

    fn allocate(&self, stream: StreamId, nbytes: usize) -> Result<DevicePointer> {
        Context::enter(stream.device)?.allocate(stream, nbytes)
    }

    unsafe fn free(&self, stream: StreamId, pointer: DevicePointer) -> Result<()> {
        Context::enter(stream.device)?;
        // SAFETY: our handle, and the caller vouches for the pointer.
        let status = unsafe { sys::cuMemFreeAsync(pointer, stream.raw as _) };
        check(status, "freeing memory")
    }

    unsafe fn copy_to_device(
        &self,
        stream: StreamId,
        from: &[u8],
        to: DevicePointer,
    ) -> Result<()> {
        Context::enter(stream.device)?;
        // The driver is done with ordinary memory when it returns, but `from` may be pinned, and
        // then it reads later. Copying a little is much quicker than waiting for the stream.
        let ordinary = (from.len() <= SMALL_COPY).then(|| from.to_vec());
        let host = ordinary.as_deref().unwrap_or(from).as_ptr().cast();
        let nbytes = from.len();
        // SAFETY: the caller vouches for `to`, and the host's bytes live until they have been read.
        let status = unsafe { sys::cuMemcpyHtoDAsync_v2(to, host, nbytes, stream.raw as _) };
        check(status, "copying to the device")?;
        if ordinary.is_some() {
            Ok(())
        } else {
            self.synchronize_stream(stream)
        }
    }

    unsafe fn copy_to_host(
        &self,
        stream: StreamId,
        from: DevicePointer,
        to: &mut [u8],
    ) -> Result<()> {
        Context::enter(stream.device)?;
        let host = to.as_mut_ptr().cast();
        let nbytes = to.len();
        // SAFETY: the caller vouches for `from`, and `to` stays borrowed until the copy is done.
        let status = unsafe { sys::cuMemcpyDtoHAsync_v2(host, from, nbytes, stream.raw as _) };
        check(status, "copying to the host")?;
        self.synchronize_stream(stream)
    }

    fn create_stream(&self, device: usize) -> Result<StreamId> {
        Context::enter(device)?;
        let mut raw = null_mut();
        let flags = sys::CUstream_flags::CU_STREAM_NON_BLOCKING as u32;
        // SAFETY: it writes one handle.
        let status = unsafe { sys::cuStreamCreate(&mut raw, flags) };
        check(status, "creating a stream")?;
        Ok(StreamId {
            device,
            raw: raw as u64,
        })
    }

    fn synchronize_stream(&self, stream: StreamId) -> Result<()> {
        Context::enter(stream.device)?;
        // SAFETY: our handle.
        let status = unsafe { sys::cuStreamSynchronize(stream.raw as _) };
        check(status, "waiting for a stream")
    }

    fn synchronize_device(&self, device: usize) -> Result<()> {
        Context::enter(device)?;
        // SAFETY: it takes no arguments.
        check(unsafe { sys::cuCtxSynchronize() }, "waiting for the device")
    }

    fn record_event(&self, stream: StreamId) -> Result<EventId> {
        Context::enter(stream.device)?;
        let mut raw = null_mut();
        // SAFETY: the first call writes one handle, and the second takes our handles.
        unsafe {
            check(sys::cuEventCreate(&mut raw, 0), "creating an event")?;
            let status = sys::cuEventRecord(raw, stream.raw as _);
            check(status, "recording an event")?;
        }
        Ok(EventId {
            device: stream.device,
            raw: raw as u64,
        })
    }

    fn wait_event(&self, stream: StreamId, event: EventId) -> Result<()> {
        Context::enter(stream.device)?;
        // SAFETY: our handles. The event may be another context's.
        let status = unsafe { sys::cuStreamWaitEvent(stream.raw as _, event.raw as _, 0) };
        check(status, "ordering a stream after an event")
    }

    fn synchronize_event(&self, event: EventId) -> Result<()> {
        Context::enter(event.device)?;
        // SAFETY: our handle.
        let status = unsafe { sys::cuEventSynchronize(event.raw as _) };
        check(status, "waiting for an event")
    }

    fn elapsed(&self, start: EventId, end: EventId) -> Result<Duration> {
        Context::enter(start.device)?;
        let mut millis = 0.0;
        // SAFETY: our handles, and it writes one number.
        let status = unsafe { sys::cuEventElapsedTime(&mut millis, start.raw as _, end.raw as _) };
        check(status, "timing two events")?;
        Ok(Duration::from_secs_f64(f64::from(millis.max(0.0)) / 1e3))
    }

    fn destroy_event(&self, event: EventId) {
        if Context::enter(event.device).is_ok() {
            // SAFETY: our handle, whose one owner is giving it up.
            unsafe { sys::cuEventDestroy_v2(event.raw as _) };
        }
    }

    fn compile(&self, device: usize, source: &Source, entry: &str) -> Result<FunctionId> {
        let nvrtc = self.nvrtc.get_or_init(|| Nvrtc::load(self.cuda_major));
        let nvrtc = nvrtc.as_ref().map_err(Clone::clone)?;
        let capability = self.devices[device].capability;
        let key = (nvrtc.identity(), capability, entry, source);
        let cubin = cache::get_or_compile(key, || nvrtc.compile(source, entry, capability))?;

        Context::enter(device)?;
        let mut module = null_mut();
        let mut function = null_mut();
        // SAFETY: the image is a whole CUBIN from NVRTC, and each call writes one handle.
        unsafe {
            let status = sys::cuModuleLoadData(&mut module, cubin.image.as_ptr().cast());
            check(status, "loading code")?;
            let status = sys::cuModuleGetFunction(&mut function, module, cubin.symbol.as_ptr());
            check(status, "finding a kernel")?;
        }
        Ok(FunctionId(function as u64))
    }

    unsafe fn launch(
        &self,
        stream: StreamId,
        function: FunctionId,
        grid: Grid,
        arguments: &[&[u8]],
    ) -> Result<()> {
        Context::enter(stream.device)?;
        let Grid {
            blocks: [x, y, z],
            threads: [tx, ty, tz],
            shared_bytes: shared,
        } = grid;
        let mut pointers: SmallVec<[*mut c_void; 12]> =
            arguments.iter().map(|bytes| bytes.as_ptr() as _).collect();
        let function = function.0 as _;
        let stream = stream.raw as _;
        let pointers = pointers.as_mut_ptr();
        if shared > 48 << 10 {
            // A kernel must ask for this much. If the card refuses, so does the launch, and says why.
            let most = sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
            // SAFETY: our handle.
            unsafe { sys::cuFuncSetAttribute(function, most, shared as i32) };
        }
        // SAFETY: our handles. The caller vouches for the arguments, which are only read.
        let status = unsafe {
            sys::cuLaunchKernel(
                function,
                x,
                y,
                z,
                tx,
                ty,
                tz,
                shared,
                stream,
                pointers,
                null_mut(),
            )
        };
        status::check_launch(status, grid)
    }

    fn trim(&self, device: usize) -> Result<()> {
        Context::enter(device)?.trim()
    }

    fn begin_capture(&self, stream: StreamId) -> Result<()> {
        graph::begin_capture(stream)
    }

    fn end_capture(&self, stream: StreamId) -> Result<GraphId> {
        graph::end_capture(stream)
    }

    unsafe fn launch_graph(&self, stream: StreamId, graph: GraphId) -> Result<()> {
        // SAFETY: the caller vouches for the graph's memory.
        unsafe { graph::launch(stream, graph) }
    }

    fn destroy_graph(&self, graph: GraphId) {
        graph::destroy(graph);
    }

    fn cublas(&self) -> Option<&Cublas> {
        self.cublas
            .get_or_init(|| Cublas::load(self.cuda_major))
            .as_ref()
    }

    fn curand(&self) -> Option<&Curand> {
        self.curand.get_or_init(Curand::load).as_ref()
    }
}
