//! Runs a plan.

use arrayvec::ArrayVec;
use galileo_kernels::DType;
use galileo_kernels::families::fusion::{FOLD_FINAL, FOLD_INDEX, FOLD_SUM, OPERANDS};

use super::geometry::Geometry;
use super::launch::StagePlan;
use super::plan::{Pass, Plan};
use super::stage::{Exit, Stage};
use super::typing::Work;
use crate::ops::operand::encode;
use crate::{Operand, Queue, ReduceOptions, Result, Tensor};

pub(super) struct Run<'a> {
    queue: &'a Queue,
    plan: &'a Plan,
    arguments: &'a [Operand<'a>],
    /// The caller's tensor for each output, if any.
    outs: &'a [Option<&'a Tensor>],
    /// The computed values and the views of parts that are in memory and still needed.
    held: Vec<(usize, Tensor)>,
}

impl<'a> Run<'a> {
    fn operand(&self, value: usize) -> Operand<'_> {
        match self.plan.values[value].work {
            Work::Input(index) => self.arguments[index],
            Work::Constant(number) => Operand::Scalar(number.get(self.arguments)),
            _ => Operand::Tensor(&self.held.iter().find(|held| held.0 == value).expect("made").1),
        }
    }

    fn tensor(&self, value: usize) -> &Tensor {
        match self.operand(value) {
            Operand::Tensor(tensor) => tensor,
            Operand::Scalar(_) => unreachable!("the plan has a tensor here"),
        }
    }

    /// Whether pass number `at` can write the caller's `out` for output `own`, with every input
    /// still read as it was before the call.
    fn can_write(&self, at: usize, own: usize, out: &Tensor) -> bool {
        let Plan { values, outputs, passes, last_reads } = self.plan;
        let is_it = |exit: &Exit| exit.value == outputs[own] && exit.is_reduced;
        let is_folded = matches!(&passes[at], Pass::Fused(stage) if stage.exits.iter().any(is_it));
        let is_safe = |value: usize| match values[value].work {
            Work::Input(_) | Work::Part(..) if last_reads[value] >= Some(at) => {
                let x = self.tensor(value);
                let is_in_step =
                    matches!(passes[at], Pass::Alone(_)) || (!is_folded && x.coincides_with(out));
                !x.may_overlap(out) || (last_reads[value] == Some(at) && is_in_step)
            }
            _ => true,
        };
        let is_apart = |(i, other): (usize, &Option<&Tensor>)| {
            i == own || other.is_none_or(|other| !other.may_overlap(out))
        };
        let is_read_later = last_reads[outputs[own]].is_some();
        out.dtype() == values[outputs[own]].dtype
            && Geometry::only_stride(&out.layout).is_some()
            && (!is_read_later || out.is_contiguous())
            && self.outs.iter().enumerate().all(is_apart)
            && (0..values.len()).all(is_safe)
    }

    /// Where pass number `at` puts `value`.
    fn place(&self, at: usize, value: usize, shape: &[usize]) -> Result<Tensor> {
        let own = self.plan.outputs.iter().position(|&output| output == value);
        let given = own.and_then(|own| self.outs[own].filter(|out| self.can_write(at, own, out)));
        given.cloned().map_or_else(|| self.queue.empty(self.plan.values[value].dtype, shape), Ok)
    }

    fn alone(&mut self, at: usize, index: usize) -> Result<()> {
        let (queue, value) = (self.queue, &self.plan.values[index]);
        let (operand, tensor) =
            (|n| self.operand(value.operands[n]), || self.tensor(value.operands[0]));
        // An operand that a stage left broadcast makes the result as large.
        let shapes = (0..value.operands.len()).filter_map(|n| match operand(n) {
            Operand::Tensor(x) => Some(x.shape()),
            Operand::Scalar(_) => None,
        });
        let shape = match value.work {
            Work::Reduce(..) => value.shape.clone(),
            _ => crate::ops::operand::broadcast("", shapes)?,
        };
        let out = self.place(at, index, &shape)?;
        match value.work {
            Work::Unary(op) => queue.unary_into(op, tensor(), &out),
            Work::Binary(op) => queue.binary_into(op, operand(0), operand(1), &out),
            Work::Where => queue.where_into(tensor(), operand(1), operand(2), &out),
            Work::Reduce(op, ref options, _) => queue.reduce_into(op, tensor(), options, &out),
            _ => queue.cast_into(tensor(), &out),
        }?;
        self.held.push((index, out));
        Ok(())
    }

    /// The tensors that the kernel writes for a fold whose results go to `out`.
    fn fold_outputs(&self, stage: &Stage, flags: u8, out: &Tensor) -> Result<[Option<Tensor>; 2]> {
        let has_indices = flags & FOLD_INDEX != 0;
        if flags & FOLD_FINAL != 0 {
            return Ok([!has_indices, has_indices].map(|is_it| is_it.then(|| out.clone())));
        }
        let each = if flags & FOLD_SUM != 0 { 2 } else { 1 };
        let shape = [out.count(), each * stage.code.job.pieces as usize];
        let indices = has_indices.then(|| self.queue.empty(DType::I64, &shape)).transpose()?;
        Ok([Some(self.queue.empty(stage.code.compute_type.part(), &shape)?), indices])
    }

    /// Reduces the rows of `partials` to `out`.
    fn finish_fold(&self, value: usize, partials: &[Option<Tensor>], out: &Tensor) -> Result<()> {
        let (queue, Work::Reduce(op, ..)) = (self.queue, &self.plan.values[value].work) else {
            unreachable!("only a reduction folds")
        };
        let values = partials[0].as_ref().expect("a fold that is not final stores values");
        let out =
            out.with_layout(out.layout.reshaped(&[out.count(), 1]).expect("it has one stride"));
        let mut options = ReduceOptions::default().axes(&[1]).keep_dims(true);
        if let Some(indices) = &partials[1] {
            return queue.take_along_axis_into(
                indices,
                &queue.reduce(*op, values, &options)?,
                1,
                &out,
            );
        }
        // A count of bools is exact only as an integer.
        options.dtype = Some(DType::I64).filter(|&count| out.dtype() == count);
        if options.dtype.is_some() || out.dtype() == values.dtype() {
            return queue.reduce_into(*op, values, &options, &out);
        }
        queue.convert(&queue.reduce(*op, values, &options)?, &out)
    }

    fn stage(&mut self, at: usize, stage: &Stage) -> Result<()> {
        let mut launch = StagePlan::new(&stage.code, self.queue.context().target());
        for (index, &(number, dtype)) in stage.constants.iter().enumerate() {
            let rounded = number.get(self.arguments).rounded_to(dtype).expect("it was checked");
            launch.set_constant(index, encode("", rounded, stage.code.compute_type)?);
        }
        let (mut outs, mut written) = (Vec::new(), [const { None }; OPERANDS + 1]);
        for (exit, (value, shape)) in stage.exits.iter().zip(stage.made(&self.plan.values)) {
            let out = self.place(at, value, &shape)?;
            [written[exit.operand], written[exit.operand + 1]] = match exit.fold {
                Some(flags) => self.fold_outputs(stage, flags, &out)?,
                None => [Some(out.clone()), None],
            };
            outs.push((value, out));
        }

        let mut buffers = ArrayVec::<_, OPERANDS>::new();
        for (k, output) in written[..OPERANDS].iter().enumerate() {
            if let Some(x) = stage.inputs.get(k).map(|&input| self.tensor(input)) {
                let overwrites = |out: &Option<Tensor>| out.iter().any(|out| out.may_overlap(x));
                let writers = (0..).zip(&written).map(|(n, out)| u16::from(overwrites(out)) << n);
                launch.set_input(k, x.as_operand(buffers.len()), writers.sum());
                buffers.push(&*x.buffer);
            } else if let Some(x) = output {
                launch.set_flat_output(k, x.as_operand(buffers.len()));
                buffers.push(&*x.buffer);
            }
        }
        self.queue.execute(&launch, &buffers)?;
        drop(buffers);

        for (&Exit { operand, fold, .. }, (value, out)) in stage.exits.iter().zip(&outs) {
            if fold.is_some_and(|flags| flags & FOLD_FINAL == 0) {
                let has_indices = fold.is_some_and(|flags| flags & FOLD_INDEX != 0);
                let indices = written[operand + 1].clone().filter(|_| has_indices);
                self.finish_fold(*value, &[written[operand].clone(), indices], out)?;
            }
        }
        self.held.extend(outs);
        Ok(())
    }

    /// The outputs of `plan`, which are in `outs` where that has a tensor.
    pub fn evaluate(
        queue: &'a Queue,
        plan: &'a Plan,
        arguments: &'a [Operand<'a>],
        outs: &'a [Option<&'a Tensor>],
    ) -> Result<Vec<Tensor>> {
        // All that can be refused is refused before anything is written.
        for value in &plan.values {
            if let Work::Constant(number) = value.work {
                encode("a number", number.get(arguments), value.dtype)?;
            }
        }
        for (&output, out) in plan.outputs.iter().zip(outs) {
            let (shape, dtype) = (&plan.values[output].shape, plan.values[output].dtype);
            out.map_or(Ok(()), |out| queue.check_output("the expression", out, shape, dtype))?;
        }

        let parts =
            plan.values.iter().enumerate().filter(|(_, it)| matches!(it.work, Work::Part(..)));
        let held =
            parts.filter_map(|(index, it)| Some((index, it.work.given(arguments)?))).collect();
        let mut run = Self { queue, plan, arguments, outs, held };
        for (at, pass) in plan.passes.iter().enumerate() {
            match pass {
                Pass::Fused(stage) => run.stage(at, stage)?,
                &Pass::Alone(index) => run.alone(at, index)?,
            }
            run.held.retain(|(value, _)| {
                plan.last_reads[*value] > Some(at) || plan.outputs.contains(value)
            });
        }
        let deliver = |(&output, out): (&usize, &Option<&Tensor>)| {
            let result = run.tensor(output);
            let Some(out) = out.filter(|out| !out.starts_with(result)) else {
                return Ok(result.clone());
            };
            queue.convert(result, out).map(|()| out.clone())
        };
        plan.outputs.iter().zip(outs).map(deliver).collect()
    }
}
