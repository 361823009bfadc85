//! Checks on output paths, so that a command loses neither a file nor its own result.

use std::path::{Path, PathBuf};

use antwood::{Error, Result};

/// Rejects an `output` that is one of the `inputs`, or whose directory does not exist. Call it before the
/// job starts.
pub fn check_output_path(output: Option<&Path>, inputs: &[&Path]) -> Result<()> {
    let Some(output) = output else { return Ok(()) };
    let name = output.display();
    if let Ok(file) = output.canonicalize()
        && file.is_file()
        && inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == file))
    {
        return Err(Error::usage(format!("writing {name} would overwrite an input; choose another name")));
    }
    if let Some(directory) = output.parent().filter(|directory| !directory.as_os_str().is_empty()) {
        directory.metadata().map_err(|cause| Error::io(format_args!("write {name}"), &cause))?;
    }
    Ok(())
}

/// An unused path in the directory of `path`, such as `model.interrupted.json` for the `tag` "interrupted".
pub fn find_unused_model_path(path: &Path, tag: &str) -> PathBuf {
    let suffixes = std::iter::once(String::new()).chain((2_u64..).map(|number| format!("-{number}")));
    suffixes
        .map(|suffix| path.with_extension(format!("{tag}{suffix}.json")))
        .find(|candidate| !candidate.exists())
        .expect("the suffixes are unbounded")
}
