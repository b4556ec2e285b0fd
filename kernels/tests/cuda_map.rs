//! CUDA's elementwise kernels against the CPU's, for every operator and dtype.
#![cfg(feature = "cuda-kernels")]

#[path = "support/cuda.rs"]
mod support;

use minitorch_kernels::element::{Complex64, DType, Element, Scalar};
use minitorch_kernels::work::{Comparison, Input, Map, MapOp, Strided};
use minitorch_kernels::{ErrorKind, cpu, cuda, with_element_type};
use support::{download, ready, upload};

/// Numbers at the edges of every dtype's range and rounding.
fn samples() -> Vec<Scalar> {
    let floats = [
        0.0, -0.0, 1.0, -1.0, 0.1, -2.5, 3.75, 200.7, 65_519.0, 65_520.0, -7e4, 2049.0,
    ];
    let extremes = [
        6e-8,
        3e-5,
        1.003_906_25,
        1e30,
        -1e300,
        f64::INFINITY,
        f64::NAN,
    ];
    let integers = [
        127,
        -129,
        256,
        40_000,
        (1 << 24) + 1,
        (1 << 53) + 1,
        i64::MAX,
        i64::MIN,
    ];
    let floats = floats.into_iter().chain(extremes).map(Scalar::from);
    let complex = [Complex64::new(0.0, 2.0), Complex64::new(1.5, -0.1)].map(Scalar::from);
    floats
        .chain(integers.map(Scalar::from))
        .chain(complex)
        .collect()
}

/// The bytes of elements, aligned for any dtype.
fn encode(values: &[Scalar], dtype: DType) -> Vec<u128> {
    let mut memory = vec![0; values.len()];
    with_element_type!(dtype, T => {
        for (slot, value) in bytemuck::cast_slice_mut(&mut memory).iter_mut().zip(values) {
            *slot = value.to::<T>().store();
        }
    });
    memory
}

fn decode(memory: &[u128], dtype: DType) -> Vec<Scalar> {
    with_element_type!(dtype, T => {
        let stored = &bytemuck::cast_slice(memory)[..memory.len()];
        stored.iter().map(|&stored| T::load(stored).to_scalar()).collect()
    })
}

fn strided<M>(memory: M, dtype: DType) -> Strided<'static, M> {
    Strided {
        memory,
        dtype,
        offset: 0,
        strides: &[1],
    }
}

/// Runs `op` on both devices, and checks that they agree within `tolerance`.
fn compare(op: MapOp, inputs: &[Vec<Scalar>], from: DType, to: DType, tolerance: f64) {
    let (sizes, compute) = (&[inputs[0].len()], from.compute_type());
    let on_host: Vec<_> = inputs.iter().map(|values| encode(values, from)).collect();
    let mut expected = vec![0u128; sizes[0]];
    let views = on_host
        .iter()
        .map(|x| Input::Strided(strided(bytemuck::cast_slice(x), from)));
    let out = strided(bytemuck::cast_slice_mut(&mut expected), to);
    cpu::map(Map {
        op,
        compute,
        sizes,
        inputs: &views.collect::<Vec<_>>(),
        out,
    })
    .unwrap();

    let on_device: Vec<_> = on_host.iter().map(|memory| upload(memory)).collect();
    let mut got = upload(&vec![u128::MAX; sizes[0]]);
    let views: Vec<_> = on_device
        .iter()
        .map(|x| Input::Strided(strided(x, from)))
        .collect();
    cuda::map(Map {
        op,
        compute,
        sizes,
        inputs: &views,
        out: strided(&mut got, to),
    })
    .unwrap();

    let got = decode(&download(&got, 0, sizes[0]), to);
    for (i, (expected, got)) in decode(&expected, to).into_iter().zip(got).enumerate() {
        let [x, y] = [expected, got].map(Scalar::to::<Complex64>);
        let is_near = |x: f64, y: f64| {
            x == y || (x - y).abs() / x.abs().max(1.0) <= tolerance || x.is_nan() && y.is_nan()
        };
        // Two large integers can differ and still be the same `f64`.
        let is_whole = matches!(expected, Scalar::Int(_));
        assert!(
            expected == got || !is_whole && is_near(x.re, y.re) && is_near(x.im, y.im),
            "{op:?} from {from} to {to} of {:?}: expected {expected}, got {got}",
            inputs.iter().map(|input| input[i]).collect::<Vec<_>>()
        );
    }
}

#[test]
fn copies_between_all_dtypes() {
    let Some(_turn) = ready() else { return };
    for &from in DType::ALL {
        for &to in DType::ALL {
            compare(MapOp::Copy, &[samples()], from, to, 0.0);
        }
    }
}

