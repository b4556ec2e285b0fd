//! The back end that another crate supplies: PyTorch's `PrivateUse1`.

mod fallback;
mod stand_ins;

use std::fmt;
use std::sync::Arc;

pub use fallback::count_fallbacks;
use fallback::{cpu_fallback, or_cpu_fallback};

use crate::device::PRIVATE_USE_NAME;
use crate::dispatch::{Call, Dispatcher, Kernel, Key, Outputs};
use crate::ops::elementwise::MapKernel;
use crate::ops::index::Kernels as IndexKernels;
use crate::ops::layers::WindowKernels;
use crate::ops::linalg::GemmKernel;
use crate::ops::random::RandomKernel;
use crate::ops::reduce::ReduceKernel;
use crate::ops::softmax::SoftmaxKernel;
use crate::ops::{self, Operators};
use crate::storage::interface::{self, DeviceInterface};
use crate::{Device, Result, bail, dispatcher, ensure};

const KEY: Key = Key::PrivateUse1;

/// The description of a kind of device that another crate adds.
///
/// It needs only a name and memory. Every operator for which it has no kernel runs on the CPU,
/// on copies of its operands. So does a call that its kernel refuses with a `NotImplemented`
/// error; the kernel must not have written to an operand by then.
///
/// ```
/// use minitorch::backend::{Backend, DeviceInterface, DeviceMemory, count_fallbacks};
/// use minitorch::storage::Buffer;
/// use minitorch::{Result, Tensor};
///
/// struct Toy;
///
/// impl DeviceInterface for Toy {
///     fn allocate(&self, _index: usize, nbytes: usize) -> Result<Box<dyn DeviceMemory>> {
///         Ok(Box::new(Buffer::new(nbytes)?))
///     }
/// }
///
/// Backend::new("toy", &Toy).register()?;
/// let x = Tensor::from_slice(&[1.0_f32, -2.0], &[2])?.to_device("toy".parse()?)?;
/// let (negated, fallbacks) = count_fallbacks(|| x.neg());
/// assert_eq!(negated?.to_string(), "tensor([-1.,  2.], device='toy:0')");
/// assert_eq!(fallbacks["aten::neg"], 1);
/// # Ok::<(), minitorch::Error>(())
/// ```
#[must_use = "a back end does nothing until it is registered"]
pub struct Backend {
    name: &'static str,
    interface: &'static dyn DeviceInterface,
    /// The kernels of whole operators, under the operators' full names.
    operators: Vec<(String, Kernel)>,
    steps: LastSteps,
}

/// The functions that compute, as the built-in back ends supply them. Each serves a family of
/// operators, whose shared code checks the arguments and allocates the results.
#[derive(Default)]
struct LastSteps {
    map: Option<MapKernel>,
    random: Option<RandomKernel>,
    reduce: Option<ReduceKernel>,
    softmax: Option<SoftmaxKernel>,
    gemm: Option<GemmKernel>,
    index: Option<IndexKernels>,
    windows: Option<WindowKernels>,
}

impl Backend {
    /// Describes devices that are written `name:0`, `name:1` and so on.
    pub fn new(name: &'static str, interface: &'static dyn DeviceInterface) -> Self {
        Self {
            name,
            interface,
            operators: Vec::new(),
            steps: LastSteps::default(),
        }
    }

    /// Supplies the whole kernel of the operator with a full name, such as `aten::mul.Tensor`.
    ///
    /// It comes before a last step and before a composite kernel. It checks its own arguments.
    pub fn operator(
        mut self,
        name: &str,
        kernel: impl Fn(&Call) -> Result<Outputs> + Send + Sync + 'static,
    ) -> Self {
        self.operators.push((name.to_owned(), Arc::new(kernel)));
        self
    }

    /// Supplies the last step of the elementwise operators, and of copies within a device.
    pub fn map(mut self, kernel: MapKernel) -> Self {
        self.steps.map = Some(kernel);
        self
    }

    /// Supplies the last step of `uniform_` and `normal_`. The interface must then have generators.
    pub fn random(mut self, kernel: RandomKernel) -> Self {
        self.steps.random = Some(kernel);
        self
    }

    /// Supplies the last step of sums, products and extremes.
    pub fn reduce(mut self, kernel: ReduceKernel) -> Self {
        self.steps.reduce = Some(kernel);
        self
    }

