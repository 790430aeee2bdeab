//! Names in a shader.

use std::collections::HashSet;

/// The words that WGSL, GLSL, HLSL or Godot's language keeps to itself, and those that an exported shader uses.
const RESERVED: &str = include_str!("reserved_words.txt");
/// Godot and GLSL keep whole families of them.
const RESERVED_STARTS: [&str; 8] = ["filter_", "gl_", "hint_", "raster_", "repeat_", "sampler", "table_", "texture"];

/// The letters and digits of a text, in words with `_` between them. Nothing else of the user's reaches a shader's code.
fn words_of(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words.take(6)).join("_").to_lowercase()
}

/// What every name of a graph's shader starts with.
pub fn prefix_for(name: &str) -> String {
    let name = words_of(name);
    let is_usable =
        name.starts_with(|letter: char| letter.is_ascii_alphabetic()) && name.split('_').next() != Some("gl");
    if is_usable { name } else { format!("graph_{name}").trim_end_matches('_').to_owned() }
}

/// What a parameter is called, in every language. It is its key, unless that would not do or `is_taken`.
pub fn field_for(key: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = words_of(key);
    let is_reserved = RESERVED.split_whitespace().any(|word| word == name)
        || RESERVED_STARTS.iter().any(|start| name.starts_with(start))
        || !name.starts_with(|letter: char| letter.is_ascii_alphabetic());
    if is_reserved || is_taken(&name) {
        name = format!("the_{name}").trim_end_matches('_').to_owned();
    }
    // The translator would put a `_` after a last digit.
    while name.ends_with(|letter: char| letter.is_ascii_digit()) || is_taken(&name) {
        name += "_value";
    }
    name
}

fn is_separator(letter: char) -> bool {
    !letter.is_ascii_alphanumeric() && letter != '_'
}

/// The source with each word for which `rename` gives another replaced by that.
pub fn renamed(source: &str, rename: impl Fn(&str) -> Option<String>) -> String {
    let replace = |token: &str| {
        let word = token.trim_end_matches(is_separator);
        rename(word).map_or(token.to_owned(), |name| name + &token[word.len()..])
    };
    source.split_inclusive(is_separator).map(replace).collect()
}

/// Puts a prefix on every name that WGSL declares at its top level, so that several materials can share a shader.
pub fn prefixed(source: &str, prefix: &str) -> String {
    let declared = source.lines().filter_map(|line| {
        let keywords = ["fn ", "const ", "struct ", "var ", "var<private> "];
        keywords.into_iter().find_map(|keyword| line.strip_prefix(keyword)?.split(is_separator).next())
    });
    let declared: HashSet<_> = declared.collect();
    renamed(source, |word| declared.contains(word).then(|| format!("{prefix}_{word}")))
}
