//! Compares rollback with a reference that enumerates every strategy over the joint distribution of the
//! events, and so does not use Bayes' rule.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

/// For each event, the chance that it tests. Events 0 and 1 are the chances.
const TESTED_CHANCES: [Option<usize>; 5] = [None, None, Some(0), Some(0), Some(1)];
const DECISION_COUNT: usize = 4;

enum Node {
    Terminal,
    Decision(usize),
    /// An event, and an edge for each of its outcomes.
    Observe(usize, Vec<Edge>),
}

struct Edge {
    /// The gain and the cost.
    payoffs: [f64; 2],
    next_node: Node,
}

struct TestCase {
    /// Indexed by event, by the outcome of its tested chance, and by its own outcome.
    probability_tables: Vec<Vec<Vec<f64>>>,
    decisions: Vec<Vec<Edge>>,
}

/// An outcome for every event.
#[derive(Clone)]
struct JointOutcome {
    outcomes: Vec<usize>,
    probability: f64,
}

/// Pairs of a probability and the total gain and cost.
type Lottery = Vec<(f64, [f64; 2])>;

impl TestCase {
    fn generate(rng: &mut ChaCha8Rng) -> Self {
        let mut case = Self { probability_tables: Vec::new(), decisions: Vec::new() };
        for tested_chance in TESTED_CHANCES {
            let row_count = tested_chance.map_or(1, |chance| case.outcome_count(chance));
            let outcome_count = 2 + usize::from(rng.random_bool(0.2));
            let generate_row = |_| {
                let mut row = vec![0.0; outcome_count];
                (0..4).for_each(|_| row[rng.random_range(0..outcome_count)] += 0.25);
                row
            };
            case.probability_tables.push((0..row_count).map(generate_row).collect());
        }
        for decision in 0..DECISION_COUNT {
            let edges = (0..2).map(|_| case.generate_edge(decision, 2, rng)).collect();
            case.decisions.push(edges);
        }
        case
    }

    fn outcome_count(&self, event: usize) -> usize {
        self.probability_tables[event][0].len()
    }

    fn generate_edge(&self, decision: usize, max_depth: usize, rng: &mut ChaCha8Rng) -> Edge {
        let next_node = match rng.random_range(0..10) {
            0..=5 if max_depth > 0 => {
                let event = rng.random_range(0..if decision == 0 { TESTED_CHANCES.len() } else { 3 });
                let edges =
                    (0..self.outcome_count(event)).map(|_| self.generate_edge(decision, max_depth - 1, rng));
                Node::Observe(event, edges.collect())
            }
            0..=8 if decision + 1 < DECISION_COUNT => {
                Node::Decision(rng.random_range(decision + 1..DECISION_COUNT))
            }
            _ => Node::Terminal,
        };
        Edge { payoffs: [rng.random_range(-20..=20), rng.random_range(0..=9)].map(f64::from), next_node }
    }

    fn to_toml(&self) -> String {
        let mut file = "criteria = { gain = 'max', cost = { goal = 'min', weight = 2 } }\n".to_owned();
        for (event, rows) in self.probability_tables.iter().enumerate() {
            let mut rows = rows.iter().map(|row| format_table(row.iter().map(f64::to_string)));
            file += &match TESTED_CHANCES[event] {
                None => format!("chance.e{event} = {}\n", rows.next().unwrap()),
                Some(chance) => {
                    format!("test.e{event} = {{ of = 'e{chance}', given = {} }}\n", format_table(rows))
                }
            };
        }
        for (decision, edges) in self.decisions.iter().enumerate() {
            file += &format!("decision.d{decision} = {}\n", format_table(edges.iter().map(format_edge)));
        }
        file
    }

    /// The joint outcomes that have a positive probability.
    fn compute_joint_distribution(&self) -> Vec<JointOutcome> {
        let mut support = vec![JointOutcome { outcomes: Vec::new(), probability: 1.0 }];
        for (rows, tested_chance) in self.probability_tables.iter().zip(TESTED_CHANCES) {
            let append_event = |joint: &JointOutcome| {
                let row = &rows[tested_chance.map_or(0, |chance| joint.outcomes[chance])];
                let append_outcome = |(outcome, probability): (usize, &f64)| JointOutcome {
                    outcomes: [&joint.outcomes[..], &[outcome]].concat(),
                    probability: joint.probability * probability,
                };
                row.iter().enumerate().map(append_outcome).collect::<Vec<_>>()
            };
            support = support.iter().flat_map(append_event).filter(|joint| joint.probability > 0.0).collect();
        }
        support
    }

