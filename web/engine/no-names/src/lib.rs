//! Takes the place of the Python parser's table of Unicode names, which would add a quarter to the
//! download. The page therefore refuses a `\N{...}` escape.

/// The character of this name.
pub fn character(_name: &str) -> Option<char> {
    None
}
