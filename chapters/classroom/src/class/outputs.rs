//! The names of what grading writes in a folder of results.

pub const CANVAS_INDIVIDUAL: &str = "canvas-individual.csv";
pub const MOODLE_WORKSHEET: &str = "moodle-worksheet.csv";
pub const CANVAS: &str = "canvas-feedback.zip";
pub const MOODLE: &str = "moodle-feedback.zip";

/// Everything that publishing the marks replaces.
pub(crate) const NAMES: [&str; 11] = [
    "grades.csv",
    "canvas.csv",
    "moodle.csv",
    "history.csv",
    "report.html",
    "feedback",
    "gradescope",
    CANVAS_INDIVIDUAL,
    MOODLE_WORKSHEET,
    CANVAS,
    MOODLE,
];
