//! Exports that read and write files.

use super::args::Lengths;
use super::{FromValue, Value};
use crate::dense::Tensor;
use crate::error::Result;
use crate::formats::{self, Bytes, Contents, Format, TnsOptions};
use crate::layout::shape::shape_from;
use crate::sparse::SparseTensor;

/// A dense tensor or a sparse one; for an archive, each name and then its tensor, absent if it was skipped.
fn reply(contents: Contents) -> Result<Value> {
    Ok(match contents {
        Contents::Dense(tensor) => tensor.into(),
        Contents::Sparse(tensor) => tensor.into(),
        Contents::Arrays(arrays) => {
            let mut items = crate::buffer::with_capacity(2 * arrays.len())?;
            for (name, tensor) in arrays {
                items.push(Value::Text(name));
                items.push(tensor.map_or(Value::Absent, Value::Dense));
            }
            Value::List(items)
        }
    })
}

fn written(file: Bytes) -> Result<Value> {
    file.into_tensor().map(Value::Elements)
}

exports! {
    fn read_file(args) {
        // The bytes were copied in for this call alone, so the reader may use them up.
        let bytes: Tensor = args.read("the file")?;
        let buffer = bytes.data.take();
        if buffer.bytes().len() < bytes.size() {
            // This is a second try, after memory ran out. No answer asks for the bytes again.
            return Ok(Value::Absent);
        }
        let format = args.choice("the format", Format::WANTED)?;
        let shape = args.read::<Option<Lengths>>("the shape")?.map(|lengths| shape_from(&lengths.0));
        let base = args.read::<Option<i64>>("base")?.unwrap_or(1);
        ensure!(base == 0 || base == 1, Argument, "base must be 0 or 1, got {base}");
        let options = TnsOptions { shape: shape.transpose()?, from_zero: base == 0 };
        reply(formats::read(Bytes::adopt(buffer, bytes.size()), format, &options)?)?
    }

    fn write_npy(args) {
        written(formats::write_npy(&args.read("the tensor")?)?)?
    }

    fn write_npz(args) {
        let (names, tensors) = (args.read::<Vec<String>>("each name")?, args.read::<Vec<Tensor>>("each member")?);
        let arrays: Vec<(&str, Tensor)> = names.iter().map(String::as_str).zip(tensors).collect();
        written(formats::write_npz(&arrays, args.flag("compress")?)?)?
    }

    fn write_sparse_npz(args) {
        written(formats::write_sparse_npz(&args.read::<SparseTensor>("the tensor")?)?)?
    }

    fn write_matrix_market(args) {
        written(match args.value()? {
            Value::Sparse(tensor) => formats::write_sparse_matrix_market(&tensor)?,
            dense => formats::write_dense_matrix_market(&Tensor::from_value(dense, "the matrix")?)?,
        })?
    }

    fn write_tns(args) {
        written(formats::write_tns(&args.read::<SparseTensor>("the tensor")?)?)?
    }
}
