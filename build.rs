//! The embedded folders are read by a macro, which Cargo cannot see into.

fn main() {
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=shaders");
}
