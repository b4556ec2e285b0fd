//! Axes and marks for the report's charts.

use crate::output::text::html;

/// A logarithmic axis.
pub struct Axis {
    pub least: f64,
    pub most: f64,
    pixels: [f64; 2],
}

impl Axis {
    /// An axis from `pixels[0]` to `pixels[1]` that holds `values`, with a factor `margin` to spare.
    pub fn holding(values: impl IntoIterator<Item = f64>, margin: f64, pixels: [f64; 2]) -> Self {
        let values = values.into_iter().filter(|value| value.is_normal());
        let (least, most) = values.fold((f64::MAX, f64::MIN_POSITIVE), |(least, most), value| {
            (least.min(value), most.max(value))
        });
        Self {
            least: least / margin,
            most: most * margin,
            pixels,
        }
    }

    pub fn at(&self, value: f64) -> f64 {
        let along = (value / self.least).ln() / (self.most / self.least).ln();
        self.pixels[0] + along.clamp(0.0, 1.0) * (self.pixels[1] - self.pixels[0])
    }

    /// Round values, as pixel and label.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let steps: &[u32] = if self.most / self.least < 1e3 {
            &[1, 2, 5]
        } else {
            &[1]
        };
        let values =
            (-9..=9).flat_map(move |power| steps.iter().map(move |it| format!("{it}e{power}")));
        let values = values.filter_map(|text| text.parse().ok());
        let values = values.filter(|value| (self.least..=self.most).contains(value));
        values.map(|value: f64| (self.at(value), value.to_string()))
    }
}

pub fn svg([width, height]: [f64; 2], description: &str, marks: &str) -> String {
    let description = html(description);
    format!(
        "<svg viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{description}\">\n{marks}</svg>"
    )
}

/// `anchor` is `start`, `middle` or `end`.
pub fn label([x, y]: [f64; 2], anchor: &str, class: &str, text: &str) -> String {
    let text = html(text);
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\" class=\"{class}\">{text}</text>\n"
    )
}

pub fn line(class: &str, points: &[[f64; 2]]) -> String {
    let points: Vec<_> = points
        .iter()
        .map(|[x, y]| format!("{x:.1},{y:.1}"))
        .collect();
    format!(
        "<polyline class=\"{class}\" points=\"{}\"/>\n",
        points.join(" ")
    )
}

pub fn rectangle(class: &str, [x, y]: [f64; 2], [width, height]: [f64; 2]) -> String {
    format!(
        "<rect class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\"/>\n"
    )
}

pub fn circle(class: &str, [x, y]: [f64; 2], radius: f64) -> String {
    format!("<circle class=\"{class}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\"/>\n")
}

/// The style that colours problem `index` of `count`, the same in every chart.
pub fn hue(index: usize, count: usize) -> String {
    format!(
        "style=\"--hue: {}\"",
        (255 + 360 * index / count.max(1)) % 360
    )
}

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some(upper.midpoint(values[(values.len() - 1) / 2]))
}
