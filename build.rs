//! Sets `cfg(design_samples)` when `DESIGN_SAMPLES` is set, so that the tests that need it are reported as ignored
//! otherwise.

fn main() {
    println!("cargo::rerun-if-env-changed=DESIGN_SAMPLES");
    println!("cargo::rustc-check-cfg=cfg(design_samples)");
    if std::env::var_os("DESIGN_SAMPLES").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=design_samples");
    }
}
