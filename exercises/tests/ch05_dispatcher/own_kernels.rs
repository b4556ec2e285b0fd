use super::*;

fn divide() -> Arc<Operator> {
    case!("`define_divide`").ok(operators::define_divide(&Dispatcher::default()))
}

#[test]
fn has_the_schema_and_the_two_kernels() {
    let divide = divide();
    let schema = divide.schema();
    let arguments: Vec<_> = schema
        .arguments()
        .iter()
        .map(|it| format!("{} {}", it.kind.ty, it.name))
        .collect();
    let case = case!("{schema}");
    case.equal("hunt::divide", schema.name());
    case.equal("Tensor x, Tensor by", &arguments.join(", "));
    case.equal(1, schema.returns().len());
    let keys = Key::ALL
        .iter()
        .copied()
        .filter(|&key| divide.has_kernel_for(key));
    case!("the keys that have a kernel").equal(vec![Cpu, Meta], keys.collect());
}

#[test]
fn computes_on_the_cpu() -> Result<()> {
    let x = Tensor::from_slice(&[1_f32, -2., 3., 6., 0., 10.], &[2, 3])?.t()?;
    let by = Tensor::from_slice(&[4_f32], &[])?;
    let case = case!("{x} divided by 4");
    let outputs = case.ok(divide().call(&[(&x).into(), (&by).into()]));
    case.equal(&Layout::contiguous(&[3, 2])?, outputs[0].layout());
    case.equal(
        vec![0.25_f32, 1.5, -0.5, 0., 0.75, 2.5],
        case.ok(outputs[0].to_vec()),
    );
    Ok(())
}

#[test]
fn only_shapes_the_result_on_meta() -> Result<()> {
    let x = Tensor::empty_with([2, 3], None, Device::Meta, None)?.t()?;
    let by = Tensor::empty_with((), None, Device::Meta, None)?;
    let case = case!("a transposed meta tensor").advice(
        "A Meta kernel gives a new tensor with the layout that the CPU's kernel would give.",
    );
    let y = &case.ok(divide().call(&[(&x).into(), (&by).into()]))[0];
    case.equal(&Layout::contiguous(&[3, 2])?, y.layout());
    case.equal((DType::F32, Device::Meta), (y.dtype(), y.device()));
    Ok(())
}
