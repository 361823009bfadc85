//! The types of the intermediate representation.

use super::inputs::Input;

/// A model as arithmetic and conditionals.
pub struct Program<'a> {
    pub inputs: Vec<Input<'a>>,
    /// `prediction`, followed by `p_<class>` for each class.
    pub output_names: Vec<String>,
    pub body: Body,
}

/// The computation from a program's inputs to its outputs.
pub struct Body {
    /// Each step reads the previous one, and the first reads the inputs.
    pub steps: Vec<Step>,
    pub output: OutputExpression,
    /// The comment to print above `output`.
    pub output_comment: &'static str,
}

/// Assignments that do not depend on each other.
pub struct Step {
    pub name: String,
    /// The comment to print above the assignments.
    pub comment: String,
    /// The variables of earlier steps that later steps still read.
    pub live_variables: Vec<String>,
    /// Pairs of a variable name and its value.
    pub assignments: Vec<(String, Expression)>,
}

#[derive(Clone, PartialEq)]
pub enum OutputExpression {
    /// An expression for each output.
    Leaf(Vec<Expression>),
    Conditional(Box<Conditional<OutputExpression>>),
}

/// The value of the first arm whose condition is true, or else `otherwise`.
#[derive(Clone, PartialEq)]
pub struct Conditional<T> {
    pub arms: Vec<(Condition, T)>,
    pub otherwise: T,
}

#[derive(Clone, PartialEq)]
pub enum Expression {
    Number(f64),
    /// The first literal of a constant expression, which an engine must not evaluate in decimal arithmetic.
    Double(f64),
    /// A date or a time, in seconds and as display text.
    Timestamp(f64, String),
    Text(String),
    /// The input from the column of this name.
    Input(String),
    /// A variable of an earlier step.
    Variable(String),
    /// A left-associative operation on two or more operands.
    Arithmetic(Operator, Vec<Expression>),
    /// The exponential of a number that is 0 or less.
    Exp(Box<Expression>),
    /// `1 / (1 + exp(x))` for any `x`, which is the sigmoid of `-x`.
    SigmoidComplement(Box<Expression>),
    Negation(Box<Expression>),
    Max(Vec<Expression>),
    Min(Vec<Expression>),
    Conditional(Box<Conditional<Expression>>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// There is no negation, and a missing value fails all but `Missing`, so SQL's `UNKNOWN` acts as false.
#[derive(Clone, PartialEq)]
pub enum Condition {
    /// The operator is `<`, `<=`, `>` or `>=`, which are the same in every backend.
    Compare(Expression, &'static str, Expression),
    Missing(String),
    Present(String),
    In(String, Vec<String>),
    NotIn(String, Vec<String>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// Longer operand lists are nested, since parsers limit argument counts and expression depth.
const MAX_OPERANDS: usize = 100;

/// Combines the non-empty `operands` with the associative operator `combine`, nesting them as necessary.
pub fn combine_operands<T: Clone>(mut operands: Vec<T>, combine: fn(Vec<T>) -> T) -> T {
    match operands.len() {
        1 => operands.remove(0),
        ..=MAX_OPERANDS => combine(operands),
        _ => {
            let groups = operands.chunks(MAX_OPERANDS).map(|group| combine_operands(group.to_vec(), combine));
            combine_operands(groups.collect(), combine)
        }
    }
}

impl Expression {
    /// Applies `operator` to the non-empty `operands`, from left to right.
    pub fn from_operands(operator: Operator, operands: impl IntoIterator<Item = Self>) -> Self {
        let mut operands: Vec<Self> = operands.into_iter().collect();
        if operands.len() == 1 { operands.remove(0) } else { Self::Arithmetic(operator, operands) }
    }

    /// A conditional, without any trailing `arms` whose value equals `otherwise`.
    pub fn from_arms(mut arms: Vec<(Condition, Self)>, otherwise: Self) -> Self {
        while arms.pop_if(|(_, value)| *value == otherwise).is_some() {}
        if arms.is_empty() { otherwise } else { Self::Conditional(Box::new(Conditional { arms, otherwise })) }
    }

    /// One minus this expression.
    pub fn into_complement(self) -> Self {
        match self {
            Self::Number(number) => Self::Number(1.0 - number),
            _ => Self::from_operands(Operator::Subtract, [Self::Number(1.0), self]),
        }
    }
}

impl Condition {
    /// The conjunction of `operands`, with nested conjunctions flattened.
    pub fn all(operands: impl IntoIterator<Item = Self>) -> Self {
        let flatten = |operand| if let Self::All(inner) = operand { inner } else { vec![operand] };
        combine_operands(operands.into_iter().flat_map(flatten).collect(), Self::All)
    }

    /// The disjunction of `operands`, with nested disjunctions flattened.
    pub fn any(operands: impl IntoIterator<Item = Self>) -> Self {
        let flatten = |operand| if let Self::Any(inner) = operand { inner } else { vec![operand] };
        combine_operands(operands.into_iter().flat_map(flatten).collect(), Self::Any)
    }
}
