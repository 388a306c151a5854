//! How a [`Value`] is written as 32-bit words: a tag, and then its contents. `ts/runtime/frame.ts` is the other side.

use super::args::Lengths;
use super::residents::{self, Resident};
use super::{Args, FromValue, Value};
use crate::buffer;
use crate::dense::{Operand, Tensor};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::Layout;
use crate::scalar::Scalar;
use std::cell::RefCell;
use std::collections::VecDeque;
use wasm_bindgen::prelude::wasm_bindgen;

mod tag {
    pub const ABSENT: u32 = 0;
    pub const NULL: u32 = 1;
    pub const FALSE: u32 = 2;
    pub const TRUE: u32 = 3;
    /// Two words of a float64.
    pub const NUMBER: u32 = 4;
    /// Four words of an i128.
    pub const BIGINT: u32 = 5;
    /// A count, and that many UTF-16 units.
    pub const TEXT: u32 = 6;
    /// As text.
    pub const OTHER: u32 = 7;
    /// A count, and that many values.
    pub const LIST: u32 = 8;
    /// In: a resident, its element count, its dtype and its origin; then two values, the shape and the dtype wanted.
    /// Out: a dtype, an address and an element count.
    pub const ELEMENTS: u32 = 9;
    /// Out only: a code, and the message as a value.
    pub const ERROR: u32 = 10;
    /// This and each later tag is a handle: a resident, a count, and that many words which JavaScript hands back.
    pub const DENSE: u32 = 11;
    pub const SPARSE: u32 = 12;
    pub const DEVICE: u32 = 13;
    pub const DEVICE_SPARSE: u32 = 14;
}

/// Where the elements that JavaScript sends came from, if not from a typed array of their dtype.
const LITERAL: u32 = 1;
const FLOAT16: u32 = 2;

struct Frame {
    input: Vec<u32>,
    output: Vec<u32>,
    /// Elements that JavaScript has yet to copy out.
    lent: VecDeque<Tensor>,
}

thread_local! {
    static FRAME: RefCell<Frame> = const { RefCell::new(Frame { input: Vec::new(), output: Vec::new(), lent: VecDeque::new() }) };
}

/// Makes room for that many words of arguments, and gives their address, or 0.
#[wasm_bindgen]
pub fn reserve_frame(words: usize) -> usize {
    FRAME.with_borrow_mut(|frame| {
        let Ok(input) = buffer::filled(0, words) else { return 0 };
        frame.input = input;
        frame.input.as_ptr() as usize
    })
}

/// JavaScript has copied the next elements of the last reply.
#[wasm_bindgen]
pub fn return_elements() {
    FRAME.with_borrow_mut(|frame| drop(frame.lent.pop_front()));
}

/// Runs one call, and gives the address of its reply.
#[inline(never)]
pub fn run(call: fn(&mut Args) -> Result<Value>) -> usize {
    FRAME.with_borrow_mut(|Frame { input, output, lent }| {
        residents::begin_call();
        output.clear();
        lent.clear();
        let mut writer = Writer { words: output, lent };
        let arguments = &input[1..1 + input[0] as usize];
        if let Err(error) = call(&mut Args::new(Words(arguments))).and_then(|reply| writer.value(reply)) {
            writer.words.clear();
            writer.push(&[tag::ERROR, error.code() as u32]);
            writer.text(error.message());
        }
        output.as_ptr() as usize
    })
}

/// The words still to be read. They come from our own TypeScript, and so are trusted.
pub struct Words<'a>(pub &'a [u32]);

impl<'a> Words<'a> {
    #[inline]
    pub fn take(&mut self, count: usize) -> &'a [u32] {
        let taken;
        (taken, self.0) = self.0.split_at(count);
        taken
    }

    #[inline]
    pub fn word(&mut self) -> u32 {
        self.take(1)[0]
    }

    #[inline]
    fn double_word(&mut self) -> u64 {
        u64::from(self.word()) | u64::from(self.word()) << 32
    }

    /// A count, and then that many words.
    #[inline]
    fn counted(&mut self) -> &'a [u32] {
        let count = self.word();
        self.take(count as usize)
    }

    fn text(&mut self) -> String {
        let units = self.counted().iter().map(|&unit| unit as u16);
        char::decode_utf16(units).map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    }

    /// If the next value is a list, its length; its items are then the next values.
    pub fn list_length(&mut self) -> Option<usize> {
        (self.0.first() == Some(&tag::LIST)).then(|| self.take(2)[1] as usize)
    }

    /// Past the last argument, each value is absent.
    pub fn value(&mut self) -> Result<Value> {
        Ok(match if self.0.is_empty() { tag::ABSENT } else { self.word() } {
            tag::ABSENT => Value::Absent,
            tag::NULL => Value::Null,
            tag::FALSE => false.into(),
            tag::TRUE => true.into(),
            tag::NUMBER => Scalar::Number(f64::from_bits(self.double_word())).into(),
            tag::BIGINT => Scalar::BigInt(i128::from(self.double_word()) | i128::from(self.double_word()) << 64).into(),
            tag::TEXT => Value::Text(self.text()),
            tag::OTHER => Value::Other(self.text()),
            tag::LIST => {
                let count = self.word() as usize;
                let mut items = buffer::with_capacity(count)?;
                for _ in 0..count {
                    items.push(self.value()?);
                }
                Value::List(items)
            }
            tag::ELEMENTS => self.elements()?,
            tag => {
                let (resident, words) = (residents::get(self.word()), self.counted());
                match (tag, resident) {
                    (tag::DENSE, Resident::Dense(data)) => Value::Dense(read_strided(data, words)),
                    (tag::SPARSE, Resident::Sparse(store)) => Value::Sparse(super::sparse::from_words(store, words)),
                    (_, resident) => super::device::from_words(resident, words)?,
                }
            }
        })
    }

    fn elements(&mut self) -> Result<Value> {
        let Resident::Dense(data) = residents::get(self.word()) else { bail!(Disposed, "the array's data is gone") };
        let (count, dtype, origin) = (self.word() as usize, DType::ALL[self.word() as usize], self.word());
        let mut tensor = Tensor::owning(data, dtype, &[count])?;
        if origin == FLOAT16 {
            let widened = Tensor::from_float16(&tensor.elements(), &[count])?;
            tensor = widened;
        }
        let lengths = Option::<Lengths>::from_value(self.value()?, "the shape")?.map(|lengths| lengths.0);
        let wanted = Option::<DType>::from_value(self.value()?, "the data's dtype")?;
        let data =
            if origin == LITERAL && wanted.is_some() { Operand::Literal(tensor) } else { Operand::Tensor(tensor) };
        let tensor = Tensor::from_operand(&data, lengths.as_deref(), wanted)?;
        Ok(if origin == LITERAL && wanted.is_none() { Value::Literal(tensor) } else { Value::Dense(tensor) })
    }
}

