//! Chapter 21: four operators, from their tests to their kernels.
//!
//! A few cases with advice come first. Then each operator faces the suite in `../operators`.
//!
//! The tests call the operators by name, because their methods do not exist until they are declared.

mod bring_back;
mod fallback;
mod my_test;
mod repeat;
mod repeat_derivative;
mod test_first;
mod toy;
mod write_back;

#[allow(dead_code, reason = "the whole suite uses the rest")]
#[path = "../operators/harness/mod.rs"]
mod harness;

use exercises::{Case, case};
use harness::compare::Aspect;
use harness::recording::{self, Recording};
use minitorch::autograd::gradgradcheck;
use minitorch::dispatch::Value;
use minitorch::library::{FunctionSchema, Overload};
use minitorch::{DType, Device, ErrorKind, Result, Tensor, dispatcher, ensure};

const NAN: f32 = f32::NAN;
const INFINITY: f32 = f32::INFINITY;

fn vector(values: &[f32]) -> Tensor {
    Tensor::from_slice(values, &[values.len()]).unwrap()
}

fn find(name: &str) -> Result<Overload> {
    ensure!(
        dispatcher().find(name).is_some(),
        NotImplemented,
        "unsupported operation: {name} is not declared.\n\
         Add its schema to minitorch/src/ops/native_functions/new_op.txt."
    );
    Overload::find(name)
}

fn call(name: &str, positional: &[Value], keywords: &[(&str, Value)]) -> Result<Tensor> {
    Ok(find(name)?.call(positional, keywords)?.remove(0))
}

fn hypot(x: &Tensor, y: &Tensor) -> Result<Tensor> {
    call("aten::hypot", &[x.into(), y.into()], &[])
}

fn nansum(x: &Tensor, dtype: Option<DType>) -> Result<Tensor> {
    call("aten::nansum", &[x.into()], &[("dtype", dtype.into())])
}

fn movedim(x: &Tensor, source: i64, destination: i64) -> Result<Tensor> {
    let positional = [x.into(), source.into(), destination.into()];
    call("aten::movedim.int", &positional, &[])
}

fn hstack(tensors: &[Tensor]) -> Result<Tensor> {
    call("aten::hstack", &[tensors.into()], &[])
}

#[track_caller]
fn check(case: Case, expected: &[f64], got: Result<Tensor>) {
    case.close(expected, &case.ok(case.ok(got).to_vec::<f32>()), 1e-6);
}

fn recordings() -> &'static [Recording] {
    static RECORDINGS: std::sync::OnceLock<Vec<Recording>> = std::sync::OnceLock::new();
    RECORDINGS.get_or_init(|| recording::read_family("new_op"))
}

/// Replays PyTorch's samples on the CPU and on Meta, and fails at the first mismatch that `counts`.
/// Any kind of error will do for a refusal.
#[track_caller]
fn check_samples(module: &'static str, name: &str, counts: fn(Aspect) -> bool) {
    let recording = recordings()
        .iter()
        .find(|recording| recording.stem() == name)
        .unwrap();
    Case::new(module, name.to_owned()).ok(find(recording.name()));
    for device in [Device::Cpu, Device::Meta] {
        for sample in &recording.samples {
            let case = Case::new(module, format!("{name}({}) on {device}", sample.call))
                .advice("\"Step 7\" in chapter 21 says how to read a sample.");
            if let Err(mismatch) = harness::replay::replay(recording, sample, device)
                && mismatch.aspect != Aspect::ErrorKind
                && counts(mismatch.aspect)
            {
                case.fail("what PyTorch does", mismatch);
            }
        }
    }
}

mod declare {
    use super::*;

    #[test]
    fn matches_pytorch() {
        for recording in recordings() {
            let case = case!("{}", recording.name());
            let overload = case.ok(find(recording.name()));
            let ours = overload.schema();
            let theirs = FunctionSchema::parse(&recording.schema).unwrap();
            let case = case.advice("Find the operator in PyTorch's native_functions.yaml.");
            let count = |schema: &FunctionSchema| format!("{} arguments", schema.arguments.len());
            case.equal(count(&theirs), count(ours));
            for (wanted, found) in theirs.arguments.iter().zip(&ours.arguments) {
                let expected = format!("PyTorch's name, type and default for `{}`", wanted.name);
                case.require(wanted == found, expected, ours);
            }
            let case = case.advice("A view shares its input's alias mark.");
            case.require(theirs.returns == ours.returns, "another result", ours);
        }
    }
}

mod hypot {
    use super::*;

    #[test]
    fn is_right_at_the_edges() {
        let rows: [(f32, f32, f64, &str); 7] = [
            (
                3.0,
                4.0,
                5.0,
                "Call `ops.implement` with `KeySet::BACKENDS`.",
            ),
            (-4.0, 3.0, 5.0, "Which side is the longer one?"),
            (
                3e20,
                4e20,
                5e20,
                "The result fits in a float32, but the squares do not.",
            ),
            (0.0, 0.0, 0.0, "What did you divide by?"),
            (NAN, 1.0, f64::NAN, "A NaN is passed on."),
            (
                INFINITY,
                INFINITY,
                f64::INFINITY,
                "What is infinity divided by infinity?",
            ),
            (
                NAN,
                -INFINITY,
                f64::INFINITY,
                "Whatever the NaN stood for, the result is infinite.",
            ),
        ];
        for (x, y, expected, advice) in rows {
            let case = case!("hypot({x:?}, {y:?})").advice(advice);
            check(case, &[expected], hypot(&vector(&[x]), &vector(&[y])));
        }
    }

