//! Exports that only sparse tensors have, or that take their options `stored` and `sparse`.

use super::finding::search;
use super::frame::{IS_VIEW, READ_ONLY};
use super::{Args, FromValue, Value};
use crate::condition::End;
use crate::dense::{Operand, Question, Tensor, Wanted};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::view::{AxisMap, MappedAxis};
use crate::operation::Total;
use crate::scalar::Scalar;
use crate::sparse::{Cells, Duplicates, Entries, HostTensor, SharedStore, SparseOptions, SparseTensor};

/// After the shape, a sparse handle's words are each axis's source (or -1), each one's step, and the origin.
pub fn from_words(store: SharedStore, words: &[u32]) -> SparseTensor {
    let (flags, rank) = (words[1], words[2] as usize);
    let axis = |axis: usize| MappedAxis {
        length: words[3 + axis] as usize,
        source: usize::try_from(words[3 + rank + axis] as i32).ok(),
        step: words[3 + 2 * rank + axis] as i32 as isize,
    };
    let origin = words[3 + 3 * rank..].iter().map(|&coordinate| coordinate as usize).collect();
    let map = AxisMap { origin, axes: (0..rank).map(axis).collect() };
    SparseTensor::over(store, DType::ALL[words[0] as usize], map, flags & IS_VIEW != 0, flags & READ_ONLY != 0)
}

pub fn to_words(tensor: &SparseTensor) -> Vec<u32> {
    let (AxisMap { origin, axes }, rank) = (&tensor.map, tensor.rank());
    let mut words = vec![0; 3 + 3 * rank + origin.len()];
    let flags = u32::from(tensor.is_view) * IS_VIEW + u32::from(tensor.read_only) * READ_ONLY;
    (words[0], words[1], words[2]) = (tensor.dtype as u32, flags, rank as u32);
    for (number, axis) in axes.iter().enumerate() {
        words[3 + number] = axis.length as u32;
        words[3 + rank + number] = axis.source.map_or(u32::MAX, |source| source as u32);
        words[3 + 2 * rank + number] = axis.step as u32;
    }
    words[3 + 3 * rank..].iter_mut().zip(origin).for_each(|(word, &coordinate)| *word = coordinate as u32);
    words
}

impl FromValue for SparseTensor {
    fn from_value(value: Value, name: &str) -> Result<SparseTensor> {
        if let Value::Sparse(tensor) = value { Ok(tensor) } else { Err(value.mismatch(name, "a sparse tensor")) }
    }
}

impl FromValue for HostTensor {
    fn from_value(value: Value, name: &str) -> Result<HostTensor> {
        match value {
            Value::Sparse(tensor) => Ok(HostTensor::Sparse(tensor)),
            dense => Tensor::from_value(dense, name).map(HostTensor::Dense),
        }
    }
}

impl From<SparseTensor> for Value {
    fn from(tensor: SparseTensor) -> Value {
        Value::Sparse(tensor)
    }
}

impl From<HostTensor> for Value {
    fn from(tensor: HostTensor) -> Value {
        match tensor {
            HostTensor::Dense(tensor) => tensor.into(),
            HostTensor::Sparse(tensor) => tensor.into(),
        }
    }
}

fn receiver(args: &mut Args) -> Result<SparseTensor> {
    args.read("the receiver")
}

fn options(args: &mut Args) -> Result<SparseOptions> {
    Ok(SparseOptions { stored: args.flag("stored")?, sparse: args.flag("sparse")? })
}

fn fill(args: &mut Args) -> Result<Scalar> {
    Ok(args.read::<Option<Scalar>>("fill")?.unwrap_or(Scalar::Bool(false)))
}

/// What both `coo` and `fromCSR` end with: the values, if there are any, their dtype, the fill and `duplicates`.
fn contents(args: &mut Args) -> Result<(Option<Tensor>, DType, Scalar, Duplicates)> {
    let (values, dtype) = (args.read::<Option<Operand>>("the values")?, args.read::<Option<DType>>("dtype")?);
    let values = values.map(|values| Tensor::from_operand(&values, None, dtype)).transpose()?;
    let dtype = values.as_ref().map_or(dtype.unwrap_or(DType::Float64), |values| values.dtype);
    Ok((
        values,
        dtype,
        fill(args)?,
        args.choice("duplicates", &[Duplicates::Sum, Duplicates::Last, Duplicates::Error])?,
    ))
}

