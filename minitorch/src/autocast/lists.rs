//! Which operator runs in which dtype: PyTorch's lists, from `autocast_mode.h` and `.cpp`.

use crate::dispatch::{Schema, Value};
use crate::{DType, Device};

/// What autocast does to a call.
#[derive(Clone, Copy)]
pub enum Policy {
    /// Casts its tensors to the thread's 16-bit dtype.
    Half,
    /// Casts them to `float32`.
    Float,
    /// Casts nothing, but asks for a `float32` result unless the caller named a dtype.
    FloatResult,
    /// Casts them to the widest of their dtypes.
    Widest,
    /// Casts nothing, but applies the lists to the operators that it is composed of.
    Parts,
}

/// Returns the policy for a call on `device`. In-place and `out` variants have none.
pub fn policy(schema: &Schema, args: &[Value], device: Device) -> Option<Policy> {
    if schema.is_mutating() {
        return None;
    }
    match schema.short_name() {
        "mm" | "bmm" | "addmm" | "matmul" | "linear" | "conv2d" => Some(Policy::Half),
        "convolution" | "conv1d" | "conv3d" => Some(Policy::Half),
        name if name.starts_with("conv_transpose") => Some(Policy::Half),
        "scaled_dot_product_attention" => Some(Policy::Half),
        "baddbmm" | "addbmm" | "linalg_vecdot" => Some(Policy::Half),
        "cdist" => Some(Policy::Float),
        "inner" | "matrix_power" | "linalg_matrix_power" => Some(Policy::Parts),
        // On a GPU, PyTorch's cross-entropy gets there through `nll_loss`.
        "_cross_entropy" | "nll_loss_nd" | "kl_div" => Some(Policy::Float),
        name if name.ends_with("_loss") => Some(Policy::Float),
        name if name.starts_with("binary_cross_entropy") => Some(Policy::Float),
        "prelu" | "lstm" | "rnn_tanh" | "rnn_relu" => Some(Policy::Half),
        "rnn_tanh_cell" | "rnn_relu_cell" => Some(Policy::Half),
        name if device == Device::Cpu => on_cpu(name, args),
        name => on_gpu(name),
    }
}

fn on_cpu(name: &str, args: &[Value]) -> Option<Policy> {
    match (name, args) {
        ("polar" | "prod" | "view_as_complex", _) => Some(Policy::Float),
        // PyTorch's list leaves out `reflection_pad3d`.
        ("pad", [_, Value::Ints(pad), Value::Str("reflect"), _]) if pad.len() == 6 => None,
        ("pad", [_, _, Value::Str("reflect" | "replicate"), _]) => Some(Policy::Float),
        ("avg_pool3d" | "max_pool3d" | "max_unpool2d" | "max_unpool3d", _) => Some(Policy::Float),
        ("adaptive_avg_pool3d" | "adaptive_max_pool3d", _) => Some(Policy::Float),
        ("inverse" | "linalg_inv" | "linalg_solve" | "cholesky_solve", _) => Some(Policy::Float),
        ("linalg_cholesky" | "linalg_cholesky_ex", _) => Some(Policy::Float),
        ("linalg_qr" | "linalg_svdvals", _) => Some(Policy::Float),
        ("einsum" | "tensordot" | "linalg_multi_dot", _) => Some(Policy::Parts),
        ("fractional_max_pool2d" | "fractional_max_pool3d", _) => Some(Policy::Float),
        ("grid_sampler" | "grid_sampler_2d" | "grid_sampler_3d", _) => Some(Policy::Float),
        ("reflection_pad1d" | "reflection_pad2d", _) => Some(Policy::Float),
        _ if name.starts_with("replication_pad") => Some(Policy::Float),
        ("trace" | "quantile" | "nanquantile", _) => Some(Policy::Float),
        ("cat" | "stack" | "index_copy", _) => Some(Policy::Widest),
        ("bilinear", _) => Some(Policy::Widest),
        // PyTorch casts only the products, so a state that starts like the input keeps that dtype.
        ("gru" | "gru_cell" | "lstm_cell", [Value::Tensor(x), ..]) => match x.dtype() {
            DType::F32 => Some(Policy::Float),
            _ => Some(Policy::Half),
        },
        _ => None,
    }
}

fn on_gpu(name: &str) -> Option<Policy> {
    match name {
        "exp" | "expm1" | "log" | "log1p" | "reciprocal" | "rsqrt" | "pow" => Some(Policy::Float),
        "log2" | "log10" => Some(Policy::Float),
        "mv" | "addmv" | "addr" | "einsum" | "linalg_multi_dot" => Some(Policy::Half),
        "gru" | "gru_cell" | "lstm_cell" => Some(Policy::Half),
        "pdist" | "softplus" | "cosine_similarity" | "pairwise_distance" => Some(Policy::Float),
        "bilinear" => Some(Policy::Widest),
        "cross" | "vdot" | "tensordot" => Some(Policy::Widest),
        "acos" | "asin" | "cosh" | "sinh" | "tan" | "erfinv" => Some(Policy::Float),
        "dist" | "renorm" => Some(Policy::Float),
        "cumprod" => Some(Policy::FloatResult),
        "atan2" => Some(Policy::Widest),
        "linalg_vector_norm" => Some(Policy::FloatResult),
        // PyTorch's pools and `square` get there through `pow`.
        "logsumexp" | "lp_pool1d" | "lp_pool2d" | "square" => Some(Policy::Float),
        "layer_norm" | "native_layer_norm" | "_causal_softmax" => Some(Policy::Float),
        "group_norm" => Some(Policy::Float),
        "grid_sampler" => Some(Policy::Widest),
        _ if name.contains("upsample_") => Some(Policy::Float),
        "sum" | "prod" | "cumsum" | "softmax" | "log_softmax" => Some(Policy::FloatResult),
        "addcmul" | "addcdiv" | "dot" | "index_put" | "scatter_add" => Some(Policy::Widest),
        _ => None,
    }
}
