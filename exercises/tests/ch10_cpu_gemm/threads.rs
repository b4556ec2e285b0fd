use exercises::case;
use minitorch_kernels::cpu::matmul::{MIN_WORK, Product, View, split};

const WIDTH: usize = 16;

/// Returns each part's `[m, n, k]`, having checked that the parts cover `c`.
fn parts(sizes @ [m, n, k]: [usize; 3], threads: usize) -> Vec<[usize; 3]> {
    // Nothing is multiplied here, so one number can stand for a whole factor.
    let factor = |rows, columns| View {
        data: &[0.0_f32],
        rows,
        columns,
        row_stride: 0,
        column_stride: 0,
    };
    let mut c = vec![0.0; m * n];
    let product = Product {
        a: factor(m, k),
        b: factor(k, n),
        c: c.chunks_mut(n).collect(),
        accumulate: false,
    };
    let parts: Vec<_> = split(product, threads, WIDTH)
        .iter()
        .map(Product::sizes)
        .collect();
    case!("the elements of c in all parts of {sizes:?}, for {threads} threads")
        .equal(m * n, parts.iter().map(|[m, n, _]| m * n).sum());
    parts
}

#[test]
fn every_thread_gets_about_the_same() {
    for sizes @ [m, n, _] in [
        [64, 64, MIN_WORK],
        [500, 10, MIN_WORK],
        [1, 1000, MIN_WORK],
        [97, 150, MIN_WORK],
    ] {
        for threads in [2, 3, 4, 7] {
            let parts = parts(sizes, threads);
            let case =
                case!("{sizes:?} for {threads} threads").advice("See \"Threads\" in chapter 10.");
            case.require(
                parts.len() == threads,
                format!("{threads} parts"),
                format!("{parts:?}"),
            );
            let even = parts
                .iter()
                .all(|[rows, columns, _]| rows * columns * threads <= m * n * 3 / 2);
            case.require(
                even,
                "no part above 1.5 times its fair share",
                format!("{parts:?}"),
            );
            let ragged = parts
                .iter()
                .any(|&[_, columns, _]| ![0, n % WIDTH].contains(&(columns % WIDTH)));
            case.require(
                !ragged,
                format!("cuts at multiples of {WIDTH} columns"),
                format!("{parts:?}"),
            );
        }
    }
}

#[test]
fn prefers_to_cut_columns() {
    case!("[64, 64, {MIN_WORK}] for 2 threads")
        .advice("Two parts above one another would both pack all of `b`.")
        .equal(vec![[64, 32, MIN_WORK]; 2], parts([64, 64, MIN_WORK], 2));
    let rows: Vec<_> = parts([64, 1008, MIN_WORK], 2)
        .iter()
        .map(|[rows, ..]| *rows)
        .collect();
    case!("the rows of each part of [64, 1008, {MIN_WORK}], for 2 threads")
        .advice("496 columns beside 512 is about even.")
        .equal(vec![64; 2], rows);
}

#[test]
fn small_products_get_fewer_threads() {
    let k = MIN_WORK / (64 * 64);
    for (sizes, expected) in [
        ([8, 8, 8], 1),
        ([64, 64, 2 * k - 1], 1),
        ([64, 64, 2 * k], 2),
        ([1, 3, 9 * MIN_WORK], 1),
        ([1, WIDTH, 9 * MIN_WORK], 1),
    ] {
        case!("the number of parts of {sizes:?}, for 8 threads")
            .advice("A part needs MIN_WORK multiplications, and columns are cut only at multiples of `width`.")
            .equal(expected, parts(sizes, 8).len());
    }
}
