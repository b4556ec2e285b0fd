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
/// The part of the table that is read only with the feature `long-tail`.
const LONG_TAIL: &str = "src/ops/native_functions/long_tail";
/// The operators that a learner declares in chapter 21. See `src/ops/new_op/mod.rs`.
const EXERCISES: [&str; 4] = ["hypot", "nansum", "movedim", "hstack"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={TABLE}");
    let chapters = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    println!("cargo::metadata=chapters={chapters}");

    let mut table = Table::default();
    read_folder(&mut table, TABLE, &chapters)?;
    let first_of_long_tail = table.declarations.len();
    if is_unlocked(&chapters, "long-tail") {
        read_folder(&mut table, LONG_TAIL, &chapters)?;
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
    let entries = signatures::entries(declarations, first_of_long_tail);
    write("entries.rs", entries)?;
    write("variants.rs", signatures::variants(declarations))?;
    write("methods.rs", methods::methods(declarations))?;
    write("options.rs", methods::options(declarations))
}

fn is_unlocked(chapters: &str, feature: &str) -> bool {
    chapters.split(',').any(|chapter| chapter == feature)
}

/// Adds each file of `folder` that the unlocked `chapters` need.
fn read_folder(table: &mut Table, folder: &str, chapters: &str) -> io::Result<()> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_none_or(|extension| extension != "txt") {
            continue;
        }
        let text = fs::read_to_string(&path)?;
        if required_feature(&text).is_none_or(|feature| is_unlocked(chapters, feature)) {
            files.push((path, text));
        }
    }
    // Python tries overloads in this order, so the common ones come first.
    files.sort_by_key(|(path, text)| (required_feature(text).is_some(), path.clone()));
    for (path, text) in files {
        let place = Path::new("minitorch").join(&path);
        table.read(&place.to_string_lossy(), &text);
    }
    Ok(())
}

/// Returns the `NAME` of a first line `#![feature = "NAME"]`.
fn required_feature(text: &str) -> Option<&str> {
    let first_line = text.trim_start_matches('\u{feff}').lines().next()?;
    let rest = first_line.trim().strip_prefix("#![feature = \"")?;
    rest.strip_suffix("\"]")
}
