//! Backward compatibility with version 1 model files. For each fixture `NAME.json`, `NAME.csv` holds the
//! expected predictions for `rows.csv`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::*;

fn get_fixture_directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/models/v1")
}

fn iter_model_paths() -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(get_fixture_directory()).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "json"))
}

fn read_json(path: &Path) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn fixtures_migrate_whole_and_reproduce_their_predictions() {
    for path in iter_model_paths() {
        let model = Model::load(&path).unwrap();
        let mut expected_file = read_json(&path);
        (expected_file["version"], expected_file["program_version"]) = (json!(2), Value::Null);
        assert_eq!(serde_json::from_str::<Value>(&model.to_json()).unwrap(), expected_file, "{path:?}");
        assert_eq!(Model::from_json(model.to_json()).unwrap(), model, "{path:?}");

        let (input_path, mut csv) = (get_fixture_directory().join("rows.csv"), Vec::new());
        predict_file(&model, &input_path, &ReadOptions::default(), &[], Output::Csv(&mut csv)).unwrap();
        let expected_csv = fs::read_to_string(path.with_extension("csv")).unwrap();
        // The numbers are the shortest that parse back, so equal text means equal bits.
        assert!(String::from_utf8(csv).unwrap().lines().eq(expected_csv.lines()), "{path:?}");
    }
}

#[test]
fn file_with_a_key_of_version_2_is_damaged() {
    for path in iter_model_paths() {
        for (parent, key, value) in [
            ("", "program_version", json!("0.1.0")),
            ("/provenance", "counts_by_path", json!(false)),
            ("/provenance", "held_out_skill", json!({"model": 0, "teacher": 0})),
            ("/target", "positive", json!(0)),
            ("/target", "range", json!([0, 1])),
            ("/columns/0", "is_binary", json!(false)),
            ("/nodes/0/training", "weight", json!(1)),
            ("/nodes/0/training", "class_rows", json!([])),
        ] {
            let mut file = read_json(&path);
            let Some(object) = file.pointer_mut(parent) else { continue };
            object[key] = value;
            let message = Model::from_json(file.to_string()).unwrap_err().to_string();
            assert!(message.contains("damaged") && message.contains(key), "{path:?}: {message}");
        }
    }
}

#[test]
fn weighted_count_of_version_1_weights_explanations_as_the_weight_does() {
    let path = get_fixture_directory().join("cart.json");
    let (migrated, mut file) = (Model::load(&path).unwrap(), read_json(&path));
    file["version"] = json!(2);
    for node in file["nodes"].as_array_mut().unwrap() {
        node["training"]["weight"] = std::mem::replace(&mut node["training"]["rows"], json!(1));
    }
    let weighted = Model::from_json(file.to_string()).unwrap();
    let [migrated_start, weighted_start] = [&migrated, &weighted].map(|model| {
        explain_file(model, &get_fixture_directory().join("rows.csv"), &ReadOptions::default(), 0)
            .unwrap()
            .start
    });
    assert_eq!((migrated_start, importances(&migrated)), (weighted_start, importances(&weighted)));
}

#[test]
fn fixtures_cover_every_learner_and_every_format_keyword() {
    let all_json: String = iter_model_paths().map(|path| fs::read_to_string(path).unwrap()).collect();
    let keywords = "identity logistic softmax shares mean number date time category exact ignore_case \
        gap_spellings costs stated_costs constraints sampled_rows time_limit at_most above between outside \
        is is_not rises falls in not_in missing present any_of otherwise";
    for keyword in keywords.split(' ').chain(<Learner as options::OptionValue>::CHOICES.iter().copied()) {
        assert!(all_json.contains(&format!("\"{keyword}\"")), "no saved model has {keyword}");
    }
}
