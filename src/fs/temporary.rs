//! Temporary folders. They are private, and they go even if the judge is interrupted or killed.
//!
//! All of a process's folders lie in one root folder in `TMPDIR`, which holds a locked file. The
//! kernel releases the lock when the process ends, so a root that can be locked is abandoned.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tempfile::TempDir;

const ROOT_PREFIX: &str = "judge-tmp-";
const LOCK_FILE: &str = "judge.lock";

/// One root serves the whole process, so that a thousand folders do not need a thousand open files.
static ROOT: Mutex<Weak<Root>> = Mutex::new(Weak::new());

/// A private folder in `TMPDIR`. It is removed when it is dropped.
#[derive(Debug)]
pub(crate) struct TemporaryFolder {
    folder: TempDir,
    _root: Arc<Root>,
}

/// The fields are dropped in this order, so the lock is held until the folder is gone.
#[derive(Debug)]
struct Root {
    folder: TempDir,
    _lock: File,
    _removal: RemovalOnExit,
}

/// Removes a path if this process ends without dropping this value, as it does after Ctrl-C.
///
/// A signal handler would remove files that other threads still use, and cannot catch SIGKILL. So
/// a shell waits until its stdin is closed, which happens when this process has ended.
#[derive(Debug)]
pub(super) struct RemovalOnExit(Option<Child>);

impl TemporaryFolder {
    pub fn new() -> io::Result<Self> {
        let made = shared_root().and_then(|root| {
            Ok(Self {
                folder: private_folder_in(root.folder.path(), "")?,
                _root: root,
            })
        });
        made.map_err(|error| {
            let message = format!(
                "{} in {} (set TMPDIR to use another folder)",
                error.kind(),
                std::env::temp_dir().display()
            );
            io::Error::new(error.kind(), message)
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn shared_root() -> io::Result<Arc<Root>> {
    let mut shared = ROOT.lock().unwrap_or_else(PoisonError::into_inner);
    // A server may run for so long that the system's cleaner removes the root.
    if let Some(root) = shared.upgrade()
        && root.folder.path().is_dir()
    {
        return Ok(root);
    }
    let (folder, lock) = locked_folder_in(&std::env::temp_dir())?;
    let root = Arc::new(Root {
        _removal: RemovalOnExit::new(folder.path()),
        _lock: lock,
        folder,
    });
    *shared = Arc::downgrade(&root);
    Ok(root)
}

/// Makes a private folder that [`remove_abandoned`] spares for as long as the file is open.
pub(crate) fn locked_folder_in(parent: &Path) -> io::Result<(TempDir, File)> {
    let folder = private_folder_in(parent, ROOT_PREFIX)?;
    // The file gets its name only when it is locked, so no other judge finds it unlocked.
    let unnamed = folder.path().join("new.lock");
    let lock = File::create(&unnamed)?;
    if lock.try_lock().is_ok() {
        fs::rename(unnamed, folder.path().join(LOCK_FILE))?;
    }
    Ok((folder, lock))
}

/// Makes a folder that only this user can enter, whatever the umask.
pub(super) fn private_folder_in(parent: &Path, prefix: &str) -> io::Result<TempDir> {
    tempfile::Builder::new()
        .prefix(prefix)
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(parent)
}

/// Removes the temporary folders of this user's judges that no longer run.
pub(crate) fn remove_abandoned() {
    let Ok(listing) = fs::read_dir(std::env::temp_dir()) else {
        return;
    };
    for entry in listing.flatten() {
        let name = entry.file_name();
        if name.as_encoded_bytes().starts_with(ROOT_PREFIX.as_bytes())
            && let Err(error) = remove_if_abandoned(&entry.path())
        {
            log::debug!("keeping {}: {error}", entry.path().display());
        }
    }
}

fn remove_if_abandoned(root: &Path) -> io::Result<()> {
    let metadata = root.symlink_metadata()?;
    if !metadata.is_dir() || metadata.uid() != rustix::process::geteuid().as_raw() {
        return Ok(());
    }
    let lock = File::options().write(true).open(root.join(LOCK_FILE))?;
    lock.try_lock()?;
    // The lock file goes last, so that the next run can finish a removal that was stopped.
    for entry in fs::read_dir(root)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            fs::remove_dir_all(entry.path())?;
        }
    }
    fs::remove_dir_all(root)
}

impl RemovalOnExit {
    /// If no shell can be started, nothing is removed.
    pub fn new(path: &Path) -> Self {
        let shell = Command::new("/bin/sh")
            .args([
                "-c",
                r#"read -r line; exec rm -rf -- "$1""#,
                "judge-cleaner",
            ])
            .arg(path)
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            // Ctrl-C reaches the whole of the terminal's process group.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        Self(shell.ok())
    }
}

impl Drop for RemovalOnExit {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.0 {
            let _ = shell.kill();
            let _ = shell.wait();
        }
    }
}
