use super::*;

#[test]
fn each_parameter_is_listed_once() -> Result<()> {
    let a = leaf(&[1.0], &[1])?;
    let twin = leaf(&[1.0], &[1])?;
    let b = leaf(&[2.0], &[1])?;
    for (text, layers, expected) in [
        ("a, b", vec![&a, &b], vec![&a, &b]),
        ("a, a", vec![&a, &a], vec![&a]),
        ("a, b, a", vec![&a, &b, &a], vec![&a, &b]),
        (
            "a, and another with equal elements",
            vec![&a, &twin],
            vec![&a, &twin],
        ),
    ] {
        let case = case!("layers with the parameters {text}");
        let got = chain(&layers).parameters();
        case.equal(
            format!("{} parameters", expected.len()),
            format!("{} parameters", got.len()),
        );
        let same = expected.iter().zip(&got).all(|(a, b)| a.is(b));
        case.require(
            same,
            "the layers' own tensors, in order of first use",
            "others",
        );
    }
    Ok(())
}
