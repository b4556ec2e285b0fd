use crate::sandbox::{Said, Sandbox};

#[test]
fn what_is_missing_comes_with_the_way_to_get_it() {
    let sandbox = Sandbox::empty();
    sandbox.run("doctor", 0).has("✓ Rust");
    let mut doctor = sandbox.command("doctor");
    let said = Said::by(
        doctor
            .env("PATH", "")
            .env_remove("CXX")
            .env_remove("MINITORCH_PYTHON"),
        2,
    );
    said.has("rustup.rs")
        .has("git-scm.com")
        .has("C++ compiler")
        .has("python.org");
}

#[test]
#[cfg(target_os = "linux")]
fn nvidias_libraries_are_found_in_a_toolkit() {
    let toolkit = Sandbox::empty();
    let driver = r#"#[no_mangle] pub extern "C" fn cuDriverGetVersion(out: &mut i32) -> i32 { *out = 14020; 0 }"#;
    toolkit.write("lib/mock.rs", driver);
    toolkit.tool("rustc --crate-type=cdylib lib/mock.rs -o lib/libcuda.so.1");
    std::fs::copy(
        toolkit.root.join("lib/libcuda.so.1"),
        toolkit.root.join("lib/libnvrtc.so.14"),
    )
    .unwrap();
    let said = Said::by(toolkit.command("doctor").env("CUDA_HOME", &toolkit.root), 0);
    said.has("runs CUDA 14").has("libnvrtc.so.14");
}
