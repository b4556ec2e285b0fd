//! The deliberate differences from PyTorch. Whatever is not here is a failure.

use minitorch::Device;
use minitorch::ErrorKind::{NotImplemented, Runtime};
use minitorch::dispatch::Value;
use minitorch::dtype::{Category, category};
use minitorch::storage::would_have_data;

use crate::harness::argument::Argument;
use crate::harness::compare::Aspect::{Accepted, ErrorKind, Gradient, Refused};
use crate::harness::compare::{Aspect, Mismatch};
use crate::harness::recording::{Recording, Sample};

pub struct Difference {
    /// Why, in the words of `book/src/reference/differences.md`.
    pub reason: &'static str,
    covers: fn(&Failure) -> bool,
}

/// A sample that did not do as PyTorch did.
struct Failure<'a> {
    recording: &'a Recording,
    sample: &'a Sample,
    device: Device,
    aspect: Aspect,
}

pub const DIFFERENCES: &[Difference] = &[
    Difference {
        reason: "Other operators refuse complex tensors",
        covers: |f| {
            let is_promised = ["create", "views", "copies"].contains(&&*f.recording.family)
                || f.is_of("neg add sub mul div abs exp sum mean mm bmm addmm matmul real imag");
            let is_refused = f.aspect == ErrorKind || f.aspect == Refused(NotImplemented);
            is_refused && f.is_complex() && !is_promised
        },
    },
    Difference {
        reason: "`where` refuses a plain number that overflows a 16-bit float",
        covers: |f| {
            f.is_of("where") && f.has("f16") && f.has(" 70000") && f.aspect == Refused(Runtime)
        },
    },
    Difference {
        reason: "An index out of range is always an `Index` error",
        covers: |f| {
            f.is_of("gather scatter scatter_add index_select")
                && f.sample
                    .expected
                    .as_ref()
                    .is_err_and(|refusal| refusal.is_from_elements)
                && f.aspect == ErrorKind
        },
    },
    Difference {
        reason: "`masked_fill_` and `index_put_` refuse an expanded tensor",
        covers: |f| {
            f.is_of("masked_fill index_put") && f.has(":0,1") && f.aspect == Refused(Runtime)
        },
    },
    Difference {
        reason: "`permute` reports a dimension out of range before a list that is too long",
        covers: |f| f.is_of("permute") && f.has("[2,3] (0;1;2)") && f.aspect == ErrorKind,
    },
    Difference {
        reason: "`avg_pool2d` of a matrix is a `Runtime` error, and so is `im2col`",
        covers: |f| f.is_of("avg_pool2d im2col") && f.has("[2,3] ") && f.aspect == ErrorKind,
    },
    Difference {
        reason: "`im2col` and `col2im` take integers too",
        covers: |f| f.is_of("im2col col2im") && f.is_integer() && f.aspect == Accepted,
    },
    Difference {
        reason: "`unfold_backward` lays its result out in the order of its input",
        covers: |f| f.is_of("unfold_backward") && f.aspect == Aspect::Strides,
    },
    Difference {
        reason: "An empty `dim` means all the dimensions to `logsumexp`",
        covers: |f| f.is_of("logsumexp") && f.has(" () ") && f.aspect == Accepted,
    },
    Difference {
        reason: "`var` and `std` with an empty `dim` have the gradient of the whole",
        covers: |f| f.is_of("var std") && f.has(" () ") && f.aspect == Gradient,
    },
    Difference {
        reason: "The gradient of `prod` is NaN where a 0 meets an infinity or NaN",
        covers: |f| f.recording.name() == "aten::prod" && f.has("~special") && f.aspect == Gradient,
    },
    Difference {
        reason: "Layer normalisation of a row whose sum or variance overflows",
        covers: |f| {
            let overflows = f.has("~huge") || f.has("~largest") || f.has("~special");
            let is_layer_norm =
                f.is_of("layer_norm") && f.has("~huge") || f.is_of("native_layer_norm");
            is_layer_norm && overflows && matches!(f.aspect, Aspect::Elements | Gradient)
        },
    },
    Difference {
        reason: "may give NaN where PyTorch's formula gives an infinity",
        covers: |f| {
            f.is_of("native_layer_norm_backward _causal_softmax_backward")
                && f.has("~special")
                && f.aspect == Gradient
        },
    },
    Difference {
        reason: "Meta and fake tensors cannot run an operator whose result's sizes depend on the elements",
        covers: |f| {
            let is_masked = f.is_of("index index_put") && f.has("bool[");
            let is_refused = matches!(f.aspect, Refused(_) | ErrorKind | Gradient);
            !would_have_data(f.device)
                && is_refused
                && (is_masked
                    || f.is_of("nonzero nonzero_numpy masked_select")
                    || f.recording.name() == "aten::where")
        },
    },
    Difference {
        reason: "`equal` and `allclose` need elements, so they refuse meta and fake tensors",
        covers: |f| {
            let is_refused = f.aspect == Refused(NotImplemented);
            f.is_of("equal allclose") && !would_have_data(f.device) && is_refused
        },
    },
    Difference {
        reason: "`tril_` and `triu_` refuse an expanded tensor",
        covers: |f| f.is_of("tril triu") && f.has(":0,1") && f.aspect == Refused(Runtime),
    },
];

/// Returns the entry that explains a mismatch. None explains a panic.
pub fn explain(
    recording: &Recording,
    sample: &Sample,
    device: Device,
    mismatch: &Mismatch,
) -> Option<&'static Difference> {
    let failure = Failure {
        recording,
        sample,
        device,
        aspect: mismatch.aspect,
    };
    DIFFERENCES
        .iter()
        .find(|entry| mismatch.aspect != Aspect::Panic && (entry.covers)(&failure))
}

impl Failure<'_> {
    /// Returns whether the operator is one of `names`, or an overload or a variant of one.
    fn is_of(&self, names: &str) -> bool {
        names.split(' ').any(|name| name == self.recording.stem())
    }

    /// Returns whether the arguments, as they are recorded, contain `text`.
    fn has(&self, text: &str) -> bool {
        self.sample.call.contains(text)
    }

    fn is_integer(&self) -> bool {
        let inputs = self.sample.arguments[0].inputs();
        inputs
            .iter()
            .all(|input| category(input.dtype) == Category::Integer)
    }

    fn is_complex(&self) -> bool {
        self.sample.arguments.iter().any(|argument| match argument {
            Argument::Plain(Value::DType(dtype)) => category(*dtype) == Category::Complex,
            _ => argument
                .inputs()
                .iter()
                .any(|input| category(input.dtype) == Category::Complex),
        })
    }
}
