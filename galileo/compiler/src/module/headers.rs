//! All the files that a source may include, and which of them count only the first time.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::scan::{Kind, MAX_SOURCE_BYTES, Piece, pieces, read};
use crate::Error;

pub(super) struct SourceFile {
    /// The path by which it was first reached.
    pub path: PathBuf,
    /// Its place in [`Headers::inputs`]. Links to one file from two folders share it.
    pub input: usize,
    pub pieces: Vec<Piece>,
    /// For the place of each `#include` among the pieces: its file, or why there is none.
    pub includes: HashMap<usize, Result<usize, String>>,
    /// Whether including it again does nothing, because of `#pragma once` or of its guard.
    pub is_once: bool,
    /// The place of the `#ifndef` of that guard.
    pub guard: Option<usize>,
}

pub(super) struct Headers {
    /// The source is first.
    pub files: Vec<SourceFile>,
    /// The canonical path of each.
    pub inputs: Vec<PathBuf>,
}

/// The file that `#include` with this `operand` names in the file `from`.
fn find(operand: &str, from: &Path, folders: &[PathBuf]) -> Result<PathBuf, String> {
    let within = |open, close| operand.strip_prefix(open)?.strip_suffix(close);
    let name = within('"', '"').or(within('<', '>'));
    let name = name.ok_or_else(|| format!("#include takes a file's name here, not {operand}"))?;
    let beside = within('"', '"').and(from.parent());
    let folders = beside.into_iter().chain(folders.iter().map(PathBuf::as_path));
    let found = folders.map(|folder| folder.join(name)).find(|path| path.is_file());
    found.ok_or_else(|| format!("the included file {name} was not found"))
}

impl SourceFile {
    /// Each piece, with its place and the number of `#if`s that are open before it.
    fn nested(&self) -> impl Iterator<Item = (usize, usize, &Kind)> {
        self.pieces.iter().enumerate().scan(0_usize, |depth, (place, piece)| {
            let before = *depth;
            *depth += usize::from(matches!(piece.kind, Kind::If(_)));
            *depth = depth.saturating_sub(usize::from(piece.kind == Kind::Endif));
            Some((place, before, &piece.kind))
        })
    }

    /// The place of its first `#if`, if that is `#ifndef X`, has no other branch and defines `X`.
    /// `changes` counts the directives that change each macro, and no other may change `X`.
    fn find_guard(&self, changes: &HashMap<&str, usize>) -> Option<usize> {
        let mut nested = self.nested().skip_while(|(.., kind)| !matches!(kind, Kind::If(_)));
        let (place, _, Kind::If(condition)) = nested.next()? else { return None };
        // A source may also fill in an extension or a constant that only some drivers define.
        let name = condition.undefined_macro().filter(|name| !name.starts_with("cl_"))?;
        let mut is_defined = false;
        for (.., kind) in nested.filter(|&(_, depth, _)| depth == 1) {
            match kind {
                Kind::Define(own, body) if own == name => is_defined = ["", "1"].contains(&&**body),
                Kind::Elif(_) | Kind::Else => return None,
                Kind::Endif => return (is_defined && changes[name] == 1).then_some(place),
                _ => {}
            }
        }
        None
    }

    /// Whether a second inclusion does nothing, if that is so for the `files` that are marked.
    fn counts_once(&self, files: &[Self]) -> bool {
        let outermost = || self.nested().filter(|&(_, depth, _)| depth == 0);
        let is_guarded = |(place, _, kind): (usize, usize, &Kind)| match kind {
            Kind::Include(_) => self.includes[&place].as_ref().is_ok_and(|&i| files[i].is_once),
            _ => *kind == Kind::Blank || self.guard == Some(place),
        };
        let has_directives = self.guard.is_some() || !self.includes.is_empty();
        outermost().any(|(.., kind)| *kind == Kind::PragmaOnce)
            || (has_directives && outermost().all(is_guarded))
    }
}

impl Headers {
    /// Reads the file at `path`, and what it includes under any condition. Those files are looked
    /// for in `folders`, and first beside their includer if they are named in quotes.
    pub fn read(path: &Path, folders: &[PathBuf], definitions: &[Piece]) -> Result<Self, Error> {
        let canonical = |path: &Path| path.canonicalize().unwrap_or(path.into());
        let identity = |path: &Path| (canonical(path), canonical(&path.with_file_name(".")));
        let (mut paths, mut numbers) =
            (vec![path.to_owned()], HashMap::from([(identity(path), 0)]));
        let mut headers = Self { files: Vec::new(), inputs: Vec::new() };
        let mut room = MAX_SOURCE_BYTES;
        while let Some(path) = paths.get(headers.files.len()).cloned() {
            let text = read(&path, room)?;
            room = room.saturating_sub(text.len());
            let (pieces, mut includes) = (pieces(&text), HashMap::new());
            for (place, piece) in pieces.iter().enumerate() {
                let Kind::Include(operand) = &piece.kind else { continue };
                let number = find(operand, &path, folders).map(|found| {
                    *numbers.entry(identity(&found)).or_insert_with(|| {
                        paths.push(found);
                        paths.len() - 1
                    })
                });
                includes.insert(place, number);
            }
            let (own, inputs) = (canonical(&path), &mut headers.inputs);
            let input = inputs.iter().position(|known| *known == own).unwrap_or_else(|| {
                inputs.push(own);
                inputs.len() - 1
            });
            let (is_once, guard) = (true, None);
            headers.files.push(SourceFile { path, input, pieces, includes, is_once, guard });
        }
        headers.mark_guards(definitions);
        Ok(headers)
    }

    fn mark_guards(&mut self, definitions: &[Piece]) {
        let mut changes = HashMap::new();
        for piece in self.files.iter().flat_map(|file| &file.pieces).chain(definitions) {
            if let Kind::Define(name, _) | Kind::Undefine(name) = &piece.kind {
                *changes.entry(name.as_str()).or_default() += 1;
            }
        }
        let guards: Vec<_> = self.files.iter().map(|file| file.find_guard(&changes)).collect();
        self.files.iter_mut().zip(guards).for_each(|(file, guard)| file.guard = guard);
        let is_marked_wrongly =
            |files: &[SourceFile], i: usize| files[i].is_once && !files[i].counts_once(files);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for i in (0..self.files.len()).rev() {
                if is_marked_wrongly(&self.files, i) {
                    (self.files[i].is_once, self.files[i].guard, has_changed) = (false, None, true);
                }
            }
        }
    }
}
