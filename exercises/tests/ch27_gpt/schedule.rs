use exercises::case;
use minitorch::gpt::learning_rate;

#[test]
fn warms_up_and_then_decays_to_a_tenth() {
    // At a third, a half and two thirds of the steps, the cosine is 0.5, 0 and -0.5.
    for (step, warm_up_steps, factor) in [
        (0, 1, 1.0),
        (0, 4, 0.25),
        (60, 4, 0.1),
        (30, 4, 0.55),
        (20, 4, 0.775),
        (40, 4, 0.325),
        (20, 42, 0.5 * 0.775),
    ] {
        let case =
            case!("step {step} of 60, with a peak of 3 and {warm_up_steps} steps of warm-up");
        case.close(
            &[3.0 * factor],
            &[learning_rate(3.0, step, warm_up_steps, 60)],
            1e-12,
        );
    }
}
