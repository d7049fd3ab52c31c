//! Parses conditions and effects by recursive descent.

use std::iter::Peekable;

use super::tokens::{Token, tokens};
use crate::effect::Change;
use crate::operand::{Comparison, KeyName, Operand};
use crate::when::{FLAGS, Test};
use crate::{Host, Value, unknown_name};

/// Brackets and `not`s nest no deeper than this.
const MAX_DEPTH: usize = 32;

pub(crate) fn parse_condition<H: Host>(source: &str) -> Result<Test<H>, String> {
    parse(source, |parser| parser.any(0))
}

pub(crate) fn parse_effect<H: Host>(source: &str) -> Result<Change<H>, String> {
    parse(source, Parser::change)
}

fn parse<'a, T>(
    source: &'a str,
    rule: impl FnOnce(&mut Parser<'a>) -> Result<T, String>,
) -> Result<T, String> {
    let parsed = tokens(source).and_then(|tokens| {
        let mut parser = Parser(tokens.into_iter().peekable());
        let parsed = rule(&mut parser)?;
        parser.0.next().map_or(Ok(parsed), |extra| Err(expected("nothing more", Some(extra))))
    });
    parsed.map_err(|problem| format!("cannot read `{source}`: {problem}"))
}

fn expected(wanted: &str, found: Option<Token<'_>>) -> String {
    match found {
        Some(token) => format!("expected {wanted}, but found `{token}`"),
        None => format!("expected {wanted} at the end"),
    }
}

struct Parser<'a>(Peekable<std::vec::IntoIter<Token<'a>>>);

impl<'a> Parser<'a> {
    fn take(&mut self, token: Token<'a>) -> bool {
        self.0.next_if_eq(&token).is_some()
    }

    fn sign(&mut self, sign: &'static str) -> Result<(), String> {
        if self.take(Token::Sign(sign)) { Ok(()) } else { Err(expected(&format!("`{sign}`"), self.0.next())) }
    }

    fn word(&mut self) -> Result<&'a str, String> {
        match self.0.next() {
            Some(Token::Word(word)) if !matches!(word, "and" | "or" | "not") => Ok(word),
            other => Err(expected("a name", other)),
        }
    }

    fn key(&mut self) -> Result<KeyName, String> {
        self.word().map(KeyName::new)
    }

    fn seconds(&mut self) -> Result<f32, String> {
        match self.0.next() {
            Some(Token::Number(seconds)) if seconds >= 0.0 => Ok(seconds as f32),
            other => Err(expected("a number of seconds", other)),
        }
    }

    fn operand(&mut self) -> Result<Operand, String> {
        Ok(Operand::Constant(match self.0.next() {
            Some(Token::Number(number)) => Value::Number(number),
            Some(Token::Text(text)) => text.into(),
            Some(Token::Word("true")) => true.into(),
            Some(Token::Word("false")) => false.into(),
            Some(Token::Word(key)) => return Ok(Operand::Key(KeyName::new(key))),
            other => return Err(expected("a number, a key, `true`, `false` or 'text'", other)),
        }))
    }

    fn any<H: Host>(&mut self, depth: usize) -> Result<Test<H>, String> {
        let mut test = self.all(depth)?;
        while self.take(Token::Word("or")) {
            test = test.or(self.all(depth)?);
        }
        Ok(test)
    }

    fn all<H: Host>(&mut self, depth: usize) -> Result<Test<H>, String> {
        let mut test = self.term(depth)?;
        while self.take(Token::Word("and")) {
            test = test.and(self.term(depth)?);
        }
        Ok(test)
    }

    fn term<H: Host>(&mut self, depth: usize) -> Result<Test<H>, String> {
        if depth > MAX_DEPTH {
            return Err(format!("it nests more than {MAX_DEPTH} deep"));
        }
        if self.take(Token::Word("not")) {
            return Ok(Test::Not(Box::new(self.term(depth + 1)?)));
        }
        let test = if self.take(Token::Sign("(")) {
            self.any(depth + 1)?
        } else {
            let word = self.word()?;
            if !self.take(Token::Sign("(")) {
                return self.fact(word);
            }
            match word {
                "new" => Test::New(self.key()?, None),
                "timer" => Test::Timer(self.key()?),
                "after" => Test::After(self.seconds()?),
                _ => return Err(unknown_name("test", word, ["new", "timer", "after"])),
            }
        };
        self.sign(")").map(|()| test)
    }

    fn fact<H: Host>(&mut self, word: &str) -> Result<Test<H>, String> {
        if let Some(&(_, flag)) = FLAGS.iter().find(|(name, _)| *name == word) {
            return Ok(Test::Flag(flag));
        }
        if self.take(Token::Sign("=")) {
            return Err("write `==` to compare".into());
        }
        Ok(match Comparison::ALL.into_iter().find(|comparison| self.take(Token::Sign(comparison.sign()))) {
            Some(comparison) => Test::Compare(KeyName::new(word), comparison, self.operand()?),
            None => Test::Has(KeyName::new(word)),
        })
    }

    fn change<H: Host>(&mut self) -> Result<Change<H>, String> {
        let word = self.word()?;
        let change = match self.0.next() {
            Some(Token::Sign("=")) => return Ok(Change::Set(KeyName::new(word), self.operand()?)),
            Some(Token::Sign("+=")) => return Ok(Change::Add(KeyName::new(word), 1.0, self.operand()?)),
            Some(Token::Sign("-=")) => return Ok(Change::Add(KeyName::new(word), -1.0, self.operand()?)),
            Some(Token::Sign("(")) => match word {
                "clear" => Change::Set(self.key()?, Operand::Constant(Value::None)),
                "emit" => Change::Emit(self.word()?.into()),
                "acknowledge" => Change::Acknowledge(self.word()?.into(), None),
                "start" => Change::Start(self.key()?, self.sign(",").and_then(|()| self.seconds())?),
                _ => return Err(unknown_name("effect", word, ["clear", "start", "emit", "acknowledge"])),
            },
            other => return Err(expected("`=`, `+=` or `-=`", other)),
        };
        self.sign(")").map(|()| change)
    }
}
