//! Tracks the conditions under which each header has been included, without evaluating any.
//!
//! Two conditions have one value if they read the same, and no macro that they depend on was changed
//! between them. A header that counts only once can be left out wherever all the conditions around
//! an earlier copy are known to hold.

use std::collections::{BTreeSet, HashMap};

use super::scan::{Condition, words};

/// The most macros that one condition is followed through, and the most copies of one header that
/// are remembered. Past either, a header is merely copied again.
const MOST: usize = 64;

/// The number of an expression, and its value.
type Fact = (usize, bool);

/// A directive's file, and its place among that file's pieces.
pub(super) type Place = (usize, usize);

#[derive(Default)]
struct Macro<'a> {
    changes: usize,
    bodies: BTreeSet<&'a str>,
}

#[derive(Default)]
pub(super) struct Conditions<'a> {
    macros: HashMap<&'a str, Macro<'a>>,
    /// The number of each expression, given how often its macros have been changed.
    numbers: HashMap<(&'a str, usize), usize>,
    count: usize,
    /// The number that each directive has had in all copies of its file so far.
    earlier: HashMap<Place, Option<usize>>,
    /// What is known here, outermost first.
    facts: Vec<Fact>,
    /// Where the facts of each open `#if` start.
    starts: Vec<usize>,
    /// For each header, what was known at each of its copies.
    copies: HashMap<usize, Vec<Vec<Fact>>>,
}

impl<'a> Conditions<'a> {
    /// Notes that a macro is defined with `body`, or is undefined.
    pub fn change(&mut self, name: &'a str, body: Option<&'a str>) {
        let known = self.macros.entry(name).or_default();
        known.changes += 1;
        known.bodies.extend(body);
    }

    /// How often the macros behind `expression` have been changed, if it is known which they are.
    fn changes(&self, expression: &'a str) -> Option<usize> {
        let (mut pending, mut seen, mut changes) = (vec![expression], BTreeSet::new(), 0);
        while let Some(text) = pending.pop() {
            for word in words(text).filter(|&word| seen.insert(word)) {
                let known = self.macros.get(word);
                changes += known.map_or(0, |known| known.changes);
                pending.extend(known.iter().flat_map(|known| &known.bodies).take(MOST + 1));
            }
            let varies = ["##", "__LINE__", "__COUNTER__"].iter().any(|mark| text.contains(mark));
            if varies || seen.len() + pending.len() > MOST {
                return None;
            }
        }
        Some(changes)
    }

    fn new_number(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    fn assume(&mut self, condition: &'a Condition, place: Place) {
        let (expression, unused) = (condition.expression.as_str(), self.new_number());
        let key = self.changes(expression).map(|changes| (expression, changes));
        let number = key.map_or(unused, |key| *self.numbers.entry(key).or_insert(unused));
        // An earlier copy of this file may have run in this one's stead, and decided otherwise.
        let earlier = self.earlier.entry(place).or_insert(Some(number));
        *earlier = earlier.filter(|&earlier| earlier == number);
        let number = if earlier.is_some() { number } else { self.new_number() };
        self.facts.push((number, !condition.is_negated));
    }

    /// Enters an `#if`. A header's guard, which holds whenever the header counts, has no condition.
    pub fn open(&mut self, condition: Option<&'a Condition>, place: Place) {
        self.starts.push(self.facts.len());
        if let Some(condition) = condition {
            self.assume(condition, place);
        }
    }

    /// Enters text of which it cannot be known whether it counts.
    pub fn open_unknown(&mut self) {
        let number = self.new_number();
        self.starts.push(self.facts.len());
        self.facts.push((number, true));
    }

    /// Moves on to an `#elif` with this condition, or to an `#else`.
    pub fn branch(&mut self, condition: Option<&'a Condition>, place: Place) {
        if let Some((_, value)) = self.facts.last_mut() {
            *value = !*value;
        }
        if let Some(condition) = condition {
            self.assume(condition, place);
        }
    }

    pub fn close(&mut self) {
        self.facts.truncate(self.starts.pop().unwrap_or(0));
    }

    /// Whether the header `input` may not have been included yet. If so, it is noted as included.
    pub fn needs_copy(&mut self, input: usize) -> bool {
        let copies = self.copies.entry(input).or_default();
        if copies.iter().any(|facts| facts.iter().all(|fact| self.facts.contains(fact))) {
            return false;
        }
        if copies.len() == MOST {
            copies.sort_by_key(Vec::len);
            copies.pop();
        }
        copies.push(self.facts.clone());
        true
    }
}
