//! The course's tests of your fix. They tell more than the report does, so read them last.

use exercises::case;
use minitorch::dispatch::{Key, Outputs, Value};
use minitorch::library::Overload;
use minitorch::{Result, Tensor};

/// Three tensors, of which the one at `position` is fake.
fn one_fake(position: usize) -> Result<Vec<Tensor>> {
    let mut tensors = vec![Tensor::ones([2, 5])?; 3];
    tensors[position] = tensors[position].to_fake()?;
    Ok(tensors)
}

#[test]
fn one_fake_tensor_makes_the_result_fake() -> Result<()> {
    for position in 0..3 {
        let case = case!("cat of three tensors, of which number {position} is fake");
        let joined = case.ok(Tensor::cat(&one_fake(position)?));
        case.equal(&[6, 5][..], joined.sizes());
        case.require(joined.is_fake(), "a fake result", "a real one");
    }
    Ok(())
}

#[test]
fn real_tensors_still_give_values() -> Result<()> {
    let parts = [Tensor::ones([1])?, Tensor::zeros([2])?];
    let joined = Tensor::cat(&parts)?.to_vec::<f32>()?;
    case!("cat of two real tensors").equal(vec![1.0, 0.0, 0.0], joined);
    Ok(())
}

#[test]
fn an_operator_of_your_own_gets_its_meta_kernel() -> Result<()> {
    let operator = Overload::define("hunt::which_kernel(Tensor[] tensors) -> Tensor")?;
    for (key, length) in [(Key::Cpu, 1), (Key::Meta, 2)] {
        operator.register(key, move |_| {
            Ok(Outputs::from_iter([Tensor::empty([length])?]))
        })?;
    }
    for position in 0..3 {
        let case = case!("a new operator on three tensors, of which number {position} is fake");
        let outputs = case.ok(operator.call(&[Value::Tensors(&one_fake(position)?)], &[]));
        let is_meta = outputs[0].sizes() == [2];
        case.require(is_meta, "its Meta kernel to run", "its CPU kernel");
    }
    Ok(())
}
