//! Reading values as Rust types.

use crate::{Bit, Bits, Dag, Error, Kind, List, Record, Value};

/// A type that a field can be read as.
///
/// An implementation reports a wrong value with [`Value::mismatch`] or [`Value::error`].
#[diagnostic::on_unimplemented(
    message = "a TableGen field cannot be read as `{Self}`",
    note = "derive `FromRecord` for a struct that stands for a def, or implement `FromValue`"
)]
pub trait FromValue<'a>: Sized {
    /// Converts `value`, or says why it cannot.
    fn from_value(value: Value<'a>) -> Result<Self, Error>;
}

/// A type that a def can be read as. It is usually derived.
pub trait FromRecord<'a>: Sized {
    /// Reads the fields of `record`.
    fn from_record(record: Record<'a>) -> Result<Self, Error>;
}

impl<'a> FromRecord<'a> for Record<'a> {
    fn from_record(record: Record<'a>) -> Result<Self, Error> {
        Ok(record)
    }
}

impl<'a> FromValue<'a> for Value<'a> {
    fn from_value(value: Value<'a>) -> Result<Self, Error> {
        Ok(value)
    }
}

macro_rules! from_kind {
    ($($type:ty, $kind:ident, $expected:literal;)*) => {$(
        impl<'a> FromValue<'a> for $type {
            fn from_value(value: Value<'a>) -> Result<Self, Error> {
                match value.kind() {
                    Kind::$kind(content) => Ok(content.into()),
                    _ => Err(value.mismatch($expected)),
                }
            }
        }
    )*};
}

from_kind! {
    &'a str, String, "a string";
    String, String, "a string";
    Record<'a>, Record, "a record";
    Dag<'a>, Dag, "a dag";
    List<'a>, List, "a list";
    Bits<'a>, Bits, "bits";
}

/// The number that an int, a bit or known bits stand for. Bits are unsigned.
fn number<T: TryFrom<i64> + TryFrom<u128>>(value: Value<'_>) -> Option<T> {
    let append = |n: u128, bit| match bit {
        Bit::Zero | Bit::One => Some(n.checked_mul(2)? + u128::from(bit == Bit::One)),
        _ => None,
    };
    match value.kind() {
        Kind::Int(n) => n.try_into().ok(),
        Kind::Bit(bit) => i64::from(bit).try_into().ok(),
        Kind::Bits(bits) => bits.iter().rev().try_fold(0, append)?.try_into().ok(),
        _ => None,
    }
}

macro_rules! from_number {
    ($($type:ty)*) => {$(
        /// From an int, a bit, or bits that are all known, which count as unsigned.
        impl<'a> FromValue<'a> for $type {
            fn from_value(value: Value<'a>) -> Result<Self, Error> {
                number(value).ok_or_else(|| value.mismatch(format_args!("an integer from {} to {}", Self::MIN, Self::MAX)))
            }
        }
    )*};
}

from_number!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl<'a> FromValue<'a> for bool {
    fn from_value(value: Value<'a>) -> Result<Self, Error> {
        number::<u8>(value).filter(|&n| n <= 1).map(|n| n == 1).ok_or_else(|| value.mismatch("true or false"))
    }
}

impl<'a> FromValue<'a> for Bit<'a> {
    fn from_value(value: Value<'a>) -> Result<Self, Error> {
        match value.kind() {
            Kind::Unset | Kind::Bit(_) | Kind::Unresolved => Ok(Bit::new(value)),
            _ => value.to().map(|bit| if bit { Bit::One } else { Bit::Zero }),
        }
    }
}

/// From a list, or from bits, least significant first.
impl<'a, T: FromValue<'a>> FromValue<'a> for Vec<T> {
    fn from_value(value: Value<'a>) -> Result<Self, Error> {
        match value.kind() {
            Kind::List(list) => list.iter().map(T::from_value).collect(),
            Kind::Bits(bits) => bits.values().map(T::from_value).collect(),
            _ => Err(value.mismatch("a list")),
        }
    }
}

/// `None` where [`Value::is_unset`].
impl<'a, T: FromValue<'a>> FromValue<'a> for Option<T> {
    fn from_value(value: Value<'a>) -> Result<Self, Error> {
        if value.is_unset() { Ok(None) } else { value.to().map(Some) }
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Box<T> {
    fn from_value(value: Value<'a>) -> Result<Self, Error> {
        value.to().map(Box::new)
    }
}
