//! Pictures of a training run, as SVG files.

use std::path::Path;

use plotters::prelude::*;

use crate::cli::Outcome;

const MAX_POINTS: usize = 500;
const INK: RGBColor = RGBColor(0, 114, 178);

/// Draws the loss of each step. A long run is averaged, a few steps to a point.
pub fn loss_curve(path: &Path, losses: &[f64]) -> Outcome {
    let group = losses.len().div_ceil(MAX_POINTS).max(1);
    let mean = |losses: &[f64]| losses.iter().sum::<f64>() / losses.len() as f64;
    let points = losses
        .chunks(group)
        .enumerate()
        .map(|(at, it)| (at * group + it.len(), mean(it)));
    let points: Vec<_> = points.filter(|(_, loss)| loss.is_finite()).collect();
    let highest = points
        .iter()
        .map(|&(_, loss)| loss)
        .fold(f64::MIN_POSITIVE, f64::max);

    draw(path, (720, 420), |canvas| {
        let mut chart = ChartBuilder::on(canvas)
            .margin(16)
            .x_label_area_size(44)
            .y_label_area_size(56)
            .build_cartesian_2d(0..losses.len().max(1), 0.0..1.05 * highest)?;
        let mut mesh = chart.configure_mesh();
        mesh.light_line_style(TRANSPARENT)
            .label_style(("sans-serif", 16));
        mesh.x_desc("step").y_desc("training loss").draw()?;
        chart.draw_series(LineSeries::new(points, INK.stroke_width(2)))?;
        Ok(())
    })
}

/// Lets `paint` fill a white canvas, and saves it.
pub fn draw(
    path: &Path,
    size: (u32, u32),
    paint: impl FnOnce(&DrawingArea<SVGBackend, plotters::coord::Shift>) -> Outcome,
) -> Outcome {
    let mut svg = String::new();
    {
        let canvas = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        canvas.fill(&WHITE)?;
        paint(&canvas)?;
        canvas.present()?;
    }
    let failure = |error| {
        format!(
            "cannot write {}: {error}.\nChoose another --out.",
            path.display()
        )
    };
    Ok(std::fs::write(path, svg).map_err(failure)?)
}
