//! Evaluates and compares models on a data source.

use antwood_core::options::Options;
use antwood_read::InferenceBatch;

use crate::training::read_training_table;
use crate::{
    ColumnKind, ColumnSpec, CompareOptions, Comparison, Control, EvaluateOptions, Evaluation, FitOptions,
    Matching, Model, ReadOptions, Reading, Result, Source, TargetKind, TestColumns,
    build_unseen_value_warnings, compare, evaluate, evaluate_model,
};

/// Reads a training table with its group and time columns, even if they are ignored or look like
/// identifiers. Returns it with the options that remain to be applied to it.
fn read_validation_table(
    source: impl Source,
    read_options: &ReadOptions,
    target: &str,
    options: &FitOptions,
    validation: &EvaluateOptions,
) -> Result<(Reading, FitOptions, EvaluateOptions)> {
    validation.check_ranges()?;
    let (reading, options) =
        read_training_table(source, read_options, target, &validation.merge_into(options)?)?;
    // The reader resolves the spelling of both names.
    let (group, time) = (validation.group.as_ref().and(options.group.clone()), options.time.clone());
    Ok((reading, options, EvaluateOptions { group, time, ..*validation }))
}

/// Reads `source` and cross-validates a learner on it with [`evaluate`].
pub fn evaluate_from(
    source: impl Source,
    read_options: &ReadOptions,
    target: &str,
    options: &FitOptions,
    validation: &EvaluateOptions,
    control: Control,
) -> Result<Evaluation> {
    options.check()?;
    let (Reading { table, notes, .. }, options, validation) =
        read_validation_table(source, read_options, target, options, validation)?;
    let evaluation = evaluate(&table, target, &options, &validation, control)?;
    Ok(Evaluation { notes: [notes, evaluation.notes].concat(), ..evaluation })
}

/// Reads `source` and compares learners and model sizes on it with [`compare`].
///
/// ```
/// use antwood::{CompareOptions, Control, EvaluateOptions, FitOptions, ReadOptions, Report};
///
/// let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/penguins.csv");
/// let options = FitOptions { max_conditions: Some(3), ..FitOptions::default() };
/// let validation = EvaluateOptions { folds: Some(3), ..EvaluateOptions::default() };
/// let (read_options, compare_options) = (ReadOptions::default(), CompareOptions::default());
/// let comparison = antwood::compare_from(
///     path, &read_options, "species", &options, &validation, &compare_options, Control::default(),
/// )?;
/// assert!(comparison.candidates[comparison.recommended].model.conditions() <= 3);
/// println!("{}", comparison.to_text());
/// # Ok::<(), antwood::Error>(())
/// ```
pub fn compare_from(
    source: impl Source,
    read_options: &ReadOptions,
    target: &str,
    options: &FitOptions,
    validation: &EvaluateOptions,
    compare_options: &CompareOptions,
    control: Control,
) -> Result<Comparison> {
    options.check_ranges()?;
    let (Reading { table, notes, .. }, options, validation) =
        read_validation_table(source, read_options, target, options, validation)?;
    let comparison = compare(&table, target, &options, &validation, compare_options, control)?;
    Ok(Comparison { notes: [notes, comparison.notes].concat(), ..comparison })
}

/// Reads `source` with the column types of `model`, and scores `model` on it with [`evaluate_model`].
pub fn evaluate_model_from(
    model: &Model,
    source: impl Source,
    read_options: &ReadOptions,
    columns: &TestColumns,
) -> Result<Evaluation> {
    let matching = if read_options.keep_case { Matching::Exact } else { Matching::IgnoreCase };
    let target = model.target();
    let target_column_kind = match target.kind() {
        TargetKind::Regression => ColumnKind::Number,
        TargetKind::Binary | TargetKind::Multiclass => {
            ColumnKind::Category { levels: target.classes.clone(), matching }
        }
    };
    let non_feature_columns = [
        (columns.target.as_ref().or(Some(&target.name)), target_column_kind),
        (columns.weight.as_ref(), ColumnKind::Number),
        (columns.count.as_ref(), ColumnKind::Number),
        (columns.group.as_ref(), ColumnKind::Category { levels: Vec::new(), matching }),
    ];
    let mut specs = model.columns().to_vec();
    for (name, kind) in non_feature_columns {
        if let Some(name) = name.filter(|&name| specs.iter().all(|spec| spec.name != *name)) {
            specs.push(ColumnSpec {
                name: name.clone(),
                kind,
                had_gaps: true,
                gap_spellings: Vec::new(),
                is_binary: false,
            });
        }
    }
    let InferenceBatch { table, notes: read_notes, .. } = source.read_for_model(read_options, &specs)?;
    let evaluation = evaluate_model(model, &table, columns)?;
    let (_, unseen) = model.classify(&table)?;
    let unseen_notes = build_unseen_value_warnings(model, &table, &unseen)?;
    Ok(Evaluation { notes: [read_notes, unseen_notes, evaluation.notes].concat(), ..evaluation })
}
