//! The derivatives of the backward operators of `relu`, `tanh` and `sigmoid`.

use super::*;

#[test]
fn agree_with_finite_differences() {
    let programs: [(&str, Program); 3] = [
        ("threshold_backward at 0.25", |t| {
            t[1].threshold_backward(&t[0], 0.25)
        }),
        ("tanh_backward", |t| Tensor::tanh_backward(&t[0], &t[1])),
        ("sigmoid_backward", |t| {
            Tensor::sigmoid_backward(&t[0], &t[1])
        }),
    ];
    let inputs = [random_leaf(1, &[4]), leaf(&[-0.6, 0.1, 0.4, 0.9], &[4])];
    for (name, program) in programs {
        let case = case!("{name}")
            .advice("Treat `y` as an operand, and differentiate the table's formula.");
        check_derivative(case, program, &inputs);
    }
}

#[test]
fn give_the_activations_second_derivatives() {
    let programs: [(&str, Program); 3] = [
        ("relu", |t| t[0].relu()),
        ("tanh", |t| t[0].tanh()),
        ("sigmoid", |t| t[0].sigmoid()),
    ];
    for (name, program) in programs {
        case!("gradgradcheck of {name}").ok(gradgradcheck(program, &[random_leaf(2, &[3])]));
    }
}
