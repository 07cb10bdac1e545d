//! How a top-level field is stored, decided by its type.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Container, Decoder, Encoder, Scalar, Sink, Source, Token, de};
use crate::error::Result;
use crate::key::{KeyPart, Part};
use crate::schema::{KeyType, PartDef, Shape, Stored};

/// A type that has a DynamoDB type of its own at the top level of an item.
pub trait Native: Sized {
    /// How it is stored.
    const STORED: Stored;
    /// Writes it.
    fn encode<S: Sink>(&self, out: &mut Encoder<S>) -> Result<()>;
    /// Reads it.
    fn decode<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self>;
    /// The value that is stored as no attribute.
    fn absent() -> Option<Self> {
        None
    }
}

/// A type that is one string, number or binary, and so can be in a set.
pub trait Member: KeyPart {}

impl<T: Scalar> Member for T {}
impl Member for Vec<u8> {}

impl<T: Member> Native for T {
    const STORED: Stored = Stored::Scalar(PartDef { shape: T::SHAPE, optional: false });

    #[inline]
    fn encode<S: Sink>(&self, out: &mut Encoder<S>) -> Result<()> {
        out.part(&self.to_part(), T::SHAPE)
    }

    #[inline(always)]
    fn decode<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        decoder.scalar()
    }
}

impl<T: Native> Native for Option<T> {
    const STORED: Stored = T::STORED.optional(true);

    #[inline]
    fn encode<S: Sink>(&self, out: &mut Encoder<S>) -> Result<()> {
        match self {
            Some(value) => value.encode(out),
            None => out.none(),
        }
    }

    #[inline(always)]
    fn decode<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        if decoder.source.take_null()? { Ok(None) } else { T::decode(decoder).map(Some) }
    }

    #[inline]
    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<S: Sink> Encoder<S> {
    /// Writes one member of a set. DynamoDB has no set of booleans, so those are words.
    #[inline]
    pub(crate) fn member<T: Member>(&mut self, member: &T) -> Result<()> {
        match member.to_part() {
            Part::Bool(value) => self.text(if value { "true" } else { "false" }),
            part => self.part(&part, T::SHAPE),
        }
    }

    #[inline]
    pub(crate) fn members<'a, T: Member + 'a>(&mut self, members: impl ExactSizeIterator<Item = &'a T>) -> Result<()> {
        let shape: Shape = T::SHAPE;
        let kind = shape.attribute_type(self.time.unwrap_or(shape.default_time())).unwrap_or(KeyType::Text);
        self.set(kind, members, |member, out| out.member(member))
    }
}

#[inline]
fn decode_set<'de, T: Member, C: Default + Extend<T>, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<C> {
    let mut set = C::default();
    match decoder.opening()? {
        Token::Null => return Ok(set),
        Token::Open(Container::Set(_)) => {}
        // Without its set helpers, serde_dynamo stores a set as a list.
        Token::Open(Container::List) => decoder.irregular = true,
        other => return Err(other.mismatch("a set")),
    }
    // Extending once lets a hash set make room once.
    let mut members = smallvec::SmallVec::<[T; 16]>::new();
    decoder.elements(|decoder| decoder.scalar().map(|member| members.push(member)))?;
    set.extend(members);
    Ok(set)
}

macro_rules! native_sets {
    ($([$($generics:tt)*] $set:ty;)*) => {$(
        impl<$($generics)*> Native for $set {
            const STORED: Stored = Stored::Set(T::SHAPE);

            fn encode<S: Sink>(&self, out: &mut Encoder<S>) -> Result<()> {
                out.members(self.iter())
            }

            fn decode<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
                decode_set::<T, _, _>(decoder)
            }

            fn absent() -> Option<Self> {
                Some(Self::default())
            }
        }
    )*};
}

native_sets! {
    [T: Member + Eq + Hash, H: BuildHasher + Default] HashSet<T, H>;
    [T: Member + Ord] BTreeSet<T>;
}

/// Picks the codec of a concrete type: `Probe::<T>::encode` is the inherent item where `T` is `Native`, and
/// [`ViaSerde`]'s otherwise.
pub struct Probe<T>(PhantomData<T>);

impl<T: Native> Probe<T> {
    /// How `T` is stored.
    pub const STORED: Stored = T::STORED;

    /// Writes a `T`.
    #[inline]
    pub fn encode<S: Sink>(value: &T, out: &mut Encoder<S>) -> Result<()> {
        value.encode(out)
    }

    /// Reads a `T`.
    #[inline(always)]
    pub fn decode<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<T> {
        T::decode(decoder)
    }

    /// The `T` that is stored as no attribute.
    #[inline]
    pub fn absent() -> Option<T> {
        T::absent()
    }
}

impl<T> Probe<Option<T>> {
    /// Whether the type is an `Option`.
    pub const OPTIONAL: bool = true;
}

/// The codec of a type that is not `Native`.
pub trait ViaSerde<T> {
    /// How `T` is stored.
    const STORED: Stored = Stored::Serde { optional: false };
    /// Whether the type is an `Option`.
    const OPTIONAL: bool = false;

    /// Writes a `T`.
    #[inline]
    fn encode<S: Sink>(value: &T, out: &mut Encoder<S>) -> Result<()>
    where
        T: Serialize,
    {
        value.serialize(out)
    }

    /// Reads a `T`.
    #[inline]
    fn decode<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<T>
    where
        T: DeserializeOwned,
    {
        T::deserialize(decoder)
    }

    /// The `T` that is stored as no attribute: `None`, or a newtype around a set that a helper marks.
    fn absent() -> Option<T>
    where
        T: Serialize + DeserializeOwned,
    {
        T::deserialize(de::Absent)
            .ok()
            .or_else(|| super::value::omitted(|decoder| T::deserialize(decoder), |value, out| value.serialize(out)))
    }
}

impl<T> ViaSerde<T> for Probe<T> {}
