//! The project: `einsum`. The tests are named in the order to work in.

mod definition;
mod interface;
mod my_einsum;
mod watch;

use exercises::{case, random_f64};
use minitorch::Tensor;

const EINSUM: interface::Einsum = my_einsum::einsum;

fn operands(sizes: &[&[usize]]) -> (Vec<Vec<f64>>, Vec<Tensor>) {
    let mut data = Vec::new();
    let mut tensors = Vec::new();
    for (seed, sizes) in (1..).zip(sizes) {
        let values = random_f64(seed, sizes.iter().product());
        tensors.push(Tensor::from_slice(&values, sizes).unwrap());
        data.push(values);
    }
    (data, tensors)
}

/// Checks `equation`, which means the same as `spelled_out`.
fn check_as(equation: &str, spelled_out: &str, sizes: &[&[usize]], advice: &str) {
    let (data, tensors) = operands(sizes);
    let (expected_sizes, expected) = definition::evaluate(spelled_out, sizes, &data);
    let case = case!("{equation:?} on the sizes {sizes:?}").advice(advice);
    let got = case.ok(EINSUM(equation, &tensors));
    case.equal(&expected_sizes[..], got.sizes());
    case.close(&expected, &case.ok(got.to_vec::<f64>()), 1e-12);
}

fn check(equation: &str, sizes: &[&[usize]], advice: &str) {
    check_as(equation, equation, sizes, advice);
}

#[test]
fn step_1_one_operand() {
    let advice =
        "Sum over the letters that the result lacks, if any, and put the rest in its order.";
    check("ij->ij", &[&[2, 3]], advice);
    check("ijk->kij", &[&[2, 3, 4]], advice);
    check("ijk->ki", &[&[2, 3, 4]], advice);
    check("ij->", &[&[2, 3]], advice);
    check("->", &[&[]], advice);
    check_as(" i j -> j ", "ij->j", &[&[2, 3]], "Spaces are ignored.");
}

#[test]
fn step_2_two_operands() {
    let advice = "Sort the letters into four groups. A group has one order, in both operands.";
    check("ij,jk->ik", &[&[2, 3], &[3, 4]], advice);
    check("i,i->", &[&[5], &[5]], advice);
    check("i,j->ji", &[&[2], &[3]], advice);
    check(",i->i", &[&[], &[3]], advice);
    check("ij,ji->ij", &[&[2, 3], &[3, 2]], advice);
    check("ijk,kjl->li", &[&[2, 3, 4], &[4, 3, 5]], advice);
    check("bhqd,hkbd->bqhk", &[&[2, 3, 4, 5], &[3, 7, 2, 5]], advice);
    check("ijx,ykj->ki", &[&[2, 3, 4], &[5, 6, 3]], advice);
    check("ij,jk->ik", &[&[2, 0], &[0, 4]], "A sum of no terms is 0.");
    check("ij,jk->ik", &[&[0, 3], &[3, 4]], "A size may be 0.");
}

#[test]
fn step_3_more_operands() {
    let advice = "A letter cannot be summed while a later operand has it.";
    check("ij,jk,kl->il", &[&[2, 3], &[3, 4], &[4, 5]], advice);
    check("i,i,i->", &[&[5], &[5], &[5]], advice);
    check("bi,oij,bj->bo", &[&[2, 3], &[4, 3, 5], &[2, 5]], advice);
    check("ij,k,l,jl->ki", &[&[2, 3], &[4], &[5], &[3, 5]], advice);
}

#[test]
fn step_4_an_implicit_result() {
    let advice = "The result has the letters that appear once, in ASCII order.";
    check_as("ij,jk", "ij,jk->ik", &[&[2, 3], &[3, 4]], advice);
    check_as("ba", "ba->ab", &[&[2, 3]], advice);
    check_as("aj,jB", "aj,jB->Ba", &[&[2, 3], &[3, 4]], advice);
    check_as("i,i,ij", "i,i,ij->j", &[&[2], &[2], &[2, 3]], advice);
}

