//! Small layouts of every kind, and the slow, obvious way to say what they mean.

use exercises::small_shapes;
use minitorch::layout::Layout;

/// Returns every layout of up to three dimensions with the given sizes and strides, smallest first.
pub fn small_layouts(sizes: &[usize], strides: &[usize]) -> Vec<Layout> {
    let all_strides = small_shapes(3, strides);
    let mut layouts = Vec::new();
    for sizes in small_shapes(3, sizes) {
        for strides in all_strides
            .iter()
            .filter(|strides| strides.len() == sizes.len())
        {
            layouts.push(Layout::new(&sizes, strides, 5).unwrap());
        }
    }
    layouts
}

/// Lists each element's position in row-major order, using no exercise.
pub fn positions(layout: &Layout) -> Vec<usize> {
    let mut positions = vec![layout.offset()];
    for (&size, &stride) in layout.sizes().iter().zip(layout.strides()) {
        positions = positions
            .iter()
            .flat_map(|at| (0..size).map(move |i| at + i * stride))
            .collect();
    }
    positions
}
