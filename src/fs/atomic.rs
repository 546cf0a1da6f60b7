//! Writes that leave the old file or the new one, never a part.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::temporary::{self, RemovalOnExit};

/// Starts the name of a file or folder that is being filled or removed.
pub(crate) const UNFINISHED: &str = ".judge-";

/// Replaces `path` by rename, making its folders. A file that is there keeps its permissions.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, |file, _| file.write_all(bytes))
}

/// Like [`write`], for a file that takes long to fill. Ctrl-C leaves no part of it behind.
pub(crate) fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    replace(path, |file, unfinished| {
        let _removal = unfinished.map(RemovalOnExit::new);
        fill(file)
    })
}

/// `fill` also gets the path of the unfinished file, if one is used.
fn replace(
    path: &Path,
    fill: impl FnOnce(&mut File, Option<&Path>) -> io::Result<()>,
) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A rename would replace the device or pipe itself.
        return fill(&mut File::create(path)?, None);
    }
    // A link is written through, as an editor would.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = parent_of(&path);
    fs::create_dir_all(&folder)?;
    let old_permissions = old.map(|old| old.permissions());
    let permissions = old_permissions
        .clone()
        .unwrap_or(Permissions::from_mode(0o666));
    let mut file = tempfile::Builder::new()
        .prefix(UNFINISHED)
        .permissions(permissions.clone())
        .tempfile_in(folder)?;
    // The umask applies when a file is created, and may have cleared some of the old file's bits.
    if old_permissions.is_some() && file.as_file().metadata()?.permissions() != permissions {
        file.as_file().set_permissions(permissions)?;
    }
    let unfinished = file.path().to_owned();
    fill(file.as_file_mut(), Some(&unfinished))?;
    file.persist(&path)?;
    Ok(())
}

/// Makes the folder `path` with all that `fill` puts in it, or not at all. `path` must be missing
/// or an empty folder.
pub(super) fn create_folder(
    path: &Path,
    fill: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    let parent = parent_of(path);
    fs::create_dir_all(&parent)?;
    let scratch = scratch_folder_in(&parent)?;
    let _removal = RemovalOnExit::new(scratch.path());
    // The scratch folder is private, so the new one is made inside it with the usual permissions.
    let staged = scratch.path().join("new");
    fs::create_dir(&staged)?;
    fill(&staged)?;
    fs::rename(staged, path)
}

/// Takes a folder away at once, so that nobody finds a part of it. A missing one is no error.
pub(crate) fn remove_folder(path: &Path) -> io::Result<()> {
    if !path.exists() {
        return Ok(());
    }
    let scratch = scratch_folder_in(&parent_of(path))?;
    let removed = fs::rename(path, scratch.path().join("old")).and_then(|()| scratch.close());
    match removed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

/// A private folder from which a rename reaches anywhere in `parent`.
pub(crate) fn scratch_folder_in(parent: &Path) -> io::Result<TempDir> {
    temporary::private_folder_in(parent, UNFINISHED)
}

fn parent_of(path: &Path) -> PathBuf {
    Path::new(".").join(path.parent().unwrap_or(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replaced_file_keeps_its_mode_whatever_the_umask() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("problem.yaml");
        for mode in [0o600, 0o664, 0o777] {
            fs::write(&path, "old").unwrap();
            fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
            write(&path, b"new").unwrap();
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
            assert_eq!(fs::read(&path).unwrap(), b"new");
        }
    }

    #[test]
    fn a_folder_that_cannot_be_filled_leaves_nothing() {
        let parent = tempfile::tempdir().unwrap();
        let created = create_folder(&parent.path().join("problem"), |staged| {
            fs::write(staged.join("1.in"), "1")?;
            Err(io::Error::other("the disk is full"))
        });
        assert_eq!(created.unwrap_err().to_string(), "the disk is full");
        assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 0);
    }
}
