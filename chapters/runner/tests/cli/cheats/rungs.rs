//! The ladder of matrix products, on the real course.

use super::Class;
use crate::bench::NAIVE;
use crate::sandbox::Sandbox;

const TILES: &str = "kernels/src/cpu/matmul/register_tiles.rs";
const START: &str = "// exercise: cpu-gemm/naive\n";

#[test]
#[ignore = "it builds the kernels with optimisation"]
fn each_rung_earns_its_own_points_and_no_other_rungs() {
    // The thresholds are wide, so that a busy machine does not fail this test.
    let assignment = "exercises = { 'cpu-gemm/naive' = 1, 'cpu-gemm/register-tile' = 2, 'cpu-gemm/cache-blocks' = 4 }\n\
        problems = { 'cpu-gemm/naive' = 8, 'cpu-gemm/register-tile' = 16, 'cpu-gemm/cache-blocks' = 32 }\n\
        speed = { full_marks_within = 5, no_marks_beyond = 10 }";
    let mut class = Class::new(Sandbox::on_the_real_course(), assignment);
    let call = format!("{START}if true {{ return super::loop_order([m, n, k], a, b, c); }}\n");
    class.with_edits(
        "calls",
        &[[NAIVE, START, &call]],
        ["graded 54", "may not use `loop_order`"],
    );
    let wrong = [
        TILES,
        "b_vectors[v], sums[i][v])",
        "b_vectors[v], zeros[v])",
    ];
    class.with_edits(
        "wrong-tile",
        &[wrong],
        ["graded 45", "because of another exercise"],
    );
    class.grade("", 20);
    class.check_verdicts();
}
