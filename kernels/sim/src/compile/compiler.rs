//! The host's C++ compiler, and how it is told to report every step of a kernel to us.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};

use super::source::{Source, stand_in};
use super::{alignment, cache, diagnostics};
use crate::{Error, Result, lock};

macro_rules! embed {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../cxx/", $name)))),*] };
}

const RUNTIME: &[(&str, &str)] = embed!(
    "prelude.h" "builtins.h" "math.h" "half.h" "entry.h" "standard.h" "fp16.h" "bf16.h"
    "runtime.cpp" "instrumentation.cpp" "builtins.cpp" "math.cpp"
);

const COMMON_FLAGS: &str = "-std=c++17 -nostdinc -fPIC -fvisibility=hidden -fno-exceptions \
    -fno-rtti -fno-builtin -fno-strict-aliasing -fno-omit-frame-pointer -fno-threadsafe-statics \
    -fsigned-char -fwrapv -ffp-contract=off -U_FORTIFY_SOURCE -pipe";

/// A hook reads its own frame record, so it must keep one until it is done.
const RUNTIME_FLAGS: &str = "-O2 -fno-optimize-sibling-calls -mno-omit-leaf-frame-pointer \
    -fno-stack-protector -c runtime.cpp -o runtime.o";

/// The sanitizers' instrumentation without their libraries: the runtime supplies the functions
/// that it calls. Even -O1 would split vector loads and merge divergent barriers. The limit on a
/// frame is what lets a check at each call keep a thread inside its stack.
const KERNEL_FLAGS: &str = "-O0 -gdwarf-4 -g1 -fstack-protector-strong \
    -fsanitize=thread,integer-divide-by-zero,bounds -fsanitize-coverage=trace-pc \
    -fno-sanitize-recover=integer-divide-by-zero,bounds \
    -Werror=return-type -Werror=vla -Werror=alloca -fdiagnostics-color=never";

/// Lets the runtime know the value that follows a function's local arrays. On macOS it always can.
const GUARD_FLAG: &str = if cfg!(target_os = "linux") {
    "-mstack-protector-guard=global"
} else {
    ""
};

const GCC_FLAGS: &str = "-fsanitize=alignment --param=tsan-instrument-func-entry-exit=0 -fno-gnu-unique \
    -Werror=frame-larger-than=65536 -fmax-errors=3 -fno-diagnostics-show-caret \
    -ftrack-macro-expansion=0 -Wno-attributes";

const CLANG_FLAGS: &str = "-mllvm -tsan-instrument-func-entry-exit=0 \
    -mllvm -tsan-instrument-read-before-write -fsanitize-coverage=no-prune -fno-finite-loops \
    -fno-sanitize-link-runtime -Wframe-larger-than=65536 -Werror=frame-larger-than \
    -ferror-limit=3 -fno-caret-diagnostics -Wno-c++11-narrowing";

const EMIT_IR_FLAGS: &str = "-S -emit-llvm -Xclang -disable-llvm-passes -o sim_main.ll";

const SYNTAX_FLAGS: &str = "-fsyntax-only -DSIM_NO_INLINING -include prelude.h -x c++";

const LINK_FLAGS: &str = "-shared -nodefaultlibs -o kernel.so";

const SYSTEM_FLAGS: &str = if cfg!(target_os = "linux") {
    "-Wl,-Bsymbolic,--no-undefined -lm -lc -lgcc"
} else {
    "-lm -lc"
};

/// The file that [`Compiler::build`] leaves in its folder.
pub(super) const LIBRARY: &str = "kernel.so";

/// A C++ compiler that can build kernels for the simulator: g++ or clang++.
#[derive(Clone, Debug)]
pub struct Compiler {
    command: String,
    version: String,
    /// Identifies the compiler together with everything that we give it.
    pub(super) key: String,
    /// The folder of the headers and the compiled runtime, once it is built.
    runtime: Arc<Mutex<Option<PathBuf>>>,
}

