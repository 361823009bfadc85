//! The text encodings of a model file, and the errors for files that are not models.

use antwood_core::Model;

const MODEL: &str = r#"{
  "format": "antwood-model", "version": 1,
  "provenance": {"learner": "cart", "seed": 0, "size_validated": false, "cut_short": null},
  "target": {"name": "durée"}, "link": "identity", "columns": [],
  "nodes": [{"contribution": [2], "training": {"rows": 1, "mean": 2}}]
}"#;

fn load_bytes(bytes: &[u8]) -> antwood_core::Result<Model> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Model::load(&file)
}

#[test]
fn byte_order_mark_selects_the_encoding() {
    let expected = Model::from_json(MODEL).unwrap();
    let text = format!("\u{feff}{MODEL}");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert_eq!(Model::from_json(bytes).unwrap(), expected);
        assert_eq!(load_bytes(bytes).unwrap(), expected);
    }
}

#[test]
fn other_formats_are_not_models() {
    for bytes in [&b""[..], b"x,y\n1,2\n", b"dur\xe9e\n1\n", b"PAR1\x15\0\xff", b"[1]", b"{}"] {
        let message = load_bytes(bytes).unwrap_err().to_string();
        assert!(message.contains("this is not an antwood model"), "{bytes:?}: {message}");
    }
}

#[test]
fn invalid_utf8_in_a_model_is_reported_with_its_line() {
    let latin1: Vec<u8> = MODEL.chars().map(|character| character as u8).collect();
    let message = load_bytes(&latin1).unwrap_err().to_string();
    assert!(message.contains("damaged (line 4: this is not UTF-8 text"), "{message}");
}
