//! Lowering a fuzzy or alternating model, whose scores are sums of path weights times contributions.

use antwood_core::{Error, Link, MAX_DEPTH, Model, Result, Target};

use super::gates::GateLowerer;
use super::names::NameGenerator;
use super::program::Operator::{Add, Divide, Multiply, Subtract};
use super::program::{Body, Condition, Expression, OutputExpression, Step, combine_operands};

/// The maximum number of terms that one step sums, since a sum's expression depth equals its length.
const MAX_TERMS_PER_STEP: usize = 250;

pub fn lower_additive_model(gates: GateLowerer) -> Result<Body> {
    let model = gates.model;
    let mut builder = StepBuilder { model, steps: Vec::new(), names: NameGenerator::default() };
    let path_factors = builder.add_condition_step(gates)?;
    let scores = builder.add_score_steps(&path_factors);
    let (output_comment, outputs) = match model.link() {
        Link::Identity => lower_identity_output(model.target(), Expression::Variable(scores[0].clone())),
        Link::Logistic => lower_logistic_outputs(model, Expression::Variable(scores[0].clone())),
        Link::Softmax | Link::Shares => {
            let probabilities = builder.add_probability_steps(scores);
            builder.add_decision_step(&probabilities)
        }
    };
    Ok(Body { steps: builder.steps, output: OutputExpression::Leaf(outputs), output_comment })
}

/// The output comment and the output for a `score` that is the predicted number.
fn lower_identity_output(target: &Target, score: Expression) -> (&'static str, Vec<Expression>) {
    let Some(range) = target.range else { return ("The prediction is the score.", vec![score]) };
    let [min, max] = range.map(Expression::Number);
    let clamped = Expression::Min(vec![Expression::Max(vec![score, min]), max]);
    ("The prediction is the score, clamped to the model's range.", vec![clamped])
}

/// The output comment and the outputs for a `score` that is the log odds of the second class.
fn lower_logistic_outputs(model: &Model, score: Expression) -> (&'static str, Vec<Expression>) {
    let target = model.target();
    let classify_score = |score: f64| target.decide(&model.output(&[score]));
    // The class changes at most once, so bisection finds the exact double at which prediction changes it.
    let (mut low, mut high) = (-1e3_f64, 1e3);
    let [low_class, high_class] = [low, high].map(classify_score);
    while low_class != high_class && low.next_up() < high {
        let midpoint = low.midpoint(high);
        *(if classify_score(midpoint) == low_class { &mut low } else { &mut high }) = midpoint;
    }
    let is_above_threshold = Condition::Compare(score.clone(), ">", Expression::Number(low));
    let prediction = Expression::from_arms(
        vec![(is_above_threshold, build_class_literal(target, high_class))],
        build_class_literal(target, low_class),
    );
    let exponents = [score.clone(), Expression::Negation(Box::new(score))];
    let probabilities = exponents.map(|exponent| Expression::SigmoidComplement(Box::new(exponent)));
    let comment = if low.abs() < 1e-15 {
        "The score is the log odds of the second class. The decision threshold is 0, up to rounding."
    } else {
        "The score is the log odds of the second class. The decision threshold follows from the costs."
    };
    (comment, std::iter::once(prediction).chain(probabilities).collect())
}

fn build_class_literal(target: &Target, class: usize) -> Expression {
    Expression::Text(target.classes[class].clone())
}

fn to_variables(names: &[String]) -> Vec<Expression> {
    names.iter().cloned().map(Expression::Variable).collect()
}

struct StepBuilder<'a> {
    model: &'a Model,
    steps: Vec<Step>,
    names: NameGenerator,
}

