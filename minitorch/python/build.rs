//! Tells the bindings which chapters are unlocked, and macOS how an extension module is linked.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // A feature of this crate's that named a chapter would unlock it, so the library is asked.
    println!("cargo::rustc-check-cfg=cfg(chapter, values(any()))");
    for chapter in env::var("DEP_MINITORCH_CHAPTERS")
        .unwrap_or_default()
        .split(',')
    {
        println!("cargo::rustc-cfg=chapter={chapter:?}");
    }
    // It takes Python's functions from the process that loads it.
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "macos") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-undefined,dynamic_lookup");
    }
}
