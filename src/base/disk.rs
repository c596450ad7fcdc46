//! Writing files so that they outlast a crash, and keeping two processes from writing one at once.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

/// Windows ignores this: a new file inherits from its folder, and the data folder is the user's own.
#[derive(Clone, Copy, PartialEq)]
enum FileVisibility {
    Public,
    OwnerOnly,
}

/// Replaces a file atomically, so that a crash leaves the old contents or the new. The file's mode and
/// owner are kept, a symlink is written through, and missing folders are made.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, contents.as_ref(), FileVisibility::Public)
}

/// Works like `write`, but a new file can be read only by its owner.
pub fn write_private(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, contents.as_ref(), FileVisibility::OwnerOnly)
}

#[cfg_attr(not(unix), expect(unused_variables, unused_mut, reason = "only Unix has modes"))]
fn replace(path: &Path, contents: &[u8], visibility: FileVisibility) -> Result<()> {
    let replace = || -> io::Result<()> {
        let target = match (path.canonicalize(), path.read_link()) {
            (Ok(target), _) => target,
            (Err(_), Ok(dangling)) => path.with_file_name(dangling),
            (Err(_), Err(_)) => path.to_owned(),
        };
        // A device or a pipe must not be replaced by a file.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(path, contents);
        }
        if let Some(folder) = target.parent() {
            fs::create_dir_all(folder)?;
        }
        let mut options = AtomicWriteFile::options();
        #[cfg(unix)]
        if visibility == FileVisibility::OwnerOnly {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let mut file = options.open(target)?;
        file.write_all(contents)?;
        file.commit()
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Returns options under which a new file can be read only by its owner.
#[cfg_attr(not(unix), expect(unused_mut, reason = "only Unix has modes"))]
pub fn private_options() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Restricts a world-readable file to its owner.
#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has modes"))]
pub fn make_private(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = path.metadata()?.permissions().mode();
        if mode & 0o004 != 0 {
            fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700))?;
        }
    }
    Ok(())
}

/// A lock between processes. It ends when it is dropped or its process ends, so its file never needs deleting.
///
/// The lock is on a separate file, because on Windows it would shut out the holder's own writes.
pub struct FileLock {
    _file: File,
}

impl FileLock {
    fn open(path: &Path) -> io::Result<File> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        // Windows cannot lock a file that is open only for appending.
        File::options().create(true).write(true).truncate(false).open(path)
    }

    /// Locks `path`, or returns `None` if it is locked already.
    pub fn try_acquire(path: &Path) -> io::Result<Option<Self>> {
        let file = Self::open(&path.with_added_extension("lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Waits for the lock under which a small file is read and written back. One lock serves the whole folder.
    pub fn acquire_for_edit(path: &Path) -> Result<Self> {
        let file = Self::open(&path.with_file_name(".editing.lock"));
        let locked = file.and_then(|file| file.lock().map(|()| Self { _file: file }));
        locked.with_context(|| format!("cannot write {}", path.display()))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn mode(path: &Path) -> u32 {
        path.metadata().unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_write_keeps_modes_and_links_and_a_new_secret_is_private() {
        let dir = tempfile::tempdir().unwrap();
        let file = dir.path().join("file");
        let link = dir.path().join("link");
        symlink("file", &link).unwrap();
        write_private(&link, "one").unwrap();
        assert_eq!(mode(&file), 0o600);
        for kept in [0o600, 0o640] {
            fs::set_permissions(&file, fs::Permissions::from_mode(kept)).unwrap();
            write(&link, "two").unwrap();
            make_private(&link).unwrap();
            assert!(link.is_symlink() && mode(&file) == kept);
        }
        fs::set_permissions(&file, fs::Permissions::from_mode(0o644)).unwrap();
        make_private(&file).unwrap();
        assert_eq!((mode(&file), fs::read_to_string(&file).unwrap().as_str()), (0o600, "two"));
        assert_eq!(dir.path().read_dir().unwrap().count(), 2);
    }
}
