//! Rough-set attribute reduction of a data source.

use antwood_core::options::Options;

use crate::{Control, ReadOptions, Reading, ReduceOptions, Reduction, Result, Roles, Source, reduce};

/// Reads `source` and finds its reducts with [`reduce`].
///
/// ```
/// use antwood::{Control, ReadOptions, ReduceOptions};
///
/// let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/penguins.csv");
/// let (read_options, options) = (ReadOptions::default(), ReduceOptions::default());
/// let reduction = antwood::reduce_from(path, &read_options, "species", &options, Control::default())?;
/// assert!(reduction.core.iter().all(|column| reduction.reduct.contains(column)));
/// # Ok::<(), antwood::Error>(())
/// ```
pub fn reduce_from(
    source: impl Source,
    read_options: &ReadOptions,
    target: &str,
    options: &ReduceOptions,
    control: Control,
) -> Result<Reduction> {
    options.check_ranges()?;
    let roles = Roles {
        target: Some(target),
        weight: options.weight.as_deref(),
        ignore: &options.ignore,
        ..Roles::default()
    };
    // A column in `only` is used even if it looks like an identifier.
    let read_options = ReadOptions {
        use_column: [&read_options.use_column[..], &options.only].concat(),
        ..read_options.clone()
    };
    let Reading { table, weight, notes, .. } = source.read(&read_options, &roles)?;
    let options = ReduceOptions { ignore: Vec::new(), weight, ..options.clone() };
    let reduction = reduce(&table, target, &options, control)?;
    Ok(Reduction { notes: [notes, reduction.notes].concat(), ..reduction })
}
