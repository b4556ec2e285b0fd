use super::*;

#[test]
fn lets_only_a_0d_cpu_tensor_differ() -> Result<()> {
    let cpu = ("a CPU vector", &Tensor::empty([1])?);
    let number = ("a 0-d CPU tensor", &Tensor::empty(())?);
    let meta_vector = ("a meta vector", &meta(&[1], DType::F32));
    let meta_point = ("a 0-d meta tensor", &meta(&[], DType::F32));
    for (operands, expected) in [
        (&[cpu, cpu][..], Some(Device::Cpu)),
        (&[], Some(Device::Cpu)),
        (&[meta_vector, number, meta_point], Some(Device::Meta)),
        (&[number, number], Some(Device::Cpu)),
        (&[meta_vector, number], Some(Device::Meta)),
        (&[number, meta_point], Some(Device::Meta)),
        (&[cpu, meta_vector], None),
        (&[meta_point, cpu], None),
        (&[number, cpu, cpu, meta_vector], None),
    ] {
        let (names, tensors): (Vec<_>, Vec<_>) = operands.iter().copied().unzip();
        let case = case!("{}", names.join(", "));
        match expected {
            Some(device) => case.equal(device, case.ok(common_device(&tensors))),
            None => drop(case.refused(common_device(&tensors), &["cpu", "meta"])),
        }
    }
    Ok(())
}
