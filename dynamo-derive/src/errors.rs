//! Collects every mistake in one derive's input, so that the user sees them all at once.

use std::cell::RefCell;
use std::fmt::Display;

use quote::ToTokens;

/// The mistakes found so far.
#[derive(Default)]
pub struct Errors(RefCell<Vec<syn::Error>>);

impl Errors {
    /// Records a mistake that underlines `tokens`.
    pub fn at(&self, tokens: impl ToTokens, message: impl Display) {
        self.0.borrow_mut().push(syn::Error::new_spanned(tokens, message));
    }

    /// Whether nothing is wrong yet. A rule that would only echo an earlier mistake asks this first.
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// The mistakes, in the order they were found.
    pub fn into_vec(self) -> Vec<syn::Error> {
        self.0.into_inner()
    }
}

/// The fix for a name that is not among `known`: the near one, or else the whole list, called `plural`.
pub fn suggest(name: &str, known: &[impl AsRef<str>], plural: &str) -> String {
    let distance = |other: &str| strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
    let nearest = known.iter().map(|other| (distance(other.as_ref()), other.as_ref())).min_by_key(|pair| pair.0);
    match nearest {
        Some((edits, other)) if edits <= name.len().div_ceil(3) => format!("did you mean `{other}`?"),
        Some((_, only)) if known.len() == 1 => format!("there is only `{only}`"),
        Some(_) => format!("the {plural} are {}", quoted(known)),
        None => format!("there are no {plural}"),
    }
}

/// The names in backticks, with commas between them.
pub fn quoted(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect::<Vec<_>>().join(", ")
}

/// Each item whose key an earlier item has, after that earlier item.
pub fn repeats<'a, T, K: PartialEq>(items: &'a [T], key: impl Fn(&'a T) -> K) -> Vec<(&'a T, &'a T)> {
    let keys: Vec<K> = items.iter().map(key).collect();
    let earlier = |later: usize| keys[..later].iter().position(|key| *key == keys[later]);
    (0..items.len()).filter_map(|later| Some((&items[earlier(later)?], &items[later]))).collect()
}
