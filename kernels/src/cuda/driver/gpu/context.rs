//! Each device's context, which is to a GPU what a process is to a CPU, and its pool of memory.

use std::ffi::CStr;
use std::ptr::null_mut;
use std::sync::OnceLock;

use cudarc::driver::sys::{self, CUdevice_attribute::*, CUresult};

use super::status::check;
use crate::cuda::driver::{DevicePointer, MAX_DEVICES, Properties, StreamId, hooks};
use crate::{Result, bail};

/// Returns the properties of each GPU, creating no context. The driver has been started.
pub fn list_devices() -> Result<Vec<Properties>> {
    let mut count = 0;
    // SAFETY: it writes one number.
    let status = unsafe { sys::cuDeviceGetCount(&mut count) };
    check(status, "counting devices")?;
    (0..count.min(MAX_DEVICES as i32)).map(describe).collect()
}

fn describe(ordinal: i32) -> Result<Properties> {
    let doing = "reading a device's properties";
    let mut device = 0;
    let mut memory = 0;
    let mut name = [0u8; 256];
    // SAFETY: each call writes one number, or fewer bytes than `name` holds.
    unsafe {
        check(sys::cuDeviceGet(&mut device, ordinal), doing)?;
        check(sys::cuDeviceTotalMem_v2(&mut memory, device), doing)?;
        let status = sys::cuDeviceGetName(name.as_mut_ptr().cast(), 255, device);
        check(status, doing)?;
    }
    let attribute = |attribute| {
        let mut value = 0;
        // SAFETY: it writes one number.
        let status = unsafe { sys::cuDeviceGetAttribute(&mut value, attribute, device) };
        check(status, doing).map(|()| value as u32)
    };
    Ok(Properties {
        name: CStr::from_bytes_until_nul(&name)
            .unwrap_or_default()
            .to_string_lossy()
            .into(),
        capability: (
            attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
            attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
        ),
        multiprocessors: attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize,
        memory,
    })
}

/// Handles that any thread may use, and that are never released.
pub struct Context {
    raw: usize,
    pool: usize,
}

impl Context {
    /// Directs this thread's next driver calls to `device`.
    ///
    /// A context takes hundreds of megabytes, so only a device that is used gets one.
    pub fn enter(device: usize) -> Result<&'static Self> {
        static CONTEXTS: [OnceLock<Result<Context>>; MAX_DEVICES] =
            [const { OnceLock::new() }; MAX_DEVICES];
        let context = CONTEXTS[device].get_or_init(|| Self::create(device as i32));
        let context = context.as_ref().map_err(Clone::clone)?;
        // SAFETY: the context is never released.
        let status = unsafe { sys::cuCtxSetCurrent(context.raw as _) };
        check(status, "switching device")?;
        Ok(context)
    }

    fn create(ordinal: i32) -> Result<Self> {
        let doing = "setting up the device";
        let mut device = 0;
        let mut raw = null_mut();
        let mut pool = null_mut();
        // By default the pool returns freed memory to the system at each wait, and regrows slowly.
        let threshold = sys::CUmemPool_attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
        let mut kept = describe(ordinal)?.memory as u64 / 2;
        // SAFETY: each call writes one handle, or takes one just written. The threshold is a `u64`.
        unsafe {
            check(sys::cuDeviceGet(&mut device, ordinal), doing)?;
            check(sys::cuDevicePrimaryCtxRetain(&mut raw, device), doing)?;
            check(sys::cuDeviceGetDefaultMemPool(&mut pool, device), doing)?;
            let status = sys::cuMemPoolSetAttribute(pool, threshold, (&raw mut kept).cast());
            check(status, doing)?;
        }
        Ok(Self {
            raw: raw as usize,
            pool: pool as usize,
        })
    }

    /// Returns the pool's free memory to the system.
    pub fn trim(&self) -> Result<()> {
        // SAFETY: trimming releases only memory that is free.
        let status = unsafe { sys::cuMemPoolTrimTo(self.pool as _, 0) };
        check(status, "releasing memory")
    }

    /// Allocates from the pool. If memory is short, empties the pool and tries once more, unless
    /// this thread may not wait.
    pub fn allocate(&self, stream: StreamId, nbytes: usize) -> Result<DevicePointer> {
        let doing = "allocating memory";
        let mut pointer = 0;
        let mut free = 0;
        let mut total = 0;
        for _attempt in 0..2 {
            // SAFETY: the stream is this context's, and it writes one address.
            match unsafe { sys::cuMemAllocAsync(&mut pointer, nbytes, stream.raw as _) } {
                CUresult::CUDA_ERROR_OUT_OF_MEMORY => {}
                status => return check(status, doing).map(|()| pointer),
            }
            if hooks::permit("waiting for a device").is_err() {
                break;
            }
            // SAFETY: it takes no arguments.
            check(unsafe { sys::cuCtxSynchronize() }, doing)?;
            self.trim()?;
        }
        // SAFETY: it writes two sizes.
        let status = unsafe { sys::cuMemGetInfo_v2(&mut free, &mut total) };
        check(status, doing)?;
        let [wanted, free, total] = [nbytes, free, total].map(|bytes| bytes.div_ceil(1 << 20));
        bail!(
            OutOfMemory,
            "out of memory: asked for {wanted} MiB, but cuda:{} has {free} of {total} MiB free.\n\
             Drop tensors that are no longer needed, or use a smaller batch.",
            stream.device
        )
    }
}
