//! Rendering chains of "otherwise" branches, multiway splits, and splits with no branch for a missing value.

use antwood_core::{
    Branch, BranchGate, ColumnKind, ColumnSpec, Combinations, Gate, Link, Matching, Model, Node, Outcome,
    Provenance, Split, Summary, Target, Test,
};
use antwood_render::model::{ShowOptions, View, draw_tree_picture, show, to_text};

/// A node with one split on `gates`, or none if `gates` is empty. Its children start at index `first_child`.
fn create_node(row_count: f64, contribution: &[f64], gates: Vec<BranchGate>, first_child: usize) -> Node {
    let branches: Vec<_> =
        gates.into_iter().zip(first_child..).map(|(gate, child)| Branch { gate, child }).collect();
    Node {
        contribution: contribution.to_vec(),
        training: Summary::new(row_count, Outcome::Shares(vec![0.0, 1.0])),
        splits: if branches.is_empty() { Vec::new() } else { vec![Split { branches }] },
    }
}

fn create_leaf(row_count: f64) -> Node {
    create_node(row_count, &[0.0, 1.0], Vec::new(), 0)
}

fn create_model(link: Link, nodes: Vec<Node>) -> Model {
    let job_kind =
        ColumnKind::Category { levels: ["a", "b", "c"].map(String::from).into(), matching: Matching::Exact };
    let create_column = |name: &str, kind| ColumnSpec {
        name: name.to_owned(),
        kind,
        had_gaps: false,
        gap_spellings: Vec::new(),
        is_binary: false,
    };
    let target = Target {
        name: "y".to_owned(),
        classes: vec!["no".to_owned(), "yes".to_owned()],
        ..Target::default()
    };
    let columns = vec![create_column("job", job_kind), create_column("age", ColumnKind::Number)];
    Model::new(target, link, columns, nodes, Provenance::default()).unwrap()
}

fn create_job_gate(test: Test, takes_missing: bool) -> BranchGate {
    Gate { column: "job".to_owned(), test, takes_missing }.into()
}

fn create_level_test(level: &str) -> Test {
    Test::In(vec![level.to_owned()])
}

/// A decision list of `split_count` splits, each below the "otherwise" branch of the previous one.
fn create_chain_model(split_count: usize) -> Model {
    let any_of =
        vec![vec![create_level_test("a"), Test::Between(20.0, 40.0)], vec![Test::Missing, Test::Above(40.0)]];
    let gate = BranchGate::AnyOf(Combinations { columns: vec!["job".to_owned(), "age".to_owned()], any_of });
    let create_split_and_leaf = |index: usize| {
        [create_node(3.0, &[], vec![gate.clone(), BranchGate::Otherwise], 2 * index + 1), create_leaf(2.0)]
    };
    create_model(
        Link::Shares,
        (0..split_count).flat_map(create_split_and_leaf).chain([create_leaf(1.0)]).collect(),
    )
}

#[test]
fn chain_is_printed_without_increasing_indentation() {
    let expected = "y: tree with 4 conditions

all  [yes in 3 of 3 rows]
├─ job is a and 20 < age ≤ 40
│    or job is missing and age > 40 → yes (risk 100%)  [2 of 2]
otherwise  [3 of 3]
├─ job is a and 20 < age ≤ 40
│    or job is missing and age > 40 → yes (risk 100%)  [2 of 2]
└─ otherwise → yes (risk 100%)  [1 of 1]

Risk is the probability of yes. Counts show how many training rows are yes.
A row that fits no other branch, new values and combinations included, takes \"otherwise\".
";
    assert_eq!(to_text(&create_chain_model(2)), expected);
    let long_text = to_text(&create_chain_model(20_000));
    assert_eq!(long_text.lines().filter(|line| line.starts_with("otherwise")).count(), 19_999);
}

#[test]
fn chain_is_drawn_in_one_column() {
    let measure_width = |split_count| {
        let svg = draw_tree_picture(&create_chain_model(split_count)).to_svg();
        svg.split('"').nth(3).unwrap().parse::<f64>().unwrap()
    };
    assert!(measure_width(2000) < measure_width(2) + 100.0);
}

#[test]
fn chain_rules_use_first_match_order() {
    let options = ShowOptions { view: Some(View::Rules), ..ShowOptions::default() };
    let rules = show(&create_chain_model(2), &options).unwrap().to_text();
    let expected = "\
2. if   any of (job is a and 20 < age ≤ 40) or (job is missing and age > 40)
   then yes (risk 100%)  [2 of 2]
3. otherwise
   then yes (risk 100%)  [1 of 1]

Risk is the probability of yes. Counts show how many training rows are yes.
Use the first rule that a row meets.
";
    assert!(rules.ends_with(expected), "{rules}");
}

#[test]
fn multiway_split_reports_its_default_branch() {
    let format_tree = |row_counts: [f64; 3]| {
        let gates = vec![
            create_job_gate(Test::NotIn(vec!["b".to_owned(), "c".to_owned()]), true),
            create_job_gate(create_level_test("b"), false),
            create_job_gate(create_level_test("c"), false),
        ];
        let nodes = [create_node(9.0, &[], gates, 1)].into_iter().chain(row_counts.map(create_leaf));
        to_text(&create_model(Link::Shares, nodes.collect()))
    };
    let (first_is_largest, tied) = (format_tree([5.0, 2.0, 2.0]), format_tree([3.0; 3]));
    assert!(first_is_largest.contains("├─ job is a →") && first_is_largest.ends_with("most rows.\n"));
    assert!(tied.contains("├─ job is a →") && tied.ends_with("(the first, on a tie).\n"));
    assert!(format_tree([2.0, 5.0, 2.0]).contains("├─ job not in {b, c}, or missing →"));
}

#[test]
fn legend_reports_a_split_without_a_branch_for_missing_values() {
    let test = create_level_test("a");
    let gates = vec![create_job_gate(test.clone(), false), create_job_gate(test.inverse(), false)];
    let nodes = vec![
        create_node(9.0, &[0.5], gates, 1),
        create_node(2.0, &[-1.0], Vec::new(), 0),
        create_node(6.0, &[1.0], Vec::new(), 0),
    ];
    let text = to_text(&create_model(Link::Logistic, nodes));
    assert!(text.contains("(1) job is not a: +1"), "{text}");
    assert!(text.contains("gets no points from it") && !text.contains("more rows"), "{text}");
}
