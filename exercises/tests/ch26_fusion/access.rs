use exercises::case;
use minitorch_kernels::cuda::codegen::access;

use super::cpp::tokens;

#[track_caller]
fn check(strides: &[usize], lanes: usize, [how, place]: [&str; 2], advice: &str) {
    let case = case!("the pointer in2, with strides {strides:?} and {lanes} lanes").advice(advice);
    let got = access("in2", strides, lanes);
    case.require(
        (how, tokens(place)) == (got.0, tokens(&got.1)),
        format!("{:?}", (how, place)),
        format!("{got:?}"),
    );
}

#[test]
fn adds_a_term_for_each_dimension() {
    check(
        &[1],
        4,
        ["together", "in2 + d0"],
        "A stride of 1 needs no product.",
    );
    check(
        &[1, 8, 40],
        4,
        ["together", "in2 + d0 + d1 * 8 + d2 * 40"],
        "",
    );
}

#[test]
fn leaves_out_a_broadcast_dimension() {
    let advice = "A stride of 0 adds nothing, but the later dimensions keep their numbers.";
    check(&[1, 0, 12], 2, ["together", "in2 + d0 + d2 * 12"], advice);
    check(&[0, 1], 4, ["each", "in2 + d1, 0"], advice);
}

#[test]
fn moves_other_operands_one_by_one() {
    let advice = "Ask `moves_together`. The other function also takes the stride of dimension 0.";
    check(&[7, 1], 4, ["each", "in2 + d0 * 7 + d1, 7"], advice);
    check(&[1, 6], 4, ["each", "in2 + d0 + d1 * 6, 1"], advice);
    check(&[1], 1, ["each", "in2 + d0, 1"], advice);
}