impl StepBuilder<'_> {
    /// Adds a step with one of `values` in total, or one per class, and returns their variable names. The
    /// variables are named after the singular noun, and the step after the plural.
    fn add_step(
        &mut self,
        [singular, plural]: [&str; 2],
        comment: &str,
        live_variables: &[String],
        values: Vec<Expression>,
    ) -> Vec<String> {
        let variables: Vec<String> = if values.len() == 1 {
            vec![singular.to_owned()]
        } else {
            let classes = &self.model.target().classes;
            classes.iter().map(|class| self.names.generate_name(&[singular, "of", class])).collect()
        };
        self.steps.push(Step {
            name: plural.to_owned(),
            comment: comment.to_owned(),
            live_variables: live_variables.to_vec(),
            assignments: variables.iter().cloned().zip(values).collect(),
        });
        variables
    }

    /// Adds the first step, with a variable for each distinct gate value. Returns the factors of each node's
    /// path weight.
    fn add_condition_step(&mut self, gates: GateLowerer) -> Result<Vec<Vec<Expression>>> {
        let (model, nodes) = (self.model, self.model.nodes());
        let mut assignments = Vec::<(String, Expression)>::new();
        let mut path_factors = vec![Vec::new(); nodes.len()];
        for (parent, node) in nodes.iter().enumerate() {
            if path_factors[parent].len() > MAX_DEPTH {
                return Err(Error::data(format!(
                    "a fuzzy or alternating model cannot be exported with a path of more than {MAX_DEPTH} \
                     branches; fit a smaller one"
                )));
            }
            for split in &node.splits {
                let mut intern_gate_value = |branch| {
                    let value = gates.lower_gate_value(split, branch);
                    if let Some((name, _)) = assignments.iter().find(|(_, existing)| *existing == value) {
                        return Expression::Variable(name.clone());
                    }
                    let name = self.names.generate_branch_name(model, branch);
                    assignments.push((name.clone(), value));
                    Expression::Variable(name)
                };
                let gate_values: Vec<_> = match split.complements() {
                    Some([primary, complement]) => {
                        let gate_value = intern_gate_value(primary);
                        vec![(primary, gate_value.clone()), (complement, gate_value.into_complement())]
                    }
                    None => split.branches.iter().map(|branch| (branch, intern_gate_value(branch))).collect(),
                };
                for (branch, gate_value) in gate_values {
                    path_factors[branch.child] =
                        path_factors[parent].iter().cloned().chain([gate_value]).collect();
                }
            }
        }
        self.steps.push(Step {
            name: "conditions".to_owned(),
            comment: "The row's membership in each condition, from 0 to 1.".to_owned(),
            live_variables: Vec::new(),
            assignments,
        });
        Ok(path_factors)
    }

    /// Adds the steps that sum the contributions in prediction's order, and returns the scores' names.
    fn add_score_steps(&mut self, path_factors: &[Vec<Expression>]) -> Vec<String> {
        let (model, nodes) = (self.model, self.model.nodes());
        let conditions: Vec<String> =
            self.steps[0].assignments.iter().map(|(name, _)| name.clone()).collect();
        let mut contributing_nodes = model.route_order();
        contributing_nodes.retain(|&node| node == 0 || !nodes[node].contribution.is_empty());
        let step_count = contributing_nodes.len().div_ceil(MAX_TERMS_PER_STEP);
        let mut partial_sums = Vec::new();
        for (step_number, chunk) in (1..).zip(contributing_nodes.chunks(MAX_TERMS_PER_STEP)) {
            let build_sum = |score_index: usize| {
                let build_term = |&node: &usize| {
                    let value = *nodes[node].contribution.get(score_index).filter(|&&value| value != 0.0)?;
                    let factors = path_factors[node].iter().cloned().chain([Expression::Number(value)]);
                    Some(Expression::from_operands(Multiply, factors))
                };
                let previous_sum = partial_sums.get(score_index).cloned().map(Expression::Variable);
                let terms: Vec<Expression> =
                    previous_sum.into_iter().chain(chunk.iter().filter_map(build_term)).collect();
                if terms.is_empty() { Expression::Number(0.0) } else { Expression::from_operands(Add, terms) }
            };
            let sums = (0..model.scores()).map(build_sum).collect();
            let comment =
                "The rules: each adds its contribution, times the row's membership in its conditions.";
            partial_sums = if step_number == step_count {
                self.add_step(["score", "scores"], comment, &[], sums)
            } else {
                let name = format!("subtotal{step_number}");
                self.add_step([&name, &format!("{name}s")], comment, &conditions, sums)
            };
        }
        partial_sums
    }

    /// Adds the steps that normalize the `scores`, and returns the probabilities' names.
    fn add_probability_steps(&mut self, scores: Vec<String>) -> Vec<String> {
        let is_softmax = self.model.link() == Link::Softmax;
        let weights = if is_softmax { self.add_exponential_steps(&scores) } else { scores };
        let sum = Expression::from_operands(Add, to_variables(&weights));
        let total =
            self.add_step(["total", "totals"], "The sum over the classes.", &weights, vec![sum]).remove(0);
        let total = Expression::Variable(total);
        let normalize_weight = |weight| {
            let fraction = Expression::from_operands(Divide, [weight, total.clone()]);
            if is_softmax {
                return fraction;
            }
            let is_total_positive = Condition::Compare(total.clone(), ">", Expression::Number(0.0));
            Expression::from_arms(
                vec![(is_total_positive, fraction)],
                Expression::Number(1.0 / weights.len() as f64),
            )
        };
        let probabilities = to_variables(&weights).into_iter().map(normalize_weight).collect();
        self.add_step(["probability", "probabilities"], "The probability of each class.", &[], probabilities)
    }

    /// Adds the steps that compute the softmax numerators of `scores`, and returns their names.
    fn add_exponential_steps(&mut self, scores: &[String]) -> Vec<String> {
        let max = combine_operands(to_variables(scores), Expression::Max);
        let comment = "Subtracted from each score, so that no exponential overflows.";
        let max_score = self.add_step(["max_score", "max_scores"], comment, scores, vec![max]).remove(0);
        let build_weight = |score| {
            let exponent =
                Expression::from_operands(Subtract, [score, Expression::Variable(max_score.clone())]);
            Expression::Exp(Box::new(exponent))
        };
        let weights = to_variables(scores).into_iter().map(build_weight).collect();
        self.add_step(["weight", "weights"], "The probabilities are proportional to these.", &[], weights)
    }

    /// Adds a step for the expected costs, if the target has costs. Returns the output comment and the outputs.
    fn add_decision_step(&mut self, probabilities: &[String]) -> (&'static str, Vec<Expression>) {
        let target = self.model.target();
        let (comment, prediction) = if target.costs.is_empty() {
            let prediction = build_class_selection(target, probabilities, ">=", Expression::Max);
            ("The prediction is the most probable class.", prediction)
        } else {
            let build_expected_cost = |class: usize| {
                let build_term = |(probability, costs): (Expression, &Vec<f64>)| {
                    Expression::from_operands(Multiply, [probability, Expression::Number(costs[class])])
                };
                let terms = to_variables(probabilities).into_iter().zip(&target.costs).map(build_term);
                Expression::from_operands(Add, terms)
            };
            let costs = (0..probabilities.len()).map(build_expected_cost).collect();
            let comment = "The expected cost of predicting each class.";
            let costs = self.add_step(["cost", "costs"], comment, probabilities, costs);
            let prediction = build_class_selection(target, &costs, "<=", Expression::Min);
            ("The prediction is the class with the minimum expected cost.", prediction)
        };
        (comment, std::iter::once(prediction).chain(to_variables(probabilities)).collect())
    }
}

/// An argmax or argmin: the first class whose variable satisfies `operator` against the `extremum` of all
/// later `variables`.
fn build_class_selection(
    target: &Target,
    variables: &[String],
    operator: &'static str,
    extremum: fn(Vec<Expression>) -> Expression,
) -> Expression {
    let values = to_variables(variables);
    let build_arm = |class: usize| {
        let best_remaining = combine_operands(values[class + 1..].to_vec(), extremum);
        (
            Condition::Compare(values[class].clone(), operator, best_remaining),
            build_class_literal(target, class),
        )
    };
    let last_class = values.len() - 1;
    Expression::from_arms((0..last_class).map(build_arm).collect(), build_class_literal(target, last_class))
}
