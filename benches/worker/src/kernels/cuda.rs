//! The problems of the CUDA chapters, and cuBLAS.

use minitorch_kernels::cuda;

use super::CudaKernel;

pub fn find(id: &str) -> Option<CudaKernel> {
    let (chapter, name) = id.split_once('/').unwrap_or((id, ""));
    match chapter {
        "cuda-kernels" if name == "add" => {
            Some(|work, a, b, out| Ok(cuda::add(out, a, b, work.lens()[2])?))
        }
        #[cfg(feature = "cuda-reduction")]
        "cuda-reduction" => reduction(name),
        #[cfg(feature = "cuda-gemm")]
        "cuda-gemm" => gemm(name),
        #[cfg(feature = "cuda-gemm")]
        minitorch_protocol::CUBLAS => Some(|work, a, b, c| {
            let product = super::gemm(work, a, b, c);
            #[cfg(feature = "tensor-cores")]
            if let minitorch_protocol::Work::HalfGemm(_) = work {
                return Ok(cuda::half_gemm(
                    product,
                    minitorch_kernels::work::Batch::ONE,
                )?);
            }
            Ok(cuda::gemm(product)?)
        }),
        #[cfg(feature = "tensor-cores")]
        "tensor-cores" => half_gemm(name),
        _ => None,
    }
}

#[cfg(feature = "cuda-reduction")]
fn reduction(name: &str) -> Option<CudaKernel> {
    use cuda::{SoftmaxRung, SumRung};

    use super::{softmax, sum};

    Some(match name {
        "atomic" => |work, a, _, out| Ok(SumRung::Atomic.run(sum(work, a, out))?),
        "tree" => |work, a, _, out| Ok(SumRung::Tree.run(sum(work, a, out))?),
        "sequential" => |work, a, _, out| Ok(SumRung::Sequential.run(sum(work, a, out))?),
        "shuffle" => |work, a, _, out| Ok(SumRung::Shuffle.run(sum(work, a, out))?),
        "vectors" => |work, a, _, out| Ok(SumRung::Vectors.run(sum(work, a, out))?),
        "softmax" => |work, a, _, out| Ok(SoftmaxRung::ThreePasses.run(softmax(work, a, out))?),
        "softmax-registers" => {
            |work, a, _, out| Ok(SoftmaxRung::Registers.run(softmax(work, a, out))?)
        }
        _ => return None,
    })
}

#[cfg(feature = "cuda-gemm")]
fn gemm(name: &str) -> Option<CudaKernel> {
    use cuda::GemmRung;

    use super::gemm;

    Some(match name {
        "naive" => |work, a, b, c| Ok(GemmRung::Naive.run(gemm(work, a, b, c))?),
        "coalesced" => |work, a, b, c| Ok(GemmRung::Coalesced.run(gemm(work, a, b, c))?),
        "shared" => |work, a, b, c| Ok(GemmRung::Shared.run(gemm(work, a, b, c))?),
        "registers" => |work, a, b, c| Ok(GemmRung::Registers.run(gemm(work, a, b, c))?),
        "vectors" => |work, a, b, c| Ok(GemmRung::Vectors.run(gemm(work, a, b, c))?),
        "warps" => |work, a, b, c| Ok(GemmRung::Warps.run(gemm(work, a, b, c))?),
        _ => return None,
    })
}

#[cfg(feature = "tensor-cores")]
fn half_gemm(name: &str) -> Option<CudaKernel> {
    use cuda::TensorRung;

    use super::gemm;

    Some(match name {
        "fragments" => |work, a, b, c| Ok(TensorRung::Fragments.run(gemm(work, a, b, c))?),
        "tiles" => |work, a, b, c| Ok(TensorRung::Tiles.run(gemm(work, a, b, c))?),
        "swizzle" => |work, a, b, c| Ok(TensorRung::Swizzled.run(gemm(work, a, b, c))?),
        "pipeline" => |work, a, b, c| Ok(TensorRung::Pipelined.run(gemm(work, a, b, c))?),
        _ => return None,
    })
}
