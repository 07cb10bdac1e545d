//! How generated code reaches the `dynamo-model` crate.

use proc_macro_crate::FoundCrate;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

use crate::attr::options::Options;

/// The path of the runtime's hidden support module.
pub struct Runtime(TokenStream);

impl Runtime {
    /// Takes `crate = path`, or else finds the name that the user's manifest gives the crate.
    pub fn take(options: &mut Options) -> Self {
        if let Some(path) = options.value::<syn::Path>("crate", " = path::to::dynamo_model") {
            return Self(quote!(#path::__private));
        }
        let name = match proc_macro_crate::crate_name("dynamo-model") {
            Ok(FoundCrate::Name(name)) => syn::parse_str::<Ident>(&name).ok(),
            // The crate's own doc tests, and builds without Cargo, know it by its usual name.
            Ok(FoundCrate::Itself) | Err(_) => None,
        };
        let name = name.unwrap_or_else(|| Ident::new("dynamo_model", Span::call_site()));
        Self(quote!(::#name::__private))
    }

    /// Puts `impls` in a block where the support module is `__p`. Types stay outside, where users can name them.
    pub fn scope(&self, impls: TokenStream) -> TokenStream {
        quote! {
            #[allow(unused_qualifications, clippy::too_many_arguments)]
            const _: () = {
                use #self as __p;
                use #self::ViaSerde as _;
                #impls
            };
        }
    }
}

impl ToTokens for Runtime {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}
