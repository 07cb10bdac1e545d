//! Paths into the structs, maps and lists that a field holds.

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::form::{Inside, Transparent};
use super::path::Step;
use super::{Field, Site};
use crate::codec::map_key;
use crate::model::Entity;

/// A struct inside an entity whose fields have typed paths. Implement it with [`derive(Nested)`](macro@crate::Nested).
#[diagnostic::on_unimplemented(message = "`{Self}` has no typed paths", note = "add `#[derive(Nested)]` to the struct")]
pub trait Nested {
    /// The generated struct of its fields, for the entity `E` and the access `A`.
    type Fields<E, A>;

    #[doc(hidden)]
    fn fields<E, A>(parent: &Site) -> Self::Fields<E, A>;
}

macro_rules! wrappers {
    ($($wrapper:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Nested> Nested for $wrapper<T> {
            type Fields<E, A> = T::Fields<E, A>;

            fn fields<E, A>(parent: &Site) -> Self::Fields<E, A> {
                T::fields(parent)
            }
        }
    )*};
}

wrappers!(Option, Box);

/// A type that is stored as a map with keys of the user's choice.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a map", note = "`entry` is for `HashMap` and `BTreeMap`")]
pub trait Map {
    /// The type of its keys.
    type Key;
    /// The type of its values.
    type Value: Serialize + 'static;
}

impl<K, V: Serialize + 'static, H> Map for HashMap<K, V, H> {
    type Key = K;
    type Value = V;
}

impl<K, V: Serialize + 'static> Map for BTreeMap<K, V> {
    type Key = K;
    type Value = V;
}

impl<T: Map> Map for Option<T> {
    type Key = T::Key;
    type Value = T::Value;
}

/// A type that is stored as a list.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a list", note = "this is for a `Vec`")]
pub trait List {
    /// The type of its elements.
    type Element: Serialize + 'static;
}

impl<T: Serialize + 'static> List for Vec<T> {
    type Element = T;
}

impl<T: List> List for Option<T> {
    type Element = T::Element;
}

/// Where the way to a value is cut (by a `None`, a missing entry or a short list), conditions treat the value as
/// `None`, and an update that would store it is refused.
impl<E: Entity, T: 'static, F: super::form::Form, A> Field<E, T, F, A> {
    /// The fields of the struct that this field holds.
    pub fn fields(&self) -> T::Fields<E, A>
    where
        T: Nested,
        F: Transparent,
    {
        T::fields(&self.site())
    }

    /// The entry under `key` of the map that this field holds: `None` if there is none.
    pub fn entry<K: Serialize + ?Sized>(&self, key: &K) -> Field<E, Option<T::Value>, Inside, A>
    where
        T: Map<Key: Borrow<K>>,
        F: Transparent,
    {
        // No entry has an empty name, which stands in for a key that cannot be one.
        let step = Step::Name(map_key(key).unwrap_or_default().into());
        Field::inside(self.site().child(step, None), |entry, out| {
            entry.as_ref().map_or(Ok(()), |value| value.serialize(out))
        })
    }

    /// The element at `index` of the list that this field holds.
    pub fn at(&self, index: usize) -> Field<E, T::Element, Inside, A>
    where
        T: List,
        F: Transparent,
    {
        Field::inside(self.site().child(Step::Index(index), None), |element, out| element.serialize(out))
    }
}