    /// One lottery for each strategy from `node`, or `None` if there are too many.
    fn enumerate_lotteries(
        &self,
        node: &Node,
        support: &[JointOutcome],
        totals: [f64; 2],
    ) -> Option<Vec<Lottery>> {
        let follow_edge = |Edge { payoffs, next_node }: &Edge, support: &[JointOutcome]| {
            self.enumerate_lotteries(next_node, support, [totals[0] + payoffs[0], totals[1] + payoffs[1]])
        };
        match node {
            _ if support.is_empty() => Some(vec![Vec::new()]),
            Node::Terminal => Some(vec![vec![(sum_probabilities(support), totals)]]),
            Node::Decision(decision) => {
                let lotteries = self.decisions[*decision].iter().map(|edge| follow_edge(edge, support));
                Some(lotteries.collect::<Option<Vec<_>>>()?.concat())
            }
            Node::Observe(event, edges) => {
                combine_lotteries(*event, edges.len(), support, |outcome, support| {
                    follow_edge(&edges[outcome], support)
                })
            }
        }
    }

    /// The value if test results are ignored. A test of an uncertain chance takes its worst result.
    fn compute_uninformed_value(&self, node: &Node, support: &[JointOutcome], rule: &str) -> f64 {
        let follow_edge = |edge: &Edge, support: &[JointOutcome]| {
            compute_net_payoff(edge.payoffs) + self.compute_uninformed_value(&edge.next_node, support, rule)
        };
        let is_uncertain =
            |chance: usize| support.iter().any(|joint| joint.outcomes[chance] != support[0].outcomes[chance]);
        match node {
            Node::Terminal => 0.0,
            Node::Decision(decision) => self.decisions[*decision]
                .iter()
                .map(|edge| follow_edge(edge, support))
                .fold(f64::NEG_INFINITY, f64::max),
            Node::Observe(event, edges) if TESTED_CHANCES[*event].is_some_and(is_uncertain) => {
                evaluate_observation(*event, support, "rule=maximin", |outcome, _| {
                    follow_edge(&edges[outcome], support)
                })
            }
            Node::Observe(event, edges) => evaluate_observation(*event, support, rule, |outcome, support| {
                follow_edge(&edges[outcome], support)
            }),
        }
    }
}

/// An inline table of `values`, with the keys `o0`, `o1` and so on.
fn format_table(values: impl Iterator<Item = String>) -> String {
    let entries: Vec<_> = values.enumerate().map(|(index, value)| format!("o{index} = {value}")).collect();
    format!("{{ {} }}", entries.join(", "))
}

fn format_edge(Edge { payoffs: [gain, cost], next_node }: &Edge) -> String {
    let next_node = match next_node {
        Node::Terminal => String::new(),
        Node::Decision(decision) => format!(", then = 'd{decision}'"),
        Node::Observe(event, edges) => {
            format!(", observe = 'e{event}', then = {}", format_table(edges.iter().map(format_edge)))
        }
    };
    format!("{{ gain = {gain}, cost = {cost}{next_node} }}")
}

fn compute_net_payoff([gain, cost]: [f64; 2]) -> f64 {
    gain - 2.0 * cost
}

fn sum_probabilities(support: &[JointOutcome]) -> f64 {
    support.iter().map(|joint| joint.probability).sum()
}

/// The part of `support` in which `event` has `outcome`.
fn filter_support(support: &[JointOutcome], event: usize, outcome: usize) -> Vec<JointOutcome> {
    support.iter().filter(|joint| joint.outcomes[event] == outcome).cloned().collect()
}

/// The value of observing `event`, where `evaluate_outcome` gives the value after each outcome.
fn evaluate_observation(
    event: usize,
    support: &[JointOutcome],
    rule: &str,
    evaluate_outcome: impl Fn(usize, &[JointOutcome]) -> f64,
) -> f64 {
    let build_entry = |outcome| {
        let subset = filter_support(support, event, outcome);
        let probability = sum_probabilities(&subset) / sum_probabilities(support);
        (!subset.is_empty()).then(|| (probability, [evaluate_outcome(outcome, &subset), 0.0]))
    };
    evaluate_lottery(&(0..3).filter_map(build_entry).collect(), rule)
}

/// The Cartesian product of the lotteries that `enumerate_outcome` gives for each outcome of `event`.
fn combine_lotteries(
    event: usize,
    outcome_count: usize,
    support: &[JointOutcome],
    enumerate_outcome: impl Fn(usize, &[JointOutcome]) -> Option<Vec<Lottery>>,
) -> Option<Vec<Lottery>> {
    (0..outcome_count).try_fold(vec![Vec::new()], |prefixes: Vec<Lottery>, outcome| {
        let suffixes = enumerate_outcome(outcome, &filter_support(support, event, outcome))
            .filter(|suffixes| suffixes.len() * prefixes.len() < 1000)?;
        let product = prefixes
            .iter()
            .flat_map(|prefix| suffixes.iter().map(move |suffix| [&prefix[..], suffix].concat()));
        Some(product.collect())
    })
}

