//! Serde's view of a tree of nodes.

use std::fmt::Display;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{
    DeserializeSeed, Deserializer, Error, Expected, MapAccess, SeqAccess, Unexpected, Visitor,
};

use super::node::{TomlNode, TomlNodeKind};

/// TOML has `nan` and `inf`, and numbers too large for an `f32`. No length or angle may be one.
const MAX_MAGNITUDE: f64 = 1e7;

#[derive(Debug, thiserror::Error)]
#[error("{kind:?}")]
pub struct DeserializeError {
    pub kind: DeserializeErrorKind,
    /// The index of each child on the way to it, the innermost first.
    pub path: Vec<usize>,
}

#[derive(Debug)]
pub enum DeserializeErrorKind {
    UnknownKey(&'static [&'static str]),
    UnknownChoice(String, &'static [&'static str]),
    MissingKey(&'static str),
    Other(String),
}

impl From<DeserializeErrorKind> for DeserializeError {
    fn from(fault: DeserializeErrorKind) -> Self {
        Self { kind: fault, path: Vec::new() }
    }
}

/// What serde expects, for somebody who does not know Rust.
fn describe_expected(expected: &dyn Expected) -> String {
    let words = match expected.to_string().as_str() {
        "f32" | "f64" => "a number".to_owned(),
        // A field's range may be narrower than its type's, so these messages do not read as a range.
        "u8" => "a whole number that is neither negative nor over 255".to_owned(),
        "u16" => "a whole number that is neither negative nor over 65535".to_owned(),
        "i64" => "a whole number".to_owned(),
        "a nonzero u8" | "a nonzero u16" => "a whole number from 1 up".to_owned(),
        "u32" | "u64" | "usize" => "a whole number from 0 up".to_owned(),
        "a boolean" => "true or false".to_owned(),
        "a string" => "text in quotes".to_owned(),
        "a sequence" => "a list in [ ]".to_owned(),
        "a map" => "a table".to_owned(),
        other if other.starts_with("struct ") => "a table".to_owned(),
        other => other.replace("a sequence", "a list").replace("f32 values", "numbers"),
    };
    format!("it must be {words}")
}

impl Error for DeserializeError {
    fn custom<T: Display>(message: T) -> Self {
        DeserializeErrorKind::Other(message.to_string()).into()
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_value(found, expected)
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "a table".to_owned(),
            Unexpected::Str(text) => format!("the text \"{text}\""),
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Float(number) => number.to_string(),
            other => other.to_string(),
        };
        Self::custom(format!("{}, not {found}", describe_expected(expected)))
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::custom(format!("{}, and has {length}", describe_expected(expected)))
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        DeserializeErrorKind::UnknownChoice(word.to_owned(), known).into()
    }

    fn unknown_field(_: &str, known: &'static [&'static str]) -> Self {
        DeserializeErrorKind::UnknownKey(known).into()
    }

    fn missing_field(key: &'static str) -> Self {
        DeserializeErrorKind::MissingKey(key).into()
    }
}

struct TomlChildAccess<'a> {
    nodes: &'a [TomlNode],
    next: usize,
}

impl<'a> TomlChildAccess<'a> {
    fn new(all: &'a [TomlNode]) -> Self {
        Self { nodes: all, next: 0 }
    }

    fn push_error_path(&self, mut mistake: DeserializeError) -> DeserializeError {
        mistake.path.push(self.next);
        mistake
    }

    fn read<'de, S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, DeserializeError> {
        let value =
            seed.deserialize(&self.nodes[self.next]).map_err(|error| self.push_error_path(error));
        self.next += 1;
        value
    }
}

impl<'de> SeqAccess<'de> for TomlChildAccess<'_> {
    type Error = DeserializeError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, DeserializeError> {
        (self.next < self.nodes.len()).then(|| self.read(seed)).transpose()
    }
}

impl<'de> MapAccess<'de> for TomlChildAccess<'_> {
    type Error = DeserializeError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, DeserializeError> {
        let key =
            self.nodes.get(self.next).map(|node| seed.deserialize(StrDeserializer::new(&node.key)));
        key.transpose().map_err(|error| self.push_error_path(error))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, DeserializeError> {
        self.read(seed)
    }
}

/// For each method, what a stand-in gives.
macro_rules! stand_ins {
    ($($($method:ident)+ => $visit:ident($($value:expr)?);)*) => {
        $(stand_ins!(@each $($method)+ => $visit($($value)?));)*
    };
    (@each => $($rest:tt)*) => {};
    (@each $method:ident $($more:ident)* => $visit:ident($($value:expr)?)) => {
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
            match self.kind {
                TomlNodeKind::Placeholder => visitor.$visit($($value)?),
                _ => self.deserialize_any(visitor),
            }
        }

        stand_ins!(@each $($more)* => $visit($($value)?));
    };
}

impl<'de> Deserializer<'de> for &TomlNode {
    type Error = DeserializeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        let mut children = TomlChildAccess::new(&self.children);
        match &self.kind {
            TomlNodeKind::Text(text) => visitor.visit_str(text),
            TomlNodeKind::Integer(number) => visitor.visit_i64(*number),
            TomlNodeKind::Float(number) if number.abs() < MAX_MAGNITUDE => {
                visitor.visit_f64(*number)
            }
            TomlNodeKind::Float(_) => {
                Err(DeserializeError::custom("this number is too large, or is not a number"))
            }
            TomlNodeKind::Bool(switch) => visitor.visit_bool(*switch),
            TomlNodeKind::Table => visitor.visit_map(children),
            TomlNodeKind::Placeholder => visitor.visit_u8(1),
            TomlNodeKind::List => {
                let value = visitor.visit_seq(&mut children)?;
                let surplus = || {
                    format!("it must have {} values, not {}", children.next, children.nodes.len())
                };
                (children.next == children.nodes.len())
                    .then_some(value)
                    .ok_or_else(|| DeserializeError::custom(surplus()))
            }
        }
    }

    stand_ins! {
        deserialize_bool => visit_bool(false);
        deserialize_str deserialize_string => visit_str("");
        deserialize_unit => visit_unit();
        deserialize_seq => visit_seq(TomlChildAccess::new(&[]));
        deserialize_map => visit_map(TomlChildAccess::new(&[]));
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        match self.kind {
            TomlNodeKind::Integer(number) => {
                TomlNode { kind: TomlNodeKind::Float(number as f64), ..TomlNode::default() }
                    .deserialize_any(visitor)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DeserializeError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        let is_one_for_all = self.key == "scale"
            && matches!(self.kind, TomlNodeKind::Integer(_) | TomlNodeKind::Float(_));
        if self.kind != TomlNodeKind::Placeholder && !is_one_for_all {
            return self.deserialize_any(visitor);
        }
        visitor.visit_seq(TomlChildAccess::new(&vec![self.clone(); length]))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        choices: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, DeserializeError> {
        let one_of = |only: &[TomlNode], visitor: V| {
            visitor.visit_enum(MapAccessDeserializer::new(TomlChildAccess::new(only)))
        };
        match &self.kind {
            TomlNodeKind::Text(word) => visitor.visit_enum(StrDeserializer::new(word)),
            TomlNodeKind::Table if self.children.len() == 1 => one_of(&self.children, visitor),
            TomlNodeKind::Placeholder => {
                one_of(&[TomlNode::placeholder(choices[0], self.offset)], visitor)
            }
            _ => {
                Err(DeserializeError::custom(format!("it must be one of: {}", choices.join(", "))))
            }
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f64 char bytes byte_buf unit_struct identifier ignored_any
    }
}
