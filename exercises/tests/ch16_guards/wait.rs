//! One stream waits for another.

use super::*;

#[test]
fn orders_one_stream_after_another() -> Result<()> {
    if !support::ready() {
        return Ok(());
    }
    let (producer, consumer) = (Stream::new(0)?, Stream::new(0)?);
    let values = random_f32(1, 1031);
    let x = Tensor::from_slice(&values, &[values.len()])?.to_device(Device::Cuda(0))?;
    cuda::synchronize(0)?;

    let case = case!("x negated 51 times on one stream, then doubled on another")
        .advice("Which stream records the event, and which one waits for it?");
    cuda::on_stream(&producer, || (0..51).try_for_each(|_| x.neg_().map(drop)))?;
    case.ok(consumer.wait_stream(&producer));
    let doubled = case.ok(cuda::on_stream(&consumer, || x.add(&x)?.to_vec::<f32>()));
    case.close(
        &values
            .iter()
            .map(|&v| -2.0 * f64::from(v))
            .collect::<Vec<_>>(),
        &doubled,
        0.0,
    );
    Ok(())
}

/// The simulator runs only work that is waited for, so a third stream can see whether any was.
#[test]
fn the_host_does_not_wait() -> Result<()> {
    if !arrays::on_simulator() {
        return Ok(());
    }
    let [producer, consumer, onlooker] = [Stream::new(0)?, Stream::new(0)?, Stream::new(0)?];
    let x = Tensor::from_slice(&[3.0_f32], &[1])?.to_device(Device::Cuda(0))?;
    cuda::synchronize(0)?;
    let look = || cuda::on_stream(&onlooker, || x.to_vec::<f32>());

    let case = case!("x = 3, with a negation queued on the other stream")
        .advice("`synchronize` stops the host. Only the stream should wait, for an event.");
    cuda::on_stream(&producer, || x.neg_())?;
    case.ok(consumer.wait_stream(&producer));
    case.require(
        look()? == [3.0],
        "the negation still queued",
        "that it has run",
    );

    let case = case!("x = 3, negated before the wait and doubled after it")
        .advice("The stream waits for the work queued so far, and no more.");
    cuda::on_stream(&producer, || x.add_(&x))?;
    consumer.synchronize()?;
    case.equal(vec![-3.0], look()?);
    cuda::synchronize(0)
}
