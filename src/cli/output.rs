//! Writing a file as the shell's `>` does, but never half of it, and never over an input.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::files::{Source, cannot_write, name};
use super::{Failure, Result, terminal};

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Whether `path` stands for standard output, a device or a pipe, and so has no extension to go by.
pub fn is_stream(path: &Path) -> bool {
    is_standard_output(path)
        || is_descriptor(path)
        || fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

fn is_standard_output(path: &Path) -> bool {
    path == "-" || path == "/dev/stdout"
}

/// Whether `path` names a file that whoever started us has opened, and perhaps written to.
fn is_descriptor(path: &Path) -> bool {
    link_chain(path).any(|path| {
        let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
        folder.is_some_and(|folder| {
            folder.ends_with("fd") && ["/dev", "/proc"].iter().any(|root| folder.starts_with(root))
        })
    })
}

/// `path`, and each path that its links lead to in turn.
fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(std::path::absolute(path).ok(), follow).take(MAX_LINKS)
}

/// Whether writing to both would write to one file, which need not be there yet.
pub fn is_same(first: &Path, second: &Path) -> bool {
    let handle = |path: &Path| {
        if is_standard_output(path) {
            Handle::stdout().ok()
        } else {
            path.is_file().then(|| Handle::from_path(path).ok())?
        }
    };
    let target = |path: &Path| {
        link_chain(path)
            .last()
            .and_then(|path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
    };
    handle(first).is_some_and(|own| Some(own) == handle(second))
        || target(first).is_some_and(|own| Some(own) == target(second))
}

pub fn refuse_to_overwrite<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = Source<'a>>,
) -> Result<()> {
    let output = (!is_stream(path)).then(|| Handle::from_path(path).ok()).flatten();
    if output.is_some() && inputs.into_iter().any(|input| input.handle() == output) {
        return Err(Failure::Refused(format!(
            "{} is an input of this command, so nothing was written: choose another file",
            name(path)
        )));
    }
    Ok(())
}

pub fn write(path: &Path, contents: &str) -> Result<()> {
    if is_standard_output(path) {
        terminal::print(contents)
    } else if is_stream(path) {
        let written = OpenOptions::new()
            .append(true)
            .open(path)
            .and_then(|mut stream| stream.write_all(contents.as_bytes()));
        written.map_err(cannot_write(path))
    } else {
        Draft::new(path, contents)?.put_in_place()
    }
}

/// A file's new contents, which are known to fit on the disk but are not yet in their place.
pub struct Draft<'a> {
    path: PathBuf,
    contents: &'a str,
    /// For a file that is not there yet.
    fresh: Option<NamedTempFile>,
}

impl<'a> Draft<'a> {
    pub fn new(path: &Path, contents: &'a str) -> Result<Self> {
        let draft = || {
            let path = link_chain(path).last().unwrap_or_else(|| path.to_owned());
            let folder = path.parent().unwrap_or(&path);
            let fresh = match fs::metadata(&path) {
                Ok(old) if !old.is_file() => {
                    return Err(io::Error::other("it is not a regular file"));
                }
                Ok(old) if old.permissions().readonly() => {
                    return Err(io::Error::other("it is read-only"));
                }
                Ok(_) => {
                    OpenOptions::new().write(true).open(&path)?;
                    // A full disk or a limit on sizes then strikes this copy, and not the file.
                    tempfile::tempfile_in(folder)
                        .map_or(Ok(()), |mut copy| copy.write_all(contents.as_bytes()))?;
                    None
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    // Unlike tempfile's own files, this one gets the usual permissions.
                    let mut file =
                        tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
                    file.as_file_mut().write_all(contents.as_bytes())?;
                    Some(file)
                }
                Err(error) => return Err(error),
            };
            Ok(Self { path, contents, fresh })
        };
        draft().map_err(cannot_write(path))
    }

    pub fn put_in_place(self) -> Result<()> {
        match self.fresh {
            Some(file) => file.persist(&self.path).map(drop).map_err(|failure| failure.error),
            None => overwrite(&self.path, self.contents.as_bytes()),
        }
        .map_err(cannot_write(&self.path))
    }
}

/// Writes into the file itself, which so keeps its owner, its permissions and its other names.
fn overwrite(path: &Path, contents: &[u8]) -> io::Result<()> {
    let (old, mut file) = (fs::read(path), OpenOptions::new().write(true).open(path)?);
    let mut fill = |bytes: &[u8]| {
        file.rewind()?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)
    };
    // The first failure is the one to report.
    fill(contents).inspect_err(|_| drop(old.and_then(|old| fill(&old))))
}
