//! What a caller may pass where a field's value, a key part or a range is wanted.
//!
//! These stand in for `Into` and `RangeBounds`, with which an integer literal would not infer its type and
//! `"a".."b"` would be no range of `String`.

use std::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use super::{KeyPart, OrderedPart, Part, TextPart};

/// A value for a field of type `T`: a `T`, a reference to one, `&str` for text, or the inside of an `Option`.
#[diagnostic::on_unimplemented(message = "this field holds `{T}`, not `{Self}`", label = "expected `{T}`")]
pub trait Arg<T> {
    /// The value as the field holds it.
    fn into_value(self) -> T;
}

macro_rules! args {
    ($([$($generics:tt)*] $from:ty => $to:ty, |$value:ident| $convert:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Arg<$to> for $from {
            #[inline]
            fn into_value(self) -> $to {
                let $value = self;
                $convert
            }
        }
    )*};
}

args! {
    [T] T => T, |value| value;
    [T: Clone] &T => T, |value| value.clone();
    [T] T => Option<T>, |value| Some(value);
    [T: Clone] &T => Option<T>, |value| Some(value.clone());
    [] &str => String, |text| text.into();
    [] &str => Box<str>, |text| text.into();
    [] &str => Option<String>, |text| Some(text.into());
    [] &[u8] => Vec<u8>, |bytes| bytes.into();
}

/// A value to look for in the key part of a field of type `T`. It is never `None`, which no key holds.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` is not a value of this key part",
    label = "the field holds `{T}`",
    note = "pass a value of the field's type; for an `Option`, the value inside it, since no key holds `None`"
)]
pub trait PartArg<T> {
    /// The value as a key part.
    fn as_part(&self) -> Part<'_>;
}

macro_rules! part_args {
    ($([$($generics:tt)*] $from:ty => $to:ty, |$value:ident| $convert:expr;)*) => {$(
        part_args!(@one [$($generics)*] $from => $to, |$value| $convert);
        part_args!(@one [$($generics)*] $from => Option<$to>, |$value| $convert);
    )*};
    (@one [$($generics:tt)*] $from:ty => $to:ty, |$value:ident| $convert:expr) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> PartArg<$to> for $from {
            #[inline]
            fn as_part(&self) -> Part<'_> {
                let $value = self;
                $convert
            }
        }
    };
}

part_args! {
    [T: KeyPart] T => T, |value| value.to_part();
    [T: KeyPart] &T => T, |value| T::to_part(value);
    [] &str => String, |text| Part::Text((*text).into());
    [] &str => Box<str>, |text| Part::Text((*text).into());
    [] &[u8] => Vec<u8>, |bytes| Part::Bytes((*bytes).into());
}

/// The type of a field that has ranges.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not stored in order, so it has no ranges",
    note = "query one value at a time; text, padded integers, times and ids have ranges"
)]
pub trait OrderedField {}

#[diagnostic::do_not_recommend]
impl<T: OrderedPart> OrderedField for T {}
#[diagnostic::do_not_recommend]
impl<T: OrderedPart> OrderedField for Option<T> {}

/// Any Rust range over the values of a field of type `T`: `a..b`, `a..=b`, `a..`, `..b`, `..=b`, `..`, or a pair of
/// [`Bound`]s.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a range of `{T}`",
    note = "write `a..b`, `a..=b`, `a..` or `..b`"
)]
pub trait PartRange<T> {
    /// The lower and upper end.
    fn ends(&self) -> [Bound<Part<'_>>; 2];
}

macro_rules! part_ranges {
    ($($range:ty),*) => {$(
        impl<T: OrderedField, A: PartArg<T>> PartRange<T> for $range {
            fn ends(&self) -> [Bound<Part<'_>>; 2] {
                use std::ops::RangeBounds;
                [self.start_bound(), self.end_bound()].map(|end: Bound<&A>| end.map(A::as_part))
            }
        }
    )*};
}

part_ranges!(Range<A>, RangeInclusive<A>, RangeFrom<A>, RangeTo<A>, RangeToInclusive<A>, (Bound<A>, Bound<A>));

impl<T: OrderedField> PartRange<T> for RangeFull {
    fn ends(&self) -> [Bound<Part<'_>>; 2] {
        [Bound::Unbounded, Bound::Unbounded]
    }
}

/// The type of a field that has prefixes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not text, so it has no prefixes",
    note = "use a range, or give the whole value"
)]
pub trait TextField {}

#[diagnostic::do_not_recommend]
impl<T: TextPart> TextField for T {}
#[diagnostic::do_not_recommend]
impl<T: TextPart> TextField for Option<T> {}

/// The start of a value of a field of type `T`: text, or bytes for a `Vec<u8>`.
#[diagnostic::on_unimplemented(
    message = "a `{T}` does not start with a `{Self}`",
    note = "text has `&str` prefixes, and `Vec<u8>` has `&[u8]`"
)]
pub trait PrefixArg<T> {
    /// The prefix as a key part.
    fn as_prefix(&self) -> Part<'_>;
}

macro_rules! prefix_args {
    ($([$($generics:tt)*] $from:ty => $to:ty, $variant:ident;)*) => {$(
        impl<$($generics)*> PrefixArg<$to> for $from {
            fn as_prefix(&self) -> Part<'_> {
                Part::$variant(self[..].into())
            }
        }
    )*};
}

prefix_args! {
    [T: TextField] &str => T, Text;
    [T: TextField] String => T, Text;
    [T: TextField] &String => T, Text;
    [] &[u8] => Vec<u8>, Bytes;
    [] &[u8] => Option<Vec<u8>>, Bytes;
}
