//! Telling from a file's name what it may hold.

const CODE: [&str; 4] = ["rs", "cu", "cuh", "py"];
const ARCHIVES: [&str; 14] = [
    "zip", "zipx", "tar", "gz", "tgz", "bz2", "xz", "zst", "7z", "rar", "bundle", "crate", "patch",
    "diff",
];
const DOCUMENTS: [&str; 24] = [
    "pdf", "doc", "docx", "odt", "rtf", "pages", "tex", "md", "txt", "ppt", "pptx", "csv", "xls",
    "xlsx", "ods", "png", "jpg", "jpeg", "gif", "svg", "heic", "webp", "mp4", "mov",
];

pub fn is_code(path: &str) -> bool {
    endings(path)
        .last()
        .is_some_and(|ending| CODE.contains(&ending.as_str()))
}

/// Any ending counts, since `naive.rs.txt` and `work.zip.part` are work too.
pub fn is_code_or_archive(path: &str) -> bool {
    endings(path)
        .iter()
        .any(|it| CODE.contains(&it.as_str()) || ARCHIVES.contains(&it.as_str()))
}

/// Whether it is a report, a table or a picture.
pub fn is_document(path: &str) -> bool {
    let is_listed = endings(path)
        .last()
        .is_some_and(|it| DOCUMENTS.contains(&it.as_str()));
    is_listed && !is_code_or_archive(path)
}

fn endings(path: &str) -> Vec<String> {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.split('.').skip(1).map(str::to_lowercase).collect()
}
