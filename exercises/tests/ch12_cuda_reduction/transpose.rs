use exercises::{Symptom, case, random_f32};
use minitorch_kernels::Result;
use minitorch_kernels::cuda::{DeviceBuffer, MapKernel};
use minitorch_kernels::element::DType::F32;
use minitorch_kernels::work::{Input, Map, MapOp, Strided};

use crate::arrays::{MARGIN, Output, at_most, counts, on_simulator, upload};
use crate::support::ready;

/// Copies `input` to `out`, given the strides of the output and then of the input.
fn copy(
    out: &mut Output<f32>,
    input: &DeviceBuffer,
    sizes: [usize; 3],
    [to, from]: [[usize; 3]; 2],
) -> Result<()> {
    MapKernel::Transpose(1).run(Map {
        op: MapOp::Copy,
        compute: F32,
        sizes: &sizes,
        inputs: &[Input::Strided(Strided {
            memory: input,
            dtype: F32,
            offset: 0,
            strides: &from,
        })],
        out: Strided {
            memory: &mut out.buffer,
            dtype: F32,
            offset: MARGIN,
            strides: &to,
        },
    })
}

#[test]
fn copies_any_sizes() {
    if !ready() {
        return;
    }
    for (sizes, strides) in [
        ([16, 16, 1], [[1, 16, 0], [16, 1, 0]]),
        ([17, 20, 1], [[1, 19, 0], [23, 1, 0]]),
        ([70, 33, 1], [[1, 70, 0], [35, 1, 0]]),
        ([18, 131, 1], [[1, 18, 0], [131, 1, 0]]),
        ([17, 16, 3], [[1, 17, 300], [50, 1, 16]]),
    ] {
        let case = case!("sizes {sizes:?}, with strides {strides:?} for the output and the input")
            .advice_on(
                Symptom::Race,
                "Another thread stores the element that this one loaded.",
            )
            .advice_on(
                Symptom::OutOfBounds,
                "The loads and the stores each need both bounds checks.",
            )
            .advice_on(
                Symptom::WrongValue,
                "Use each operand's own strides, in all three dimensions.",
            );
        let offsets = |index: [usize; 3]| {
            strides.map(|strides| (0..3).map(|dim| index[dim] * strides[dim]).sum::<usize>())
        };
        let [last_to, last_from] = offsets(sizes.map(|size| size - 1));
        let values = random_f32(1, last_from + 1);
        let mut expected = vec![f64::NAN; last_to + 1];
        let [x, y, z] = sizes;
        for at in 0..x * y * z {
            let [to, from] = offsets([at % x, at / x % y, at / x / y]);
            expected[to] = values[from].into();
        }
        let mut out = Output::poisoned(expected.len());
        case.ok(copy(&mut out, &upload(&values), sizes, strides));
        case.close(&expected, &out.read(&case), 0.0);
    }
}

#[test]
fn wastes_no_sector_and_has_no_conflicts() {
    if !on_simulator() {
        return;
    }
    let case = case!("a transpose of 64 by 64")
        .advice("Let x follow dimension 1 while you load, and dimension 0 while you store.");
    let input = upload(&random_f32(1, 4096));
    let mut out = Output::poisoned(4096);
    let strides = [[1, 64, 0], [64, 1, 0]];
    let counts = counts(&case, || copy(&mut out, &input, [64, 64, 1], strides));
    let sectors = counts.global_loads.sectors + counts.global_stores.sectors;
    at_most(&case, "sectors", 2.0 * 4096.0 / 8.0, sectors as f64);
    let case = case.advice("In which banks does a column of your tile lie?");
    let conflicts = counts.shared_loads.bank_conflicts + counts.shared_stores.bank_conflicts;
    at_most(&case, "bank conflicts", 0.0, conflicts as f64);
}
