//! A sheet of test images, each with the network's guess.

use std::path::Path;

use plotters::prelude::*;

use crate::cli::Outcome;
use crate::data::Labelled;
use crate::pictures;

const COLUMNS: usize = 8;
const ROWS: usize = 4;
/// The side of an image on the sheet, and of the cell that holds it and its caption.
const IMAGE: usize = 84;
const CELL: usize = 116;
const WRONG: RGBColor = RGBColor(190, 30, 30);

/// Draws the first images of `test`. A wrong guess is red, and has the answer beside it.
pub fn draw(path: &Path, test: &Labelled, guesses: &[i64]) -> Outcome {
    let (height, width) = (test.images.size(-2)?, test.images.size(-1)?);
    let skip = height.max(width).div_ceil(IMAGE);
    let dot = (IMAGE / height.max(width).div_ceil(skip)) as i32;
    let labels = test.labels.to_vec::<i64>()?;

    pictures::draw(
        path,
        ((COLUMNS * CELL) as u32, (ROWS * CELL) as u32),
        |canvas| {
            let cells = canvas.split_evenly((ROWS, COLUMNS));
            for (at, (cell, (guess, label))) in
                cells.iter().zip(guesses.iter().zip(&labels)).enumerate()
            {
                let cell = cell.margin(6, 0, (CELL - IMAGE) as u32 / 2, 0);
                let pixels = test.images.narrow(0, at, 1)?.to_vec::<f32>()?;
                for (y, row) in (0..).zip(pixels.chunks(width).step_by(skip)) {
                    for (x, &ink) in (0..)
                        .zip(row.iter().step_by(skip))
                        .filter(|(_, ink)| **ink > 0.0)
                    {
                        let grey = (255.0 * (1.0 - ink)) as u8;
                        let corners = [(x * dot, y * dot), ((x + 1) * dot, (y + 1) * dot)];
                        cell.draw(&Rectangle::new(
                            corners,
                            RGBColor(grey, grey, grey).filled(),
                        ))?;
                    }
                }
                let (caption, colour) = match guess == label {
                    true => (format!("{guess}"), BLACK),
                    false => (format!("{guess}, not {label}"), WRONG),
                };
                let style = ("sans-serif", 18).into_font().color(&colour);
                cell.draw_text(&caption, &style, (0, IMAGE as i32 + 4))?;
            }
            Ok(())
        },
    )
}
