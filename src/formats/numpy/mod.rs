//! NumPy's arrays, archives of them, and the archives in which SciPy keeps a sparse one.

mod header;
pub mod npy;
pub mod npz;
pub mod scipy;
