//! How a binary tree's level lists are chosen.

use antwood_core::{Column, Provenance, Table, Test};

use super::BinaryTreeBuilder;
use crate::fit::tests::with_fit_context;
use crate::split::Condition;

#[test]
fn lighter_branch_is_listed_unless_that_would_name_a_rare_level() {
    for (ward_row_count, is_ward_named) in [(4, false), (5, true)] {
        let levels = [vec!["ward"; ward_row_count], vec!["clinic"; 40], vec!["hospital"; 80]].concat();
        let target = Column::numbers("y", levels.iter().map(|&level| f64::from(level == "hospital")));
        let table = Table::new(vec![Column::categories("referrer", levels), target]).unwrap();
        with_fit_context(&table, |context| {
            let training_set = context.training_set;
            let condition = Condition::new(training_set, 0, Test::In(vec!["hospital".into()]), false);
            let builder = BinaryTreeBuilder::with_empirical_leaves(training_set, vec![(0, condition)]);
            let model = builder.into_model(training_set, Provenance::default()).unwrap();
            assert_eq!(model.to_json().contains("ward"), is_ward_named);
        });
    }
}
