//! Prints `python/antwood/_estimators.py` from the declared options. `scripts/generate-python` runs it.

use antwood::options::{Arity, OptionSpec, Options, ValueType, get_python_name};
use antwood::{FitOptions, Learner, ReadOptions, ReduceOptions, TargetKind};

/// Options that do not apply in Python, or that are arguments of `fit` or implied by the class.
const EXCLUDED_OPTIONS: &str =
    "learner task weight count group time list_rows encoding separator sheet header_line no_header skip_line";

/// Options that only a classifier has. Those with values take a mapping.
const CLASSIFIER_OPTIONS: [&str; 4] = ["cost", "balanced", "min_sensitivity", "min_precision"];

fn format_annotation(spec: &OptionSpec) -> String {
    let value_type = match (spec.value_type, spec.choices) {
        _ if spec.name == "seed" => "int | np.random.RandomState".to_owned(),
        _ if spec.name == "positive" => "str | float | bool".to_owned(),
        (ValueType::Integer, _) => "int".to_owned(),
        (ValueType::Number, _) => "float".to_owned(),
        (ValueType::Path, _) => "str | PathLike[str]".to_owned(),
        (ValueType::Text, []) => "str".to_owned(),
        (ValueType::Text, choices) => format!("Literal{choices:?}"),
    };
    match spec.arity {
        Arity::Flag => "bool = False".to_owned(),
        Arity::Single => format!("{value_type} | None = None"),
        Arity::Repeated if CLASSIFIER_OPTIONS.contains(&spec.name) => {
            "Mapping[Any, float] | None = None".to_owned()
        }
        Arity::Repeated => format!("Sequence[{value_type}] | None = None"),
    }
}

fn format_parameter_docs(spec: &OptionSpec) -> String {
    let help = match spec.name {
        "threads" => "The number of threads, or -1 for one per core [default: 1]",
        "cost" => {
            r#"Misclassification costs, by actual and predicted class: {("bad", "good"): 5}; others cost 1"#
        }
        "min_sensitivity" => {
            r#"The minimum sensitivity (recall) of a class on the training rows: {"sick": 0.95}"#
        }
        "min_precision" => r#"The minimum precision of a class on the training rows: {"sick": 0.8}"#,
        _ => spec.help,
    };
    let help = help.replace("; may be repeated", "; takes a list").replace("Repeatable.", "Takes a list.");
    let mut lines = vec![String::new()];
    for word in help.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < 90 => *line = format!("{line} {word}"),
            _ => lines.push(format!(" {word}")),
        }
    }
    let type_and_default = format_annotation(spec).replace(" = ", ", default=");
    format!("    {} : {type_and_default}\n       {}\n", get_python_name(spec.name), lines.join("\n       "))
}

fn print_class(
    name: &str,
    base_class: &str,
    summary: &str,
    body: &str,
    job_specs: impl Iterator<Item = &'static OptionSpec>,
) {
    let specs: Vec<_> = job_specs
        .chain(ReadOptions::SPECS)
        .filter(|spec| !EXCLUDED_OPTIONS.split(' ').any(|name| name == spec.name))
        .collect();
    let format_specs = |format_spec: &dyn Fn(&OptionSpec) -> String| {
        specs.iter().map(|spec| format_spec(spec)).collect::<String>()
    };
    println!("\n\nclass {name}({base_class}):\n    \"\"\"{summary}.\n\n    Parameters\n    ----------");
    println!("{}    \"\"\"\n{body}", format_specs(&format_parameter_docs));
    println!(
        "    def __init__(self, *, {}) -> None:",
        format_specs(&|spec| format!("{}: {}, ", get_python_name(spec.name), format_annotation(spec)))
    );
    print!("{}", format_specs(&|spec| format!("        self.{0} = {0}\n", get_python_name(spec.name))));
}

fn main() {
    println!(
        "\"\"\"The estimators. Made by scripts/generate-python from the Rust options: do not edit.\"\"\"\n"
    );
    println!(
        "from collections.abc import Mapping, Sequence\nfrom os import PathLike\nfrom typing import Any, Literal\n"
    );
    println!(
        "import numpy as np\n\nfrom ._selector import Selector\nfrom ._trees import TreeClassifier, TreeRegressor"
    );
    let mut class_names = vec!["ReductSelector".to_owned()];
    for learner in Learner::iter_all() {
        let (entry, target_kinds) = (learner.get_entry(), learner.get_capabilities().target_kinds);
        let (prefix, summary, supports_regression) =
            (entry.estimator_prefix, entry.summary, target_kinds.contains(&TargetKind::Regression));
        for estimator_type in
            ["Classifier", "Regressor"].into_iter().take(1 + usize::from(supports_regression))
        {
            let is_applicable = |name| {
                estimator_type == "Classifier"
                    || !(CLASSIFIER_OPTIONS.contains(&name) || matches!(name, "objective" | "positive"))
            };
            let specs =
                FitOptions::SPECS.iter().filter(|spec| learner.takes(spec.name) && is_applicable(spec.name));
            let binary_only_attribute = if !target_kinds.contains(&TargetKind::Multiclass) {
                "    _takes_many_classes = False\n"
            } else {
                ""
            };
            let body = format!("\n    _learner = {:?}\n{binary_only_attribute}", learner.word());
            class_names.push(format!("{prefix}{estimator_type}"));
            print_class(
                &format!("{prefix}{estimator_type}"),
                &format!("Tree{estimator_type}"),
                summary,
                &body,
                specs,
            );
        }
    }
    let summary = "Keeps a reduct: columns that tell the classes apart as well as all of them do";
    print_class(&class_names[0], "Selector", summary, "", ReduceOptions::SPECS.iter());
    class_names.sort();
    println!("\n\n__all__ = {class_names:?}");
}