pub const IS_VIEW: u32 = 1;
pub const READ_ONLY: u32 = 2;

/// Every handle's words start with the dtype, the flags, the rank and the shape, which TypeScript reads too.
/// Those of a strided tensor go on with the strides and the offset.
pub fn read_strided<Data>(data: Data, words: &[u32]) -> crate::dense::Strided<Data> {
    let (flags, rank) = (words[1], words[2] as usize);
    let axis = |axis: usize| (words[3 + axis] as usize, words[3 + rank + axis] as i32 as isize);
    let layout = Layout::from_fn(rank, words[3 + 2 * rank] as usize, &axis);
    let (is_view, read_only) = (flags & IS_VIEW != 0, flags & READ_ONLY != 0);
    crate::dense::Strided { data, dtype: DType::ALL[words[0] as usize], layout, is_view, read_only }
}

struct Writer<'a> {
    words: &'a mut Vec<u32>,
    lent: &'a mut VecDeque<Tensor>,
}

impl Writer<'_> {
    #[inline(never)]
    fn push(&mut self, words: &[u32]) {
        words.iter().for_each(|&word| self.words.push(word));
    }

    fn text(&mut self, text: &str) {
        self.push(&[tag::TEXT, text.encode_utf16().count() as u32]);
        text.encode_utf16().for_each(|unit| self.push(&[unit.into()]));
    }

    fn strided<Data: Clone>(&mut self, tag: u32, id: u32, tensor: &crate::dense::Strided<Data>, ending: &[u32]) {
        let (layout, rank) = (&tensor.layout, tensor.rank() as u32);
        let flags = u32::from(tensor.is_view) * IS_VIEW + u32::from(tensor.read_only) * READ_ONLY;
        self.push(&[tag, id, 4 + 2 * rank + ending.len() as u32, tensor.dtype as u32, flags, rank]);
        layout.shape().iter().for_each(|&length| self.words.push(length as u32));
        layout.strides().iter().for_each(|&stride| self.words.push(stride as u32));
        self.words.push(layout.offset() as u32);
        ending.iter().for_each(|&word| self.words.push(word));
    }

    fn value(&mut self, value: Value) -> Result<()> {
        match value {
            Value::Absent => self.push(&[tag::ABSENT]),
            Value::Null => self.push(&[tag::NULL]),
            Value::Scalar(Scalar::Bool(value)) => self.push(&[if value { tag::TRUE } else { tag::FALSE }]),
            Value::Scalar(Scalar::Number(value)) => {
                self.push(&[tag::NUMBER, value.to_bits() as u32, (value.to_bits() >> 32) as u32]);
            }
            Value::Scalar(Scalar::BigInt(value)) => {
                self.push(&[tag::BIGINT]);
                self.push(&bytemuck::cast::<i128, [u32; 4]>(value));
            }
            Value::Text(text) | Value::Other(text) => self.text(&text),
            Value::List(items) => {
                self.push(&[tag::LIST, items.len() as u32]);
                items.into_iter().try_for_each(|item| self.value(item))?;
            }
            Value::Dense(tensor) | Value::Literal(tensor) => {
                self.strided(tag::DENSE, residents::number(Resident::Dense(tensor.data.clone()))?, &tensor, &[]);
            }
            Value::Sparse(tensor) => {
                let words = super::sparse::to_words(&tensor);
                self.push(&[tag::SPARSE, residents::number(Resident::Sparse(tensor.store))?, words.len() as u32]);
                self.push(&words);
            }
            Value::Device(tensor) => {
                let (resident, ending) = super::device::dense_resident(&tensor);
                self.strided(tag::DEVICE, residents::number(resident)?, &tensor, &ending);
            }
            Value::DeviceSparse(tensor) => {
                let (resident, words) = super::device::sparse_resident(tensor);
                self.push(&[tag::DEVICE_SPARSE, residents::number(resident)?, words.len() as u32]);
                self.push(&words);
            }
            Value::Elements(tensor) => {
                let address = tensor.elements::<u8>().as_ptr() as u32;
                self.push(&[tag::ELEMENTS, tensor.dtype as u32, address, tensor.size() as u32]);
                self.lent.push_back(tensor);
            }
        }
        Ok(())
    }
}
