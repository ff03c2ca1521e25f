//! Reads einsum's subscripts, and checks them against the operands' shapes.

use galileo_kernels::MAX_DIMS;

use crate::Result;
use crate::error::{ensure, error};
use crate::tensor::{Shape, checked_shape, tuple};

/// A letter's ASCII code. The numbers below `MAX_DIMS` are the dimensions of the ellipsis, counted
/// from its last.
pub(super) type Label = u8;

/// Some labels, a bit for each.
pub(super) type Labels = u128;

pub(super) const MAX_OPERANDS: usize = 64;

pub(super) fn set_of(labels: &[Label]) -> Labels {
    labels.iter().fold(0, |set, label| set | 1 << label)
}

pub(super) fn has(set: Labels, label: Label) -> bool {
    set >> label & 1 == 1
}

/// The letters of one operand or of the output, and how many stand before its ellipsis.
struct Word {
    letters: Vec<Label>,
    ellipsis: Option<usize>,
}

impl Word {
    fn parse(text: &str) -> Result<Self> {
        let (mut word, mut rest) = (Self { letters: Vec::new(), ellipsis: None }, text);
        while let Some(next) = rest.chars().next() {
            if let (Some(after), None) = (rest.strip_prefix("..."), word.ellipsis) {
                (word.ellipsis, rest) = (Some(word.letters.len()), after);
                continue;
            }
            ensure!(
                next == ' ' || next.is_ascii_alphabetic(),
                InvalidArgument,
                "einsum found {next:?} in {text:?}, which takes letters and at most one ellipsis"
            );
            word.letters.extend((next != ' ').then_some(next as Label));
            rest = &rest[1..];
        }
        Ok(word)
    }

    /// Its labels, where the ellipsis stands for `count` dimensions.
    fn labels(&self, count: usize) -> Vec<Label> {
        let (before, after) = self.letters.split_at(self.ellipsis.unwrap_or(0));
        before.iter().copied().chain((0..count as Label).rev()).chain(after.to_vec()).collect()
    }
}

fn describe(label: Label) -> String {
    match usize::from(label) {
        ..MAX_DIMS => "a dimension of the ellipsis".into(),
        _ => format!("the label {:?}", char::from(label)),
    }
}

/// Subscripts that fit their operands.
pub(super) struct Equation {
    /// A label for each dimension of each operand.
    pub inputs: Vec<Vec<Label>>,
    pub output: Vec<Label>,
    /// The size that each label broadcasts to.
    pub sizes: [usize; Labels::BITS as usize],
}

impl Equation {
    pub fn new(subscripts: &str, shapes: &[&[usize]]) -> Result<Self> {
        let (left, right) = subscripts.split_once("->").unzip();
        let (left, given) = (left.unwrap_or(subscripts), shapes.len());
        ensure!(
            given <= MAX_OPERANDS,
            InvalidArgument,
            "einsum takes at most {MAX_OPERANDS} operands, not {given}"
        );
        let named = left.split(',').count();
        ensure!(
            named == given,
            InvalidArgument,
            "the subscripts of einsum name {named} operands, and it has {given}"
        );
        let mut equation = Self { inputs: Vec::new(), output: Vec::new(), sizes: [1; _] };
        let mut broadcast = 0;
        for (text, shape) in left.split(',').zip(shapes) {
            let word = Word::parse(text)?;
            let spare = shape.len().checked_sub(word.letters.len());
            let spare = spare.filter(|&spare| spare == 0 || word.ellipsis.is_some());
            let spare = spare.ok_or_else(|| {
                error!(Shape, "einsum has the subscripts {text:?} for the shape {}", tuple(shape))
            })?;
            broadcast = broadcast.max(spare);
            equation.add_input(word.labels(spare), shape)?;
        }
        let output = right.map_or_else(|| Ok(equation.implicit_output()), Word::parse)?;
        equation.check_output(&output, broadcast)?;
        equation.output = output.labels(broadcast);
        Ok(equation)
    }

    pub fn shape_of(&self, labels: &[Label]) -> Result<Shape> {
        checked_shape(&labels.iter().map(|&label| self.size(label)).collect::<Vec<_>>())
    }

    pub fn size(&self, label: Label) -> usize {
        self.sizes[usize::from(label)]
    }

    fn add_input(&mut self, labels: Vec<Label>, shape: &[usize]) -> Result<()> {
        for (d, (&label, &size)) in labels.iter().zip(shape).enumerate() {
            let known = self.size(label);
            // Only different operands broadcast.
            let repeated = labels[..d].iter().position(|&earlier| earlier == label);
            ensure!(
                repeated.map_or(size == known || size == 1 || known == 1, |e| shape[e] == size),
                Shape,
                "{} of einsum has both size {} and size {size}",
                describe(label),
                repeated.map_or(known, |e| shape[e])
            );
            if size != 1 {
                self.sizes[usize::from(label)] = size;
            }
        }
        self.inputs.push(labels);
        Ok(())
    }

    fn uses(&self, label: Label) -> usize {
        self.inputs.iter().flatten().filter(|&&other| other == label).count()
    }

    /// The ellipsis, then each letter that occurs once, capitals first.
    fn implicit_output(&self) -> Word {
        let letters = (b'A'..=b'z').filter(|&letter| self.uses(letter) == 1).collect();
        Word { letters, ellipsis: Some(0) }
    }

    fn check_output(&self, output: &Word, broadcast: usize) -> Result<()> {
        ensure!(
            broadcast == 0 || output.ellipsis.is_some(),
            Shape,
            "the output of einsum needs an ellipsis, since the operands' stands for {broadcast} dimensions"
        );
        for (d, &letter) in output.letters.iter().enumerate() {
            let fault = match self.uses(letter) {
                0 => "which no operand has",
                _ if output.letters[..d].contains(&letter) => "and has it again",
                _ => continue,
            };
            let label = describe(letter);
            return Err(error!(InvalidArgument, "the output of einsum has {label}, {fault}"));
        }
        Ok(())
    }
}
