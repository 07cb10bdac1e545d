//! Lets a GraphQL query decide which members of a collection are read, with async-graphql.
//!
//! The resolver of the parent object builds a selection with [`Select::with_fields`] and [`Select::with_list`], and
//! returns the result. The resolvers of its fields take their members from that by [`selected`], and make no request.
//! Fields are found by their name in the schema: under any alias, inside fragments, and not where `@skip` or
//! `@include` leaves them out.

use async_graphql::{ErrorExtensions, Lookahead, SelectionField, Value};

use crate::collection::{Extent, Member, Members, Select, Selected};
use crate::error::Error;

impl<C: Members> Select<C> {
    /// Selects `member` if the query asks for any of these fields.
    pub fn with_fields<E>(self, query: &Lookahead<'_>, fields: &[&str], member: Member<C, E>) -> Self {
        if fields.iter().any(|field| query.field(field).exists()) { self.with(member) } else { self }
    }

    /// Selects `member` if the query asks for this list field, and reads only as many items as its `first` or `last`
    /// argument needs. The field's resolver cuts its own answer with [`window`].
    ///
    /// Where aliases ask for the field several times, the one read serves them all. It takes in the whole member if
    /// they ask for both ends, or if one has another argument, which may be a filter. A member that has a limit of
    /// its own keeps it.
    pub fn with_list<E>(self, query: &Lookahead<'_>, field: &str, mut member: Member<C, E>) -> Self {
        let Some(asked) = query.field(field).selection_fields().iter().map(extent).reduce(union) else { return self };
        member.pick.extent = match (member.pick.extent, asked) {
            (Extent::All, asked) => asked,
            (Extent::First(own), Extent::First(asked)) => Extent::First(own.min(asked)),
            (Extent::Last(own), Extent::Last(asked)) => Extent::Last(own.min(asked)),
            (own, _) => own,
        };
        self.with(member)
    }
}

/// The items that one use of a list field needs.
fn extent(field: &SelectionField<'_>) -> Extent {
    let (mut first, mut last) = (None, None);
    for (name, value) in field.arguments().unwrap_or_default() {
        let count = if let Value::Number(count) = &value { count.as_u64() } else { None };
        match (name.as_str(), count.and_then(|count| usize::try_from(count).ok())) {
            ("first", Some(count)) => first = Some(Extent::First(count)),
            ("last", Some(count)) => last = Some(Extent::Last(count)),
            ("first" | "last", None) if value == Value::Null => {}
            _ => return Extent::All,
        }
    }
    first.or(last).unwrap_or(Extent::All)
}

fn union(a: Extent, b: Extent) -> Extent {
    match (a, b) {
        (Extent::First(a), Extent::First(b)) => Extent::First(a.max(b)),
        (Extent::Last(a), Extent::Last(b)) => Extent::Last(a.max(b)),
        _ => Extent::All,
    }
}

/// The items that a list field's arguments ask for: the `first` so many, and of those the `last` so many.
pub fn window<T>(items: &[T], first: Option<usize>, last: Option<usize>) -> &[T] {
    let items = &items[..first.map_or(items.len(), |first| first.min(items.len()))];
    &items[last.map_or(0, |last| items.len().saturating_sub(last))..]
}

/// A member, for the resolver of a field that needs it.
///
/// # Errors
/// If the parent's resolver did not select it for this field. To answer "none" would hide that mistake.
pub fn selected<T>(member: &Selected<T>) -> async_graphql::Result<&T> {
    member.get().ok_or_else(|| "the parent's resolver did not select the member that this field needs".into())
}

/// An error that is fit for a client: `?` alone would show it table keys and attribute names.
///
/// The extension `code` is the [`ErrorKind`](crate::ErrorKind), and the error itself is the `source`, for logs.
pub fn error(error: Error) -> async_graphql::Error {
    let code = format!("{:?}", error.kind());
    let error = async_graphql::Error::new_with_source(error).extend_with(|_, extensions| extensions.set("code", code));
    async_graphql::Error { message: "the database request failed".into(), ..error }
}