#[test]
fn step_5_diagonals() {
    let advice = "`diagonal_with` removes two dimensions, and adds one at the end.";
    check("ii->i", &[&[3, 3]], advice);
    check_as("ii", "ii->", &[&[3, 3]], advice);
    check("iji->ij", &[&[3, 2, 3]], advice);
    check("ijiji->ji", &[&[3, 2, 3, 2, 3]], advice);
    check("iij,jkk->ik", &[&[2, 2, 3], &[3, 4, 4]], advice);
}

#[test]
fn step_6_broadcasting() {
    let advice = "A size of 1 matches any size, in either operand, even where it is summed.";
    check("ij,ij->ij", &[&[2, 1], &[1, 3]], advice);
    check("ij,jk->ik", &[&[2, 1], &[3, 4]], advice);
    check("bij,bjk->bik", &[&[5, 1, 3], &[1, 3, 4]], advice);
    check("i,i->i", &[&[1], &[0]], advice);
}

#[test]
fn step_7_ellipses() {
    let advice = "The dimensions of `...` are lined up from the right.";
    check_as("...i->i...", "xyi->ixy", &[&[2, 3, 4]], advice);
    check_as("i...->...", "i->", &[&[3]], advice);
    check_as("j...i", "jxi->xij", &[&[2, 3, 4]], advice);
    check_as("i...->i", "ixy->i", &[&[2, 3, 4]], advice);
    check_as(
        "...ij,...jk",
        "xyij,yjk->xyik",
        &[&[6, 5, 2, 3], &[5, 3, 4]],
        advice,
    );
    check_as(
        "i...,...i->...",
        "ixy,yi->xy",
        &[&[2, 3, 1], &[4, 2]],
        advice,
    );
}

#[test]
fn step_8_errors() {
    let refusals: [(&str, &[&[usize]], &str); 12] = [
        ("", &[], "There is no operand."),
        ("i,j", &[&[2]], "There are more terms than operands."),
        ("i", &[&[2], &[2]], "There are more operands than terms."),
        ("i1", &[&[2, 3]], "A digit is not a letter."),
        ("i..", &[&[2, 3]], "An ellipsis has three dots."),
        ("...i...", &[&[2, 3]], "A term has at most one ellipsis."),
        ("i", &[&[2, 1]], "A dimension has no letter."),
        ("ij...", &[&[2]], "A letter has no dimension."),
        (
            "ij,kl->ii",
            &[&[2, 3], &[4, 5]],
            "The result repeats a letter.",
        ),
        ("i->j", &[&[2]], "The result's letter is in no operand."),
        (
            "ij,ij->",
            &[&[2, 3], &[3, 2]],
            "Check each letter's size, before dimensions are merged.",
        ),
        ("ii", &[&[1, 3]], "Nothing is broadcast within one operand."),
    ];
    for (equation, sizes, advice) in refusals {
        let result = EINSUM(equation, &operands(sizes).1);
        case!("{equation:?} on the sizes {sizes:?}")
            .advice(advice)
            .refused(result.map(|tensor| tensor.sizes().to_vec()), &[]);
    }
}

#[test]
fn step_9_cost() {
    // No operand, result or necessary intermediate below has more elements than this.
    const MOST: usize = 23 * 29;
    let equations: [(&str, &[&[usize]], usize); 4] = [
        ("ij,jk->ik", &[&[19, 23], &[23, 29]], 1),
        ("bij,bkj->bki", &[&[3, 11, 13], &[3, 17, 13]], 1),
        ("ij,jk,kl->il", &[&[19, 23], &[23, 29], &[29, 17]], 2),
        ("ij,kl->ik", &[&[19, 23], &[29, 17]], 0),
    ];
    for (equation, sizes, products) in equations {
        let (_, tensors) = operands(sizes);
        let (result, cost) = watch::watch(|| EINSUM(equation, &tensors));
        let case = || case!("the cost of {equation:?} on the sizes {sizes:?}");
        case().ok(result);
        let largest = cost.largest_bytes / size_of::<f64>();
        case()
            .advice(
                "Sum over each letter as early as you can, and never multiply everything first.",
            )
            .require(
                largest <= MOST,
                format!("no tensor above {MOST} elements"),
                format!("one of {largest}"),
            );
        case()
            .advice("A sum over a letter that two operands share is a matrix product.")
            .require(
                cost.products >= products,
                format!("{products} calls of `bmm`"),
                cost.products,
            );
    }
}
