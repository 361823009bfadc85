//! The Python name of an option, shared by the binding and the generator of its estimators.

/// The Python spelling of the option with this field name, which follows scikit-learn where it has one.
pub fn get_python_name(field: &str) -> &str {
    match field {
        "seed" => "random_state",
        "threads" => "n_jobs",
        "weight" => "sample_weight",
        other => other,
    }
}
