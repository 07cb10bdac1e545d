//! Reads a list of options such as `name = "x", partial, gsi(..)`.
//!
//! The list is cut at its commas before anything is parsed, so one bad option does not hide the rest. A reader asks for
//! each option that it knows, and whatever is left over is unknown.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, LitStr, Meta, Token};

use crate::errors::{Errors, suggest};

/// One option: its name and whatever follows it.
pub struct Entry {
    pub name: Ident,
    rest: TokenStream,
}

impl Entry {
    /// Whether it is only a name.
    pub fn is_flag(&self) -> bool {
        self.rest.is_empty()
    }

    /// What is between its parentheses, if it is `name(..)`.
    pub fn group(&self) -> Option<TokenStream> {
        match syn::parse2::<proc_macro2::Group>(self.rest.clone()) {
            Ok(group) if group.delimiter() == Delimiter::Parenthesis => Some(group.stream()),
            _ => None,
        }
    }

    /// Its value, if it is `name = value`.
    pub fn value<T: Parse>(&self) -> Option<T> {
        let value = |input: ParseStream| input.parse::<Token![=]>().and_then(|_| input.parse());
        value.parse2(self.rest.clone()).ok()
    }

    /// Reports that it should look like `usage`, unless it was `parsed`.
    pub fn expect<T>(&self, parsed: Option<T>, usage: &str, errors: &Errors) -> Option<T> {
        if parsed.is_none() {
            errors.at(self, format!("`{0}` is written `{0}{usage}`", self.name));
        }
        parsed
    }
}

impl ToTokens for Entry {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.name.to_tokens(tokens);
        self.rest.to_tokens(tokens);
    }
}

/// The options of one item that have not been read yet.
///
/// Each `usage` is what follows the option's name in a correct example.
pub struct Options<'a> {
    pub errors: &'a Errors,
    entries: Vec<Entry>,
    known: Vec<&'static str>,
    missing: Vec<String>,
    malformed: bool,
}

impl<'a> Options<'a> {
    /// The options of every `#[namespace(..)]` among `attrs`.
    pub fn of(attrs: &[Attribute], namespace: &str, errors: &'a Errors) -> Self {
        let mut options = Self::new(TokenStream::new(), errors);
        for attr in attrs.iter().filter(|attr| attr.path().is_ident(namespace)) {
            match &attr.meta {
                Meta::List(list) => options.split(list.tokens.clone()),
                other => options.malformed(other, &format!("options go in parentheses: `#[{namespace}(..)]`")),
            }
        }
        options
    }

    /// The options in `tokens`.
    pub fn new(tokens: TokenStream, errors: &'a Errors) -> Self {
        let mut options =
            Self { errors, entries: Vec::new(), known: Vec::new(), missing: Vec::new(), malformed: false };
        options.split(tokens);
        options
    }