exports! {
    fn coo(args) {
        let shape = args.shape()?;
        let cells = match (args.value()?, args.read::<Option<Tensor>>("points")?) {
            (Value::Absent, points) => points.map(Cells::Points),
            (columns @ Value::List(_), None) => Some(Cells::Columns(Vec::from_value(columns, "each of coords")?)),
            (table, None) => Some(Cells::Coords(Tensor::from_value(table, "coords")?)),
            _ => bail!(Argument, "give coords or points, but not both"),
        };
        match (cells, contents(args)?) {
            (Some(cells), (Some(values), _, fill, duplicates)) => {
                SparseTensor::from_coords(&shape, cells.into_columns(shape.len())?, values, fill, duplicates)?
            }
            (None, (None, dtype, fill, _)) => SparseTensor::new(Entries::empty(&shape, dtype, fill.to_raw(dtype)?)?)?,
            _ => bail!(Argument, "entries need both their values and their coords or points"),
        }
    }

    fn from_csr(args) {
        let (shape, indptr, indices) = (args.shape()?, args.read("indptr")?, args.read("indices")?);
        let (values, _, fill, duplicates) = contents(args)?;
        let values = values.ok_or_else(|| Value::Absent.mismatch("the values", "a tensor or an array"))?;
        SparseTensor::from_csr(&shape, &indptr, indices, values, fill, duplicates)?
    }

    fn to_sparse(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.to_sparse(fill(args)?)?)
    }

    fn with_values(args) { receiver(args)?.with_values(&args.read("the values")?)? }

    fn nnz(args) {
        on_receiver!(args, [Sparse, DeviceSparse], tensor => tensor.nnz()? as i64)
    }

    fn sparse_fill(args) {
        on_receiver!(args, [Sparse, DeviceSparse], tensor => tensor.fill())
    }

    fn is_stored(args) { receiver(args)?.is_stored(&args.index()?)? }

    fn position_of(args) { receiver(args)?.position_of(&args.index()?)? }

    fn to_base_index(args) {
        receiver(args)?.to_base_index(&args.index()?)?.into_iter().map(i64::from).collect::<Vec<_>>()
    }

    fn sparse_coords(args) { receiver(args)?.coords()? }

    fn sparse_values(args) {
        on_receiver!(args, [Sparse, DeviceSparse], tensor => tensor.values()?)
    }

    fn sparse_elements(args) {
        let entries = receiver(args)?.entries()?;
        (entries.coords.into_iter().map(Value::Elements).collect::<Vec<_>>(), Value::Elements(entries.values.unpacked()?))
    }

    fn to_dense(args) {
        on_receiver!(args, [Sparse, DeviceSparse], tensor => tensor.to_dense()?)
    }

    fn to_csr(args) { receiver(args)?.to_csr()? }

    fn sparse_ask(args) {
        receiver(args)?.ask(args.choice("the question", Question::ALL)?, &args.along()?, options(args)?)?
    }

    fn sparse_extreme_value(args) {
        on_receiver!(args, [Sparse, DeviceSparse], tensor => {
            tensor.extreme(search(args)?, Wanted::Value, &args.along()?, options(args)?)?
        })
    }

    fn sparse_extreme_index(args) {
        on_receiver!(args, [Sparse, DeviceSparse], tensor => {
            tensor.extreme(search(args)?, Wanted::Index, &args.along_one()?, options(args)?)?
        })
    }

    fn sparse_extreme_coords(args) { receiver(args)?.extreme_coords(search(args)?, args.flag("stored")?)? }

    fn sparse_choose(args) {
        on_receiver!(args, [Sparse, DeviceSparse], tensor => tensor.choose(&args.predicate()?, args.flag("stored")?)?)
    }

    fn sparse_choose_indexed(args) { receiver(args)?.choose_indexed(&args.predicate()?, args.flag("stored")?)? }

    fn sparse_choose_entries(args) {
        on_receiver!(args, [Sparse, DeviceSparse], tensor => {
            tensor.choose_entries(&args.predicate()?, args.flag("stored")?)?
        })
    }

    fn sparse_count_where(args) {
        on_receiver!(args, [Sparse, DeviceSparse], tensor => {
            tensor.count_where(&args.predicate()?, &args.along()?, options(args)?)?
        })
    }

    fn sparse_find_where(args) {
        let (tensor, end) = (receiver(args)?, args.choice("the end", &[End::First, End::Last])?);
        tensor.find_where(end, &args.predicate()?, &args.along_one()?, options(args)?)?
    }

    fn sparse_replace_where(args) {
        receiver(args)?.replace_where(&args.predicate()?, &args.read("the replacement")?, options(args)?)?
    }

    fn sparse_topk(args) {
        let (tensor, k, axis) = (receiver(args)?, args.count("k", None)?, args.axis_or(-1)?);
        tensor.topk(k, axis, args.read::<Option<bool>>("largest")?.unwrap_or(true), args.flag("stored")?)?
    }

    fn sparse_total(args) {
        let (tensor, total) = (receiver(args)?, args.choice("the total", Total::ALL)?);
        tensor.total(total, &args.along()?, args.flag("skipNaN")?, options(args)?)?
    }
}
