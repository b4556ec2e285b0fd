//! Chapter 4: views.

#[path = "support/layouts.rs"]
mod layouts;

use exercises::{case, recorded, small_shapes};
use layouts::{positions, small_layouts};
use minitorch::layout::*;
use minitorch::{ErrorKind, Tensor};

fn layout(sizes: &[usize], strides: &[usize], offset: usize) -> Layout {
    Layout::new(sizes, strides, offset).unwrap()
}

fn block() -> Layout {
    layout(&[2, 3, 4], &[50, 10, 2], 7)
}

mod transpose {
    use super::*;

    #[test]
    fn swaps_sizes_and_strides() {
        let outer = layout(&[4, 3, 2], &[2, 10, 50], 7);
        let inner = layout(&[2, 4, 3], &[50, 2, 10], 7);
        for (a, b, expected) in [
            (0, 2, &outer),
            (2, 1, &inner),
            (-1, -2, &inner),
            (1, -2, &block()),
        ] {
            let case = case!("transpose({a}, {b}) of {:?}", block())
                .advice("A stride belongs to its dimension, and moves with its size.");
            case.equal(expected, &case.ok(block().transpose(a, b)));
        }
    }

    #[test]
    fn leaves_a_0d_layout_alone() {
        let case =
            case!("transpose(0, -1) with no dimensions").advice("Is there anything to swap?");
        case.equal(
            layout(&[], &[], 3),
            case.ok(layout(&[], &[], 3).transpose(0, -1)),
        );
    }

    #[test]
    fn refuses_a_dimension_out_of_range() {
        for (a, b) in [(0, 3), (-4, 0), (3, 3)] {
            let case = case!("transpose({a}, {b}) of {:?}", block());
            case.equal(
                ErrorKind::Index,
                case.refused(block().transpose(a, b), &[]).kind(),
            );
        }
        case!("transpose(0, 1) with no dimensions")
            .advice("Let `wrap_dim` check both dimensions first.")
            .refused(layout(&[], &[], 3).transpose(0, 1), &[]);
    }
}

mod permute {
    use super::*;

    #[test]
    fn takes_each_dimension_from_where_dims_says() {
        let rolled = layout(&[4, 2, 3], &[2, 50, 10], 7);
        for (dims, expected) in [
            ([0, 1, 2], &block()),
            ([2, 0, 1], &rolled),
            ([-1, -3, 1], &rolled),
        ] {
            let case = case!("permute({dims:?}) of {:?}", block())
                .advice("`dims[i]` says where dimension i comes from, not where it goes.");
            case.equal(expected, &case.ok(block().permute(&dims)));
        }
    }

    #[test]
    fn refuses_what_is_not_an_order() {
        for dims in [&[0, 1][..], &[0, 1, 1], &[0, 2, -1], &[0, 1, 2, 0]] {
            let case = case!("permute({dims:?}) of three dimensions");
            let error = case
                .clone()
                .advice("Count the dimensions, and look for repeats once none is negative.")
                .refused(block().permute(dims), &[&format!("{dims:?}")]);
            case.advice("This is the error's kind.")
                .equal(ErrorKind::Runtime, error.kind());
        }
        case!("permute([0, 1, 3]) of three dimensions")
            .refused(block().permute(&[0, 1, 3]), &["3"]);
    }
}

mod slice {
    use super::*;

    #[test]
    fn agrees_with_pytorch() {
        let base = layout(&[3, 5], &[20, 2], 7);
        for pytorch in recorded!("ch04").at("slices").items() {
            let [start, end, step] = [0, 1, 2].map(|i| pytorch.at(0).at(i).number() as i64);
            let offset = pytorch.at(3).number() as usize;
            let expected = layout(&pytorch.at(1).sizes(), &pytorch.at(2).sizes(), offset);
            let case = case!("[:, {start}:{end}:{step}] of {base:?}").advice(if step > 1 {
                "A last, partial step still takes an element. The offset moves by the old stride."
            } else {
                "Resolve negative bounds, then clamp both to 0..=size."
            });
            case.equal(expected, case.ok(base.slice(1, start, end, step)));
        }
    }

