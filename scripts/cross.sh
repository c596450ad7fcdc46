# shellcheck shell=bash
# Shared by the scripts that build for another system from Linux.
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

# Apart from this system's builds, which the settings below would otherwise invalidate.
declare -r cross_dir="$target_dir/cross"
export CARGO_TARGET_DIR="$cross_dir"
# What `cargo` needs to build for the target. `require_target` fills it.
declare -a target_flags=()

# Runs clippy for the target. That needs none of the C in the dependencies, so none is compiled.
check_target() {
    local -r suffix="${1//-/_}"
    # Apart from real builds, which must not find these empty libraries.
    env CARGO_TARGET_DIR="$cross_dir/check" "CC_$suffix=true" "CXX_$suffix=true" "AR_$suffix=true" \
        cargo clippy "${target_flags[@]}" --all-targets -- -D warnings
}

# Takes the target's standard library from rustup. Where rustup cannot be reached, Cargo builds it
# from conda-forge's copy of the source.
require_target() {
    local -r target="$1"
    target_flags=(--locked --target "$target")
    if [[ -d "$(rustc --print target-libdir --target "$target")" ]] || rustup target add "$target" 2>/dev/null; then
        return
    fi
    local version
    version="$(rustc --version | cut -d ' ' -f 2)"
    local -r prefix="$cross_dir/rust-src-$version"
    if [[ ! -d "$prefix/lib/rustlib/src" ]]; then
        has micromamba || fail "Rust's library for $target is missing. Run \`rustup target add $target\`."
        micromamba create --quiet --yes --prefix "$prefix" --no-deps --channel conda-forge "rust-src=$version" >&2
    fi
    export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT="$prefix/lib/rustlib/src/rust/library"
    target_flags+=("-Zbuild-std=std,panic_unwind")
}
