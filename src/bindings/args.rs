//! A call's arguments, checked as they are read.

use super::Value;
use super::frame::Words;
use crate::condition::{Condition, DEFAULT_EPS, margin};
use crate::dense::{Operand, Predicate, Tensor};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::reduction::Along;
use crate::layout::shape::shape_from;
use crate::scalar::Scalar;

pub struct Args<'a>(Words<'a>);

/// A type that an argument can be read as. `name` is for the message when it cannot.
pub trait FromValue: Sized {
    fn from_value(value: Value, name: &str) -> Result<Self>;
}

impl<'a> Args<'a> {
    pub fn new(words: Words<'a>) -> Args<'a> {
        Args(words)
    }

    pub fn value(&mut self) -> Result<Value> {
        self.0.value()
    }

    #[inline(never)]
    pub fn read<T: FromValue>(&mut self, name: &str) -> Result<T> {
        T::from_value(self.value()?, name)
    }

    /// An option that is false unless it is given.
    pub fn flag(&mut self, name: &str) -> Result<bool> {
        Ok(self.read::<Option<bool>>(name)?.unwrap_or(false))
    }

    /// One of a list, which TypeScript has turned from a name into its position.
    pub fn choice<T: Copy>(&mut self, name: &str, choices: &[T]) -> Result<T> {
        choice(self.value()?, name, choices)
    }

    pub fn shape(&mut self) -> Result<Vec<usize>> {
        shape_from(&self.lengths()?)
    }

    /// A shape as it was written, so perhaps with a -1.
    pub fn lengths(&mut self) -> Result<Vec<i64>> {
        Ok(self.read::<Lengths>("the shape")?.0)
    }

    /// The coordinates of one element.
    pub fn index(&mut self) -> Result<Vec<i64>> {
        // Read straight from the frame: `get` and `set` are called in loops, where a list of values costs too much.
        let Some(count) = self.0.list_length() else { return Err(self.value()?.mismatch("the index", "an array")) };
        let mut index = crate::buffer::with_capacity(count)?;
        for _ in 0..count {
            index.push(Index::from_value(self.value()?, "the index")?.0);
        }
        Ok(index)
    }

    /// One axis, a list of them, or none.
    pub fn axes(&mut self) -> Result<Option<Vec<i64>>> {
        match self.value()? {
            Value::Absent => Ok(None),
            axes @ Value::List(_) => Vec::from_value(axes, "axis").map(Some),
            axis => Ok(Some(vec![i64::from_value(axis, "axis")?])),
        }
    }

    /// One axis, which has a default.
    pub fn axis_or(&mut self, default: i64) -> Result<i64> {
        Ok(self.read::<Option<i64>>("axis")?.unwrap_or(default))
    }

    /// A whole number from `least` up. It must be given unless there is a default.
    pub fn whole(&mut self, name: &str, least: u64, default: Option<u64>) -> Result<u64> {
        let value = self.value()?;
        let given = if let Value::Absent = value {
            default
        } else {
            whole_number(&value).and_then(|number| number.try_into().ok())
        };
        given
            .filter(|&number| number >= least)
            .ok_or_else(|| value.mismatch(name, &format!("a whole number from {least} up")))
    }

    /// How many of something there are to be. Counts too large for any tensor are all alike.
    pub fn count(&mut self, name: &str, default: Option<usize>) -> Result<usize> {
        Ok(self.whole(name, 0, default.map(|default| default as u64))?.try_into().unwrap_or(usize::MAX))
    }

    /// `axis` and `keepdims`.
    pub fn along(&mut self) -> Result<Along> {
        Ok(Along { axes: self.axes()?, keepdims: self.flag("keepdims")? })
    }

    /// As [`Args::along`] where the result is an index, and so `axis` cannot be a list.
    pub fn along_one(&mut self) -> Result<Along> {
        let axis: Option<i64> = self.read("axis")?;
        Ok(Along { axes: axis.map(|axis| vec![axis]), keepdims: self.flag("keepdims")? })
    }

    /// A condition, its operand and `eps`.
    pub fn predicate<T: FromValue>(&mut self) -> Result<Predicate<T>> {
        let condition = self.choice("the condition", Condition::ALL)?;
        let operand = match self.value()? {
            operand if condition.takes_operand() => Operand::from_value(operand, "the operand")?,
            Value::Absent => Operand::UNUSED,
            _ => bail!(Argument, "{} takes no operand", condition.name()),
        };
        Ok(Predicate { condition, operand, eps: self.eps()? })
    }

    pub fn eps(&mut self) -> Result<f64> {
        margin("eps", self.read("eps")?, DEFAULT_EPS)
    }
}

fn choice<T: Copy>(value: Value, name: &str, choices: &[T]) -> Result<T> {
    let chosen = whole_number(&value).and_then(|position| choices.get(usize::try_from(position).ok()?));
    chosen.copied().ok_or_else(|| value.mismatch(name, "one of its names"))
}

/// Magnitudes past 2^53 are all alike to the checks that follow, and this leaves room to add to them.
#[inline]
fn whole_number(value: &Value) -> Option<i64> {
    const HUGE: i64 = 1 << 62;
    match *value {
        Value::Scalar(Scalar::Number(number)) if number - number.trunc() == 0.0 => {
            Some((number as i64).clamp(-HUGE, HUGE))
        }
        Value::Scalar(Scalar::BigInt(number)) => Some(number.clamp((-HUGE).into(), HUGE.into()) as i64),
        _ => None,
    }
}

/// A position along an axis: one that is a number but not whole is an `INDEX` error.
pub struct Index(pub i64);

/// The axes of a shape, or one number for a 1-D shape: one that is a number but not whole is a `SHAPE` error.
pub struct Lengths(pub Vec<i64>);

impl FromValue for Index {
    fn from_value(value: Value, name: &str) -> Result<Index> {
        match (whole_number(&value), &value) {
            (None, Value::Scalar(number @ Scalar::Number(_))) => bail!(Index, "index {number} is not a whole number"),
            _ => i64::from_value(value, name).map(Index),
        }
    }
}

impl FromValue for Lengths {
    fn from_value(value: Value, name: &str) -> Result<Lengths> {
        let length = |value: Value| match (whole_number(&value), &value) {
            (None, Value::Scalar(number @ Scalar::Number(_))) => bail!(Shape, "length {number} is not a whole number"),
            (length, _) => length.ok_or_else(|| value.mismatch(name, "an array of whole numbers")),
        };
        match value {
            Value::List(lengths) => lengths.into_iter().map(length).collect::<Result<_>>().map(Lengths),
            value => Ok(Lengths(vec![length(value)?])),
        }
    }
}

/// `from_value!(Type, "what it must be", pattern => value)`.
macro_rules! from_value {
    ($type:ty, $expected:literal, $pattern:pat => $value:expr) => {
        impl FromValue for $type {
            #[inline]
            fn from_value(value: Value, name: &str) -> Result<$type> {
                match value {
                    $pattern => Ok($value),
                    other => Err(other.mismatch(name, $expected)),
                }
            }
        }
    };
}

from_value!(bool, "true or false", Value::Scalar(Scalar::Bool(value)) => value);
from_value!(f64, "a number", Value::Scalar(Scalar::Number(value)) => value);
from_value!(Scalar, "a number, a bigint or a boolean", Value::Scalar(value) => value);
from_value!(String, "a string", Value::Text(text) => text);

/// A sparse tensor stands for its dense form.
impl FromValue for Tensor {
    #[inline]
    fn from_value(value: Value, name: &str) -> Result<Tensor> {
        match value {
            Value::Dense(tensor) | Value::Literal(tensor) => Ok(tensor),
            Value::Sparse(tensor) => tensor.to_dense(),
            other => Err(other.mismatch(name, "a tensor or an array")),
        }
    }
}

impl FromValue for Value {
    fn from_value(value: Value, _: &str) -> Result<Value> {
        Ok(value)
    }
}

impl FromValue for i64 {
    fn from_value(value: Value, name: &str) -> Result<i64> {
        whole_number(&value).ok_or_else(|| value.mismatch(name, "a whole number"))
    }
}

impl FromValue for DType {
    fn from_value(value: Value, name: &str) -> Result<DType> {
        choice(value, name, DType::ALL)
    }
}

impl<T: FromValue> FromValue for Option<T> {
    #[inline]
    fn from_value(value: Value, name: &str) -> Result<Option<T>> {
        if let Value::Absent = value { Ok(None) } else { T::from_value(value, name).map(Some) }
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: Value, name: &str) -> Result<Vec<T>> {
        let Value::List(items) = value else { return Err(value.mismatch(name, "an array")) };
        let mut read = crate::buffer::with_capacity(items.len())?;
        for item in items {
            read.push(T::from_value(item, name)?);
        }
        Ok(read)
    }
}

impl<T: FromValue> FromValue for Operand<T> {
    fn from_value(value: Value, name: &str) -> Result<Operand<T>> {
        match value {
            Value::Scalar(scalar) => Ok(Operand::Scalar(scalar)),
            Value::Literal(literal) => Ok(Operand::Literal(literal)),
            Value::Absent | Value::Null | Value::Text(_) | Value::Other(_) => {
                Err(value.mismatch(name, "a number, a tensor or an array"))
            }
            tensor => T::from_value(tensor, name).map(Operand::Tensor),
        }
    }
}
