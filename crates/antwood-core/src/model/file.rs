//! The model file: versioned JSON that reloads bit for bit.

use std::borrow::Cow;
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::version_1::DocumentV1;
use super::{Model, Provenance};
use crate::diagnostics::Message;
use crate::schema::ColumnSpec;
use crate::text::file::TextFile;
use crate::text::format::escape_control_characters;
use crate::tree::{Link, Node, Target};
use crate::{Error, Result, message, write_atomically};

/// The version of the model files that this release writes.
pub const FORMAT_VERSION: u64 = 2;
const FORMAT_NAME: &str = "antwood-model";

/// Parsed before the rest, so that a newer file is reported as newer and not as damaged.
#[derive(Deserialize)]
struct Header {
    format: Option<serde_json::Value>,
    version: Option<serde_json::Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<'a> {
    format: Cow<'a, str>,
    version: u64,
    program_version: Option<Cow<'a, str>>,
    provenance: Cow<'a, Provenance>,
    target: Cow<'a, Target>,
    link: Link,
    columns: Cow<'a, [ColumnSpec]>,
    nodes: Cow<'a, [Node]>,
}

impl Document<'_> {
    fn into_model(self) -> Result<Model> {
        let Self { program_version, provenance, target, link, columns, nodes, .. } = self;
        let (columns, nodes) = (columns.into_owned(), nodes.into_owned());
        let model = Model::new(target.into_owned(), link, columns, nodes, provenance.into_owned())?;
        Ok(Model { program_version: program_version.map(Cow::into_owned), ..model })
    }
}

fn create_damaged_error(cause: impl Into<Message>) -> Error {
    Error::data(message!("the model file is damaged (", cause, "); restore it from a copy, or fit again"))
}

fn create_wrong_format_error() -> Error {
    Error::data("this is not an antwood model; `antwood fit -o MODEL.json` writes one")
}

fn starts_json_object(bytes: &[u8]) -> bool {
    bytes.trim_ascii_start().starts_with(b"{")
}

/// Decodes `bytes` to the text of a JSON object. A binary file is reported as the wrong format, since
/// changing its encoding would not help.
fn decode_json_object(bytes: &[u8]) -> Result<String> {
    match TextFile::decode(None, bytes, usize::MAX) {
        Ok(file) if starts_json_object(file.text.as_bytes()) => Ok(file.text),
        Err(error) if starts_json_object(bytes) => Err(create_damaged_error(error.into_message())),
        _ => Err(create_wrong_format_error()),
    }
}

fn parse_json<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    // serde_json's message can quote the file's contents.
    serde_json::from_str(json)
        .map_err(|error| create_damaged_error(escape_control_characters(&error.to_string())))
}

/// A model serializes as the text of its file, so deserializing validates it like any file.
impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_json())
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl Model {
    /// The text of its model file.
    pub fn to_json(&self) -> String {
        let document = Document {
            format: FORMAT_NAME.into(),
            version: FORMAT_VERSION,
            program_version: self.program_version().map(Cow::Borrowed),
            provenance: Cow::Borrowed(&self.provenance),
            target: Cow::Borrowed(self.target()),
            link: self.link(),
            columns: Cow::Borrowed(self.columns()),
            nodes: Cow::Borrowed(self.nodes()),
        };
        serde_json::to_string_pretty(&document).expect("a model holds only text and finite numbers") + "\n"
    }

    /// Parses the contents of a model file: UTF-8, or UTF-16 with a byte order mark.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self> {
        let json = decode_json_object(json.as_ref())?;
        let header: Header = parse_json(&json)?;
        if header.format.is_none_or(|format| format != FORMAT_NAME) {
            return Err(create_wrong_format_error());
        }
        let model = match header.version.and_then(|version| version.as_u64()) {
            Some(1) => parse_json::<DocumentV1>(&json)?.migrate(),
            Some(FORMAT_VERSION) => parse_json::<Document>(&json)?.into_model(),
            Some(newer) if newer > FORMAT_VERSION => {
                return Err(Error::data(format!(
                    "the model has format version {newer}, newer than the version {FORMAT_VERSION} \
                     that this antwood reads; upgrade antwood"
                )));
            }
            _ => return Err(create_damaged_error("it has no valid format version")),
        };
        model.map_err(|error| create_damaged_error(error.into_message()))
    }

    /// Writes its model file. On failure, an existing file at `path` is unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path.as_ref(), |file| file.write_all(self.to_json().as_bytes()))
    }

    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let name = escape_control_characters(&path.as_ref().to_string_lossy());
        let json = std::fs::read(&path).map_err(|cause| Error::io(format_args!("read {name}"), &cause))?;
        Self::from_json(json).map_err(|error| error.at(name))
    }
}