impl Compiler {
    /// Returns the compiler that `CXX` names, or else the first of `c++`, `clang++` and `g++`.
    pub fn host() -> Result<&'static Self> {
        static HOST: OnceLock<Result<Compiler>> = OnceLock::new();
        let host = HOST.get_or_init(|| match std::env::var("CXX") {
            Ok(command) if !command.trim().is_empty() => Self::new(&command),
            _ => Self::new("c++")
                .or_else(|_| Self::new("clang++"))
                .or_else(|_| Self::new("g++")),
        });
        host.as_ref().map_err(Error::clone)
    }

    /// Checks that `command`, which may have arguments, runs.
    pub fn new(command: &str) -> Result<Self> {
        if !cfg!(unix) {
            return Err(Error::Unavailable(
                "the simulator does not run on Windows itself.\nInstall WSL (`wsl --install`), \
                 and work inside it."
                    .to_owned(),
            ));
        }
        let output = limited(command).arg("--version").output().ok();
        let Some(output) = output.filter(|output| output.status.success()) else {
            return Err(Error::Unavailable(format!(
                "the simulator needs a C++ compiler, and `{command}` does not run.\nInstall g++ \
                 or clang++ (`sudo apt install g++`; on macOS `xcode-select --install`), or set \
                 CXX to one."
            )));
        };
        let version = String::from_utf8_lossy(&output.stdout).into_owned();
        let flags = [
            COMMON_FLAGS,
            RUNTIME_FLAGS,
            KERNEL_FLAGS,
            GUARD_FLAG,
            EMIT_IR_FLAGS,
            GCC_FLAGS,
            CLANG_FLAGS,
            LINK_FLAGS,
            SYSTEM_FLAGS,
        ];
        let key = cache::key((command, &version, std::env::consts::ARCH, flags, RUNTIME));
        Ok(Self {
            command: command.to_owned(),
            version,
            key,
            runtime: Arc::default(),
        })
    }

    /// The first line of its `--version`.
    pub fn version(&self) -> &str {
        self.version.lines().next().unwrap_or_default()
    }

    /// Builds [`LIBRARY`] in `folder` from `files`, the rewritten `source`.
    pub(super) fn build(
        &self,
        folder: &Path,
        source: &Source,
        files: &[(String, String)],
        kernel: &str,
    ) -> Result<()> {
        let runtime = self.runtime()?;
        for (name, text) in files {
            cache::write(folder, name, text)?;
        }
        let main = format!(
            "#include <prelude.h>\n#include \"{}\"\nSIM_ENTRY({kernel})\n",
            stand_in(0)
        );
        cache::write(folder, "sim_main.cpp", &main)?;
        let build = Build {
            compiler: self,
            folder,
            runtime: &runtime,
        };
        // A recursive function cannot be inlined, and inlining can make a frame too large.
        let built = match build.library("") {
            Err(message) if message.contains("always_inline") || message.contains("frame size") => {
                build.library("-DSIM_NO_INLINING")
            }
            built => built,
        };
        built.map_err(|message| {
            // An unclosed brace would be blamed on the line that we add, so ask about the file alone.
            let alone = build.compile(&[], &[SYNTAX_FLAGS, &stand_in(0)]).err();
            Error::Compile(diagnostics::explain(
                source,
                kernel,
                &alone.unwrap_or(message),
            ))
        })
    }

    fn runtime(&self) -> Result<PathBuf> {
        let mut built = lock(&self.runtime);
        if let Some(folder) = built.as_ref().filter(|folder| folder.is_dir()) {
            return Ok(folder.clone());
        }
        let folder = cache::entry(&self.key, |folder| {
            RUNTIME
                .iter()
                .try_for_each(|(name, text)| cache::write(folder, name, text))?;
            run(limited(&self.command), folder, &[RUNTIME_FLAGS]).map_err(|message| {
                Error::Unavailable(format!(
                    "`{}` cannot build the simulator's runtime:\n{message}\nSet CXX to g++ 11 or \
                     clang++ 14, or to a later one.",
                    self.command
                ))
            })
        })?;
        Ok(built.insert(folder).clone())
    }
}

/// The compiling of one kernel, whose files are in `folder`.
struct Build<'a> {
    compiler: &'a Compiler,
    folder: &'a Path,
    runtime: &'a Path,
}

impl Build<'_> {
    fn is_clang(&self) -> bool {
        self.compiler.version.contains("clang")
    }

    fn compile(&self, objects: &[PathBuf], flags: &[&str]) -> Result<(), String> {
        let mut command = limited(&self.compiler.command);
        command.arg("-I").arg(self.runtime).args(objects);
        let own_flags = if self.is_clang() {
            CLANG_FLAGS
        } else {
            GCC_FLAGS
        };
        run(
            command,
            self.folder,
            &[&[KERNEL_FLAGS, GUARD_FLAG, own_flags], flags].concat(),
        )
    }

    fn library(&self, define: &str) -> Result<(), String> {
        let mut input = "sim_main.cpp";
        if self.is_clang() {
            self.compile(&[], &[define, input, EMIT_IR_FLAGS])?;
            input = "sim_main.ll";
            alignment::mark_copies(&self.folder.join(input)).map_err(|error| error.to_string())?;
        }
        // The runtime comes first, so that its variables mark where the constants end.
        self.compile(
            &[self.runtime.join("runtime.o")],
            &[define, input, LINK_FLAGS, SYSTEM_FLAGS],
        )
    }
}

/// A command that a runaway template or macro cannot keep busy, or make eat all memory.
fn limited(command: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args([
        "-c",
        "ulimit -t 60; ulimit -v 4000000 2>/dev/null; exec \"$@\"",
        "sh",
    ]);
    shell.args(command.split_whitespace()).env("LC_ALL", "C");
    shell
}

fn run(mut command: Command, folder: &Path, flags: &[&str]) -> Result<(), String> {
    command.args(
        [COMMON_FLAGS]
            .iter()
            .chain(flags)
            .flat_map(|flags| flags.split_whitespace()),
    );
    match command.current_dir(folder).output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(String::from_utf8_lossy(&output.stderr).into_owned()),
        Err(error) => Err(error.to_string()),
    }
}
