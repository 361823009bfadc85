//! The prediction methods of a [`Model`].

use std::ops::Range;

use super::Model;
use crate::Result;
use crate::predict::{Predictions, Traversal, Unseen, compute_output, predict_classes, predict_outputs};
use crate::table::Table;

impl Model {
    /// Predicts every row of `table`, which needs only the model's columns, in any order.
    pub fn predict(&self, table: &Table) -> Result<Predictions> {
        let mut outputs = vec![0.0; table.rows() * self.target().output_count()];
        let unseen = self.predict_into(table, &mut outputs)?;
        Ok(Predictions::new(self.target().clone(), outputs, unseen))
    }

    /// Writes the row-major outputs of [`Self::predict`] to `outputs`. Returns the values unseen in training.
    #[doc(hidden)]
    pub fn predict_into(&self, table: &Table, outputs: &mut [f64]) -> Result<Vec<Unseen>> {
        let mut traversal = self.start_traversal(table)?;
        predict_outputs(&mut traversal, outputs);
        Ok(traversal.unseen)
    }

    /// The index of the class that [`Self::predict`] gives each row, and the values unseen in training. It is
    /// faster, since it avoids computing probabilities.
    pub fn classify(&self, table: &Table) -> Result<(Vec<u32>, Vec<Unseen>)> {
        let mut traversal = self.start_traversal(table)?;
        Ok((predict_classes(&mut traversal), traversal.unseen))
    }

    /// The class probabilities, or the predicted number alone, of a row whose contributions sum to `scores`.
    pub fn output(&self, scores: &[f64]) -> Vec<f64> {
        compute_output(&self.tree, scores)
    }

    /// The node indices in depth-first preorder, with siblings by ascending index. Contributions are added
    /// in this order, so a sum that follows it has the same rounding as prediction.
    pub fn route_order(&self) -> Vec<usize> {
        self.tree.compute_preorder()
    }

    /// Calls `visit(node, rows, path_weights)` for each block of rows and each node that the block reaches,
    /// in the order of [`Self::route_order`]. A path weight, or reach, is the product of the gate values from
    /// the root. Columns are found by name. Returns the values unseen in training.
    pub fn route(
        &self,
        table: &Table,
        visit: impl FnMut(usize, Range<usize>, &[f64]),
    ) -> Result<Vec<Unseen>> {
        let mut traversal = self.start_traversal(table)?;
        traversal.visit_all_blocks(visit);
        Ok(traversal.unseen)
    }

    /// The index of each row's terminal node, or `None` if a row can end at several nodes.
    pub(crate) fn compute_terminal_nodes(&self, table: &Table) -> Result<Option<Vec<u32>>> {
        Ok(self.start_traversal(table)?.compute_terminal_nodes().map(|(_, terminal_nodes)| terminal_nodes))
    }

    fn start_traversal<'a>(&'a self, table: &'a Table) -> Result<Traversal<'a>> {
        Traversal::new(&self.tree, &self.router, table)
    }
}
