//! Writes a file that the user has named, and loses nothing that was there if it fails.

use super::failure::Result;
use super::output;
use nimwit::Error;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

pub fn save(path: &Path, bytes: &[u8]) -> Result {
    // The file may be standard output, where what was printed before must come first.
    output::flush()?;
    Ok(write(path, bytes).map_err(|error| Error::from(error).at(path.display()))?)
}

/// An ordinary file is replaced whole or not at all, wherever that leaves its other traits alone.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::new(ErrorKind::IsADirectory, "this names a folder, not a file"));
    }
    let old = match fs::metadata(path) {
        Ok(old) => old,
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        Err(_) if path.is_symlink() => return fs::write(path, bytes),
        Err(_) => return replace(twin_of(path, None)?, path, bytes),
    };
    if let Some(mut stream) = standard_stream(&old) {
        return stream.write_all(bytes);
    }
    if !old.is_file() || path.starts_with("/dev/fd") || path.starts_with("/proc") {
        return OpenOptions::new().append(true).open(path)?.write_all(bytes);
    }
    if old.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let mut file = OpenOptions::new().write(true).open(path)?;
    let path = path.canonicalize()?;
    if !has_other_names(&old) {
        match twin_of(&path, Some(&old)) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {}
            twin => {
                drop(file);
                return replace(twin?, &path, bytes);
            }
        }
    }
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)
}

/// A new file beside `path`, with the owner and the permissions that it has or would get.
fn twin_of(path: &Path, old: Option<&Metadata>) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let twin = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(twin.as_file(), Some(old.uid()), Some(old.gid()))?;
        }
        twin.as_file().set_permissions(old.permissions())?;
    }
    Ok(twin)
}

fn replace(mut twin: tempfile::NamedTempFile, path: &Path, bytes: &[u8]) -> io::Result<()> {
    twin.as_file_mut().write_all(bytes)?;
    twin.as_file().sync_all()?;
    twin.persist(path)?;
    Ok(())
}

#[cfg(unix)]
fn has_other_names(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

/// Standard output or standard error, if that is the same file.
#[cfg(unix)]
fn standard_stream(file: &Metadata) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    let is_same = |it: Metadata| (it.dev(), it.ino()) == (file.dev(), file.ino());
    let streams = [io::stdout().as_fd(), io::stderr().as_fd()].map(|it| it.try_clone_to_owned());
    streams.into_iter().flatten().map(File::from).find(|it| it.metadata().is_ok_and(is_same))
}

/// Stable Rust cannot count a file's links on Windows.
#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}

#[cfg(not(unix))]
fn standard_stream(_: &Metadata) -> Option<File> {
    None
}
