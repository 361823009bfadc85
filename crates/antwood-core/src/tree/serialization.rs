//! The model file's representation of a [`BranchGate`].

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::gate::{Gate, Test};
use super::split::{BranchGate, Combinations};

const OTHERWISE: &str = "otherwise";

impl Serialize for BranchGate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Single(gate) => gate.serialize(serializer),
            Self::AnyOf(combinations) => combinations.serialize(serializer),
            Self::Otherwise => serializer.serialize_str(OTHERWISE),
        }
    }
}

// Implemented manually, because an untagged enum would not report which field of a damaged file is invalid.
impl<'de> Deserialize<'de> for BranchGate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(GateVisitor)
    }
}

struct GateVisitor;

impl<'de> Visitor<'de> for GateVisitor {
    type Value = BranchGate;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "a gate or \"{OTHERWISE}\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<BranchGate, E> {
        let create_error = || E::invalid_value(de::Unexpected::Str(text), &self);
        (text == OTHERWISE).then_some(BranchGate::Otherwise).ok_or_else(create_error)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<BranchGate, A::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Fields {
            column: Option<String>,
            test: Option<Test>,
            takes_missing: Option<bool>,
            columns: Option<Vec<String>>,
            any_of: Option<Vec<Vec<Test>>>,
        }
        let fields = Fields::deserialize(de::value::MapAccessDeserializer::new(map))?;
        match (fields.column, fields.test, fields.takes_missing, fields.columns, fields.any_of) {
            (Some(column), Some(test), Some(takes_missing), None, None) => {
                Ok(Gate { column, test, takes_missing }.into())
            }
            (None, None, None, Some(columns), Some(any_of)) => {
                Ok(BranchGate::AnyOf(Combinations { columns, any_of }))
            }
            _ => Err(de::Error::custom(
                "a gate has `column`, `test` and `takes_missing`, or else `columns` and `any_of`",
            )),
        }
    }
}
