use super::*;

#[test]
fn are_named_by_position_and_shared_with_the_layers() -> Result<()> {
    let _turn = seeded(0);
    let first = Linear::new(2, 3)?;
    let weight = first.weight.clone();
    let inner = Sequential::new().then(ReLU).then(Linear::new(3, 1)?);
    let parameters = Sequential::new()
        .then(first)
        .then(ReLU)
        .then(inner)
        .named_parameters();
    let case = case!("Linear, ReLU, and a Sequential of ReLU and Linear");
    let names: Vec<_> = parameters.iter().map(|(name, _)| name.as_str()).collect();
    case.equal(vec!["0.weight", "0.bias", "2.1.weight", "2.1.bias"], names);
    case.require(
        parameters[0].1.is(&weight),
        "the layer's own tensor",
        "a copy",
    );
    Ok(())
}

#[test]
fn a_tied_parameter_is_listed_under_each_name() -> Result<()> {
    let tied = leaf(&[1.0], &[1])?;
    let listed = chain(&[&tied; 11]).named_parameters();
    let expected: Vec<_> = (0..11).map(|at| format!("{at}.factor")).collect();
    let names = listed.into_iter().map(|(name, _)| name).collect();
    case!("11 layers that have one and the same parameter").equal(expected, names);
    Ok(())
}
