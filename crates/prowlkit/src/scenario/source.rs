//! A scenario file's text, and errors that show the line at fault in it.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use miette::{Diagnostic, LabeledSpan, NamedSource, SourceCode};
use serde::Deserialize;
use toml::de::{DeTable, Deserializer};

use super::file::{FORMAT, ScenarioFile};
use super::mistake::{Located, Mistake};

/// The largest scenario file, in bytes.
const LARGEST_FILE: u64 = 32 << 20;
/// Longer lines are named but not shown.
const LONGEST_SHOWN_LINE: usize = 400;

/// The text of one file.
#[derive(Clone, Debug)]
pub struct Source {
    path: PathBuf,
    text: Arc<str>,
    line_ends: Arc<[usize]>,
}

impl Source {
    /// `text`, which messages will say is from `path`.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Self { path: path.into(), text: text.into(), line_ends }
    }

    /// Reads UTF-8, or UTF-16 with a byte order mark.
    pub fn read(path: &Path) -> Result<Self, ScenarioError> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
            .map_err(|error| ScenarioError::new(format!("cannot read {}: {error}", path.display())))?;
        if bytes.len() as u64 > LARGEST_FILE {
            let limit = LARGEST_FILE >> 20;
            return Err(ScenarioError::new(format!("{} is over the limit of {limit} MB", path.display())));
        }
        let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
        let source = Self::new(path, &text);
        if damaged {
            let span = source.text.find(char::REPLACEMENT_CHARACTER).map(|start| start..start);
            let mistake = Mistake::new("this is not UTF-8 text").help("save the file as UTF-8");
            return Err(source.error(Mistake { span, ..mistake }));
        }
        Ok(source)
    }

    /// Checks the file's syntax, version, keys and types.
    pub fn parse(&self) -> Result<ScenarioFile, Mistake> {
        let table = DeTable::parse(&self.text).map_err(|error| self.with_lookalike(error.into()))?;
        // A later format's new keys must not be taken for typing mistakes.
        if let Some(format) = table.get_ref().get("format")
            && let Some(version) = format.get_ref().as_integer()
            && version.as_str().parse() != Ok(FORMAT)
        {
            let message = format!("this file has format {version}, and this Prowlkit reads format {FORMAT}");
            return Err(Mistake { span: Some(format.span()), ..Mistake::new(message) });
        }
        Ok(ScenarioFile::deserialize(Deserializer::from(table))?)
    }

    /// Points out a character that was pasted from a document and only looks like TOML's own.
    fn with_lookalike(&self, mistake: Mistake) -> Mistake {
        let line = mistake.span.as_ref().and_then(|span| self.text.lines().nth(self.line(span.start) - 1));
        let lookalike = line.unwrap_or_default().chars().find_map(|character| match character {
            '\u{a0}' | '\u{202f}' => Some("a no-break space"),
            '‘' | '’' | '“' | '”' => Some("a curly quote"),
            '−' | '–' => Some("a dash that is not a minus sign"),
            _ => None,
        });
        match lookalike {
            Some(lookalike) => mistake.help(format!("this line has {lookalike}; type it again")),
            None => mistake,
        }
    }

    /// The file that `name` means, relative to this one, with either kind of slash.
    pub fn neighbour(&self, name: &Located<String>) -> Result<PathBuf, Mistake> {
        if name.contains(char::is_control) {
            let mistake = Mistake::at(name, "a backslash in double quotes starts an escape");
            return Err(mistake.help("write the path with forward slashes"));
        }
        Ok(self.path.with_file_name(name.replace('\\', "/")))
    }

    /// The number of the line that holds byte `offset`, from 1.
    pub fn line(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }

    /// `mistake`, placed in this file.
    pub fn error(&self, mut mistake: Mistake) -> ScenarioError {
        mistake.span = mistake.field.and_then(|field| field.span_in(&self.text)).or(mistake.span);
        let (name, line) = (self.path.display(), mistake.span.as_ref().map(|span| self.line(span.start)));
        let message = match line {
            Some(line) => format!("{name}:{line}: {}", mistake.message),
            None => format!("{name}: {}", mistake.message),
        };
        let excerpt = mistake.span.and_then(|span| self.excerpt(span)).map(Box::new);
        ScenarioError { message, help: mistake.help, line, excerpt }
    }

    /// The text, and the part of `span` that is on its first line.
    fn excerpt(&self, span: Range<usize>) -> Option<Excerpt> {
        let mut near = self.text.lines().skip(self.line(span.start).saturating_sub(2)).take(3);
        let length = self.text.get(span.clone())?.lines().next().map_or(0, str::len);
        near.all(|line| line.len() <= LONGEST_SHOWN_LINE).then(|| Excerpt {
            text: NamedSource::new(self.path.display().to_string(), self.text.clone()),
            span: span.start..span.start + length,
        })
    }
}

/// A scenario or a level that cannot be used: the file, the line, the cause and the remedy.
///
/// As a [`miette::Diagnostic`] it also shows the line.
#[derive(Clone)]
pub struct ScenarioError {
    message: String,
    help: Option<String>,
    line: Option<usize>,
    excerpt: Option<Box<Excerpt>>,
}

#[derive(Clone)]
struct Excerpt {
    text: NamedSource<Arc<str>>,
    span: Range<usize>,
}

impl ScenarioError {
    pub(super) fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), help: None, line: None, excerpt: None }
    }

    /// The line at fault, from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl From<Mistake> for ScenarioError {
    fn from(mistake: Mistake) -> Self {
        Self { help: mistake.help, ..Self::new(mistake.message) }
    }
}

impl Display for ScenarioError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(formatter, "; {help}"))
    }
}

// `main` and `unwrap` show an error by `Debug`, which should not be the whole file.
impl fmt::Debug for ScenarioError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        Display::fmt(self, formatter)
    }
}

impl std::error::Error for ScenarioError {}

impl Diagnostic for ScenarioError {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt.as_ref()?.text)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(LabeledSpan::underline(self.excerpt.as_ref()?.span.clone()))))
    }
}
