//! The build script: our `torchgen`. It writes Rust for each entry in `native_functions/`.

mod declaration;
mod emit;

use std::path::PathBuf;
use std::{env, fs, io};

const TABLE: &str = "src/ops/native_functions";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={TABLE}");
    println!(
        "cargo::metadata=chapters={}",
        env::var("CARGO_CFG_FEATURE").unwrap_or_default()
    );
    let mut files: Vec<_> = fs::read_dir(TABLE)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<_>>()?;
    files.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    files.sort();

    let mut declarations = Vec::new();
    for path in files {
        match declaration::parse_table(&fs::read_to_string(&path)?) {
            Ok(family) => declarations.extend(family),
            Err((line, problem)) => {
                println!(
                    "cargo::error=minitorch/{}:{line}: {problem}",
                    path.display()
                )
            }
        }
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join("aten.rs"), emit::signatures(&declarations))?;
    fs::write(folder.join("entries.rs"), emit::entries(&declarations))?;
    fs::write(folder.join("methods.rs"), emit::methods(&declarations))
}
