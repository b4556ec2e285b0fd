//! The build script: our `torchgen`. It writes Rust for each entry in `native_functions/`.

mod methods;
mod parameter;
#[allow(dead_code, unused_imports, reason = "the library uses the rest")]
#[allow(clippy::enum_variant_names, reason = "`DType` is the type's own name")]
#[path = "../src/schema/mod.rs"]
mod schema;
mod signatures;
mod table;
mod tags;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use table::Table;

const TABLE: &str = "src/ops/native_functions";
/// The operators that a learner declares in chapter 21. See `src/ops/new_op/mod.rs`.
const EXERCISES: [&str; 4] = ["hypot", "nansum", "movedim", "hstack"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={TABLE}");
    let chapters = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    println!("cargo::metadata=chapters={chapters}");

    let mut table = Table::default();
    for (path, text) in table_files(&chapters)? {
        let place = Path::new("minitorch").join(&path);
        table.read(&place.to_string_lossy(), &text);
    }
    let declarations = &table.declarations;
    for name in EXERCISES {
        println!("cargo::rustc-check-cfg=cfg(declared, values({name:?}))");
        if declarations.iter().any(|it| it.rust_name == name) {
            println!("cargo::rustc-cfg=declared={name:?}");
        }
    }

    // The compiler reports these, so that editors and the runner show them like any other error.
    let mut aten = String::new();
    for problem in &table.problems {
        aten += &format!("compile_error!({problem:?});\n");
    }
    aten += &signatures::types(declarations);

    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let write = |name: &str, code: String| fs::write(folder.join(name), code);
    write("aten.rs", aten)?;
    write("entries.rs", signatures::entries(declarations))?;
    write("variants.rs", signatures::variants(declarations))?;
    write("methods.rs", methods::methods(declarations))?;
    write("options.rs", methods::options(declarations))
}

/// Returns the path and the text of each file that the unlocked `chapters` need.
fn table_files(chapters: &str) -> io::Result<Vec<(PathBuf, String)>> {
    let is_unlocked = |feature: &str| chapters.split(',').any(|chapter| chapter == feature);
    let mut files = Vec::new();
    for entry in fs::read_dir(TABLE)? {
        let path = entry?.path();
        if path.extension().is_none_or(|extension| extension != "txt") {
            continue;
        }
        let text = fs::read_to_string(&path)?;
        if required_feature(&text).is_none_or(is_unlocked) {
            files.push((path, text));
        }
    }
    // Python tries overloads in this order, so the common ones come before the long tail.
    files.sort_by_key(|(path, text)| (required_feature(text).is_some(), path.clone()));
    Ok(files)
}

/// Returns the `NAME` of a first line `#![feature = "NAME"]`.
fn required_feature(text: &str) -> Option<&str> {
    let first_line = text.trim_start_matches('\u{feff}').lines().next()?;
    let rest = first_line.trim().strip_prefix("#![feature = \"")?;
    rest.strip_suffix("\"]")
}
