use exercises::{case, random_f32};
use minitorch::cuda::Graph as CudaGraph;
use minitorch::{DType, Result, Tensor};
use minitorch_kernels::cuda::RowKernel::SummarizeScores;

use crate::arrays::upload;
use crate::fused::{GPU, check_layer, run_rows};
use crate::random;
use crate::support::ready;

#[test]
fn a_summary_holds_the_loss_the_largest_score_and_the_log_of_the_sum() {
    if !ready() {
        return;
    }
    for (len, shift, right, advice) in [
        (
            3,
            0.0,
            1,
            "The three numbers are the fields of `Summary`, in their order.",
        ),
        (
            301,
            0.0,
            298,
            "Each thread needs the whole row's figures: `over_columns` gives them.",
        ),
        (
            37,
            1000.0,
            5,
            "Subtract the largest score before you take a power.",
        ),
        (
            37,
            1e6,
            5,
            "Take `largest` from the class's score first: `log_sum` is lost beside it.",
        ),
        (
            37,
            0.0,
            -100,
            "A negative class has a loss of 0, but needs `largest` and `log_sum` too.",
        ),
    ] {
        let case = case!("{len} scores near {shift}, with class {right}").advice(advice);
        let scores: Vec<_> = random_f32(1, len).iter().map(|x| x + shift).collect();
        let inputs = [
            (upload(&scores), DType::F32),
            (upload::<i64>(&[right]), DType::I64),
        ];
        let got = run_rows(&case, SummarizeScores(-100), [1, len], &inputs, [1; 3]);

        let scores: Vec<_> = scores.into_iter().map(f64::from).collect();
        let largest = scores.iter().copied().fold(f64::MIN, f64::max);
        let log_sum = scores.iter().map(|x| (x - largest).exp()).sum::<f64>().ln();
        let loss = usize::try_from(right).map_or(0.0, |right| log_sum + largest - scores[right]);
        case.close(&[loss, largest, log_sum], &got.concat(), 1e-4);
    }
}

#[test]
fn cross_entropy_leaves_out_ignored_examples() -> Result<()> {
    if !ready() {
        return Ok(());
    }
    for [rows, len] in [[3, 1], [37, 11], [4, 301]] {
        let classes = (0..rows).map(|i| {
            if i % 3 == 1 {
                -100
            } else {
                (i * 7 % len) as i64
            }
        });
        let classes = Tensor::from_slice(&classes.collect::<Vec<_>>(), &[rows])?;
        let scores = random(1, &[len, rows]).mul(5)?.add(200)?.t()?;
        check_layer(module_path!(), &[scores], &|x| {
            x[0].cross_entropy(&classes.to_device(x[0].device())?)
        })?;
    }
    Ok(())
}

#[test]
fn a_replay_does_not_follow_a_class_that_is_out_of_range() -> Result<()> {
    if !ready() {
        return Ok(());
    }
    let scores = random(1, &[2, 3]).to_device(GPU)?;
    let classes = Tensor::from_slice(&[1_i64, 1 << 40], &[2])?.to_device(GPU)?;
    let (graph, loss) = CudaGraph::capture(0, || scores.cross_entropy(&classes))?;
    graph.replay()?;
    case!("a class of 2^40").refused(loss.item::<f32>(), &["out of range"]);
    Ok(())
}
