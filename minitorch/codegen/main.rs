//! The build script: our `torchgen`. It writes Rust for each entry in `native_functions/`.

mod methods;
mod parameter;
#[allow(dead_code, unused_imports, reason = "the library uses the rest")]
#[allow(clippy::enum_variant_names, reason = "`DType` is the type's own name")]
#[path = "../src/schema/mod.rs"]
mod schema;
mod signatures;
mod table;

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
    for path in table_files()? {
        let place = Path::new("minitorch").join(&path);
        table.read(&place.to_string_lossy(), &fs::read_to_string(&path)?);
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
    fs::write(folder.join("aten.rs"), aten)?;
    fs::write(folder.join("entries.rs"), signatures::entries(declarations))?;
    fs::write(folder.join("methods.rs"), methods::methods(declarations))?;
    fs::write(folder.join("options.rs"), methods::options(declarations))
}

fn table_files() -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(TABLE)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "txt") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