    #[test]
    fn takes_the_widest_bounds() {
        let case = case!("slice(0, i64::MIN, i64::MAX, 1) of {:?}", block());
        case.equal(block(), case.ok(block().slice(0, i64::MIN, i64::MAX, 1)));
    }
}

mod broadcast {
    use super::*;

    #[test]
    fn agrees_with_pytorch() {
        for pytorch in recorded!("ch04").at("broadcasts").items() {
            let (a, b) = (pytorch.at(0).sizes(), pytorch.at(1).sizes());
            let case = case!("{a:?} with {b:?}").advice(if a.contains(&0) || b.contains(&0) {
                "A 1 takes the other size. Is that always the larger one?"
            } else {
                "Line the sizes up at their last dimensions."
            });
            let got = broadcast_sizes(&a, &b);
            match pytorch.at(2).or_error() {
                Some(expected) => case.equal(expected.sizes(), case.ok(got).to_vec()),
                None => drop(case.refused(got, &[&format!("{a:?}"), &format!("{b:?}")])),
            }
        }
    }
}

mod expand {
    use super::*;

    #[test]
    fn repeats_with_a_stride_of_zero() {
        let column = layout(&[2, 1], &[7, 3], 4);
        for (sizes, expected) in [
            (&[2, 1][..], &[4, 11][..]),
            (&[2, 3], &[4, 4, 4, 11, 11, 11]),
            (&[3, 2, 1], &[4, 11, 4, 11, 4, 11]),
            (&[2, 1, 2, 2], &[4, 4, 11, 11, 4, 4, 11, 11]),
            (&[2, 0], &[]),
        ] {
            let case = case!("the positions of {column:?} expanded to {sizes:?}")
                .advice("Line the dimensions up at the last one, and keep the offset.");
            let view = case.ok(column.expand(sizes));
            case.equal(sizes, view.sizes());
            case.equal(expected, &positions(&view));
        }
        case!("the strides of {column:?} expanded to [2, 1]")
            .advice("A dimension whose size stays the same keeps its stride, even at size 1.")
            .equal(column.strides(), column.expand(&[2, 1]).unwrap().strides());
        let case = case!("the positions of a 0-d layout at offset 9 expanded to [1, 2]");
        case.equal(
            vec![9, 9],
            positions(&case.ok(layout(&[], &[], 9).expand(&[1, 2]))),
        );
    }

    #[test]
    fn refuses_to_change_any_other_size() {
        for sizes in [&[4, 1][..], &[1, 1], &[0, 1], &[2], &[2, 1, 3]] {
            case!("sizes [2, 1] expanded to {sizes:?}")
                .advice("Only a size of 1 may change, and no dimension may go.")
                .refused(
                    layout(&[2, 1], &[1, 1], 0).expand(sizes),
                    &[&format!("{sizes:?}")],
                );
        }
    }
}

mod view {
    use super::*;

    /// If any strides serve, they are the distances from the first element to its neighbours.
    fn has_view(old: &[usize], sizes: &[usize]) -> bool {
        let stride = |dim: usize| match sizes[dim] {
            1 => Some(0),
            _ => old[sizes[dim + 1..].iter().product::<usize>()].checked_sub(old[0]),
        };
        let strides: Option<Vec<_>> = (0..sizes.len()).map(stride).collect();
        strides.is_some_and(|strides| positions(&layout(sizes, &strides, old[0])) == old)
    }

