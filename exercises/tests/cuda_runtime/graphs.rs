use exercises::{case, random_f32};
use minitorch::cuda::{self, Graph, Stream};
use minitorch::nn::{Linear, Module, ReLU, Sequential};
use minitorch::optim::{Optimizer, Sgd};
use minitorch::{Device, Result, Tensor, memory};

use crate::{GPU, gpu, on_gpu};

#[test]
fn a_capture_runs_nothing_and_each_replay_reads_its_inputs_anew() -> Result<()> {
    if !gpu::ready() {
        return Ok(());
    }
    let (x, total) = (on_gpu(&[1_f32, 2.0, 3.0])?, on_gpu(&[0_f32; 3])?);
    let (graph, y) = Graph::capture(0, || {
        // The range is written in place, so each replay must start it afresh.
        let y = Tensor::arange_with(0.0, 3.0, 1, None, GPU)?.add_(x.mul(&x)?)?;
        total.add_(&y).map(|_| y)
    })?;
    assert_eq!(total.to_vec::<f32>()?, [0.0; 3]);
    graph.replay()?;
    assert_eq!(y.to_vec::<f32>()?, [1.0, 5.0, 11.0]);
    x.copy_(&Tensor::from_slice(&[4_f32, 0.0, -1.0], &[3])?)?;
    graph.replay()?;
    assert_eq!(y.to_vec::<f32>()?, [16.0, 1.0, 3.0]);
    assert_eq!(total.to_vec::<f32>()?, [17.0, 6.0, 14.0]);
    Ok(())
}

#[test]
fn a_graph_keeps_its_memory_until_it_is_dropped() -> Result<()> {
    if !gpu::ready() {
        return Ok(());
    }
    let before = memory::stats(GPU)?.allocated;
    let x = on_gpu(&[3_f32; 1001])?;
    let (graph, y) = Graph::capture(0, || x.mul(&x)?.mul(&x)?.mul(&x))?;
    drop(x);
    let others = (0..4)
        .map(|_| on_gpu(&[7_f32; 1001]))
        .collect::<Result<Vec<_>>>()?;
    graph.replay()?;
    // The replay is still queued.
    drop(graph);
    let later = on_gpu(&[5_f32; 1001])?;
    assert_eq!(
        (y.to_vec::<f32>()?, later.to_vec::<f32>()?),
        (vec![81.0; 1001], vec![5.0; 1001])
    );
    for other in others {
        assert_eq!(other.to_vec::<f32>()?, [7.0; 1001]);
    }
    drop((y, later));
    assert_eq!(memory::stats(GPU)?.allocated, before);
    Ok(())
}

#[test]
fn a_long_chain_shares_its_temporaries() -> Result<()> {
    if !gpu::ready() {
        return Ok(());
    }
    let x = on_gpu(&[2_f32; 1001])?;
    let held = |links: usize| -> Result<usize> {
        let (graph, y) = Graph::capture(0, || (0..links).try_fold(x.clone(), |y, _| y.add(&x)))?;
        graph.replay()?;
        assert_eq!(y.to_vec::<f32>()?, vec![2.0 * (links + 1) as f32; 1001]);
        Ok(memory::stats(GPU)?.allocated)
    };
    assert_eq!(held(2)?, held(20)?);
    Ok(())
}

#[test]
fn a_replay_on_another_stream_outlives_its_graph() -> Result<()> {
    if !gpu::ready() {
        return Ok(());
    }
    let (x, side) = (on_gpu(&[3_f32; 1001])?, Stream::new(0)?);
    let (graph, y) = Graph::capture(0, || x.mul(&x)?.mul(&x))?;
    cuda::on_stream(&side, || graph.replay())?;
    drop((graph, x));
    assert_eq!(on_gpu(&[5_f32; 1001])?.to_vec::<f32>()?, [5.0; 1001]);
    side.synchronize()?;
    assert_eq!(y.to_vec::<f32>()?, [27.0; 1001]);
    Ok(())
}

/// Returns the losses of five steps on five batches, the last four replayed if `as_graph`.
fn train(device: Device, as_graph: bool) -> Result<Vec<f64>> {
    minitorch::manual_seed(3);
    let mut network = Sequential::new()
        .then(Linear::new(7, 9)?)
        .then(ReLU)
        .then(Linear::new(9, 3)?);
    network.to_device(device)?;
    let mut optimizer = Optimizer::new(network.parameters(), 0.3, Sgd::default().momentum(0.9))?;
    let images = Tensor::zeros([5, 7])?.to_device(device)?;
    let classes = Tensor::arange(0, 5)?.to_device(device)?;
    let mut step = || {
        optimizer.zero_grad();
        let loss = network.forward(&images)?.cross_entropy(&classes)?;
        loss.backward()?;
        optimizer.step().map(|()| loss)
    };
    let (mut losses, mut captured) = (Vec::new(), None);
    for batch in 0..5 {
        images.copy_(&Tensor::from_slice(&random_f32(batch, 35), &[5, 7])?)?;
        // The number of ignored examples changes from batch to batch.
        let chosen = (0..5).map(|i| {
            if i + 2 < batch {
                -100
            } else {
                ((i + batch) % 3) as i64
            }
        });
        classes.copy_(&Tensor::from_slice(&chosen.collect::<Vec<_>>(), &[5])?)?;
        if as_graph && batch == 1 {
            captured = Some(Graph::capture(0, &mut step)?);
        }
        losses.push(match &captured {
            Some((graph, loss)) => graph.replay().and_then(|()| loss.item())?,
            None => step()?.item()?,
        });
    }
    Ok(losses)
}

#[test]
fn a_replayed_training_step_learns_as_the_cpu_does() -> Result<()> {
    if gpu::ready() {
        case!("the losses").close(&train(Device::Cpu, false)?, &train(GPU, true)?, 1e-5);
    }
    Ok(())
}
