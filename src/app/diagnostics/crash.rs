//! A crash leaves a log, says where, and is owned up to at the next start.

use std::backtrace::Backtrace;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::base::{disk, text};

/// Holds the name of the newest log that no window has told of yet.
const UNSEEN_MARKER_FILE: &str = "unseen-crash";

/// From now on, a panic on any thread is written into `data_dir`, or else the system's temporary folder.
pub fn install_panic_hook(data_dir: Option<PathBuf>) {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        usual(panic);
        let thread = std::thread::current();
        let report = format!(
            "thread `{}` {panic}\n\n{}",
            thread.name().unwrap_or("?"),
            Backtrace::force_capture()
        );
        if let Some(path) = write_log(data_dir.as_deref(), report) {
            disk::write(
                &path.with_file_name(UNSEEN_MARKER_FILE),
                path.to_string_lossy().as_bytes(),
            )
            .ok();
            tracing::error!("Nightglass has crashed. Its log is {}", path.display());
        }
        super::logging::flush();
    }));
}

pub fn write_log(data_dir: Option<&Path>, what: impl Display) -> Option<PathBuf> {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let version = env!("CARGO_PKG_VERSION");
    let system = std::env::consts::OS;
    let log = format!("Nightglass {version} on {system} {}\n{what}\n", std::env::consts::ARCH);
    let dirs = data_dir.map(|it| it.join("logs")).into_iter().chain([std::env::temp_dir()]);
    dirs.map(|dir| dir.join(format!("nightglass-crash-{now}.log")))
        .find(|it| disk::write(it, &log).is_ok())
}

/// Only once for each.
pub fn take_unseen_log(data_dir: &Path) -> Option<String> {
    let mark = data_dir.join("logs").join(UNSEEN_MARKER_FILE);
    text::read(&mark).ok().filter(|_| std::fs::remove_file(&mark).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_leaves_a_log_with_its_place_and_the_next_start_hears_of_it_once() {
        const DIR: &str = "NIGHTGLASS_CRASH_INTO";
        // The hook is the whole process's, so the test runs itself again to crash.
        if let Some(dir) = std::env::var_os(DIR) {
            crate::app::diagnostics::logging::start(
                None,
                crate::app::diagnostics::logging::LogWriteMode::Blocking,
            )
            .unwrap();
            install_panic_hook(Some(dir.into()));
            panic!("on purpose");
        }
        let dir = tempfile::tempdir().unwrap();
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let said = again
            .args(["a_panic_leaves_a_log", "--nocapture"])
            .env(DIR, dir.path())
            .output()
            .unwrap()
            .stderr;
        let path = take_unseen_log(dir.path()).unwrap();
        assert!(String::from_utf8_lossy(&said).contains(&format!("Its log is {path}")));
        let log = std::fs::read_to_string(path).unwrap();
        assert!(log.contains("crash.rs:") && log.contains("on purpose"), "{log}");
        assert_eq!(take_unseen_log(dir.path()), None);
    }
}
