use std::cell::RefCell;
use std::ops::{Add, AddAssign, Mul};

use exercises::case;
use minitorch_kernels::cpu::matmul::loop_order;

#[test]
fn matches_the_product_in_f64() {
    let advice = "The sums now grow in `c` itself, which starts as NaN here. Is it cleared first?";
    crate::check_rung(
        |sizes| case!("[m, n, k] = {sizes:?}").advice(advice),
        loop_order,
    );
}

/// Stands for a number. An element of `b` knows its index, and notes it when it is multiplied.
#[derive(Clone, Copy, Default)]
struct Spy(Option<usize>);

thread_local! {
    static USED: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

impl Mul for Spy {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        USED.with_borrow_mut(|used| used.extend(self.0.or(other.0)));
        Self(None)
    }
}

impl Add for Spy {
    type Output = Self;

    fn add(self, _: Self) -> Self {
        Self(None)
    }
}

impl AddAssign for Spy {
    fn add_assign(&mut self, _: Self) {}
}

#[test]
fn walks_along_the_rows_of_b() {
    let sizes @ [m, n, k] = [19, 50, 21];
    let b: Vec<_> = (0..k * n).map(|index| Spy(Some(index))).collect();
    loop_order(
        sizes,
        &vec![Spy(None); m * k],
        &b,
        &mut vec![Spy(None); m * n],
    );
    let used = USED.take();
    // Looking back a few steps lets an answer take several rows at once.
    let onward = used
        .windows(17)
        .filter(|last| last[..16].iter().any(|at| at.abs_diff(last[16]) == 1));
    case!("the order in which [m, n, k] = {sizes:?} multiplies the elements of `b`")
        .advice(
            "Which of i, j and p moves along a row of `b`? See \"Along the rows\" in chapter 10.",
        )
        .require(
            2 * onward.count() > m * n * k,
            "neighbours in turn, such as b[0], b[1], b[2], b[3], ...",
            used.iter()
                .take(4)
                .map(|index| format!("b[{index}], "))
                .collect::<String>()
                + "...",
        );
}
