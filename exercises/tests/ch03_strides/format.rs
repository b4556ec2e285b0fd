use super::*;

/// Lists the positions with the channel moving fastest, then the column, the row and the image.
fn by_pixel(layout: &Layout) -> Vec<usize> {
    let [n, c, h, w] = layout.sizes().try_into().unwrap();
    let [sn, sc, sh, sw] = layout.strides().try_into().unwrap();
    positions(&Layout::new(&[n, h, w, c], &[sn, sh, sw, sc], 0).unwrap())
}

#[test]
fn channels_last_means_that_pixel_follows_pixel() {
    let mut all_strides = small_shapes(4, &[1, 3, 6, 12]);
    all_strides.retain(|strides| strides.len() == 4);
    for sizes in [[2, 3, 2, 2], [1, 3, 2, 2], [2, 1, 4, 3], [2, 3, 0, 2]] {
        for strides in &all_strides {
            let layout = Layout::new(&sizes, strides, 5).unwrap();
            let advice = if sizes.contains(&1) || sizes.contains(&0) {
                "Some strides here are never used. `is_contiguous` knows which."
            } else {
                "N, H, W and C are which dimensions of [N, C, H, W]?"
            };
            case!("ChannelsLast for {layout:?}").advice(advice).equal(
                is_one_run(&by_pixel(&layout)),
                layout.is_contiguous_in(MemoryFormat::ChannelsLast),
            );
        }
    }
}

#[test]
fn channels_last_needs_four_dimensions() {
    for sizes in [&[][..], &[1], &[1, 1, 1], &[1; 5]] {
        let layout = Layout::contiguous(sizes).unwrap();
        case!("ChannelsLast for {layout:?}")
            .advice("Count the dimensions before you reorder them.")
            .equal(false, layout.is_contiguous_in(MemoryFormat::ChannelsLast));
    }
}

#[test]
fn the_other_formats_are_row_major() {
    for layout in small_layouts(&[2, 3], &[1, 2, 3]) {
        for format in [MemoryFormat::Contiguous, MemoryFormat::Preserve] {
            let expected = is_one_run(&positions(&layout));
            case!("{format:?} for {layout:?}").equal(expected, layout.is_contiguous_in(format));
        }
    }
}
