//! Crash logs. A panic writes one and says where it is, and the window mentions it at the next start.

use std::backtrace::Backtrace;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::base::{disk, text};

/// This file holds the path of the newest crash log that no window has shown yet.
const UNSEEN_MARKER_FILE: &str = "unseen-crash";

/// From now on, a panic on any thread is written into `data_dir`, or else the system's temporary folder.
pub fn install_panic_hook(data_dir: Option<PathBuf>) {
    let default_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        default_hook(panic);
        let thread = std::thread::current();
        let report = format!(
            "thread `{}` {panic}\n\n{}",
            thread.name().unwrap_or("?"),
            Backtrace::force_capture()
        );
        if let Some(path) = write_log(data_dir.as_deref(), report) {
            let marker = path.with_file_name(UNSEEN_MARKER_FILE);
            disk::write(&marker, path.to_string_lossy().as_bytes()).ok();
            tracing::error!("Nightglass has crashed. Its log is {}", path.display());
        }
        super::logging::flush();
    }));
}

/// Returns the path of the new log, or `None` if it could not be written anywhere.
pub fn write_log(data_dir: Option<&Path>, report: impl Display) -> Option<PathBuf> {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let version = env!("CARGO_PKG_VERSION");
    let system = std::env::consts::OS;
    let log = format!("Nightglass {version} on {system} {}\n{report}\n", std::env::consts::ARCH);
    let write_in = |dir: PathBuf| {
        let path = dir.join(format!("nightglass-crash-{now}.log"));
        disk::write(&path, &log).is_ok().then_some(path)
    };
    data_dir.and_then(|dir| write_in(dir.join("logs"))).or_else(|| write_in(std::env::temp_dir()))
}

/// Returns the path of the last crash's log, once for each crash.
pub fn take_unseen_log(data_dir: &Path) -> Option<String> {
    let marker = data_dir.join("logs").join(UNSEEN_MARKER_FILE);
    let path = text::read(&marker).ok()?;
    std::fs::remove_file(&marker).ok()?;
    Some(path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::diagnostics::logging::{self, LogWriteMode};

    #[test]
    fn a_panic_leaves_a_log_with_its_place_and_the_next_start_hears_of_it_once() {
        const DIR: &str = "NIGHTGLASS_CRASH_INTO";
        // The hook is the whole process's, so the test runs itself again to crash.
        if let Some(dir) = std::env::var_os(DIR) {
            logging::start(None, LogWriteMode::Blocking).unwrap();
            install_panic_hook(Some(dir.into()));
            panic!("on purpose");
        }
        let dir = tempfile::tempdir().unwrap();
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let stderr = again
            .args(["a_panic_leaves_a_log", "--nocapture"])
            .env(DIR, dir.path())
            .output()
            .unwrap()
            .stderr;
        let path = take_unseen_log(dir.path()).unwrap();
        assert!(String::from_utf8_lossy(&stderr).contains(&format!("Its log is {path}")));
        let log = std::fs::read_to_string(path).unwrap();
        assert!(log.contains("crash.rs:") && log.contains("on purpose"), "{log}");
        assert_eq!(take_unseen_log(dir.path()), None);
    }
}
