//! Results that were computed independently of this code.

use antwood_learn::{ReduceOptions, RoughSets};

use crate::tables::{
    Row, build_table, generate_balance, generate_lenses, generate_monk, generate_tic_tac_toe,
};
use crate::{count_errors, fit_model, reduce_table};

const LEARNER_SETTINGS: [&str; 4] =
    ["learner=id3", "learner=hacrs", "learner=rsh2 selection=first", "learner=rsh2"];
const IMPURE_LEAF_SETTINGS: &str = "learner=rsh2 purity=0.9 min_support=5 max_attributes=3";

#[test]
fn lenses_trees_have_the_published_sizes() {
    let lenses = build_table(&generate_lenses());
    for (settings, expected_size) in LEARNER_SETTINGS.into_iter().zip([(15, 9), (15, 9), (12, 7)]) {
        let model = fit_model(&lenses, settings);
        assert_eq!((model.nodes().len(), model.leaves()), expected_size, "{settings}");
        assert_eq!(count_errors(&model, &lenses), 0);
    }
    let chain = fit_model(&lenses, LEARNER_SETTINGS[2]);
    let tested_columns =
        chain.nodes().iter().flat_map(|node| &node.splits).map(|split| split.columns().join("+"));
    assert_eq!(tested_columns.collect::<Vec<_>>(), ["4", "3+2", "1", "3", "1"]);
    assert_eq!(chain.conditions(), 6);
}

#[test]
fn lenses_has_expected_entropies_and_positive_regions() {
    let sets = RoughSets::new(&build_table(&generate_lenses()), "class", &ReduceOptions::default()).unwrap();
    assert!((sets.entropy(&[]).unwrap() - 1.326088).abs() < 1e-6);
    for (column, entropy, positive_row_count) in
        [("1", 1.286691, 0), ("2", 1.286577, 0), ("3", 0.949082, 0), ("4", 0.777293, 12)]
    {
        assert!((sets.entropy(&[column]).unwrap() - entropy).abs() < 1e-6);
        assert_eq!(sets.positive_region(&[column]).unwrap().len(), positive_row_count);
    }
}

#[test]
fn benchmark_trees_have_expected_node_counts() {
    for (rows, node_counts, impure_leaf_node_count) in [
        (generate_balance(), [501, 501, 133, 113], 10),
        (generate_monk(1), [41, 41, 5, 5], 5),
        (generate_monk(2), [479, 479, 61, 47], 36),
        (generate_monk(3), [17, 17, 9, 9], 5),
        (generate_tic_tac_toe(), [343, 349, 213, 102], 50),
    ] {
        let table = build_table(&rows);
        let models = LEARNER_SETTINGS.map(|settings| fit_model(&table, settings));
        assert_eq!(models.each_ref().map(|model| model.nodes().len()), node_counts);
        assert_eq!(models.map(|model| count_errors(&model, &table)), [0; 4]);
        assert_eq!(fit_model(&table, IMPURE_LEAF_SETTINGS).nodes().len(), impure_leaf_node_count);
    }
}

#[test]
fn benchmark_tables_have_expected_cores_and_reducts() {
    for (rows, expected, reduct_count) in [
        (generate_lenses(), ["1234"; 3], 1),
        (generate_balance(), ["1234"; 3], 1),
        (generate_monk(1), ["125"; 3], 1),
        (generate_monk(2), ["123456"; 3], 1),
        (generate_monk(3), ["245"; 3], 1),
        (generate_tic_tac_toe(), ["", "13456789", "12345789"], 9),
    ] {
        let reduction = reduce_table(&build_table(&rows), "");
        assert_eq!(
            [&reduction.core, &reduction.cebarknc, &reduction.cebarkcc].map(|set| set.concat()),
            expected
        );
        assert_eq!((reduction.all_reducts.len(), reduction.all_reducts_complete), (reduct_count, true));
        assert_eq!(reduction.reduct, reduction.cebarknc);
        assert_eq!(reduce_table(&build_table(&rows), "method=cebarkcc").reduct, reduction.cebarkcc);
    }
}

#[test]
fn entropy_reduct_exceeds_positive_region_reduct_in_inconsistent_table() {
    let rows: Vec<Row> = [[0, 0, 0], [0, 0, 1], [1, 0, 0], [1, 0, 0], [1, 0, 1], [0, 1, 1], [1, 1, 1]]
        .map(|[x, y, class]| (vec![x, y], class))
        .into();
    let reduction = reduce_table(&build_table(&rows), "");
    assert_eq!(reduction.dependency, 2.0 / 7.0);
    assert_eq!([reduction.core.concat(), reduction.cebarknc.concat()], ["2", "12"]);
    assert_eq!(reduction.all_reducts, [["2"]]);
    let sizes = reduction.approximations.iter().map(|class| [class.lower, class.upper, class.boundary]);
    assert_eq!(sizes.collect::<Vec<_>>(), [[0.0, 5.0, 5.0], [2.0, 7.0, 5.0]]);
}
