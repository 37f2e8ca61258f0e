//! Reading and replacing files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use exact_explorer::parse;
use tempfile::NamedTempFile;

use super::{Failure, Result};

const MAX_INPUT_BYTES: usize = 64 << 20;

/// A file to read, or standard input.
#[derive(Clone, Copy)]
pub struct Source<'a>(Option<&'a Path>);

impl<'a> Source<'a> {
    pub const STDIN: Self = Self(None);

    /// `-` is standard input.
    pub fn new(path: &'a Path) -> Self {
        Self(Some(path).filter(|path| *path != "-"))
    }

    fn name(self) -> String {
        self.0.map_or("standard input".to_owned(), name)
    }

    /// At most one byte more than `limit`.
    pub fn read_past(self, limit: usize) -> Result<Vec<u8>> {
        let read = || match self.0 {
            Some(path) => read_past(File::open(path)?, limit),
            None => read_past(io::stdin(), limit),
        };
        read().map_err(Failure::io(format!("read {}", self.name())))
    }

    pub fn read(self) -> Result<Vec<u8>> {
        let bytes = self.read_past(MAX_INPUT_BYTES)?;
        if bytes.len() > MAX_INPUT_BYTES {
            return Err(Failure::Refused(format!(
                "{} is past the limit of {} MiB",
                self.name(),
                MAX_INPUT_BYTES >> 20
            )));
        }
        Ok(bytes)
    }

    /// Reads the text and hands it to `interpret`, whose errors then name this source.
    pub fn interpret<T>(
        self,
        interpret: impl FnOnce(&str) -> exact_explorer::Result<T>,
    ) -> Result<T> {
        interpret(&parse::decode(&self.read()?)).map_err(|cause| self.blame(cause))
    }

    pub fn blame(self, cause: exact_explorer::Error) -> Failure {
        Failure::InFile { file: self.name(), cause }
    }
}

/// At most one byte more than `limit`, which is enough to know that there is too much.
pub fn read_past(reader: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A path for a message, with no control characters.
pub fn name(path: &Path) -> String {
    path.to_string_lossy().replace(char::is_control, "?")
}

/// A file's new contents, written out beside it but not yet in its place.
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    pub fn new(path: &Path, contents: &str) -> Result<Self> {
        let draft = || {
            // Through a link, it is the file behind the link that is replaced.
            let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            let old = fs::metadata(&path).ok();
            if old.as_ref().is_some_and(|old| !old.is_file()) {
                return Err(io::Error::other("it is not a regular file"));
            }
            // Unlike tempfile's own files, this one gets the usual permissions.
            let mut file = tempfile::Builder::new()
                .make_in(path.parent().unwrap_or(&path), |path| File::create_new(path))?;
            file.as_file_mut().write_all(contents.as_bytes())?;
            old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
            Ok(Self { file, path })
        };
        draft().map_err(cannot_write(path))
    }

    pub fn put_in_place(self) -> Result<()> {
        self.file
            .persist(&self.path)
            .map(drop)
            .map_err(|error| cannot_write(&self.path)(error.error))
    }
}

pub fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Failure {
    Failure::io(format!("write {}", name(path)))
}