    #[test]
    fn exists_exactly_when_some_strides_visit_the_same_positions() {
        let shapes = small_shapes(3, &[1, 2, 3, 4, 6, 8, 12]);
        let shapes: Vec<_> = shapes
            .iter()
            .map(|s| (s.iter().product::<usize>(), s))
            .collect();
        for old in small_layouts(&[2, 3, 4, 1], &[1, 2, 6, 0]) {
            let visited = positions(&old);
            for (_, sizes) in shapes.iter().filter(|(numel, _)| *numel == visited.len()) {
                let signed: Vec<_> = sizes.iter().map(|&size| size as i64).collect();
                let case = case!("view({sizes:?}) of {old:?}");
                match (has_view(&visited, sizes), old.view(&signed)) {
                    (true, Ok(Some(new))) if positions(&new) == visited => {}
                    (false, Ok(None)) => {}
                    (true, got) => case
                        .advice(if old.sizes().contains(&1) {
                            "An old dimension of size 1 never breaks a run, whatever its stride."
                        } else {
                            "Merge the old dimensions into runs, then split those from the right."
                        })
                        .fail(
                            format!("a layout that visits {visited:?}"),
                            format!("{got:?}"),
                        ),
                    (false, got) => case
                        .advice("A new dimension cannot cross from one run into the next.")
                        .fail(
                            format!("None: no strides visit {visited:?}"),
                            format!("{got:?}"),
                        ),
                }
            }
        }
    }
}

mod overlap {
    use super::*;

    #[test]
    fn follows_the_rules_in_order() {
        let run = |start, len| layout(&[len], &[1], start);
        let every_other = |start| layout(&[3], &[2], start);
        let (rows, columns) = (layout(&[2, 2], &[2, 1], 0), layout(&[2, 2], &[1, 2], 0));
        for (a, b, expected, advice) in [
            (run(0, 3), run(5, 3), Overlap::None, "Compare the spans."),
            (
                run(0, 3),
                run(3, 3),
                Overlap::None,
                "A span does not include its end.",
            ),
            (
                run(0, 0),
                run(0, 0),
                Overlap::None,
                "With no elements nothing is shared.",
            ),
            (
                run(0, 5),
                run(2, 0),
                Overlap::None,
                "With no elements nothing is shared.",
            ),
            (
                every_other(0),
                every_other(5),
                Overlap::None,
                "Spans that do not meet settle it.",
            ),
            (
                run(1, 3),
                run(1, 3),
                Overlap::Full,
                "These are the same view.",
            ),
            (
                every_other(0),
                every_other(0),
                Overlap::Full,
                "Equal layouts need not be dense.",
            ),
            (
                run(0, 3),
                run(1, 3),
                Overlap::Partial,
                "This is `x[1:] = x[:3]`.",
            ),
            (
                run(0, 9),
                run(4, 1),
                Overlap::Partial,
                "One span can lie inside the other.",
            ),
            (
                rows,
                columns,
                Overlap::Partial,
                "Both are dense, and only their spans are equal.",
            ),
            (
                every_other(0),
                every_other(1),
                Overlap::Unknown,
                "Each may sit in the other's gaps.",
            ),
            (
                run(1, 1),
                every_other(0),
                Overlap::Unknown,
                "Both must be dense to be sure.",
            ),
        ] {
            for (a, b) in [(&a, &b), (&b, &a)] {
                case!("{a:?} and {b:?}")
                    .advice(advice)
                    .equal(expected, a.overlap(b));
            }
        }
    }
}

mod together {
    use super::*;

    /// Another library scrambled this order: <https://github.com/tracel-ai/burn/issues/3629>.
    #[test]
    fn slicing_all_of_a_permuted_tensor_changes_nothing() -> minitorch::Result<()> {
        let base = Tensor::from_slice(&(0..12).collect::<Vec<i64>>(), &[2, 2, 3])?;
        let view = base
            .layout()
            .permute(&[2, 0, 1])?
            .slice(1, 0, 2, 1)?
            .slice(2, 0, 2, 1)?;
        case!("arange(12).reshape(2, 2, 3).permute(2, 0, 1)[:, 0:2, 0:2]").equal(
            vec![0_i64, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11],
            base.with_layout(view)?.to_vec()?,
        );
        Ok(())
    }
}
