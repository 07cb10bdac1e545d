//! Makes a doctest of each Rust snippet in the manual.

macro_rules! pages {
    ($($page:ident)*) => {$(
        #[doc = include_str!(concat!("../../docs/", stringify!($page), ".md"))]
        mod $page {}
    )*};
}

pages!(admin adopting attributes collections data events keys operations queries testing trees writes);

#[doc = include_str!("../../README.md")]
mod readme {}
