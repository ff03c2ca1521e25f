//! Reads a source file, and finds the directives that decide what it includes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::Error;

/// The most bytes of a source together with what it includes.
pub(super) const MAX_SOURCE_BYTES: usize = 16 << 20;

/// What a piece of a file is to the preprocessor.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Only white space and comments.
    Blank,
    /// Code, or a directive that is none of those below.
    Code,
    /// `#include`, with its operand.
    Include(String),
    PragmaOnce,
    /// `#define`, with the macro's name and all that follows it.
    Define(String, String),
    /// `#undef`, or a pragma that gives a macro an earlier value.
    Undefine(String),
    If(Condition),
    Elif(Condition),
    Else,
    Endif,
}

/// What `#if` and its like ask.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Condition {
    /// `defined NAME`, or another expression.
    pub expression: String,
    pub is_negated: bool,
}

/// One directive, or a run of other lines.
#[derive(Debug)]
pub(super) struct Piece {
    pub kind: Kind,
    pub text: String,
    pub first_line: u32,
    pub next_line: u32,
    pub starts_in_comment: bool,
    pub ends_in_comment: bool,
}

pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(|c| !is_word(c)).unwrap_or(text.len()));
    (word, rest.trim())
}

/// `line` with spaces for its comments. `in_comment` carries a block comment from line to line.
pub(super) fn without_comments(line: &str, in_comment: &mut bool) -> String {
    let (mut code, mut quote, mut chars) = (String::new(), None, line.char_indices().peekable());
    while let Some((place, c)) = chars.next() {
        let mut is_next = |wanted| chars.next_if(|&(_, c)| c == wanted).is_some();
        if *in_comment {
            *in_comment = !(c == '*' && is_next('/'));
        } else if quote.is_none() && c == '/' && is_next('/') {
            break;
        } else if quote.is_none() && c == '/' && is_next('*') {
            *in_comment = true;
        } else {
            code.extend(std::iter::repeat_n(' ', place - code.len()).chain([c]));
            if quote.is_some() {
                code.extend(chars.next_if(|_| c == '\\').map(|(_, escaped)| escaped));
                quote = quote.filter(|&quote| quote != c);
            } else {
                quote = ['"', '\''].contains(&c).then_some(c);
            }
        }
    }
    code
}

impl Condition {
    fn defined(name: &str, is_negated: bool) -> Self {
        Self { expression: format!("defined {name}"), is_negated }
    }

    fn new(expression: &str) -> Self {
        let signs: String = expression.chars().filter(|&c| !is_word(c) && c != ' ').collect();
        match (&words(expression).collect::<Vec<_>>()[..], &*signs) {
            (["defined", name], "" | "()" | "!" | "!()") => {
                Self::defined(name, signs.contains('!'))
            }
            _ => Self { expression: expression.into(), is_negated: false },
        }
    }

    /// The macro, if all that it asks is that one is not defined.
    pub fn undefined_macro(&self) -> Option<&str> {
        self.expression.strip_prefix("defined ").filter(|_| self.is_negated)
    }
}

fn kind_of(code: &str, ends_in_comment: bool) -> Kind {
    let Some(directive) = code.trim().strip_prefix('#') else {
        return if code.trim().is_empty() { Kind::Blank } else { Kind::Code };
    };
    let (word, operand) = split_word(directive.trim_start());
    let (name, rest) = split_word(operand);
    // A directive may go on after its comment. Like pasted tokens, that could name any macro.
    let whole = |text: &str| if ends_in_comment { format!("{text}##") } else { text.into() };
    match (word, name) {
        ("include", _) => Kind::Include(operand.into()),
        ("pragma", "once") => Kind::PragmaOnce,
        ("pragma", "pop_macro") => Kind::Undefine(words(rest).collect()),
        ("define", _) => Kind::Define(name.into(), whole(rest)),
        ("undef", _) => Kind::Undefine(name.into()),
        ("if", _) => Kind::If(Condition::new(&whole(operand))),
        ("elif", _) => Kind::Elif(Condition::new(&whole(operand))),
        ("ifdef" | "ifndef", _) => Kind::If(Condition::defined(name, word == "ifndef")),
        ("elifdef" | "elifndef", _) => Kind::Elif(Condition::defined(name, word == "elifndef")),
        ("else", _) => Kind::Else,
        ("endif", _) => Kind::Endif,
        _ => Kind::Code,
    }
}

/// The pieces of `source`, whose texts make up all of it.
pub(super) fn pieces(source: &str) -> Vec<Piece> {
    let (mut pieces, mut text, mut in_comment) = (Vec::<Piece>::new(), String::new(), false);
    let mut lines = source.lines().zip(2..).peekable();
    while let Some((line, next_line)) = lines.next() {
        text.extend([line, "\n"]);
        if line.ends_with('\\') && lines.peek().is_some() {
            continue;
        }
        let starts_in_comment = in_comment;
        let code = without_comments(&text.replace("\\\n", ""), &mut in_comment);
        let (kind, text) = (kind_of(&code, in_comment), std::mem::take(&mut text));
        let is_plain = |kind: &Kind| matches!(kind, Kind::Blank | Kind::Code);
        match pieces.last_mut() {
            Some(run) if is_plain(&run.kind) && is_plain(&kind) => {
                if kind == Kind::Code {
                    run.kind = kind;
                }
                run.text += &text;
                (run.next_line, run.ends_in_comment) = (next_line, in_comment);
            }
            last => {
                let (first_line, ends_in_comment) = (last.map_or(1, |p| p.next_line), in_comment);
                let piece =
                    Piece { kind, text, first_line, next_line, starts_in_comment, ends_in_comment };
                pieces.push(piece);
            }
        }
    }
    pieces
}

pub(super) fn too_large(path: &Path) -> Error {
    Error::Input(format!(
        "{} takes the source past its limit of {MAX_SOURCE_BYTES} bytes",
        path.display()
    ))
}

/// The text of the file at `path`, which may have `room` bytes.
pub(super) fn read(path: &Path, room: usize) -> Result<String, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(room as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::Input(format!("cannot read {}: {cause}", path.display())))?;
    if bytes.len() > room {
        return Err(too_large(path));
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    // clang takes a NUL for a space, and a driver for the end of the source.
    Ok(text.replace('\0', " "))
}
