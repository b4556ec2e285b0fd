use exercises::case;
use minitorch_kernels::cache::size_class;

const MIB: usize = 1 << 20;

#[test]
fn rounds_up_to_the_step() {
    let examples = [
        (0, 0, "0 has no logarithm."),
        (1, 512, "The step is at least 512."),
        (512, 512, "A multiple of the step stays as it is."),
        (5000, 5120, "The power of two is 4096."),
        (8192, 8192, "A multiple of the step stays as it is."),
        (8193, 9216, "Take the power of two below, not above: 8192."),
        (100_000, 106_496, "The power of two is 65536."),
        (20 * MIB + 1, 22 * MIB, "The power of two is 16 MiB."),
        (1000 * MIB + 1, 1002 * MIB, "The step is at most 2 MiB."),
        (
            usize::MAX - 7,
            usize::MAX - 7,
            "Rounding this up would overflow.",
        ),
    ];
    for (nbytes, expected, advice) in examples {
        case!("{nbytes} bytes")
            .advice(advice)
            .equal(expected, size_class(nbytes));
    }
}

#[test]
fn wastes_at_most_an_eighth_in_eight_classes_to_a_doubling() {
    for exponent in 12..=24 {
        let power = 1_usize << exponent;
        let mut classes = Vec::new();
        for nbytes in (power + 1..=2 * power).step_by(power / 64 - 1) {
            let (case, class) = (case!("{nbytes} bytes"), size_class(nbytes));
            case.require(
                (nbytes..=nbytes + nbytes / 8).contains(&class),
                "up to 1/8 more",
                class,
            );
            classes.push(class);
        }
        classes.dedup();
        case!("the number of classes above {power}, up to twice that").equal(8, classes.len());
    }
}
