//! Encodes messages with postcard, and checks the bounds of everything that is decoded.
//!
//! The check refuses a float that is huge or NaN, and a list or a text that is too long. It is a serde
//! serializer that writes nothing, so it also covers any field that is added later.

use serde::de::DeserializeOwned;
use serde::ser::{self, Error as _, Serialize};

use super::DisconnectReason;

/// The limit is far beyond any map, and small enough that a product of a few floats stays finite.
const MAX_FLOAT: f64 = 1e6;
const MAX_TEXT_BYTES: usize = 4096;
const MAX_LIST_LENGTH: usize = 1 << 18;
/// Few messages outgrow a buffer of this size.
const TYPICAL_MESSAGE_BYTES: usize = 768;

/// Decodes one value. Trailing bytes make it malformed.
pub fn decode<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<T, DisconnectReason> {
    match postcard::take_from_bytes::<T>(bytes) {
        Ok((value, [])) if value.serialize(MessageBoundsChecker).is_ok() => Ok(value),
        _ => Err(DisconnectReason::Malformed),
    }
}

/// Encoding cannot fail, because no message has a part that postcard refuses.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, Vec::with_capacity(TYPICAL_MESSAGE_BYTES)).unwrap_or_default()
}

pub fn encoded_size(value: &impl Serialize) -> usize {
    postcard::serialize_with_flavor(value, postcard::ser_flavors::Size::default())
        .unwrap_or_default()
}

#[derive(Clone, Copy)]
struct MessageBoundsChecker;

type MessageBoundsResult<T = ()> = Result<T, std::fmt::Error>;

fn require(holds: bool) -> MessageBoundsResult {
    if holds { Ok(()) } else { Err(std::fmt::Error::custom("out of bounds")) }
}

/// Defines serializer methods that accept any argument, and return `$result`.
macro_rules! pass {
    ($kind:ty = $result:expr; $($method:ident($($argument:ty),*))*) => {
        $(fn $method(self, $(_: $argument),*) -> MessageBoundsResult<$kind> { Ok($result) })*
    };
}

/// Defines serializer methods that check the value inside a wrapper.
macro_rules! descend {
    ($($method:ident($($argument:ty),*))*) => {
        $(fn $method<T: Serialize + ?Sized>(self, $(_: $argument,)* inner: &T) -> MessageBoundsResult {
            inner.serialize(self)
        })*
    };
}

impl ser::Serializer for MessageBoundsChecker {
    type Ok = ();
    type Error = std::fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = ser::Impossible<(), std::fmt::Error>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    pass! { () = ();
        serialize_bool(bool) serialize_char(char) serialize_none() serialize_unit()
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_unit_struct(&'static str) serialize_unit_variant(&'static str, u32, &'static str)
    }
    pass! { Self = Self;
        serialize_tuple(usize) serialize_tuple_struct(&'static str, usize) serialize_struct(&'static str, usize)
        serialize_tuple_variant(&'static str, u32, &'static str, usize) serialize_struct_variant(&'static str, u32, &'static str, usize)
    }
    descend! { serialize_some() serialize_newtype_struct(&'static str) serialize_newtype_variant(&'static str, u32, &'static str) }

    fn serialize_f32(self, number: f32) -> MessageBoundsResult {
        self.serialize_f64(number.into())
    }

    fn serialize_f64(self, number: f64) -> MessageBoundsResult {
        require(number.abs() <= MAX_FLOAT)
    }

    fn serialize_str(self, text: &str) -> MessageBoundsResult {
        self.serialize_bytes(text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> MessageBoundsResult {
        require(bytes.len() <= MAX_TEXT_BYTES)
    }

    fn serialize_seq(self, length: Option<usize>) -> MessageBoundsResult<Self> {
        require(length.is_some_and(|length| length <= MAX_LIST_LENGTH)).map(|()| self)
    }

    fn serialize_map(self, _: Option<usize>) -> MessageBoundsResult<Self::SerializeMap> {
        Err(std::fmt::Error)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// Implements serde's traits for sequences and structs, by checking each element in turn.
macro_rules! compound {
    ($($kind:ident::$method:ident($($argument:ty),*))*) => {
        $(impl ser::$kind for MessageBoundsChecker {
            type Ok = ();
            type Error = std::fmt::Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $argument,)* part: &T) -> MessageBoundsResult {
                part.serialize(*self)
            }

            fn end(self) -> MessageBoundsResult {
                Ok(())
            }
        })*
    };
}

compound! {
    SerializeSeq::serialize_element() SerializeTuple::serialize_element()
    SerializeTupleStruct::serialize_field() SerializeTupleVariant::serialize_field()
    SerializeStruct::serialize_field(&'static str) SerializeStructVariant::serialize_field(&'static str)
}
