//! The derivatives of `flip`, `cumsum`, `gather` and `index`.

use super::*;

#[test]
fn agree_with_finite_differences() {
    let repeats = "An element that is read twice gets the sum of two gradients.";
    let programs: [(&str, Program, &str); 6] = [
        ("x.flip([1])", |t| t[0].flip([1]), ""),
        ("x.flip([0, -1])", |t| t[0].flip([0, -1]), ""),
        (
            "x.cumsum(0)",
            |t| t[0].cumsum(0),
            "Which outputs does the first element reach?",
        ),
        (
            "x.cumsum(-1)",
            |t| t[0].cumsum(-1),
            "Which outputs does the first element reach?",
        ),
        (
            "x.gather(1, [[4, 0], [2, 2]])",
            |t| t[0].gather(1, &indices(&[4, 0, 2, 2], &[2, 2])),
            repeats,
        ),
        (
            "x[[2, 0, 2], [1, 4, 1]]",
            |t| t[0].index(&[indices(&[2, 0, 2], &[3]), indices(&[1, 4, 1], &[3])]),
            repeats,
        ),
    ];
    for (name, program, advice) in programs {
        let case = case!("{name}, of sizes [3, 5]").advice(advice);
        check_derivative(case, program, &[random_leaf(1, &[3, 5])]);
    }
}

#[test]
fn save_the_index_and_not_the_operand() -> Result<()> {
    let x = random_leaf(2, &[3]);
    let index = indices(&[2], &[1]);
    for (name, y) in [
        ("gather", x.gather(0, &index)?),
        ("index", x.index(std::slice::from_ref(&index))?),
    ] {
        let case = case!("{name}, with its operand overwritten afterwards");
        no_grad(|| x.fill_(0))?;
        case.ok(y.backward_with(None, Graph::Retain));
    }
    let y = x.gather(0, &index)?;
    index.fill_(0)?;
    case!("gather, with its index overwritten afterwards")
        .advice("Save the index. A clone in the closure is never checked.")
        .refused(y.backward(), &["written to"]);
    Ok(())
}