    #[test]
    fn has_the_whole_range_of_float64() {
        for scale in [1e200, 1e-200] {
            let case = case!("hypot({:e}, {:e}) in float64", 3.0 * scale, 4.0 * scale).advice(
                "There is no wider dtype to escape to. Take the longer side out of the root.",
            );
            let side = |n: f64| Tensor::from_slice(&[n * scale], &[]).unwrap();
            let got: f64 = case.ok(case.ok(hypot(&side(3.0), &side(4.0))).item());
            case.require(
                (got / scale - 5.0).abs() < 1e-12,
                format!("{:e}", 5.0 * scale),
                got,
            );
        }
    }

    #[test]
    fn matches_pytorch() {
        check_samples(module_path!(), "hypot", |aspect| {
            !matches!(aspect, Aspect::Gradient | Aspect::Strides)
        });
    }
}

mod derivative {
    use super::*;

    #[test]
    fn is_right_for_each_side() {
        for (x, y) in [(3.0, -4.0), (3e30, -4e30)] {
            let case = case!("the gradients of 1e10 * hypot({x:?}, {y:?})")
                .advice("Differentiate the square root by hand, and divide before you multiply.");
            let [x, y] = [x, y].map(|side| vector(&[side]).requires_grad_(true).unwrap());
            case.ok(hypot(&x, &y).and_then(|result| result.mul(1e10)?.backward()));
            for (side, expected) in [(x, 6e9), (y, -8e9)] {
                let grad = side
                    .grad()
                    .unwrap_or_else(|| case.fail("a gradient", "none"));
                check(case.clone(), &[expected], Ok(grad));
            }
        }
    }

    #[test]
    fn can_be_differentiated_again() {
        let case = case!("the second derivatives of hypot")
            .advice("Reach tensors through `saved` alone, and do not `detach` them.");
        let sides = [[0.7, -1.9], [2.3, 0.4]].map(|side| Tensor::from_slice(&side, &[2]).unwrap());
        case.ok(gradgradcheck(|sides| hypot(&sides[0], &sides[1]), &sides));
    }

    #[test]
    fn matches_pytorch() {
        check_samples(module_path!(), "hypot", |aspect| aspect != Aspect::Strides);
    }
}

mod nansum {
    use super::*;

    #[test]
    fn leaves_out_nan_alone() {
        let rows: [(&[f32], f64, &str); 3] = [
            (&[1.5, 2.0], 3.5, "Call `ops.compose`."),
            (
                &[1.5, NAN, 2.0],
                3.5,
                "NaN times 0 is NaN, so a mask must replace, not multiply.",
            ),
            (&[NAN, INFINITY], f64::INFINITY, "An infinity counts."),
        ];
        for (values, expected, advice) in rows {
            let case = case!("nansum({values:?})").advice(advice);
            check(case, &[expected], nansum(&vector(values), None));
        }
    }

    #[test]
    fn sums_in_the_dtype_asked_for() {
        let case = case!("nansum([16777216.0, 1.0]) with dtype float64")
            .advice("`dtype` applies before the sum. Pass it on.");
        let sum = case.ok(nansum(&vector(&[16_777_216.0, 1.0]), Some(DType::F64)));
        case.equal(16_777_217.0, case.ok(sum.item::<f64>()));
    }

    #[test]
    fn matches_pytorch() {
        check_samples(module_path!(), "nansum", |_| true);
    }
}

mod movedim {
    use super::*;

    #[test]
    fn keeps_the_others_in_order() {
        let x = Tensor::zeros([2, 3, 4]).unwrap();
        for (source, destination, sizes) in
            [(0, 1, [3, 2, 4]), (0, 2, [3, 4, 2]), (-1, 0, [4, 2, 3])]
        {
            let case = case!("movedim({source}, {destination}) of sizes [2, 3, 4]")
                .advice("One dimension moves and the others keep their order; it is not a swap.");
            case.equal(
                &sizes[..],
                case.ok(movedim(&x, source, destination)).sizes(),
            );
        }
        let case = case!("movedim(0, 3) of sizes [2, 3, 4]").advice("See `layout::wrap_dim`.");
        case.equal(
            ErrorKind::Index,
            case.refused(movedim(&x, 0, 3), &[]).kind(),
        );
    }

    #[test]
    fn matches_pytorch() {
        check_samples(module_path!(), "movedim", |_| true);
    }
}

mod hstack {
    use super::*;

    #[test]
    fn joins_vectors_and_matrices() {
        let a = vector(&[1.0, 2.0]);
        let b = vector(&[3.0, 4.0]);
        let case = case!("the vectors [1, 2] and [3, 4]").advice("A vector has no dimension 1.");
        check(case, &[1.0, 2.0, 3.0, 4.0], hstack(&[a.clone(), b.clone()]));
        let case = case!("the columns [1, 2] and [3, 4]").advice("They stand side by side.");
        check(
            case,
            &[1.0, 3.0, 2.0, 4.0],
            hstack(&[a, b].map(|x| x.unsqueeze(1).unwrap())),
        );
        case!("an empty list")
            .advice("It has no first tensor.")
            .refused(hstack(&[]), &[]);
    }

    #[test]
    fn joins_blocks_along_dimension_1() {
        let case = case!("two tensors of sizes [2, 3, 5]")
            .advice("Horizontal means dimension 1, which is the last only for a matrix.");
        let block = case.ok(Tensor::zeros([2, 3, 5]));
        case.equal(
            &[2, 6, 5][..],
            case.ok(hstack(&[block.clone(), block])).sizes(),
        );
    }

    #[test]
    fn matches_pytorch() {
        check_samples(module_path!(), "hstack", |_| true);
    }
}
