# shellcheck shell=bash
# Shared by the other scripts: checks for Rust, installs system packages, and builds.

declare root
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
declare -r root
declare -r target_dir="${CARGO_TARGET_DIR:-$root/target}"
declare -r nightglass="$target_dir/release/nightglass"

say() { printf '%s\n' "$*" >&2; }

fail() {
    say "error: $*"
    exit 1
}

has() { command -v "$1" >/dev/null; }

require_rust() {
    local wanted found
    wanted="$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")"
    # A shell opened before rustup ran does not have this folder on its path yet.
    has cargo || PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
    if ! has cargo || ! found="$(rustc --version 2>/dev/null)"; then
        fail "Rust is not installed. Get Rust $wanted or newer from https://rustup.rs, then run this again."
    fi
    found="${found#rustc }"
    found="${found%% *}"
    printf '%s\n' "$wanted" "$found" | sort --version-sort --check=quiet ||
        fail "Rust $found is too old: Nightglass needs $wanted. Run \`rustup update stable\`, or get it from https://rustup.rs."
}

has_library() { PATH="$PATH:/sbin:/usr/sbin" ldconfig -p | grep -F "$1" >/dev/null; }

has_vulkan_driver() {
    [[ -n "${VK_ICD_FILENAMES:-}${VK_DRIVER_FILES:-}" ]] ||
        compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null ||
        compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null
}

has_alsa_pulse_plugin() { find /usr/lib /usr/lib64 -maxdepth 3 -name libasound_module_pcm_pulse.so | grep . >/dev/null; }

has_validation_layer() { [[ -f /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json ]]; }

has_64_bit_wine() { compgen -G '/usr/lib*/wine/x86_64-windows' >/dev/null || compgen -G '/usr/lib/*/wine/x86_64-windows' >/dev/null; }

# Each row: when it is needed, a command that succeeds if it is there, and its package for apt, dnf and pacman.
declare -ra needs=(
    "play   | has c++                          | build-essential     | gcc-c++              | gcc"
    "play   | has pkg-config                   | pkg-config          | pkgconf-pkg-config   | pkgconf"
    "play   | pkg-config --exists alsa         | libasound2-dev      | alsa-lib-devel       | alsa-lib"
    "play   | pkg-config --exists libudev      | libudev-dev         | systemd-devel        | systemd-libs"
    "play   | has_library libvulkan.so.1       | libvulkan1          | vulkan-loader        | vulkan-icd-loader"
    "play   | has_vulkan_driver                | mesa-vulkan-drivers | mesa-vulkan-drivers  | vulkan-swrast"
    "play   | has_library libxkbcommon-x11.so  | libxkbcommon-x11-0  | libxkbcommon-x11     | libxkbcommon-x11"
    "play   | has_library libXcursor.so        | libxcursor1         | libXcursor           | libxcursor"
    "play   | has_library libXi.so             | libxi6              | libXi                | libxi"
    "window | has Xvfb                         | xvfb                | xorg-x11-server-Xvfb | xorg-server-xvfb"
    "window | has xdotool                      | xdotool             | xdotool              | xdotool"
    "window | has openbox                      | openbox             | openbox              | openbox"
    "window | has weston                       | weston              | weston               | weston"
    "window | has pulseaudio                   | pulseaudio          | pulseaudio           | pulseaudio"
    "window | has parec                        | pulseaudio-utils    | pulseaudio-utils     | libpulse"
    "window | has_alsa_pulse_plugin            | libasound2-plugins  | alsa-plugins-pulseaudio | alsa-plugins"
    "window | has_validation_layer             | vulkan-validationlayers | vulkan-validation-layers | vulkan-validation-layers"
    "window | has chromedriver                 | chromium-driver     | chromedriver         | chromium"
    "mingw  | has x86_64-w64-mingw32-g++       | g++-mingw-w64-x86-64-posix | mingw64-gcc-c++ | mingw-w64-gcc"
    "wine   | has wine                         | wine                | wine                 | wine"
    "wine   | has_64_bit_wine                  | wine64              | wine                 | wine"
)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_packages() {
    local -r manager="$1"
    shift
    ((EUID == 0)) || has sudo || fail "these packages are missing, and there is no sudo to install them: $*"
    say "Installing the missing system packages: $*"
    case "$manager" in
    apt-get)
        as_root apt-get -qq update || say "warning: the package lists could not be refreshed."
        as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "$@"
        ;;
    dnf) as_root dnf install -y "$@" ;;
    pacman) as_root pacman -S --needed --noconfirm "$@" ;;
    esac >&2 || fail "the installation failed. Install these yourself, then run this again: $*"
}

# Installs what is missing for each of the given purposes: play, window, mingw, wine.
require_packages() {
    [[ "$(uname)" == Linux ]] || return 0
    local -a missing=()
    local -A package=()
    local row purpose probe manager=""
    for row in apt-get dnf pacman; do
        has "$row" && manager="$row" && break
    done
    for row in "${needs[@]}"; do
        IFS='|' read -r purpose probe 'package[apt-get]' 'package[dnf]' 'package[pacman]' <<<"$row"
        if [[ " $* " == *" ${purpose// /} "* ]] && ! $probe 2>/dev/null; then
            missing+=("${package[${manager:-apt-get}]// /}")
        fi
    done
    if ((${#missing[@]} == 0)); then
        return
    elif [[ -n "$manager" ]]; then
        install_packages "$manager" "${missing[@]}"
    else
        say "warning: these seem to be missing (by their Debian names), and there is no apt, dnf or pacman: ${missing[*]}"
    fi
}

build() {
    [[ -x "$nightglass" ]] || say "Building Nightglass. The first build takes several minutes."
    cargo build --release --locked --manifest-path "$root/Cargo.toml"
}
