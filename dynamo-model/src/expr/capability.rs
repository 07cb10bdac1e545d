//! What a field's type and [form](crate::form) allow. A condition or change exists only where DynamoDB, working on
//! the stored value, gives what Rust would on the decoded one.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::Serialize;

use super::Change;
use super::form::{Attribute, Direct, Flattened, Inside, KeyOnly};
pub use super::nested::{List, Map};
use crate::codec::{Encoder, Member, Scalar, ValueSink};
use crate::error::{Error, Result};
use crate::key::{Arg, KeyPart, OrderedPart, TextPart};
use crate::schema::Shape;

type Out = Encoder<ValueSink>;

/// A form that is the type's own, and not that of `with` functions.
#[doc(hidden)]
pub trait OwnForm: Attribute {}

impl OwnForm for Direct {}
impl OwnForm for Inside {}

/// Has `eq`, `ne` and `is_in`.
#[diagnostic::on_unimplemented(
    message = "equal values of `{Self}` may be stored differently here, so DynamoDB cannot compare them",
    note = "derive `KeyPart` on an enum or newtype; for a struct, derive `Nested` and compare its `.fields()`"
)]
pub trait Comparable<F> {}

/// Has `lt`, `le`, `gt`, `ge` and `between`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not stored in order here, so it has no `lt`, `le`, `gt`, `ge` or `between`",
    note = "numbers and text sort, as do times and ids that are top-level fields without `with`; use `eq` or `is_in`"
)]
pub trait Sortable<F> {
    #[doc(hidden)]
    const SHAPE: Shape = Shape::Text;
}

/// Has `starts_with`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not stored as plain text here, so it has no `starts_with`")]
pub trait Textual<F> {}

/// Has `size`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no size that DynamoDB and Rust agree on",
    note = "lists, maps, bytes and top-level sets have one; DynamoDB does not measure text as `len` does"
)]
pub trait Measurable<F> {
    #[doc(hidden)]
    const EMPTY_IS_OMITTED: bool = false;
}

/// Has a value that is stored as nothing, so that it can be removed.
#[diagnostic::on_unimplemented(
    message = "a field of type `{Self}` must have a value, so it cannot be removed",
    note = "`set` it, or make it an `Option`"
)]
pub trait Removable: Default {}

/// An element that `contains` can look for in a list. A `Vec<u8>` is binary, so `u8` is none.
#[diagnostic::on_unimplemented(
    message = "DynamoDB cannot look for a `{Self}` in a list",
    note = "derive `KeyPart` on an enum or newtype"
)]
pub trait Element: Scalar {}

macro_rules! implement {
    ($([$($generics:tt)*] $trait:ty: $($type:ty),* $(=> $body:tt)?;)*) => {
        $(implement!(@each [$($generics)*] $trait, [$($type),*] $($body)?);)*
    };
    (@each $generics:tt $trait:ty, [$($type:ty),*]) => { implement!(@each $generics $trait, [$($type),*] {}); };
    (@each $generics:tt $trait:ty, [$($type:ty),*] $body:tt) => { $(implement!(@one $generics $trait, $type, $body);)* };
    (@one [$($generics:tt)*] $trait:ty, $type:ty, $body:tt) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $trait for $type $body
    };
}

implement! {
    [T: Scalar, F: Attribute] Comparable<F>: T;
    [T: Comparable<F>, F: Attribute] Comparable<F>: Option<T>;
    [T: Comparable<Inside>, F: OwnForm] Comparable<F>: Vec<T>;
    [K, T: Comparable<Inside>, F: OwnForm] Comparable<F>: BTreeMap<K, T>;
    [K, T: Comparable<Inside>, H, F: OwnForm] Comparable<F>: HashMap<K, T, H>;
    [T: Member] Comparable<Direct>: BTreeSet<T>;
    [T: Member, H] Comparable<Direct>: HashSet<T, H>;

    [T: Member + OrderedPart] Sortable<Direct>: T, Option<T> => { const SHAPE: Shape = T::SHAPE; };
    [] Sortable<Inside>: String, f32, f64, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize => {
        const SHAPE: Shape = <Self as KeyPart>::SHAPE;
    };
    [T: Sortable<Inside>] Sortable<Inside>: Option<T> => { const SHAPE: Shape = T::SHAPE; };

    [T: Scalar + TextPart, F: OwnForm] Textual<F>: T;
    [T: Textual<F>, F: OwnForm] Textual<F>: Option<T>;
    [] Textual<Direct>: Vec<u8>;

    [T, F: OwnForm] Measurable<F>: Vec<T>;
    [K, T, F: OwnForm] Measurable<F>: BTreeMap<K, T>;
    [K, T, H, F: OwnForm] Measurable<F>: HashMap<K, T, H>;
    [T: Member] Measurable<Direct>: BTreeSet<T> => { const EMPTY_IS_OMITTED: bool = true; };
    [T: Member, H] Measurable<Direct>: HashSet<T, H> => { const EMPTY_IS_OMITTED: bool = true; };
    [T: Measurable<F>, F: OwnForm] Measurable<F>: Option<T>;

    [T] Removable: Option<T>, BTreeSet<T>;
    [T, H: Default] Removable: HashSet<T, H>;

    [] Element: String, Box<str>, bool, f32, f64, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize;

    // These forms lack `Attribute`, whose message says why; a second error would only add noise.
    [T] Comparable<KeyOnly>: T;
    [T] Sortable<KeyOnly>: T;
    [T] Textual<KeyOnly>: T;
    [T] Measurable<KeyOnly>: T;
    [T] Comparable<Flattened>: T;
}

