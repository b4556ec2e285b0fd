use super::*;

#[test]
fn counts_from_either_end() {
    for rank in [3, 1, 4] {
        for expected in 0..rank {
            for dim in [expected as i64, expected as i64 - rank as i64] {
                let case = case!("wrap_dim({dim}, {rank})");
                case.equal(expected, case.ok(wrap_dim(dim, rank)));
            }
        }
    }
}

#[test]
fn accepts_two_dimensions_of_a_0d_tensor() {
    for dim in [0, -1] {
        let case = case!("wrap_dim({dim}, 0)").advice("A rank of 0 accepts what a rank of 1 does.");
        case.equal(0, case.ok(wrap_dim(dim, 0)));
    }
}

#[test]
fn refuses_the_rest() {
    for (dim, rank) in [(3, 3), (-4, 3), (7, 3), (1, 0), (-2, 0), (i64::MIN, 3)] {
        let words = format!("dimension {dim} is out of range for a {rank}-d");
        case!("wrap_dim({dim}, {rank})")
            .advice("Check both ends of the range, and report the arguments as they were given.")
            .refused(wrap_dim(dim, rank), &[&words]);
    }
}
