//! Splits a condition or an effect into words, numbers, quoted text and signs.

use std::fmt;

/// Longer signs come first, so that `<=` is not read as `<`.
const SIGNS: [&str; 12] = ["<=", ">=", "==", "!=", "+=", "-=", "<", ">", "=", "(", ")", ","];

/// What other languages write, and what this one does.
const HABITS: [(&str, &str); 4] = [("&&", "and"), ("||", "or"), ("~=", "!="), ("!", "not")];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Number(f64),
    Text(&'a str),
    Sign(&'static str),
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) | Self::Sign(word) => f.write_str(word),
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => write!(f, "'{text}'"),
        }
    }
}

pub(super) fn tokens(source: &str) -> Result<Vec<Token<'_>>, String> {
    let mut found = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let (token, after) = token(first, rest)?;
        found.push(token);
        rest = after.trim_start();
    }
    Ok(found)
}

fn token(first: char, source: &str) -> Result<(Token<'_>, &str), String> {
    if let Some(signed) = SIGNS.iter().find_map(|sign| Some((Token::Sign(sign), source.strip_prefix(sign)?)))
    {
        return Ok(signed);
    }
    let tail = &source[first.len_utf8()..];
    if matches!(first, '\'' | '"') {
        let (text, rest) = tail.split_once(first).ok_or("a quotation is not closed")?;
        return Ok((Token::Text(text), rest));
    }
    let in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
    let rest = tail.trim_start_matches(in_word);
    let word = &source[..source.len() - rest.len()];
    if first.is_ascii_digit() || matches!(first, '-' | '.') {
        let number = word.parse().ok().filter(|number: &f64| !number.is_nan());
        Ok((Token::Number(number.ok_or_else(|| format!("`{word}` is not a number"))?), rest))
    } else if in_word(first) {
        Ok((Token::Word(word), rest))
    } else if let Some((habit, ours)) = HABITS.iter().find(|(habit, _)| source.starts_with(habit)) {
        Err(format!("write `{ours}` in place of `{habit}`"))
    } else {
        Err(format!("`{first}` has no meaning here"))
    }
}
