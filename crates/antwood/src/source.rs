//! The data sources that a job can read.

use std::path::Path;

use antwood_read::{Frame, InferenceBatch, TableReader, read_new_data, read_table};

use crate::{ColumnSpec, ReadOptions, Reading, Result, Roles};

/// A data source: the path of a file, `-` for standard input, or a [`Frame`].
pub trait Source {
    /// Reads all rows, as [`read_table`] does.
    #[doc(hidden)]
    fn read(self, options: &ReadOptions, roles: &Roles) -> Result<Reading>;

    /// Reads only `columns`, each with the type that it had in training.
    #[doc(hidden)]
    fn read_for_model(self, options: &ReadOptions, columns: &[ColumnSpec]) -> Result<InferenceBatch>;

    /// Opens it for sampling or for reading in batches.
    #[doc(hidden)]
    fn open(self, options: &ReadOptions) -> Result<TableReader>;
}

impl<P: AsRef<Path> + ?Sized> Source for &P {
    fn read(self, options: &ReadOptions, roles: &Roles) -> Result<Reading> {
        read_table(self.as_ref(), options, roles)
    }

    fn read_for_model(self, options: &ReadOptions, columns: &[ColumnSpec]) -> Result<InferenceBatch> {
        read_new_data(self.as_ref(), options, columns, &[])
    }

    fn open(self, options: &ReadOptions) -> Result<TableReader> {
        TableReader::open(self.as_ref(), options)
    }
}

impl Source for Frame {
    fn read(self, options: &ReadOptions, roles: &Roles) -> Result<Reading> {
        self.read_table(options, roles)
    }

    fn read_for_model(self, options: &ReadOptions, columns: &[ColumnSpec]) -> Result<InferenceBatch> {
        self.read_new_data(options, columns)
    }

    fn open(self, options: &ReadOptions) -> Result<TableReader> {
        TableReader::from_frame(self, options)
    }
}
