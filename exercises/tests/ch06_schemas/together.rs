use exercises::case;
use minitorch::dispatch::Value;
use minitorch::library::Overload;
use minitorch::{DType, Device, Result, Tensor, dispatcher, fake_mode};

#[test]
fn the_parser_agrees_with_the_dispatcher_on_every_operator() {
    for operator in dispatcher().operators() {
        let declared = operator.schema();
        let case = case!("{declared}");
        let overload = case.ok(Overload::find(declared.name()));
        case.equal(declared.arguments(), &overload.schema().arguments[..]);
        case.equal(declared.returns(), &overload.schema().returns[..]);
    }
}

#[test]
fn a_built_in_operator_can_be_called_as_from_python() -> Result<()> {
    let x = Tensor::empty([2, 3, 4])?;
    let flatten = Overload::find("aten::flatten.using_ints")?;
    let outputs = flatten.call(&[(&x).into()], &[("end_dim", Value::Int(1))])?;
    case!("flatten(x, end_dim=1)").equal(&[6, 4][..], outputs[0].sizes());
    case!("flatten(x, 0.5)").refused(
        flatten.call(&[(&x).into(), Value::Float(0.5)], &[]),
        &["start_dim", "0.5", "int"],
    );
    Ok(())
}

#[test]
fn a_fake_tensor_prints_but_cannot_be_read() -> Result<()> {
    let x =
        fake_mode(|| Tensor::empty_with([1 << 20, 1 << 20], DType::F16, Device::Cuda(7), None))?;
    let case = case!("a row of a fake tensor of two terabytes");
    let row = case.ok(x.select(0, 5));
    let expected = "FakeTensor(..., device='cuda:7', size=(1048576,), dtype=torch.float16)";
    case.equal(expected, &row.to_string());
    case.refused(row.get(&[0]), &["fake"]);
    Ok(())
}