#[cfg(feature = "uuid")]
impl Element for uuid::Uuid {}
#[cfg(feature = "ulid")]
impl Element for ulid::Ulid {}

/// What `contains` can look for in a field of type `T`: a piece of text, a member of a set, an element of a list.
#[diagnostic::on_unimplemented(message = "DynamoDB cannot look for a `{Self}` in this `{T}`")]
pub trait Needle<T, F> {
    #[doc(hidden)]
    fn write(self, _: &mut Out) -> Result<()>
    where
        Self: Sized,
    {
        Ok(())
    }
    #[doc(hidden)]
    const IS_SUBSTRING: bool = false;
}

/// What `add` can add to a field of type `T`: an amount to a number, or members to a set.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot be added to this `{T}`",
    note = "a number takes an amount of its own type, and a top-level set takes a list of members; a `Vec` has `append`"
)]
pub trait Addend<T, F> {
    #[doc(hidden)]
    fn change(self, out: &mut Out) -> Result<Option<Change>>;
}

/// What `sub` can take from a number of type `T`.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot be subtracted from this `{T}`",
    note = "a number takes an amount of its own type; a set has `delete`"
)]
pub trait Amount<T, F>: Addend<T, F> {}

/// A top-level set.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a native set here",
    note = "a top-level `HashSet` or `BTreeSet` of strings, numbers or bytes is one"
)]
pub trait Set<F> {
    /// The type of its members.
    type Member: Member;
}

implement! {
    [T: Member] Set<Direct>: BTreeSet<T>, Option<BTreeSet<T>> => { type Member = T; };
    [T: Member, H] Set<Direct>: HashSet<T, H>, Option<HashSet<T, H>> => { type Member = T; };
    [T, N] Needle<T, KeyOnly>: N;
}

/// Writes the members as one set.
pub(super) fn write_members<M: Member>(members: impl IntoIterator<Item: Arg<M>>, out: &mut Out) -> Result<()> {
    let mut members: Vec<M> = members.into_iter().map(Arg::into_value).collect();
    let mut seen = HashSet::new();
    members.retain(|member| seen.insert(member.to_part().into_owned()));
    out.members(members.iter())
}

macro_rules! containers {
    (text: $($type:ty),*) => {$(implement! {
        [N: AsRef<str>, F: OwnForm] Needle<$type, F>: N => {
            const IS_SUBSTRING: bool = true;

            fn write(self, out: &mut Out) -> Result<()> {
                out.text(self.as_ref())
            }
        };
    })*};
    (list: $($type:ty),*) => {$(implement! {
        [T: Element + Serialize, N: Arg<T>, F: OwnForm] Needle<$type, F>: N => {
            fn write(self, out: &mut Out) -> Result<()> {
                self.into_value().serialize(out)
            }
        };
    })*};
    (set [$($hasher:ident)?]: $type:ty) => {implement! {
        [T: Member, N: Arg<T>, $($hasher)?] Needle<$type, Direct>: N => {
            fn write(self, out: &mut Out) -> Result<()> {
                out.member(&self.into_value())
            }
        };
        [T: Member, I: IntoIterator<Item: Arg<T>>, $($hasher)?] Addend<$type, Direct>: I => {
            fn change(self, out: &mut Out) -> Result<Option<Change>> {
                write_members::<T>(self, out).map(|()| None)
            }
        };
    }};
}

containers!(text: String, Option<String>);
containers!(list: Vec<T>, Option<Vec<T>>);
containers!(set []: BTreeSet<T>);
containers!(set []: Option<BTreeSet<T>>);
containers!(set [H]: HashSet<T, H>);
containers!(set [H]: Option<HashSet<T, H>>);

/// The greatest number of 38 digits.
const LARGEST: i128 = 10i128.pow(38) - 1;

fn whole<T: KeyPart + TryInto<i128>>(amount: T) -> Result<Change> {
    let Shape::Integer { min, max } = T::SHAPE else { return Err(Error::request("the field is no integer")) };
    let amount = amount.try_into().ok().filter(|amount| (-LARGEST..=LARGEST).contains(amount));
    let amount = amount.ok_or_else(|| Error::item("the amount has more than DynamoDB's 38 digits"))?;
    Ok(Change::Add { amount, min: min.max(-LARGEST), max: max.min(LARGEST as u128) as i128 })
}

fn float<T: Into<f64>>(amount: T) -> Result<Change> {
    Ok(Change::AddFloat { amount: amount.into(), single: size_of::<T>() == size_of::<f32>() })
}

macro_rules! amounts {
    ($change:ident: $($type:ty),*) => {$(
        amounts!(@one $change, $type, $type);
        amounts!(@one $change, $type, Option<$type>);
    )*};
    (@one $change:ident, $type:ty, $field:ty) => {implement! {
        [F: OwnForm] Amount<$field, F>: $type;
        [F: OwnForm] Addend<$field, F>: $type => {
            fn change(self, _: &mut Out) -> Result<Option<Change>> {
                $change(self).map(Some)
            }
        };
    }};
}

amounts!(whole: u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
amounts!(float: f32, f64);
