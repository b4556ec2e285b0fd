//! NVRTC, the CUDA compiler that comes as a library. It needs no GPU and no toolkit.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::hash::Hash;
use std::ptr::{null, null_mut};

use super::library::Library;
use crate::cuda::Source;
use crate::{Error, ErrorKind, Result, bail, ensure};

/// With line tables, `compute-sanitizer` and Nsight Compute can name a line of the `.cu` file.
const OPTIONS: [&CStr; 2] = [c"--std=c++17", c"--generate-line-info"];

/// Machine code for one kind of GPU. A driver older than the compiler would reject PTX.
pub struct Cubin {
    /// The kernel's mangled name.
    pub symbol: CString,
    pub image: Vec<u8>,
}

type Program = *mut c_void;
type Text = *const c_char;
type GetSize = unsafe extern "C" fn(Program, *mut usize) -> c_int;
type GetBytes = unsafe extern "C" fn(Program, *mut u8) -> c_int;

/// The functions of `nvrtc.h` that we call. Each returns 0 for success.
pub struct Nvrtc {
    version: unsafe extern "C" fn(*mut c_int, *mut c_int) -> c_int,
    create:
        unsafe extern "C" fn(*mut Program, Text, Text, c_int, *const Text, *const Text) -> c_int,
    destroy: unsafe extern "C" fn(*mut Program) -> c_int,
    add_name: unsafe extern "C" fn(Program, Text) -> c_int,
    lowered_name: unsafe extern "C" fn(Program, Text, *mut Text) -> c_int,
    compile: unsafe extern "C" fn(Program, c_int, *const Text) -> c_int,
    log: (GetSize, GetBytes),
    cubin: (GetSize, GetBytes),
}

impl Nvrtc {
    /// Loads the newest NVRTC whose code a driver for CUDA `cuda_major` can run.
    pub fn load(cuda_major: u32) -> Result<Self> {
        let library = Library::find("nvrtc", (12..=cuda_major).rev());
        match library.as_ref().and_then(Self::bind) {
            Some(nvrtc) => Ok(nvrtc),
            None => bail!(
                NotImplemented,
                "cannot compile CUDA kernels: found no libnvrtc for CUDA {cuda_major} or earlier.\n\
                 Run `pip install nvidia-cuda-nvrtc-cu12`, or set CUDA_HOME to a CUDA toolkit, or \
                 set MINITORCH_CUDA=sim."
            ),
        }
    }

    fn bind(from: &Library) -> Option<Self> {
        from.load_companions("libnvrtc-builtins.so.");
        // SAFETY: the fields' types are those of nvrtc.h.
        unsafe {
            Some(Self {
                version: from.function("nvrtcVersion")?,
                create: from.function("nvrtcCreateProgram")?,
                destroy: from.function("nvrtcDestroyProgram")?,
                add_name: from.function("nvrtcAddNameExpression")?,
                lowered_name: from.function("nvrtcGetLoweredName")?,
                compile: from.function("nvrtcCompileProgram")?,
                log: (
                    from.function("nvrtcGetProgramLogSize")?,
                    from.function("nvrtcGetProgramLog")?,
                ),
                cubin: (
                    from.function("nvrtcGetCUBINSize")?,
                    from.function("nvrtcGetCUBIN")?,
                ),
            })
        }
    }

    /// Returns all that decides the code, apart from the arguments of [`compile`](Self::compile).
    pub fn identity(&self) -> impl Hash {
        let mut major = 0;
        let mut minor = 0;
        // SAFETY: it writes two numbers.
        unsafe { (self.version)(&mut major, &mut minor) };
        (major, minor, OPTIONS)
    }

    /// Compiles the kernel `entry` for GPUs of one compute capability.
    pub fn compile(&self, source: &Source, entry: &str, capability: (u32, u32)) -> Result<Cubin> {
        let path = source.path;
        let c_string = |text: &str| {
            let refuse = |_| Error::new(ErrorKind::Value, format!("{path} holds a NUL byte."));
            CString::new(text).map_err(refuse)
        };
        let mut names = Vec::new();
        let mut texts = Vec::new();
        for header in source.headers {
            names.push(c_string(header.name)?);
            texts.push(c_string(header.text)?);
        }
        let [name_list, text_list] =
            [&names, &texts].map(|list| list.iter().map(|text| text.as_ptr()).collect::<Vec<_>>());
        // The `a` unlocks instructions that later cards lack, such as `wgmma`.
        let suffix = if capability == (9, 0) { "a" } else { "" };
        let (major, minor) = capability;
        let target = c_string(&format!("--gpu-architecture=sm_{major}{minor}{suffix}"))?;
        let options: Vec<_> = OPTIONS
            .into_iter()
            .chain([&*target])
            .map(CStr::as_ptr)
            .collect();
        let text = c_string(source.text)?;
        let file = c_string(path)?;
        let kernel = c_string(entry)?;

        let mut program = null_mut();
        let mut symbol = null();
        // SAFETY: every string ends in NUL and outlives the calls, and each list has the length
        // given. `symbol` points into the program, and is copied before that is destroyed.
        unsafe {
            let count = names.len() as _;
            let texts = text_list.as_ptr();
            let names = name_list.as_ptr();
            let status = (self.create)(
                &mut program,
                text.as_ptr(),
                file.as_ptr(),
                count,
                texts,
                names,
            );
            ensure!(
                status == 0,
                Runtime,
                "NVRTC could not take {path} (status {status})."
            );
            let compiled = (self.add_name)(program, kernel.as_ptr()) == 0
                && (self.compile)(program, options.len() as _, options.as_ptr()) == 0
                && (self.lowered_name)(program, kernel.as_ptr(), &mut symbol) == 0;
            let symbol = compiled.then(|| CStr::from_ptr(symbol).to_owned());
            let image = fetch(program, self.cubin);
            let log = fetch(program, self.log);
            (self.destroy)(&mut program);
            match symbol {
                Some(symbol) if !image.is_empty() => Ok(Cubin { symbol, image }),
                _ => {
                    let log = String::from_utf8_lossy(&log);
                    let log = log.trim_end_matches(['\0', '\n']);
                    bail!(Runtime, "`{entry}` in {path} does not compile:\n{log}")
                }
            }
        }
    }
}

/// Returns one of a program's outputs, or nothing if it has none.
///
/// # Safety
///
/// The program is alive, and the two functions are about the same output.
unsafe fn fetch(program: Program, (get_size, get_bytes): (GetSize, GetBytes)) -> Vec<u8> {
    let mut size = 0;
    // SAFETY: the second call writes as many bytes as the first one said.
    unsafe {
        if get_size(program, &mut size) != 0 || size == 0 {
            return Vec::new();
        }
        let mut bytes = vec![0; size];
        if get_bytes(program, bytes.as_mut_ptr()) == 0 {
            bytes
        } else {
            Vec::new()
        }
    }
}
