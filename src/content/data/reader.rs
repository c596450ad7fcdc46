//! Serde's view of a tree of nodes.

use std::fmt::Display;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{
    DeserializeSeed, Deserializer, Error, Expected, MapAccess, SeqAccess, Unexpected, Visitor,
};

use super::node::{Kind, Node};

/// TOML has `nan` and `inf`, and numbers too large for an `f32`. No length or angle may be one.
const LARGEST_NUMBER: f64 = 1e7;

#[derive(Debug, thiserror::Error)]
#[error("{fault:?}")]
pub struct Mistake {
    pub fault: Fault,
    /// The index of each child on the way to it, the innermost first.
    pub trail: Vec<usize>,
}

#[derive(Debug)]
pub enum Fault {
    UnknownKey(&'static [&'static str]),
    UnknownChoice(String, &'static [&'static str]),
    Missing(&'static str),
    Other(String),
}

impl From<Fault> for Mistake {
    fn from(fault: Fault) -> Self {
        Self { fault, trail: Vec::new() }
    }
}

/// What serde expects, for somebody who does not know Rust.
fn plainly(expected: &dyn Expected) -> String {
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

impl Error for Mistake {
    fn custom<T: Display>(message: T) -> Self {
        Fault::Other(message.to_string()).into()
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
        Self::custom(format!("{}, not {found}", plainly(expected)))
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::custom(format!("{}, and has {length}", plainly(expected)))
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Fault::UnknownChoice(word.to_owned(), known).into()
    }

    fn unknown_field(_: &str, known: &'static [&'static str]) -> Self {
        Fault::UnknownKey(known).into()
    }

    fn missing_field(key: &'static str) -> Self {
        Fault::Missing(key).into()
    }
}

struct Children<'a> {
    all: &'a [Node],
    next: usize,
}

impl<'a> Children<'a> {
    fn of(all: &'a [Node]) -> Self {
        Self { all, next: 0 }
    }

    fn blame_next(&self, mut mistake: Mistake) -> Mistake {
        mistake.trail.push(self.next);
        mistake
    }

    fn read<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
        let value = seed.deserialize(&self.all[self.next]).map_err(|it| self.blame_next(it));
        self.next += 1;
        value
    }
}

impl<'de> SeqAccess<'de> for Children<'_> {
    type Error = Mistake;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        (self.next < self.all.len()).then(|| self.read(seed)).transpose()
    }
}

impl<'de> MapAccess<'de> for Children<'_> {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        let key = self.all.get(self.next).map(|it| seed.deserialize(StrDeserializer::new(&it.key)));
        key.transpose().map_err(|it| self.blame_next(it))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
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
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
            match self.kind {
                Kind::StandIn => visitor.$visit($($value)?),
                _ => self.deserialize_any(visitor),
            }
        }

        stand_ins!(@each $($more)* => $visit($($value)?));
    };
}

impl<'de> Deserializer<'de> for &Node {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        let mut children = Children::of(&self.children);
        match &self.kind {
            Kind::Text(text) => visitor.visit_str(text),
            Kind::Whole(number) => visitor.visit_i64(*number),
            Kind::Number(number) if number.abs() < LARGEST_NUMBER => visitor.visit_f64(*number),
            Kind::Number(_) => Err(Mistake::custom("this number is too large, or is not a number")),
            Kind::Switch(switch) => visitor.visit_bool(*switch),
            Kind::Table => visitor.visit_map(children),
            Kind::StandIn => visitor.visit_u8(1),
            Kind::List => {
                let value = visitor.visit_seq(&mut children)?;
                let surplus =
                    || format!("it must have {} values, not {}", children.next, children.all.len());
                (children.next == children.all.len())
                    .then_some(value)
                    .ok_or_else(|| Mistake::custom(surplus()))
            }
        }
    }

    stand_ins! {
        deserialize_bool => visit_bool(false);
        deserialize_str deserialize_string => visit_str("");
        deserialize_unit => visit_unit();
        deserialize_seq => visit_seq(Children::of(&[]));
        deserialize_map => visit_map(Children::of(&[]));
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.kind {
            Kind::Whole(it) => {
                Node { kind: Kind::Number(it as f64), ..Node::default() }.deserialize_any(visitor)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let is_one_for_all =
            self.key == "scale" && matches!(self.kind, Kind::Whole(_) | Kind::Number(_));
        if self.kind != Kind::StandIn && !is_one_for_all {
            return self.deserialize_any(visitor);
        }
        visitor.visit_seq(Children::of(&vec![self.clone(); length]))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        choices: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let one_of = |only: &[Node], visitor: V| {
            visitor.visit_enum(MapAccessDeserializer::new(Children::of(only)))
        };
        match &self.kind {
            Kind::Text(word) => visitor.visit_enum(StrDeserializer::new(word)),
            Kind::Table if self.children.len() == 1 => one_of(&self.children, visitor),
            Kind::StandIn => one_of(&[Node::stand_in(choices[0], self.at)], visitor),
            _ => Err(Mistake::custom(format!("it must be one of: {}", choices.join(", ")))),
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f64 char bytes byte_buf unit_struct identifier ignored_any
    }
}
