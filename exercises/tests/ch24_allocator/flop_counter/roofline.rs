//! The bytes that each call moves, and the time that they imply.

use exercises::case;
use minitorch::{DType, Result, Tensor};

use super::interface::{Body, Cost, Estimate, Machine};
use super::my_counter::new_counter;
use super::{mm, random};

fn bytes_of(body: Body) -> Result<Vec<u64>> {
    let counter = new_counter();
    counter.count(body)?;
    Ok(counter.calls("").iter().map(|cost| cost.bytes).collect())
}

#[test]
fn calls_are_listed_in_order() {
    let case = case!("a [1, 3] by [3, 5] product in a section, `exp` of [7], and [1, 2] by [2, 5]");
    let counter = new_counter();
    counter.set_formula("aten::exp", |_, _| 0);
    case.ok(counter.count(&mut || {
        counter.section("first", &mut || mm(3))?;
        random(&[7]).exp()?;
        mm(2)
    }));
    let cost = |operator: &str, flops, elements: u64| Cost {
        operator: operator.to_owned(),
        flops,
        bytes: 4 * elements,
    };
    let expected = [
        cost("aten::mm", 30, 3 + 15 + 5),
        cost("aten::exp", 0, 7 + 7),
        cost("aten::mm", 20, 2 + 10 + 5),
    ];
    case.equal(&expected[..], &counter.calls(""));
    case.equal(&expected[..1], &counter.calls("first"));
    case.equal(&expected[..0], &counter.calls("unknown"));
}

#[test]
fn each_element_is_read_once() -> Result<()> {
    let x = random(&[3, 3]);
    let wide = x.to_dtype(DType::F64)?;
    let tall = random(&[6, 3]);
    let halves = [tall.narrow(0, 0, 3)?, tall.narrow(0, 3, 3)?];
    let repeated = random(&[1, 3]).expand([7, 3])?;
    let products: [(&str, &Tensor, &Tensor, u64); 5] = [
        ("two [3, 3] matrices", &x, &random(&[3, 3]), 4 * 27),
        ("a [3, 3] matrix and itself", &x, &x, 4 * 18),
        ("a float64 [3, 3] matrix and itself", &wide, &wide, 8 * 18),
        ("two halves of a [6, 3]", &halves[0], &halves[1], 4 * 27),
        (
            "a row expanded to [7, 3], and a [3, 3]",
            &repeated,
            &x,
            4 * 33,
        ),
    ];
    for (what, a, b, expected) in products {
        let case = case!("the bytes of the product of {what}");
        case.equal(vec![expected], case.ok(bytes_of(&mut || a.mm(b).map(drop))));
    }
    Ok(())
}

#[test]
fn each_call_has_its_own_limit() {
    let counter = new_counter();
    let mut products = || {
        random(&[8, 8]).mm(&random(&[8, 8]))?;
        counter.section("thin", &mut || mm(3))
    };
    counter.count(&mut products).unwrap();
    // The square product has 1,024 FLOPs and 768 bytes, and the thin one 30 FLOPs and 92 bytes.
    for (path, flops_per_second, bytes_per_second, compute_bound, memory_bound) in [
        ("", 2.0, 4.0, 512.0, 23.0),
        ("", 8.0, 4.0, 0.0, 215.0),
        ("thin", 2.0, 4.0, 0.0, 23.0),
        ("thin", 30.0, 92.0, 1.0, 0.0),
    ] {
        let machine = Machine {
            flops_per_second,
            bytes_per_second,
        };
        let expected = Estimate {
            compute_bound,
            memory_bound,
        };
        case!("[8, 8] by [8, 8], and [1, 3] by [3, 5] in `thin`: the path {path:?} on {machine:?}")
            .equal(expected, counter.estimate(path, machine));
    }
}
