//! The rows of `adjustments.csv` that settle a doubt, ready to be pasted.

/// The student of a ruling that sets an upload aside.
pub const NOBODY: &str = "nobody";

pub fn upload(student: &str, path: &str) -> String {
    if path.contains([',', '"', ';']) {
        return format!(
            "`{student},upload,\"{}\",REASON`",
            path.replace('"', "\"\"")
        );
    }
    format!("`{student},upload,{path},REASON`")
}

pub fn zero(student: &str) -> String {
    format!("`{student},score,0,REASON`")
}
