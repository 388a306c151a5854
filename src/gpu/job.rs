//! One dispatch: a kernel, its operands and its arguments, written as `shaders/common.wgsl` reads them.

use super::context::Command;
use super::kernel::Kernel;
use super::pool::Block;
use super::{Array, Content};
use crate::condition::RangeTest;
use crate::dtype::DType;
use crate::error::Result;
use crate::order;
use std::rc::Rc;

/// The threads of a workgroup.
pub const THREADS: usize = 256;

/// The storage bindings: four inputs, the first of them again, and two outputs.
pub type Slots = [Option<Rc<Block>>; 7];
const FIRST_INPUT_AGAIN: usize = 4;
pub const OUTPUTS_FROM: usize = 5;

// Where the parts of a job start, in words.
const TEST: usize = 12;
const COUNT: usize = 18;
const OPERANDS: usize = 20;
const OPERAND_WORDS: usize = 12;
const RESULT: usize = 4;
const AXES: usize = OPERANDS + 5 * OPERAND_WORDS;
/// Merged axes have a length of 2 or more, so each of four inputs has under 31 of them.
pub const JOB_BYTES: usize = 4 * (AXES + 4 * 124);

pub fn halves(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

pub fn bits_of(dtype: DType) -> usize {
    if dtype == DType::Bool { 1 } else { 8 * dtype.width() }
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub kernel: Kernel,
    /// A, B, C and D, as far as the kernel has them.
    pub inputs: &'a [&'a Array],
    /// The kernel's `Args`.
    pub args: &'a [u32],
    pub test: Option<&'a RangeTest>,
}

impl<'a> Job<'a> {
    pub fn new(kernel: Kernel, inputs: &'a [&'a Array], args: &'a [u32]) -> Job<'a> {
        Job { kernel, inputs, args, test: None }
    }

    pub fn testing(self, test: Option<&'a RangeTest>) -> Job<'a> {
        Job { test, ..self }
    }

    /// For a kernel in which a thread makes a word of the result, or one wider element.
    pub fn map(&self, dtype: DType, shape: &[usize]) -> Result<Array> {
        let result = self.inputs[0].beside(dtype, shape)?;
        self.fill(&result)?;
        Ok(result)
    }

    /// As [`Job::map`], into a contiguous part of a buffer.
    pub fn fill(&self, part: &Array) -> Result<()> {
        let (per_thread, start) = ((32 / bits_of(part.dtype)).max(1), part.layout.offset());
        let threads = if part.size() == 0 { 0 } else { (start % per_thread + part.size()).div_ceil(per_thread) };
        self.run([Some(part), None], threads.div_ceil(THREADS))
    }

    /// Queues the dispatch. The outputs inherit whatever is or may be wrong with the inputs.
    #[inline(never)]
    pub fn run(&self, outputs: [Option<&Array>; 2], groups: usize) -> Result<()> {
        let context = self.inputs[0].context();
        let fault = super::fault::merged(self.inputs)?;
        // An input that failed may have an invalid buffer, which would spoil the whole batch.
        if groups > 0 && self.inputs.iter().all(|input| context.health.check(input.data.span.get()).is_ok()) {
            let mut slots = Slots::default();
            for (slot, input) in slots.iter_mut().zip(self.inputs) {
                *slot = input.data.block().cloned();
            }
            slots[FIRST_INPUT_AGAIN] = slots[0].clone();
            for (slot, output) in slots[OUTPUTS_FROM..].iter_mut().zip(outputs) {
                *slot = output.and_then(|output| output.data.block().cloned());
            }
            let job_at = context.store_job(&self.words(outputs[0]));
            context.enqueue(Command::Dispatch { kernel: self.kernel, slots, job_at, groups });
        }
        for output in outputs.into_iter().flatten() {
            self.inputs.iter().for_each(|input| output.add_batches(input));
            output.add_fault(fault.as_ref())?;
        }
        Ok(())
    }

    fn words(&self, result: Option<&Array>) -> Vec<u32> {
        let mut words = vec![0; AXES];
        words[..self.args.len()].copy_from_slice(self.args);
        if let Some(test) = self.test {
            let ([low, low_top], [high, high_top]) = (halves(test.low), halves(test.high));
            words[TEST..COUNT].copy_from_slice(&[low, low_top, high, high_top, test.outside.into(), test.nan.into()]);
        }
        for (which, input) in self.inputs.iter().enumerate() {
            describe(&mut words, which, input);
        }
        if let Some(result) = result {
            words[COUNT] = result.size() as u32;
            describe(&mut words, RESULT, result);
        }
        words
    }
}

fn describe(words: &mut Vec<u32>, which: usize, array: &Array) {
    let dtype = array.dtype;
    let axes = if array.size() == 0 { Vec::new() } else { array.layout.merged_axes() };
    let axis_count = |words: &Vec<u32>| ((words.len() - AXES) / 4) as u32;
    let first_axis = axis_count(words);
    for &(length, stride) in axes.iter().skip(1).rev() {
        words.extend_from_slice(&[length as u32, stride as u32, 0, 0]);
    }
    let place = [array.layout.offset() as u32, axes.first().map_or(0, |axis| axis.1 as u32)];
    let (source, [offset, stride]) = match array.data.content {
        Content::Buffer(_) => (0, place),
        Content::Constant(raw) => (1, halves(raw)),
        Content::Positions => (2, place),
    };
    let zero = order::last_key(dtype) / 2 + 1;
    let [sign, sign_top] = halves(zero);
    let [infinity, infinity_top] = halves(if dtype.is_float() { order::key_range(dtype).1 - zero } else { u64::MAX });
    let (kind, bits, end_axis) = (dtype.kind() as u32, bits_of(dtype) as u32, axis_count(words));
    words[OPERANDS + which * OPERAND_WORDS..][..OPERAND_WORDS].copy_from_slice(&[
        source,
        kind,
        bits,
        offset,
        stride,
        first_axis,
        end_axis,
        0,
        sign,
        sign_top,
        infinity,
        infinity_top,
    ]);
}
