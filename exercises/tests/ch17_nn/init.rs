use super::*;

#[test]
fn draws_pytorch_s_numbers() {
    let _turn = seeded(0);
    let case = case!("Linear::new(3, 2) after manual_seed(0)")
        .advice("Draw the weight, [outputs, inputs], before the bias, and with the same bound.");
    let parameters = case.ok(Linear::new(3, 2)).named_parameters();
    let sizes: Vec<_> = parameters
        .iter()
        .map(|(_, parameter)| parameter.sizes())
        .collect();
    case.equal(vec![&[2, 3][..], &[2]], sizes);
    for (name, parameter) in &parameters {
        case.close(
            &recorded!("ch17").at(name).numbers(),
            &numbers(parameter),
            1e-6,
        );
        case.require(
            parameter.is_leaf() && parameter.requires_grad(),
            format!("a {name} that is a leaf and requires grad"),
            parameter,
        );
    }
    let case = case!("the bias of Linear::new(0, 2)");
    case.equal(
        vec![0.0; 2],
        numbers(&case.ok(Linear::new(0, 2)).named_parameters()[1].1),
    );
}

#[test]
fn the_bound_shrinks_with_the_root_of_the_inputs() {
    let _turn = seeded(0);
    for (inputs, bound) in [(1, 1.0), (25, 0.2)] {
        for (name, parameter) in case!("{inputs} inputs")
            .ok(Linear::new(inputs, 301))
            .named_parameters()
        {
            let largest = numbers(&parameter).into_iter().fold(0.0, f64::max);
            case!("the {name} of Linear::new({inputs}, 301)").require(
                (0.9 * bound..=bound).contains(&largest),
                format!("a largest element just below {bound}"),
                largest,
            );
        }
    }
}
