//! Chapter 4's milestone: crop, turn and tile a picture without copying a pixel.

use minitorch::layout::Layout;
use minitorch::{Result, Tensor};

const HEIGHT: usize = 14;
const WIDTH: usize = 24;

fn main() -> Result<()> {
    let picture = flame()?;
    let whole = picture.layout();
    let crop = whole.slice(0, 6, 14, 1)?.slice(1, 6, 18, 1)?;
    let turned = crop.transpose(0, 1)?;
    let small = whole.slice(0, 0, i64::MAX, 2)?.slice(1, 0, i64::MAX, 2)?;
    // Index [down, row, across, column] ignores `down` and `across`, whose strides are 0.
    let tiled = small
        .expand(&[2, 3, HEIGHT / 2, WIDTH / 2])?
        .permute(&[0, 2, 1, 3])?;

    show("The picture", &picture, whole.clone(), WIDTH)?;
    show("Cropped", &picture, crop, 12)?;
    show("Cropped and turned", &picture, turned, 8)?;
    show("Halved and tiled", &picture, tiled, 3 * WIDTH / 2)?;
    println!(
        "Four pictures, one storage of {} bytes.",
        picture.storage().nbytes()
    );
    Ok(())
}

/// Draws a flame that leans to the right, one byte of brightness for each pixel.
fn flame() -> Result<Tensor> {
    let brightness = |pixel: usize| {
        let height = 1.0 - ((pixel / WIDTH) as f32 + 0.5) / HEIGHT as f32;
        let centre = 11.0 + 6.0 * height.powi(3);
        let radius = 22.0 * height.sqrt() * (1.0 - height);
        let distance = ((pixel % WIDTH) as f32 - centre).abs() / radius;
        (255.0 * (1.0 - distance * distance) * (1.0 - 0.6 * height)) as u8
    };
    let pixels: Vec<u8> = (0..HEIGHT * WIDTH).map(brightness).collect();
    Tensor::from_slice(&pixels, &[HEIGHT, WIDTH])
}

/// Prints the pixels of a view in row-major order, `width` to a line.
fn show(title: &str, picture: &Tensor, layout: Layout, width: usize) -> Result<()> {
    const SHADES: [&str; 6] = ["  ", "..", "::", "++", "##", "@@"];
    let (sizes, strides, offset) = (layout.sizes(), layout.strides(), layout.offset());
    println!("{title}: sizes {sizes:?}, strides {strides:?}, offset {offset}");
    for row in picture.with_layout(layout)?.to_vec::<u8>()?.chunks(width) {
        let line: String = row
            .iter()
            .map(|&pixel| SHADES[usize::from(pixel).div_ceil(51)])
            .collect();
        println!("{}", line.trim_end());
    }
    println!();
    Ok(())
}
