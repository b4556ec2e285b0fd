use exercises::{Symptom, case};
use minitorch_kernels::cuda::TensorRung::Swizzled;
use minitorch_kernels::cuda::{Grid, Kernel};
use minitorch_kernels::element::DType::I32;

use crate::arrays::{MARGIN, Output, at_most, on_simulator};
use crate::products::{check_rung, product};

#[test]
fn keeps_every_vector() {
    let products = [product(128, 128, 32), product(72, 40, 72)];
    let text = "The vectors of a line need different places, each below WIDTH.";
    let symptoms = [
        Symptom::Race,
        Symptom::OutOfBounds,
        Symptom::UnwrittenRead,
        Symptom::WrongValue,
    ];
    let advice = symptoms.map(|symptom| (symptom, text));
    check_rung(module_path!(), Swizzled, &products, &advice);
}

#[test]
fn has_no_bank_conflicts() {
    if !on_simulator() {
        return;
    }
    let product = product(128, 128, 32);
    let case = case!("{product}, where the tile of a has a WIDTH of 4, and that of b one of 16")
        .advice("Which of the 8 columns of banks does each line start in? See \"Swizzling\".");
    let counts = product.count(&case, Swizzled);
    at_most(
        &case,
        "bank conflicts in loads",
        0.0,
        counts.shared_loads.bank_conflicts as f64,
    );
    at_most(
        &case,
        "bank conflicts in stores",
        0.0,
        counts.shared_stores.bank_conflicts as f64,
    );
}

/// No rung that the simulator runs has lines of 8 vectors, so this asks for their places directly.
#[test]
fn swizzles_lines_of_eight_vectors() {
    static PLACES: Kernel =
        test_kernel!("ch25_tensor_cores" / "places.cu" places, "tensor_cores" / "swizzle.cuh");
    if !on_simulator() {
        return;
    }
    let case = case!("16 lines with a WIDTH of 8");
    let out = Output::<i32>::poisoned(128);
    let to = out.buffer.pointer(I32, MARGIN).unwrap();
    let grid = case.ok(Grid::covering(128, 128));
    // SAFETY: the kernel takes one pointer, to an element for each thread.
    case.ok(unsafe { PLACES.launch(&[], grid, &[&to]) });
    let places = out.read(&case);

    let require_each_once = |what: String, got: Vec<i32>| {
        let has_each = (0..8).all(|place| got.contains(&place));
        case.require(
            has_each,
            format!("the places 0 to 7 for {what}"),
            format!("{got:?}"),
        );
    };
    for (line, own) in places.chunks(8).enumerate() {
        require_each_once(format!("the vectors of line {line}"), own.to_vec());
    }
    for square in places.chunks(64) {
        for vector in 0..8 {
            let column = square.chunks(8).map(|line| line[vector]).collect();
            require_each_once(format!("vector {vector} of 8 lines in a row"), column);
        }
    }
}