    /// Supplies the last step of `softmax` and `log_softmax`.
    pub fn softmax(mut self, kernel: SoftmaxKernel) -> Self {
        self.steps.softmax = Some(kernel);
        self
    }

    /// Supplies the last step of the matrix products.
    pub fn gemm(mut self, kernel: GemmKernel) -> Self {
        self.steps.gemm = Some(kernel);
        self
    }

    /// Supplies the last steps of indexing, sorting and running sums.
    pub fn index(mut self, kernels: IndexKernels) -> Self {
        self.steps.index = Some(kernels);
        self
    }

    /// Supplies the last steps of convolution and pooling.
    pub fn windows(mut self, kernels: WindowKernels) -> Self {
        self.steps.windows = Some(kernels);
        self
    }

    /// Makes this the back end of [`Device::PrivateUse1`]. A process can have only one.
    ///
    /// A mistake in the back end's name or in an operator's is an error, which changes nothing.
    pub fn register(self) -> Result<()> {
        let dispatcher = dispatcher();
        self.check(dispatcher)?;
        interface::register(Device::PrivateUse1(0), self.interface)?;
        PRIVATE_USE_NAME.get_or_init(|| self.name);
        dispatcher.register_fallback(KEY, cpu_fallback)?;

        // The whole kernels come first, and the first kernel for an operator takes its slot.
        for (name, kernel) in self.operators.into_iter().chain(self.steps.kernels()) {
            let operator = dispatcher.find(&name).expect("the names were checked");
            if !operator.has_kernel_for(KEY) {
                operator.register(KEY, move |call| or_cpu_fallback(&kernel, call))?;
            }
        }
        Ok(())
    }

    fn check(&self, dispatcher: &Dispatcher) -> Result<()> {
        let is_word = self
            .name
            .starts_with(|first: char| first.is_ascii_lowercase())
            && self
                .name
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || it == '_');
        let is_built_in = matches!(self.name.parse(), Ok(device) if Key::backend(device) != KEY);
        ensure!(
            is_word && !is_built_in,
            Value,
            "{:?} cannot name a new kind of device.\n\
             Expected a lower-case word that no other kind has, such as \"wgpu\".",
            self.name
        );
        for (place, (name, _)) in self.operators.iter().enumerate() {
            let Some(operator) = dispatcher.find(name) else {
                bail!(
                    Value,
                    "there is no operator {name}.\n\
                     Expected a full name with its overload, such as aten::mul.Tensor."
                );
            };
            let is_repeated = self.operators[..place].iter().any(|it| it.0 == *name);
            ensure!(
                !is_repeated && !operator.has_kernel_for(KEY),
                Runtime,
                "{name} has two kernels for {}.\nGive it only one.",
                self.name
            );
        }
        Ok(())
    }
}

impl LastSteps {
    /// Joins each step to its family's shared code, and returns the kernels that this makes.
    fn kernels(&self) -> Vec<(String, Kernel)> {
        // The families register their kernels, so they are given a table of their own to fill.
        let table = Operators::define_all();
        match self.map {
            Some(kernel) => ops::elementwise::register(&table, KEY, kernel),
            // Copies to and from the device need no kernel: its memory can make them.
            None => ops::copy::register(&table, KEY, |op, _| {
                bail!(NotImplemented, "the device has no kernel for {op:?}.")
            }),
        }
        if let Some(kernel) = self.random {
            ops::random::register(&table, KEY, kernel);
        }
        if let Some(kernel) = self.reduce {
            ops::reduce::register(&table, KEY, kernel);
        }
        if let Some(kernel) = self.softmax {
            ops::softmax::register(&table, KEY, kernel);
        }
        if let Some(kernel) = self.gemm {
            ops::linalg::register(&table, KEY, kernel);
        }
        if let Some(kernels) = self.index {
            ops::index::register(&table, KEY, kernels);
        }
        if let Some(kernels) = self.windows {
            ops::layers::register_windows(&table, KEY, kernels);
        }

        let mut kernels = Vec::new();
        for operator in &table.builtins {
            if let Ok((_, kernel)) = operator.lookup(KEY.into()) {
                kernels.push((operator.schema().name().to_owned(), kernel.clone()));
            }
        }
        kernels
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Backend")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}
