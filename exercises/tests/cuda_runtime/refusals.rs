use std::panic::{catch_unwind, resume_unwind};

use minitorch::cuda::{self, Graph};
use minitorch::optim::{Adam, Optimizer, Sgd};
use minitorch::{ErrorKind, Result, Tensor, memory};

use crate::{GPU, assert_refused, gpu, on_gpu};

type Work<'a> = &'a dyn Fn() -> Result<Tensor>;

#[test]
fn what_a_graph_could_not_repeat_is_an_error_that_leaves_no_trace() -> Result<()> {
    if !gpu::ready() {
        return Ok(());
    }
    let (x, on_host) = (on_gpu(&[1_f32, 2.0])?, Tensor::ones([2])?);
    let weight = on_gpu(&[1_f32, 2.0])?.requires_grad_(true)?;
    weight.backward_with(Some(&x), Default::default())?;
    let (other, ()) = Graph::capture(0, || x.mul(&x).map(drop))?;
    let parameters = || vec![weight.clone()];
    let attempts: [(&str, &dyn Fn() -> Result<()>); 10] = [
        ("reading a GPU's memory", &|| x.to_vec::<f32>().map(drop)),
        ("a copy from cpu to cuda:0", &|| x.copy_(&on_host).map(drop)),
        ("waiting for a device", &|| cuda::synchronize(0)),
        ("waiting for a stream", &|| {
            cuda::current_stream(0)?.synchronize()
        }),
        ("recording an event", &|| {
            cuda::current_stream(0)?.record_event().map(drop)
        }),
        ("drawing random numbers", &|| x.uniform_().map(drop)),
        ("capturing another graph", &|| {
            Graph::capture(0, || Ok(())).map(drop)
        }),
        ("replaying another graph", &|| other.replay()),
        ("optimiser", &|| {
            Optimizer::new(parameters(), 0.1, Adam::default())?.step()
        }),
        ("optimiser", &|| {
            Optimizer::new(parameters(), 0.1, Sgd::default().momentum(0.9))?.step()
        }),
    ];
    let before = memory::stats(GPU)?.allocated;
    for (words, attempt) in attempts {
        let outcome = Graph::capture(0, || x.mul_(x.mul(&x)?).and_then(|_| attempt()));
        assert_refused(outcome, &format!("{words} cannot be captured"));
    }
    let panics = || Graph::capture::<()>(0, || resume_unwind(Box::new("a planned panic")));
    assert!(catch_unwind(panics).is_err());
    if cuda::device_count()? > 1 {
        let elsewhere = || Tensor::ones_with([2], None, minitorch::Device::Cuda(1));
        assert_refused(
            Graph::capture(0, elsewhere),
            "cannot capture work on cuda:1",
        );
    }
    assert_eq!(memory::stats(GPU)?.allocated, before);
    assert_eq!(x.mul(&x)?.to_vec::<f32>()?, [1.0, 4.0]);
    Ok(())
}

#[test]
fn a_wrong_number_in_a_replay_is_reported_once_by_the_next_wait() -> Result<()> {
    if !gpu::ready() {
        return Ok(());
    }
    let (numbers, scores) = (
        on_gpu(&[1_i64, 2])?,
        on_gpu(&exercises::random_f32(1, 6))?.view([2, 3])?,
    );
    let uses: [(Work, i64, ErrorKind, &str); 3] = [
        (
            &|| scores.cross_entropy(&numbers),
            3,
            ErrorKind::Index,
            "class 3 is out of range",
        ),
        (
            &|| scores.index_select(1, &numbers),
            -1,
            ErrorKind::Index,
            "index -1 is out of range",
        ),
        (
            &|| numbers.floor_divide(&numbers),
            0,
            ErrorKind::Runtime,
            "ZeroDivisionError",
        ),
    ];
    let set_last = |last| numbers.copy_(&Tensor::from_slice(&[1, last], &[2])?);
    for (work, wrong, kind, words) in uses {
        let (graph, result) = Graph::capture(0, work)?;
        for last in [wrong, 2] {
            set_last(last)?;
            graph.replay()?;
        }
        let outcome = cuda::synchronize(0);
        assert_eq!(outcome.as_ref().map_err(|error| error.kind()), Err(kind));
        assert_refused(outcome, words);
        graph.replay()?;
        assert_eq!(result.to_scalars()?, work()?.to_scalars()?);
    }
    Ok(())
}
