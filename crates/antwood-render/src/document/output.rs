//! Saving a picture in the format that a file extension selects.

use std::path::Path;

use antwood_core::{Error, Result, write_atomically};

use super::Page;
use crate::graphics::Picture;

/// A file format in which a picture can be saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    /// A vector image.
    Svg,
    /// A raster image.
    Png,
    /// An HTML page.
    Html,
}

impl OutputFormat {
    /// The format that the extension of `path` selects, ignoring case.
    pub fn from_path(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "svg" => Ok(Self::Svg),
            "png" => Ok(Self::Png),
            "html" | "htm" => Ok(Self::Html),
            _ => Err(Error::usage(format!(
                "cannot infer the output format of {}; use the extension .svg, .png or .html",
                path.display()
            ))),
        }
    }
}

impl Picture {
    /// Writes the picture in the format that the extension of `path` selects: `.svg`, `.png` or `.html`. The
    /// write is atomic, so a failure leaves an existing file unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let bytes = match OutputFormat::from_path(path.as_ref())? {
            OutputFormat::Svg => self.to_svg().into_bytes(),
            OutputFormat::Png => self.to_png()?,
            OutputFormat::Html => return Page::new(self.name()).figure(self, "").save(path),
        };
        write_atomically(path.as_ref(), |file| file.write_all(&bytes))
    }
}
