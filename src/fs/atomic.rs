//! Writes that leave the old file or the new one, never a part.

use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Replaces `path` by rename, making its folders. A file that is there keeps its permissions.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

pub(crate) fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut std::fs::File) -> io::Result<()>,
) -> io::Result<()> {
    let old = std::fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A rename would replace the device or pipe itself.
        return fill(&mut std::fs::File::create(path)?);
    }
    // A link is written through, as an editor would.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let permissions = old.map_or(std::fs::Permissions::from_mode(0o666), |old| {
        old.permissions()
    });
    let mut file = tempfile::Builder::new()
        .prefix(".judge-")
        .permissions(permissions)
        .tempfile_in(folder)?;
    fill(file.as_file_mut())?;
    file.persist(&path).map(drop).map_err(|error| error.error)
}

/// Makes the folder `path`, which must be new, with all of `files` in it or not at all.
pub(crate) fn create_folder(
    path: &Path,
    files: &[(impl AsRef<Path>, impl AsRef<[u8]>)],
) -> io::Result<()> {
    let parent = Path::new(".").join(path.parent().unwrap_or(path));
    std::fs::create_dir_all(&parent)?;
    let scratch = tempfile::Builder::new()
        .prefix(".judge-")
        .tempdir_in(parent)?;
    let staged = scratch.path().join("new");
    for (name, bytes) in files {
        let file = staged.join(name);
        std::fs::create_dir_all(file.parent().unwrap_or(&staged))?;
        std::fs::write(file, bytes)?;
    }
    std::fs::rename(staged, path)
}
