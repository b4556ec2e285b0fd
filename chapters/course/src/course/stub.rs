//! The code that stands in a *write* exercise until the learner replaces it.

/// Where rustfmt breaks a line.
const MAX_WIDTH: usize = 100;
/// The longest list of arguments, or of a tuple's fields, that rustfmt keeps on one line.
const LIST_WIDTH: usize = 60;

/// The stub of exercise `id`, for a region of `file` that is indented by `indent` columns.
pub fn stub(id: &str, file: &str, uses: &[String], indent: usize) -> String {
    match file.rsplit('.').next() {
        Some("cu" | "cuh") => format!("UNSOLVED(\"{id}\");\n"),
        Some("py") => format!("raise NotImplementedError(\"exercise {id} is not solved yet\")\n"),
        _ => {
            let outside = file.starts_with("exercises/") || file.contains("/examples/");
            let function = if outside {
                "minitorch::unsolved"
            } else {
                "crate::unsolved"
            };
            rust_call(function, id, uses, MAX_WIDTH.saturating_sub(indent))
        }
    }
}

/// Lays the call out as rustfmt would in `width` columns.
fn rust_call(function: &str, id: &str, uses: &[String], width: usize) -> String {
    let tuple = match uses {
        [only] => only.clone(),
        _ => format!("({})", uses.join(", ")),
    };
    let arguments = format!("\"{id}\", {tuple}");
    let one_line = format!("{function}({arguments})");
    if one_line.len() <= width && arguments.len() <= LIST_WIDTH {
        return one_line + "\n";
    }
    let mut last = format!("    {tuple},");
    let is_too_long = last.len() > width || uses.join(", ").len() > LIST_WIDTH;
    if is_too_long && uses.len() > 1 {
        last = format!("    (\n        {},\n    ),", uses.join(",\n        "));
    }
    format!("{function}(\n    \"{id}\",\n{last}\n)\n")
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn rustfmt_leaves_stubs_of_every_length_alone() {
        let mut source = String::new();
        for length in 1..60 {
            let uses = [
                "&mut out".to_owned(),
                "a".repeat(length),
                "b".repeat(length),
            ];
            for count in 0..=uses.len() {
                let stub = stub("strides/row-major", "minitorch/src/a.rs", &uses[..count], 4);
                source += &format!(
                    "fn f() {{\n    {}\n}}\n",
                    stub.trim_end().replace('\n', "\n    ")
                );
            }
        }
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("stubs.rs");
        std::fs::write(&file, source).unwrap();
        let options = ["--check", "--edition=2024"];
        let output = Command::new("rustfmt")
            .args(options)
            .arg(file)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stdout)
        );
    }

    #[test]
    fn each_language_has_its_own_stub() {
        assert_eq!(
            stub("a/b", "kernels/add.cuh", &[], 4),
            "UNSOLVED(\"a/b\");\n"
        );
        assert_eq!(
            stub("a/b", "exercises/tests/a.rs", &[], 4),
            "minitorch::unsolved(\"a/b\", ())\n"
        );
        assert!(stub("a/b", "a.py", &[], 4).contains("exercise a/b is not solved yet"));
    }
}
