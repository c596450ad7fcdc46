//! Tells Cargo what is built into the binary, and gives the Windows one its icon and manifest.

use std::path::PathBuf;
use std::{env, fs, io};

/// The main thread's stack, as on Linux and macOS. Windows would give it 1 or 2 MiB.
const STACK_BYTES: u32 = 8 << 20;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=packaging");
    // A macro embeds these, which Cargo cannot see into. A development build reads them from disk.
    if env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rerun-if-changed=assets");
        println!("cargo::rerun-if-changed=shaders");
        println!("cargo::rerun-if-changed=tests/pictures");
    }
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        winresource::WindowsResource::new()
            .set("ProductName", "Nightglass")
            .set("FileDescription", "Nightglass")
            .set_icon("packaging/icon.ico")
            .set_manifest_file("packaging/nightglass.manifest")
            .compile()?;
        if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|target_env| target_env == "gnu") {
            println!("cargo::rustc-link-arg=-Wl,--stack,{STACK_BYTES}");
            link_cpp_runtime_statically()?;
        } else {
            println!("cargo::rustc-link-arg=/STACK:{STACK_BYTES}");
        }
    }
    Ok(())
}

/// meshopt asks MinGW for libstdc++ as a DLL. The linker finds this script under that name first.
fn link_cpp_runtime_statically() -> io::Result<()> {
    let dir = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    println!("cargo::rustc-link-search=native={}", dir.display());
    fs::write(dir.join("libstdc++.dll.a"), "INPUT(-l:libstdc++.a)")
}
