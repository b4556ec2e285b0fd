use super::*;

#[test]
fn allocates_the_output_and_has_one_loop() {
    let target = Target {
        dtype: DType::I8,
        ..target(None)
    };
    for (shared, inputs, expected) in [
        (
            layout(&[2, 3], &[1, 2]),
            2,
            loops(&[6], &[&[1], &[1], &[1]]),
        ),
        (layout(&[], &[]), 1, loops(&[1], &[&[1], &[1]])),
        (layout(&[0], &[1]), 1, loops(&[0], &[&[1], &[1]])),
    ] {
        let case = case!("an int8 result on meta, from {inputs} inputs with {shared:?}");
        let (output, got) = case.ok(target.plan_flat(shared.clone(), inputs));
        case.equal(&shared, output.layout());
        case.equal((DType::I8, Device::Meta), (output.dtype(), output.device()));
        let lacks_one = got.strides.len() == inputs;
        let advice = if lacks_one {
            "The output needs strides too."
        } else {
            ""
        };
        case.advice(advice).equal(expected, got);
    }
}

#[test]
fn takes_a_given_output_if_it_fits() {
    let vector = layout(&[3], &[1]);
    let wide = meta(&[3], DType::F64);
    let case = case!("a float32 result and a float64 `out`");
    let (output, got) = case.ok(target(Some(&wide)).plan_flat(vector.clone(), 1));
    case.require(output.is(&wide), "another handle to `out`", "a new tensor");
    case.equal(loops(&[3], &[&[1], &[1]]), got);

    case!("a float32 result and an int32 `out`")
        .advice("A given output must pass `check_fits`.")
        .refused(
            target(Some(&meta(&[3], DType::I32))).plan_flat(vector, 1),
            &["int32"],
        );
}
