//! A benchmark driver: `time_feature FEATURE FILE [MODEL]` prints the minimum seconds that a feature takes,
//! once its input is in memory. The settings are those of `bench/features.py`.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use antwood::decision::{self, DecideOptions, Problem};
use antwood::options::OptionValue;
use antwood::{
    CompareOptions, Control, EvaluateOptions, ExportOptions, FitOptions, Language, Learner, Model,
    ReadOptions, ReduceOptions, Report, Roles, ShowOptions, read_table, show,
};

const MAX_RUNS: usize = 15;
const TIME_BUDGET: Duration = Duration::from_millis(100);
const TARGET: &str = "class";

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn measure_min_time<T>(job: impl Fn() -> antwood::Result<T>) -> Result<Duration> {
    let mut durations = Vec::new();
    while durations.len() < MAX_RUNS && durations.iter().sum::<Duration>() < TIME_BUDGET {
        let start_time = Instant::now();
        black_box(job()?);
        durations.push(start_time.elapsed());
    }
    Ok(durations.into_iter().min().unwrap_or_default())
}

fn time_table_feature(feature: &str, path: &Path, model: Option<Model>) -> Result<Duration> {
    let roles = Roles { target: Some(TARGET), ..Roles::default() };
    let read_file = || read_table(path, &ReadOptions::default(), &roles);
    match feature {
        "read" => return measure_min_time(read_file),
        "describe" => return measure_min_time(|| Ok(read_file()?.columns())),
        _ => {}
    }
    let table = read_file()?.table;
    let options = FitOptions { threads: Some(1), ..FitOptions::default() };
    match (feature, model) {
        ("predict", Some(model)) => measure_min_time(|| model.predict(&table)),
        ("explain", Some(model)) => measure_min_time(|| antwood::reasons(&model, &table, 3)),
        ("evaluate", _) => measure_min_time(|| {
            let validation = EvaluateOptions::default();
            Ok(antwood::evaluate(&table, TARGET, &options, &validation, Control::default())?.to_text())
        }),
        ("compare", _) => {
            let options = FitOptions { max_conditions: Some(3), ..options };
            let validation = EvaluateOptions { folds: Some(2), ..EvaluateOptions::default() };
            let compare_options = CompareOptions::default();
            measure_min_time(|| {
                Ok(antwood::compare(
                    &table,
                    TARGET,
                    &options,
                    &validation,
                    &compare_options,
                    Control::default(),
                )?
                .to_text())
            })
        }
        ("reduce", _) => {
            let options = ReduceOptions { threads: Some(1), ..ReduceOptions::default() };
            measure_min_time(|| antwood::reduce(&table, TARGET, &options, Control::default()))
        }
        (learner, _) => {
            let options = FitOptions { learner: Some(Learner::parse(learner)?), ..options };
            measure_min_time(|| antwood::fit(&table, TARGET, &options, Control::default()))
        }
    }
}

fn time_model_feature(feature: &str, path: &Path) -> Result<Duration> {
    let (model, options) = (Model::load(path)?, ShowOptions::default());
    match feature {
        "read" => measure_min_time(|| Model::load(path)),
        "text" => measure_min_time(|| Ok(show(&model, &options)?.to_text())),
        "svg" => measure_min_time(|| Ok(show(&model, &options)?.to_picture().to_svg())),
        "png" => measure_min_time(|| show(&model, &options)?.to_picture().to_png()),
        "html" => measure_min_time(|| Ok(show(&model, &options)?.to_page()?.to_html())),
        language => {
            let language = Language::parse(language)?;
            measure_min_time(|| antwood::export(&model, language, &ExportOptions::default()))
        }
    }
}

fn time_decision_feature(feature: &str, path: &Path) -> Result<Duration> {
    if feature == "read" {
        return measure_min_time(|| Problem::load(path));
    }
    let problem = Problem::load(path)?;
    measure_min_time(|| Ok(decision::to_text(&problem.analyse(&DecideOptions::default())?)))
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [feature, file, model @ ..] = &arguments[..] else {
        return Err("usage: time_feature FEATURE FILE [MODEL]".into());
    };
    let path = Path::new(file);
    let duration = match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => time_model_feature(feature, path),
        Some("toml") => time_decision_feature(feature, path),
        _ => time_table_feature(feature, path, model.first().map(Model::load).transpose()?),
    }?;
    println!("{}", duration.as_secs_f64());
    Ok(())
}
