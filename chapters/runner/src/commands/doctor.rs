//! `minitorch doctor`.

// The very search that the kernels make, so that the two cannot disagree.
#[path = "../../../../kernels/src/cuda/driver/gpu/library.rs"]
#[allow(dead_code, reason = "the kernels use more of it")]
mod library;

use std::ffi::c_int;
use std::process::Command;
use std::{env, thread};

use anyhow::{Result, ensure};
use console::style;
use library::Library;
use minitorch_coursework::interpreter;

const RUST_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");
const OLDEST_CUDA: u32 = 12;

/// What was found, or else what that means and how to mend it.
type Finding = Result<String, String>;

pub fn run() -> Result<()> {
    let rust = rust();
    show("Rust", &rust);
    show("git", &git());
    show("C++", &cpp_compiler());
    show(
        "Python",
        &interpreter::find().map(|(version, at)| format!("{version}, {}", at.display())),
    );
    show(
        "Cores",
        &thread::available_parallelism()
            .map(|it| it.to_string())
            .map_err(|it| it.to_string()),
    );
    show_cuda();
    if env::var_os("CARGO_TARGET_DIR").is_some() {
        let advice = "CARGO_TARGET_DIR is set, so plain cargo may run another workspace's code.\n\
                      Unset it while you work on the course.";
        show("cargo", &Err(advice.to_owned()));
    }
    ensure!(
        rust.is_ok(),
        "the course needs Rust {RUST_VERSION} or later."
    );
    println!("\nThis machine can run the course. Run `minitorch` to begin.");
    Ok(())
}

fn show(subject: &str, finding: &Finding) {
    let (sign, text) = match finding {
        Ok(found) => (style("✓").green(), found),
        Err(advice) => (style("-").yellow(), advice),
    };
    println!("{sign} {subject:8}{}", text.replace('\n', "\n          "));
}

fn rust() -> Finding {
    let found = output("cargo", &["--version"]).and(output("rustc", &["--version"]));
    let found = found.ok_or("not found. Install it from https://rustup.rs")?;
    let numbers = |version: &str| -> Vec<u32> {
        version.split('.').map_while(|it| it.parse().ok()).collect()
    };
    if numbers(found.trim_start_matches("rustc ")) < numbers(RUST_VERSION) {
        return Err(format!(
            "{found} is older than {RUST_VERSION}. Run `rustup update`."
        ));
    }
    Ok(found)
}

fn git() -> Finding {
    let advice = "not found. The course works without it, but your work has no history.\n\
                  Install it from https://git-scm.com";
    output("git", &["--version"]).ok_or(advice.to_owned())
}

fn cpp_compiler() -> Finding {
    let compiler = minitorch_sim::Compiler::host();
    compiler
        .map(|compiler| compiler.version().to_owned())
        .map_err(|error| error.to_string())
}

fn show_cuda() {
    let Some(cuda) = cuda_version() else {
        let advice = "no NVIDIA driver, and none is needed: the CUDA chapters run on the simulator.\n\
                      If you have a card, install its driver from https://www.nvidia.com/drivers";
        return show("GPU", &Err(advice.to_owned()));
    };
    if cuda < OLDEST_CUDA {
        return show(
            "Driver",
            &Err(format!(
                "runs CUDA {cuda}. Update it to one for {OLDEST_CUDA} or later."
            )),
        );
    }
    show("Driver", &Ok(format!("runs CUDA {cuda}")));
    let cards = output(
        "nvidia-smi",
        &["--query-gpu=name,memory.total", "--format=csv,noheader"],
    );
    show(
        "GPU",
        &cards.ok_or("`nvidia-smi` lists none. Run it to see why.".to_owned()),
    );
    for (subject, name, wheel, loss) in [
        (
            "NVRTC",
            "nvrtc",
            "nvidia-cuda-nvrtc-cu12",
            "kernels cannot run on the GPU",
        ),
        (
            "cuBLAS",
            "cublas",
            "nvidia-cublas-cu12",
            "your GEMM has nothing to be compared with",
        ),
    ] {
        let found = (OLDEST_CUDA..=cuda)
            .rev()
            .find(|&version| Library::find(name, [version]).is_some());
        let advice = format!(
            "not found, so {loss}.\nRun `pip install {wheel}`, or set CUDA_HOME to a CUDA toolkit."
        );
        show(
            subject,
            &found
                .map(|version| format!("lib{name}.so.{version}"))
                .ok_or(advice),
        );
    }
}

/// The newest major version of CUDA that the installed driver runs.
fn cuda_version() -> Option<u32> {
    type GetVersion = unsafe extern "C" fn(*mut c_int) -> c_int;
    let (driver, mut version) = (Library::find("cuda", [1])?, 0);
    // SAFETY: that is the function's type in cuda.h, and it writes one integer.
    let status = unsafe { driver.function::<GetVersion>("cuDriverGetVersion")?(&mut version) };
    u32::try_from(version / 1000).ok().filter(|_| status == 0)
}

/// What a program prints, if it is there and succeeds.
fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    (output.status.success() && !text.is_empty()).then_some(text)
}
