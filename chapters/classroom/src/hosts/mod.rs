//! Grading on other people's machines.

pub mod gradescope;
pub mod slurm;

/// Returns a script with the line endings that Linux needs. A checkout on Windows may have others.
fn for_linux(script: &str) -> String {
    script.replace("\r\n", "\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_script_from_a_windows_checkout_loses_its_carriage_returns() {
        assert_eq!(
            super::for_linux("#!/bin/bash\r\nset -e\r\n"),
            "#!/bin/bash\nset -e\n"
        );
    }
}
