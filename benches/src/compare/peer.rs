//! The processes that run the peers. Each request and reply is a line of JSON.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow};
use minitorch::Device;
use minitorch_kernels::cpu::{num_threads, set_num_threads, simd_level};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::check::{CHECKED_CALL, SAMPLES, Summary};
use crate::library::Library;
use crate::works::{PERIOD, SEED, STEPS, Work};

const ADVICE: &str = "Set PYTHON to an interpreter that has run `pip install torch numpy`.";

/// What holds PyTorch's kernels, MKL, oneDNN and OpenBLAS to AVX2.
const AVX2: [(&str, &str); 4] = [
    ("ATEN_CPU_CAPABILITY", "avx2"),
    ("MKL_ENABLE_INSTRUCTIONS", "AVX2"),
    ("ONEDNN_MAX_CPU_ISA", "AVX2"),
    ("OPENBLAS_CORETYPE", "Haswell"),
];

/// A running `peer.py`, and `benches/candle` once it is needed.
pub struct Peers {
    python: Process,
    candle: Option<Process>,
}

impl Peers {
    /// Starts Python. Also returns its descriptions of the hardware and of its libraries.
    pub fn start(device: Device) -> Result<(Self, [String; 2])> {
        let program = std::env::var_os("PYTHON").unwrap_or_else(|| "python3".into());
        let mut command = Command::new(&program);
        command.args(["-c", include_str!("peer.py")]);
        for name in ["OMP", "MKL", "OPENBLAS"] {
            command.env(format!("{name}_NUM_THREADS"), num_threads().to_string());
        }
        // No setting that this process inherited may slow a peer.
        for name in AVX2
            .map(|(name, _)| name)
            .into_iter()
            .chain(["OPENBLAS_L2_SIZE"])
        {
            command.env_remove(name);
        }
        if simd_level() == "avx2" {
            command.envs(AVX2);
        }
        let mut python = Process::start(&mut command)
            .map_err(|error| anyhow!("cannot run {program:?}: {error}.\n{ADVICE}"))?;
        let request =
            json!({ "do": "start", "device": device.to_string(), "seed": SEED, "period": PERIOD });
        let description = python.ask(request).map_err(|error| {
            anyhow!("{program:?} cannot run PyTorch on {device}: {error}\n{ADVICE}")
        })?;
        Ok((
            Self {
                python,
                candle: None,
            },
            description,
        ))
    }

    /// Gives PyTorch and ourselves this many threads.
    pub fn set_threads(&mut self, count: usize) -> Result<()> {
        set_num_threads(count);
        self.python
            .ask(json!({ "do": "set_threads", "count": count }))
    }

    /// Makes the inputs of `work`, and returns what PyTorch makes of them.
    pub fn prepare(&mut self, work: &Work) -> Result<Summary> {
        self.python.ask(json!({
            "do": "prepare", "operation": work.operation, "inputs": work.inputs,
            "calls": CHECKED_CALL, "samples": SAMPLES,
        }))
    }

    /// Gets a library ready to time the prepared work.
    pub fn add(&mut self, library: Library) -> Result<()> {
        if library != Library::Candle {
            return self.python.ask(json!({ "do": "add", "library": library }));
        }
        if self.candle.is_none() {
            let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
            cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("candle"));
            cargo.args([
                "run",
                "--release",
                "--locked",
                "--target-dir",
                "../../target/candle",
            ]);
            let mut candle = Process::start(&mut cargo).context("cannot run cargo")?;
            candle
                .ask::<f64>(json!(1))
                .context("cargo could not build benches/candle")?;
            self.candle = Some(candle);
        }
        Ok(())
    }

    /// Returns the seconds that some calls of the prepared work take in all.
    pub fn time(&mut self, library: Library, calls: usize) -> Result<f64> {
        match &mut self.candle {
            Some(candle) if library == Library::Candle => candle.ask(json!(calls)),
            _ => self
                .python
                .ask(json!({ "do": "time", "library": library, "calls": calls })),
        }
    }

    /// Returns PyTorch's peak memory after each of [`STEPS`] calls of `work`.
    pub fn memory(&mut self, work: &Work) -> Result<[usize; 2]> {
        self.python.ask(json!({
            "do": "memory", "operation": work.operation, "inputs": work.inputs, "steps": STEPS,
        }))
    }
}

struct Process {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Process {
    fn start(command: &mut Command) -> std::io::Result<Self> {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let replies = BufReader::new(child.stdout.take().expect("it was piped"));
        Ok(Self { child, replies })
    }

    fn ask<T: DeserializeOwned>(&mut self, request: Value) -> Result<T> {
        let requests = self.child.stdin.as_mut().expect("it was piped");
        // If the peer has stopped, its last reply says more than the broken pipe does.
        let _ = requests.write_all(format!("{request}\n").as_bytes());
        let reply = self
            .replies
            .by_ref()
            .lines()
            .next()
            .context("the peer has stopped.")??;
        let reply: Result<T, String> = serde_json::from_str(&reply)
            .with_context(|| format!("the peer's reply makes no sense: {reply:.200}"))?;
        reply.map_err(|message| anyhow!(message))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        let _ = self.child.wait();
    }
}
