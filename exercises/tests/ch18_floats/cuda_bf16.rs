//! Rounding to `bfloat16` on the GPU.

use super::*;

#[test]
fn rounds_as_the_cpu_should() {
    if !cuda::ready() {
        return;
    }
    let edges = BFLOAT16_EDGES.map(|(bits, _)| f32::from_bits(bits));
    let inputs: Vec<f32> = edges.into_iter().chain(boundaries(16, 127)).collect();
    let x = Tensor::from_slice(&inputs, &[inputs.len()])
        .unwrap()
        .to_device(Cuda(0))
        .unwrap();
    let rounded = case!("a cast on the GPU").ok(x.to_dtype(DType::BF16));
    for (i, (&x, got)) in inputs
        .iter()
        .zip(rounded.to_vec::<bf16>().unwrap())
        .enumerate()
    {
        let case = case!("{}", show(x)).advice(BFLOAT16_EDGES.get(i).map_or("", |edge| edge.1));
        require_same(case, bf16::from_f32(x).to_f32(), got.to_f32());
    }
}
