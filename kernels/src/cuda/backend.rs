//! The choice, once in a process, between a real GPU and the simulator.

use std::sync::{Mutex, OnceLock};
use std::{env, fmt};

use super::driver::{Driver, gpu, simulator};
use super::lock;
use crate::{Result, bail, ensure};

/// What can run CUDA kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BackendKind {
    /// NVIDIA GPUs.
    Gpu,
    /// The simulator, which runs the same kernels on the CPU, slowly, and checks them.
    Simulator,
}

impl BackendKind {
    /// Returns what the environment variable `MINITORCH_CUDA` asks for, if it is set.
    pub fn from_environment() -> Result<Option<Self>> {
        match &*env::var_os("MINITORCH_CUDA")
            .unwrap_or_default()
            .to_string_lossy()
        {
            "" => Ok(None),
            "gpu" => Ok(Some(Self::Gpu)),
            "sim" => Ok(Some(Self::Simulator)),
            other => bail!(
                Value,
                "MINITORCH_CUDA is `{other}`.\nSet it to `gpu` or `sim`."
            ),
        }
    }
}

/// What runs this process's CUDA kernels. `Display` describes it in one line.
pub struct Backend {
    kind: BackendKind,
    driver: Box<dyn Driver>,
}

static BACKEND: OnceLock<Backend> = OnceLock::new();

/// Returns the backend in use. The first call starts the GPU, unless `MINITORCH_CUDA` is `sim`.
pub fn backend() -> Result<&'static Backend> {
    match BACKEND.get() {
        Some(backend) => Ok(backend),
        None => select_backend(BackendKind::from_environment()?.unwrap_or(BackendKind::Gpu)),
    }
}

/// Starts a backend, whatever the environment says. Fails if the other is already in use.
pub fn select_backend(kind: BackendKind) -> Result<&'static Backend> {
    static STARTING: Mutex<()> = Mutex::new(());
    let _one_at_a_time = lock(&STARTING);
    if let Some(backend) = BACKEND.get() {
        ensure!(
            backend.kind == kind,
            Runtime,
            "CUDA is already running on {backend}.\nSelect a backend before any other CUDA call."
        );
        return Ok(backend);
    }
    let driver = match kind {
        BackendKind::Gpu => gpu::open()?,
        BackendKind::Simulator => simulator::open()?,
    };
    Ok(BACKEND.get_or_init(|| Backend { kind, driver }))
}

pub(super) fn driver() -> Result<&'static dyn Driver> {
    Ok(&*backend()?.driver)
}

impl Backend {
    /// Returns whether this is a GPU or the simulator.
    pub fn kind(&self) -> BackendKind {
        self.kind
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let devices = self.driver.devices();
        let (major, minor) = devices[0].capability;
        match self.kind {
            BackendKind::Gpu => write!(f, "{} (sm_{major}{minor})", devices[0].name)?,
            BackendKind::Simulator => f.write_str("the simulator")?,
        }
        if devices.len() > 1 {
            write!(f, ", {} devices", devices.len())?;
        }
        let gemm = self
            .driver
            .cublas()
            .map_or("our GEMM in place of cuBLAS", |_| "cuBLAS");
        let random = self
            .driver
            .curand()
            .map_or("our Philox in place of cuRAND", |_| "cuRAND");
        write!(f, ", with {gemm} and {random}")
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