/// Every function, with numbers that reach both branches of those that have two.
fn functions() -> Vec<MapOp> {
    use Comparison::*;
    use MapOp::*;
    let [one, two] = [1, 2].map(Scalar::from);
    let rounding = [
        Neg,
        Abs,
        Sign,
        Conj,
        Floor,
        Ceil,
        Round,
        Clamp((-3).into(), two),
    ];
    let smooth = [
        Exp, Expm1, Log, Log1p, Log2, Log10, Sqrt, Rsqrt, Sin, Cos, Tanh, Erf, Sigmoid,
    ];
    let activations = [
        Relu,
        Silu,
        Gelu,
        GeluTanh,
        ThresholdBackward(one),
        TanhBackward,
    ];
    let gradients = [
        SigmoidBackward,
        SiluBackward,
        GeluBackward,
        GeluTanhBackward,
    ];
    let binary = [
        Add(two),
        Mul,
        Div,
        FloorDiv,
        TruncDiv,
        Remainder,
        Pow,
        Maximum,
        Minimum,
    ];
    let logic = [BitAnd, BitOr, BitXor, Where];
    let fused = [
        Lerp(0.25.into()),
        Lerp(0.75.into()),
        LerpTensor,
        AddCMul(two),
        AddCDiv(two),
    ];
    let comparisons = [Eq, Ne, Lt, Le, Gt, Ge].map(Compare);
    [
        &rounding[..],
        &smooth,
        &activations,
        &gradients,
        &binary,
        &logic,
        &fused,
        &comparisons,
    ]
    .concat()
}

/// Compares each function that takes `dtype`, on triples of eight values.
fn compare_functions(dtype: DType, values: [Scalar; 8], tolerance: f64) {
    let Some(_turn) = ready() else { return };
    let inputs = [1, 8, 64].map(|step| (0..509).map(|i| values[i / step % 8]).collect::<Vec<_>>());
    for op in functions().into_iter().filter(|op| op.takes(dtype)) {
        let to = if matches!(op, MapOp::Compare(_)) {
            DType::Bool
        } else {
            dtype
        };
        compare(op, &inputs[..op.arity()], dtype, to, tolerance);
    }
}

#[test]
fn integer_functions_agree_with_the_cpu() {
    compare_functions(
        DType::I64,
        [0, 1, -1, 2, -7, 100, i64::MIN, i64::MAX].map(Scalar::from),
        0.0,
    );
}

#[test]
fn float_functions_agree_with_the_cpu() {
    let values = [0.0, 1.0, -2.5, 0.1, 100.0, -7.0, f64::INFINITY, f64::NAN];
    compare_functions(DType::F32, values.map(Scalar::from), 2e-5);
    compare_functions(DType::F64, values.map(Scalar::from), 1e-13);
}

#[test]
fn complex_functions_agree_with_the_cpu() {
    let parts = [
        (0.0, 0.0),
        (1.0, 0.0),
        (0.0, -2.0),
        (1.5, 0.25),
        (-3.0, 7.0),
        (200.0, 0.0),
    ];
    let parts = [&parts[..], &[(f64::NEG_INFINITY, 1.0), (1.0, f64::NAN)]].concat();
    let values = std::array::from_fn(|i| Complex64::new(parts[i].0, parts[i].1).into());
    compare_functions(DType::C64, values, 2e-5);
}

#[test]
fn every_dtype_is_loaded_and_stored_as_on_the_cpu() {
    let Some(_turn) = ready() else { return };
    let values = [0.0, 1.0, -2.5, 3.75, 100.0, -7.0, 300.0].map(Scalar::from);
    let inputs = [1, 7].map(|step| (0..49).map(|i| values[i / step % 7]).collect::<Vec<_>>());
    for &dtype in DType::ALL {
        compare(MapOp::Add(1.into()), &inputs, dtype, dtype, 0.0);
    }
}

#[test]
fn refuses_what_it_cannot_do() {
    let Some(_turn) = ready() else { return };
    let mut buffer = upload(&[0u64; 4]);
    let mut run = |op, dtype, strides| {
        let out = Strided {
            memory: &mut buffer,
            dtype,
            offset: 0,
            strides,
        };
        let work = Map {
            op,
            compute: dtype,
            sizes: &[4],
            inputs: &[Input::Output],
            out,
        };
        cuda::map(work).unwrap_err().kind()
    };
    assert_eq!(run(MapOp::Exp, DType::I64, &[1]), ErrorKind::NotImplemented);
    assert_eq!(
        run(MapOp::Relu, DType::C64, &[1]),
        ErrorKind::NotImplemented
    );
    assert_eq!(run(MapOp::Neg, DType::I64, &[0]), ErrorKind::Runtime);
}
