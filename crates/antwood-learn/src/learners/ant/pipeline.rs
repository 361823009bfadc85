//! The steps of a fit: binning, sampling, the teacher, and a student of the chosen shape for each size.

use antwood_core::diagnostics::{Warnings, option};
use antwood_core::text::format::{format_count, quote_text};
use antwood_core::{Error, Model, Provenance, Result, message};

use super::alternating::AlternatingLearner;
use super::colony::ColonyConfig;
use super::labels::describe_capped_outliers;
use super::search_data::SearchData;
use super::student::{FittedStudent, ShapeLearner, Student};
use super::synthetic_rows::choose_copy_count;
use super::target_selection::choose_targets;
use super::teacher::Teacher;
use super::tree::TreeLearner;
use super::validation::estimate_held_out_skill;
use crate::algorithm::FitContext;
use crate::data::TrainingSet;
use crate::options::Shape;
use crate::out_of_core::FullDataScanner;

/// The default of `max_conditions` when only `max_depth` is given.
const MAX_CONDITIONS_UNDER_DEPTH_LIMIT: usize = 63;
/// The maximum of rows times classes. Each such pair takes about 32 bytes.
const MAX_SCORE_COUNT: usize = 200_000_000;
/// With fewer rows, none are held out, so there is no teacher.
const MIN_ROWS_FOR_TEACHER: u64 = 30;
/// The fraction of a fit's progress that precedes the colony.
const TEACHER_PROGRESS_FRACTION: f64 = 0.4;

/// Fits a model for each value of `max_conditions` in `sizes`. If `sizes` is empty, it uses the option's own.
pub fn fit_models(
    context: FitContext,
    sizes: &[usize],
    warnings: &mut Warnings,
    mut scanner: Option<&mut FullDataScanner>,
) -> Result<Vec<FittedStudent>> {
    let FitContext { training_set, options, dispatcher, monitor, .. } = context;
    check_score_count(training_set)?;
    let observation_count = training_set.targets.observation_count();
    let has_teacher = observation_count >= MIN_ROWS_FOR_TEACHER;
    if !has_teacher {
        let rows = format_count(observation_count as usize, "row");
        warnings.push(format!(
            "{rows} are too few to hold any out, so the fit is unvalidated and may not suit new rows"
        ));
    }
    // An alternating tree is smooth already, and gains nothing from synthetic rows.
    let (learner, has_synthetic_rows): (&dyn ShapeLearner, _) = match options.shape.unwrap_or_default() {
        Shape::Tree => (&TreeLearner, has_teacher && options.sample_rows.is_none()),
        Shape::Alternating => (&AlternatingLearner, false),
    };
    let copy_count = if has_synthetic_rows { choose_copy_count(training_set) } else { 0 };
    let data = &SearchData::new(context, copy_count, has_teacher)?;
    warnings.extend(describe_capped_outliers(&training_set.targets, &data.capped_targets));
    if let Some(scanner) = &mut scanner {
        scanner.standardization = data.all_rows.labels.score_transform;
    }
    if let Some(sample) = &data.sample {
        let rows = format_count(sample.labels.row_count, "row");
        warnings
            .push(format!("the ants searched a sample of {rows}; their tree was then refitted on all rows"));
    }
    // A teacher that was stopped early is worse than the labels.
    let teacher = has_teacher
        .then(|| {
            Teacher::fit(dispatcher, data.get_search_rows(), &data.search_targets, &data.matrix, monitor)
        })
        .filter(|_| monitor.get_stop_reason().is_none());

    let limits = options.compute_size_limits(MAX_CONDITIONS_UNDER_DEPTH_LIMIT);
    let (seed, uses_pheromone) = (context.get_seed(), !options.no_pheromone);
    let colony = ColonyConfig { ant_count: 0, seed, uses_pheromone, monitor, deadline: 1.0 };
    let mut student = Student::new(context, data, limits.max_depth, teacher.as_ref(), has_teacher);
    if let Some(teacher) = &teacher {
        choose_targets(&mut student, teacher, colony)?;
    }
    let fit_size = |&size: &usize| {
        let size = size.min(limits.max_conditions);
        monitor.advance_progress(TEACHER_PROGRESS_FRACTION);
        let ant_count =
            (learner.choose_ant_count(&student, size) as f64 * options.effort.unwrap_or(1.0)).ceil() as u64;
        let search = ColonyConfig { ant_count, deadline: monitor.compute_stage_deadline(0.7, 1.0), ..colony };
        let (model, statistics) = learner.fit_student(&student, size, search, scanner.as_deref_mut())?;
        check_required_features(context, &model)?;
        let estimate_skill = |teacher| estimate_held_out_skill(&student, learner, colony, teacher, &model);
        let provenance = Provenance {
            size_validated: teacher.is_some(),
            held_out_skill: teacher.as_ref().map(estimate_skill).transpose()?.flatten(),
            cut_short: monitor.get_stop_reason(),
            ..model.provenance().clone()
        };
        let colony_progress = if ant_count > 0 { ColonyConfig::PROGRESS_FRACTION } else { 0.0 };
        monitor.advance_progress(1.0 - TEACHER_PROGRESS_FRACTION - colony_progress);
        let (columns, nodes) = (model.columns().to_vec(), model.nodes().to_vec());
        Ok((Model::new(model.target().clone(), model.link(), columns, nodes, provenance)?, statistics))
    };
    let sizes = if sizes.is_empty() { std::slice::from_ref(&limits.max_conditions) } else { sizes };
    sizes.iter().map(fit_size).collect()
}

fn check_score_count(training_set: &TrainingSet) -> Result<()> {
    let class_count = training_set.targets.class_count();
    if training_set.row_count() * class_count <= MAX_SCORE_COUNT {
        return Ok(());
    }
    let rows = format_count(training_set.row_count(), "distinct row");
    Err(Error::data(message!(
        "{rows} times {class_count} classes is over the ant learner's limit of 200 million; \
         use fewer rows or ",
        option("learner").with_value("cart")
    )))
}

fn check_required_features(context: FitContext, model: &Model) -> Result<()> {
    let features = context.constraints.required_features.iter();
    let mut names = features.map(|&feature| &context.training_set.get_column(feature).name);
    let Some(name) = names.find(|name| model.column(name).is_none()) else { return Ok(()) };
    let name = quote_text(name);
    Err(Error::data(message!(
        "no split on the required column {name} was found that meets the other constraints; \
         relax them, or leave it out of ",
        option("require")
    )))
}
