//! Puts the compiler's complaints in terms of the files that it was given.

use super::Source;

const MOST_LINES: usize = 24;

/// Returns the part of `output` that is about `source`, with each faulty line quoted.
pub(super) fn explain(source: &Source, kernel: &str, output: &str) -> String {
    let first_error = output.lines().find(|line| line.contains("error"));
    if first_error.is_some_and(|line| line.starts_with("sim_main.cpp")) {
        return no_such_kernel(source, kernel);
    }
    let mut lines = Vec::new();
    for line in output.lines() {
        let is_ours = line.contains("sim_main.cpp") || line.starts_with("In file included from");
        let is_error = line.contains("error") || line.contains("undefined");
        let quoted = source.line_named_in(line);
        if is_ours && !is_error || line.contains(": warning:") || !is_error && quoted.is_none() {
            continue;
        }
        lines.push(source.restore_names(line));
        lines.extend(
            quoted
                .filter(|_| is_error)
                .map(|line| format!("    {}", line.text)),
        );
        // What follows an unsupported construct is only its echo.
        if line.contains("the simulator does not support") {
            break;
        }
    }
    if lines.is_empty() {
        lines.extend(output.lines().map(str::to_owned));
        lines.push("The compiler stopped; it gets 60 s and 4 GB for a kernel.".to_owned());
    }
    lines.truncate(MOST_LINES);
    format!("{} does not compile:\n{}", source.name(), lines.join("\n"))
}

pub(super) fn no_such_kernel(source: &Source, kernel: &str) -> String {
    let kernels = source.kernels();
    let known: String = kernels
        .iter()
        .map(|it| format!("\n  {}{}", it.name, it.parameter_list))
        .collect();
    let advice = if kernels.is_empty() {
        "It has no __global__ function.".to_owned()
    } else {
        format!(
            "Name one of these; a template needs its arguments, as in `sum<float, 256>`:{known}"
        )
    };
    format!(
        "`{kernel}` names no single kernel of {}.\n{advice}",
        source.name()
    )
}
