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