    fn split(&mut self, tokens: TokenStream) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        for piece in tokens.split(|token| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ',')) {
            let piece: TokenStream = match piece {
                [] => continue,
                // `macro_rules!` wraps a `$option:meta` in an invisible group.
                [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => group.stream(),
                _ => piece.iter().cloned().collect(),
            };
            let entry = |input: ParseStream| Ok(Entry { name: Ident::parse_any(input)?, rest: input.parse()? });
            match entry.parse2(piece.clone()) {
                Ok(entry) => self.entries.push(entry),
                Err(_) => self.malformed(piece, "expected the name of an option"),
            }
        }
    }

    fn malformed(&mut self, tokens: impl ToTokens, message: &str) {
        self.errors.at(tokens, message);
        self.malformed = true;
    }

    /// Takes the first option if it is only a name, and none of `others`.
    pub fn leading_name(&mut self, others: &[&str]) -> Option<Ident> {
        let first = self.entries.first()?;
        (first.is_flag() && !others.iter().any(|other| first.name == other)).then(|| self.entries.remove(0).name)
    }

    /// Takes every option of this name.
    pub fn all(&mut self, name: &'static str) -> Vec<Entry> {
        self.all_of(&[name])
    }

    /// Takes every option that has one of these names, in the order written.
    pub fn all_of(&mut self, names: &[&'static str]) -> Vec<Entry> {
        self.known.extend(names);
        self.entries.extract_if(.., |entry| names.iter().any(|name| entry.name == name)).collect()
    }

    /// Takes an option that may be given once.
    pub fn once(&mut self, name: &'static str) -> Option<Entry> {
        let mut entries = self.all(name).into_iter();
        let first = entries.next();
        for repeat in entries {
            self.errors.at(repeat, format!("`{name}` is given twice; remove one"));
        }
        first
    }

    /// Takes an option that is only a name.
    pub fn flag(&mut self, name: &'static str) -> Option<Ident> {
        let entry = self.once(name)?;
        if !entry.is_flag() {
            self.errors.at(&entry, format!("`{name}` takes no value; write `{name}` alone"));
        }
        Some(entry.name)
    }

    /// Takes `name = value`.
    pub fn value<T: Parse>(&mut self, name: &'static str, usage: &str) -> Option<T> {
        let entry = self.once(name)?;
        entry.expect(entry.value(), usage, self.errors)
    }

    /// Takes `name = "text"`.
    pub fn text(&mut self, name: &'static str) -> Option<LitStr> {
        self.value(name, " = \"..\"")
    }

    /// Takes every `name = "text"`.
    pub fn texts(&mut self, name: &'static str) -> Vec<LitStr> {
        self.all(name).iter().filter_map(|entry| entry.expect(entry.value(), " = \"..\"", self.errors)).collect()
    }

    /// Takes `name(..)`, as the options inside it.
    pub fn nested(&mut self, name: &'static str, usage: &str) -> Option<(Ident, Self)> {
        let entry = self.once(name)?;
        self.inside(entry, usage)
    }

    /// The name of `entry` and the options between its parentheses.
    pub fn inside(&self, entry: Entry, usage: &str) -> Option<(Ident, Self)> {
        let tokens = entry.expect(entry.group(), usage, self.errors)?;
        Some((entry.name, Self::new(tokens, self.errors)))
    }

    /// Takes `name = value`, which [`finish`](Self::finish) asks for if it is absent.
    pub fn required<T: Parse>(&mut self, name: &'static str, usage: &str) -> Option<T> {
        if !self.entries.iter().any(|entry| entry.name == name) {
            self.missing.push(format!("`{name}{usage}`"));
        }
        self.value(name, usage)
    }

    /// The options that nobody took.
    pub fn rest(self) -> Vec<Entry> {
        self.entries
    }

    /// Reports the options that nobody took, or else, at `owner`, the required ones that are absent. `place` is what
    /// the options belong to, such as "a table".
    pub fn finish(self, owner: impl ToTokens, place: &str) {
        for Entry { name, .. } in &self.entries {
            let fix = suggest(&name.to_string(), &self.known, "options");
            self.errors.at(name, format!("`{name}` is not an option of {place}; {fix}"));
        }
        // An unknown option is most often the missing one, misspelled.
        if self.entries.is_empty() && !self.malformed && !self.missing.is_empty() {
            self.errors.at(owner, format!("{place} needs {}", self.missing.join(" and ")));
        }
    }
}

/// A `T`, or several in brackets.
pub struct OneOrMore<T>(pub Vec<T>);

impl<T: Parse> Parse for OneOrMore<T> {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        if !input.peek(syn::token::Bracket) {
            return Ok(Self(vec![input.parse()?]));
        }
        let content;
        syn::bracketed!(content in input);
        let all = comma_separated(content.parse()?).filter(|all| !all.is_empty());
        all.map(Self).ok_or_else(|| input.error("expected one or more"))
    }
}

/// The values of a list with commas between them.
pub fn comma_separated<T: Parse>(tokens: TokenStream) -> Option<Vec<T>> {
    let list = syn::punctuated::Punctuated::<T, Token![,]>::parse_terminated.parse2(tokens);
    list.ok().map(|list| list.into_iter().collect())
}

/// The value that `name`, written at `tokens`, has among `choices`. Each choice is a `what`.
pub fn choose<T: Copy>(
    name: &str,
    tokens: impl ToTokens,
    choices: &[(&str, T)],
    what: &str,
    errors: &Errors,
) -> Option<T> {
    let found = choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1);
    if found.is_none() {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        errors.at(tokens, format!("`{name}` is not a {what}; {}", suggest(name, &names, "choices")));
    }
    found
}