/// `rule` is an option, such as `rule=maximin` or `risk_tolerance=25`.
fn evaluate_lottery(lottery: &Lottery, rule: &str) -> f64 {
    let outcomes = lottery.iter().map(|&(probability, totals)| (probability, compute_net_payoff(totals)));
    match rule.split_once('=').unwrap() {
        (_, "expected") => outcomes.map(|(probability, payoff)| probability * payoff).sum(),
        (_, "maximin") => outcomes.map(|(_, payoff)| payoff).fold(f64::INFINITY, f64::min),
        (_, "maximax") => outcomes.map(|(_, payoff)| payoff).fold(f64::NEG_INFINITY, f64::max),
        (_, risk_tolerance) => {
            let risk_tolerance: f64 = risk_tolerance.parse().unwrap();
            let terms = outcomes.map(|(probability, payoff)| probability * (-payoff / risk_tolerance).exp());
            -risk_tolerance * terms.sum::<f64>().ln()
        }
    }
}

fn find_optimal_value(lotteries: &[Lottery], rule: &str) -> f64 {
    lotteries.iter().map(|lottery| evaluate_lottery(lottery, rule)).fold(f64::NEG_INFINITY, f64::max)
}

fn assert_frontier_matches(analysis: &Analysis, lotteries: &[Lottery]) {
    // Quarters of integers are exact in the reference, and the totals under test round to the same values.
    let quantize_totals = |totals: [f64; 2]| totals.map(|total| (total * 1024.0).round() as i64);
    let compute_means = |lottery: &Lottery| {
        [0, 1].map(|criterion| {
            lottery.iter().map(|(probability, totals)| probability * totals[criterion]).sum()
        })
    };
    let points: Vec<_> = lotteries.iter().map(compute_means).map(quantize_totals).collect();
    let is_dominated = |point: &[i64; 2]| {
        points.iter().any(|other| other != point && other[0] >= point[0] && other[1] <= point[1])
    };
    let expected: BTreeSet<_> = points.iter().copied().filter(|point| !is_dominated(point)).collect();
    let efficient = analysis.strategies.iter().filter(|strategy| strategy.standing != Standing::Dominated);
    let actual =
        efficient.map(|strategy| quantize_totals([strategy.totals[0], strategy.totals[1]])).collect();
    assert_eq!(expected, actual);
}

fn is_same_distribution(profile: &RiskProfile, lottery: &Lottery) -> bool {
    let compute_probability = |value: f64| {
        let matches = lottery.iter().filter(|&&(_, totals)| compute_net_payoff(totals) == value);
        matches.map(|(probability, _)| probability).sum::<f64>()
    };
    let is_match = |outcome: &Chance| (compute_probability(outcome.value) - outcome.probability).abs() < 1e-9;
    let total_probability: f64 = profile.outcomes.iter().map(|outcome| outcome.probability).sum();
    (total_probability - 1.0).abs() < 1e-9 && profile.outcomes.iter().all(is_match)
}

#[test]
fn rollback_matches_exhaustive_enumeration() {
    let (mut rng, mut case_count, mut informative_count) = (ChaCha8Rng::seed_from_u64(1), 0, 0);
    while case_count < 200 {
        let case = TestCase::generate(&mut rng);
        let (file, support, root) = (case.to_toml(), case.compute_joint_distribution(), Node::Decision(0));
        if Problem::parse(&file).is_err_and(|error| error.to_string().contains("for a retest")) {
            continue;
        }
        let Some(lotteries) = case.enumerate_lotteries(&root, &support, [0.0; 2]) else { continue };
        for rule in
            ["rule=expected", "rule=maximin", "rule=maximax", "risk_tolerance=25", "risk_tolerance=-40"]
        {
            let analysis = run_analysis(&file, rule);
            assert_near(analysis.value, find_optimal_value(&lotteries, rule), 1e-9);
            let mut optimal_lotteries = lotteries
                .iter()
                .filter(|lottery| (evaluate_lottery(lottery, rule) - analysis.value).abs() < 1e-9);
            assert!(
                optimal_lotteries.any(|lottery| is_same_distribution(&analysis.risk[0], lottery)),
                "{file}"
            );
            if rule == "rule=expected" {
                assert_frontier_matches(&analysis, &lotteries);
            }
            let Some(information) = analysis.information else { continue };
            let compute_baseline =
                |support: &[JointOutcome]| case.compute_uninformed_value(&root, support, rule);
            assert_near(information.without_tests, compute_baseline(&support), 1e-9);
            assert!(information.without_tests <= analysis.value + 1e-9, "{file}");
            for actual in information.perfect.iter().chain(&information.sample) {
                let event = actual.name[1..].parse().unwrap();
                let expected =
                    evaluate_observation(event, &support, rule, |_, support| compute_baseline(support));
                assert_near(actual.value, expected, 1e-9);
                informative_count += usize::from(actual.worth > 0.0);
            }
        }
        case_count += 1;
    }
    assert!(informative_count > 50, "information had a positive value in only {informative_count} cases");
}
