//! The structs of `dlpack.h`, version 1.

use std::ffi::{CStr, c_void};

use minitorch::DType;
use minitorch::dtype::{Category, category};

pub const CPU: i32 = 1;
pub const CUDA: i32 = 2;
/// Pinned memory, which the CPU reads like any other.
pub const CUDA_HOST: i32 = 3;
const MAJOR_VERSION: u32 = 1;
const READ_ONLY: u64 = 1;

/// `DLTensor`, with its `DLDevice` spelled out. It owns nothing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Description {
    pub data: *mut c_void,
    pub device_type: i32,
    pub device_id: i32,
    pub ndim: i32,
    pub dtype: DataType,
    pub shape: *const i64,
    /// Counted in elements. Null stands for row-major.
    pub strides: *const i64,
    pub byte_offset: u64,
}

/// `DLDataType`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
pub struct DataType {
    code: u8,
    bits: u8,
    lanes: u16,
}

/// The kinds of number, in the order of their codes.
const KINDS: [&str; 7] = [
    "int", "uint", "float", "handle", "bfloat", "complex", "bool",
];

impl DataType {
    pub fn of(dtype: DType) -> Self {
        let code = match (dtype, category(dtype)) {
            (DType::U8, _) => 1,
            (DType::BF16, _) => 4,
            (_, Category::Integer) => 0,
            (_, Category::Float) => 2,
            (_, Category::Complex) => 5,
            (_, Category::Bool) => 6,
        };
        Self {
            code,
            bits: 8 * dtype.size() as u8,
            lanes: 1,
        }
    }

    /// Returns what PyTorch would call it, such as `uint16`.
    pub fn name(self) -> String {
        match KINDS.get(usize::from(self.code)) {
            _ if self == Self::of(DType::Bool) => "bool".to_owned(),
            Some(kind) if self.lanes == 1 => format!("{kind}{}", self.bits),
            _ => format!(
                "of DLPack code {} with {} x {} bits",
                self.code, self.lanes, self.bits
            ),
        }
    }
}

/// Ends a loan. It is given the struct that holds it.
pub type Deleter<M> = unsafe extern "C" fn(*mut M);

/// A description together with the way to give its memory back.
pub trait Managed: Sized + 'static {
    /// The name of a capsule that holds one.
    const NAME: &CStr;
    /// The capsule's name once a consumer has taken it.
    const USED: &CStr;

    fn new(description: Description, deleter: Deleter<Self>) -> Self;
    /// Returns `None` for a version whose layout we do not know.
    fn description(&self) -> Option<Description>;
    fn deleter(&self) -> Option<Deleter<Self>>;
    fn is_read_only(&self) -> bool;
}

/// `DLManagedTensor`, from before there were versions.
#[repr(C)]
pub struct Legacy {
    description: Description,
    context: *mut c_void,
    deleter: Option<Deleter<Self>>,
}

impl Managed for Legacy {
    const NAME: &CStr = c"dltensor";
    const USED: &CStr = c"used_dltensor";

    fn new(description: Description, deleter: Deleter<Self>) -> Self {
        Self {
            description,
            context: std::ptr::null_mut(),
            deleter: Some(deleter),
        }
    }

    fn description(&self) -> Option<Description> {
        Some(self.description)
    }

    fn deleter(&self) -> Option<Deleter<Self>> {
        self.deleter
    }

    fn is_read_only(&self) -> bool {
        false
    }
}

/// `DLManagedTensorVersioned`.
#[repr(C)]
pub struct Versioned {
    version: [u32; 2],
    context: *mut c_void,
    deleter: Option<Deleter<Self>>,
    flags: u64,
    description: Description,
}

impl Managed for Versioned {
    const NAME: &CStr = c"dltensor_versioned";
    const USED: &CStr = c"used_dltensor_versioned";

    fn new(description: Description, deleter: Deleter<Self>) -> Self {
        let version = [MAJOR_VERSION, 0];
        let context = std::ptr::null_mut();
        Self {
            version,
            context,
            deleter: Some(deleter),
            flags: 0,
            description,
        }
    }

    fn description(&self) -> Option<Description> {
        (self.version[0] == MAJOR_VERSION).then_some(self.description)
    }

    fn deleter(&self) -> Option<Deleter<Self>> {
        self.deleter
    }

    fn is_read_only(&self) -> bool {
        self.flags & READ_ONLY != 0
    }
}
