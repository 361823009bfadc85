//! Arithmetic over named variables. A formula is stored in postfix order, so evaluation does not recurse.

use antwood_core::text::format::{format_number, quote_text};
use winnow::ascii::multispace0;
use winnow::combinator::{alt, opt, preceded};
use winnow::error::EmptyError;
use winnow::token::{one_of, take_while};
use winnow::{Parser, Result as ParseResult};

use crate::limits::{MAX_FORMULA_CHARACTERS, MAX_FORMULA_DEPTH, MAX_MAGNITUDE};
use crate::suggestions::format_unknown_name;

/// Maps a variable's name to its index, or to an error message.
pub type VariableResolver<'a> = &'a dyn Fn(&str) -> Result<usize, String>;

const THOUSANDS_SEPARATOR_ERROR: &str = "write 1500 or 1_500 for 1,500, or put a space after the comma";

#[derive(Clone, Copy)]
enum Operation {
    Number(f64),
    Variable(usize),
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
}
use Operation::{Binary, Number, Unary, Variable};

const FUNCTIONS: [(&str, Operation); 8] = [
    ("min", Binary(f64::min)),
    ("max", Binary(f64::max)),
    ("abs", Unary(f64::abs)),
    ("sqrt", Unary(f64::sqrt)),
    ("exp", Unary(f64::exp)),
    ("ln", Unary(f64::ln)),
    ("floor", Unary(f64::floor)),
    ("ceil", Unary(f64::ceil)),
];

#[derive(Clone)]
struct Expression {
    text: String,
    /// In postfix order.
    operations: Vec<Operation>,
}

#[derive(Clone)]
enum Body {
    Constant(f64),
    Expression(Box<Expression>),
}

#[derive(Clone)]
pub struct Formula {
    /// Its byte offset in the file.
    pub offset: usize,
    body: Body,
}

impl Formula {
    pub fn from_constant(value: f64, offset: usize) -> Self {
        Self { offset, body: Body::Constant(value) }
    }

    pub fn parse(text: &str, offset: usize, resolve_variable: VariableResolver) -> Result<Self, String> {
        FormulaParser::parse_all(text, resolve_variable, |parser| parser.parse_formula(offset))
    }

    /// Parses `name(formula, …)` into the name and the arguments. `get_arity` gives a name's argument count.
    pub fn parse_call<'a>(
        text: &'a str,
        offset: usize,
        resolve_variable: VariableResolver<'a>,
        get_arity: impl Fn(&str) -> Option<usize>,
    ) -> Result<(&'a str, Vec<Self>), String> {
        FormulaParser::parse_all(text, resolve_variable, |parser| {
            let name =
                parser.accept_token(parse_identifier).ok_or_else(|| parser.format_expected("a name"))?;
            parser.expect_symbol(['('], "\"(\"")?;
            Ok((name, parser.parse_arguments(get_arity(name), |parser| parser.parse_formula(offset))?))
        })
    }

    fn get_operations(&self) -> &[Operation] {
        match &self.body {
            Body::Constant(_) => &[],
            Body::Expression(expression) => &expression.operations,
        }
    }

    /// The work of one evaluation.
    pub fn estimate_work(&self) -> usize {
        1 + self.get_operations().len()
    }

    pub fn iter_variables(&self) -> impl Iterator<Item = usize> {
        self.get_operations().iter().filter_map(|operation| match operation {
            Variable(variable) => Some(*variable),
            _ => None,
        })
    }

    /// Its source text, in parentheses if it needs them as an operand of another formula.
    pub fn format_as_operand(&self) -> String {
        match &self.body {
            Body::Constant(value) => format_number(*value),
            Body::Expression(expression) if expression.operations.len() == 1 => expression.text.clone(),
            Body::Expression(expression) => format!("({})", expression.text),
        }
    }

    /// Returns its value, or an error message. `stack` is scratch space.
    pub fn evaluate(&self, variables: &[f64], stack: &mut Vec<f64>) -> Result<f64, String> {
        let Expression { text, operations } = match &self.body {
            Body::Constant(value) => return check_magnitude(*value),
            Body::Expression(expression) => &**expression,
        };
        stack.clear();
        for operation in operations {
            let mut pop_operand = || stack.pop().expect("an operator follows its operands");
            let value = match *operation {
                Number(value) => value,
                Variable(variable) => variables[variable],
                Unary(function) => function(pop_operand()),
                Binary(function) => {
                    let right = pop_operand();
                    function(pop_operand(), right)
                }
            };
            if !value.is_finite() {
                let text = quote_text(text);
                return Err(format!("{text} has no value: it divides by zero, overflows or is undefined"));
            }
            stack.push(value);
        }
        check_magnitude(stack[0])
    }
}

/// Returns `value`, or an error message if it is NaN or beyond `MAX_MAGNITUDE`.
pub fn check_magnitude(value: f64) -> Result<f64, String> {
    if value.abs() <= MAX_MAGNITUDE {
        return Ok(value);
    }
    let value = format_number(value);
    Err(format!("a number must be from -{MAX_MAGNITUDE:e} to {MAX_MAGNITUDE:e}, not {value}"))
}

/// Whether a formula can refer to a variable named `text`.
pub fn is_identifier(text: &str) -> bool {
    parse_identifier.parse(text).is_ok()
}

fn parse_identifier<'a>(input: &mut &'a str) -> ParseResult<&'a str, EmptyError> {
    let head = one_of(|character: char| character.is_alphabetic() || character == '_');
    let tail = take_while(0.., |character: char| character.is_alphanumeric() || character == '_');
    (head, tail).take().parse_next(input)
}

fn parse_literal(input: &mut &str) -> ParseResult<f64, EmptyError> {
    let match_digits = || (one_of('0'..='9'), take_while(0.., ('0'..='9', '_')));
    let mantissa =
        alt(((match_digits(), opt(('.', opt(match_digits())))).void(), ('.', match_digits()).void()));
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), match_digits());
    let literal = (mantissa, opt(exponent)).take();
    literal.verify_map(|text: &str| text.replace('_', "").parse().ok()).parse_next(input)
}

/// A recursive descent parser that emits operations in postfix order.
struct FormulaParser<'a> {
    remaining: &'a str,
    resolve_variable: VariableResolver<'a>,
    depth: usize,
    /// Whether the next comma could be a thousands separator of the last literal.
    is_comma_ambiguous: bool,
    operations: Vec<Operation>,
}

impl<'a> FormulaParser<'a> {
    /// Runs `parse_input`, which must consume all of `text`.
    fn parse_all<T>(
        text: &'a str,
        resolve_variable: VariableResolver<'a>,
        parse_input: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        if text.chars().nth(MAX_FORMULA_CHARACTERS).is_some() {
            return Err(format!(
                "a formula has up to {MAX_FORMULA_CHARACTERS} characters; name its parts as variables"
            ));
        }
        let mut parser = Self {
            remaining: text,
            resolve_variable,
            depth: 0,
            is_comma_ambiguous: false,
            operations: Vec::new(),
        };
        let result = parse_input(&mut parser);
        if parser.is_comma_ambiguous {
            return Err(THOUSANDS_SEPARATOR_ERROR.to_owned());
        }
        let output = result?;
        match parser.remaining.trim() {
            "" => Ok(output),
            remaining if remaining.starts_with(',') => {
                Err("write decimals with a point, and no commas".to_owned())
            }
            _ => Err(parser.format_expected("one of + - * / ^")),
        }
    }

    /// Consumes whitespace and a token if `token_parser` matches, and otherwise consumes nothing.
    fn accept_token<T>(&mut self, token_parser: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
        opt(preceded(multispace0, token_parser)).parse_next(&mut self.remaining).ok()?
    }

    fn accept_symbol<const N: usize>(&mut self, symbols: [char; N]) -> Option<char> {
        self.accept_token(one_of(symbols))
    }

    /// Consumes one of `symbols`, or fails with a message that names what is `expected`.
    fn expect_symbol<const N: usize>(&mut self, symbols: [char; N], expected: &str) -> Result<char, String> {
        self.accept_symbol(symbols).ok_or_else(|| self.format_expected(expected))
    }

    fn format_expected(&self, expected: &str) -> String {
        match self.remaining.trim() {
            "" => format!("expected {expected} at the end of the formula"),
            remaining => format!("expected {expected} in the formula, not {}", quote_text(remaining)),
        }
    }

    fn parse_formula(&mut self, offset: usize) -> Result<Formula, String> {
        let input = self.remaining;
        self.parse_sum()?;
        let text = input[..input.len() - self.remaining.len()].trim().to_owned();
        let expression = Expression { text, operations: std::mem::take(&mut self.operations) };
        Ok(Formula { offset, body: Body::Expression(Box::new(expression)) })
    }

    fn parse_sum(&mut self) -> Result<(), String> {
        self.parse_product()?;
        while let Some(symbol) = self.accept_symbol(['+', '-', '−']) {
            self.parse_product()?;
            self.operations.push(if symbol == '+' { Binary(|a, b| a + b) } else { Binary(|a, b| a - b) });
        }
        Ok(())
    }

    fn parse_product(&mut self) -> Result<(), String> {
        self.parse_factor()?;
        while let Some(symbol) = self.accept_symbol(['*', '×', '/']) {
            self.parse_factor()?;
            self.operations.push(if symbol == '/' { Binary(|a, b| a / b) } else { Binary(|a, b| a * b) });
        }
        Ok(())
    }

    /// Parses signs and powers. All recursion passes through it, so it enforces `MAX_FORMULA_DEPTH`.
    fn parse_factor(&mut self) -> Result<(), String> {
        self.depth += 1;
        if self.depth > MAX_FORMULA_DEPTH {
            return Err(format!(
                "the formula nests over {MAX_FORMULA_DEPTH} deep; name its parts as variables"
            ));
        }
        if let Some(sign) = self.accept_symbol(['+', '-', '−']) {
            self.parse_factor()?;
            self.operations.extend((sign != '+').then_some(Unary(|a| -a)));
        } else {
            self.parse_operand()?;
            if self.accept_symbol(['^']).is_some() {
                self.parse_factor()?;
                self.operations.push(Binary(f64::powf));
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn parse_operand(&mut self) -> Result<(), String> {
        let input = self.remaining.trim_start();
        if let Some(value) = self.accept_token(parse_literal) {
            let literal = &input[..input.len() - self.remaining.len()];
            let after_comma = self.remaining.strip_prefix(',').unwrap_or_default();
            let count_digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
            let is_leading_group =
                literal.len() <= 3 && count_digits(literal) == literal.len() && value > 0.0;
            let has_next_group = count_digits(after_comma) == 3;
            self.is_comma_ambiguous = is_leading_group && has_next_group;
            if has_next_group && after_comma.starts_with('0') {
                return Err(THOUSANDS_SEPARATOR_ERROR.to_owned());
            }
            let divisor = if self.accept_symbol(['%']).is_some() { 100.0 } else { 1.0 };
            self.operations.push(Number(value / divisor));
        } else if let Some(name) = self.accept_token(parse_identifier) {
            if self.accept_symbol(['(']).is_some() {
                return self.parse_function_call(name);
            }
            self.operations.push(Variable((self.resolve_variable)(name)?));
        } else {
            self.expect_symbol(['('], "a number, a name or \"(\"")?;
            self.parse_sum()?;
            self.expect_symbol([')'], "\")\"")?;
        }
        Ok(())
    }

    fn parse_function_call(&mut self, name: &str) -> Result<(), String> {
        let entry = FUNCTIONS.iter().find(|(candidate, _)| candidate.eq_ignore_ascii_case(name));
        let &(_, function) =
            entry.ok_or_else(|| format_unknown_name("function", name, FUNCTIONS.map(|(name, _)| name)))?;
        let min_arity = if matches!(function, Unary(_)) { 1 } else { 2 };
        let operation_count = match (function, self.parse_arguments(Some(min_arity), Self::parse_sum)?.len())
        {
            (Unary(_), 1) => 1,
            (Unary(_), _) => return Err(format!("{name} takes one number")),
            (_, 1) => return Err(format!("{name} takes two numbers or more")),
            (_, argument_count) => argument_count - 1,
        };
        self.operations.extend(std::iter::repeat_n(function, operation_count));
        Ok(())
    }

    /// An ambiguous comma, as in `1,500`, separates arguments only if `min_arity` requires it and no other
    /// comma is followed by a space. So `beta(50,150)` is accepted, and `max(1,500, x)` is rejected.
    fn parse_arguments<T>(
        &mut self,
        min_arity: Option<usize>,
        parse_argument: impl Fn(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let mut arguments = vec![parse_argument(self)?];
        let (mut has_ambiguous_comma, mut has_spaced_comma) = (false, false);
        while self.expect_symbol([',', ')'], "\",\" or \")\"")? == ',' {
            has_ambiguous_comma |= std::mem::take(&mut self.is_comma_ambiguous);
            has_spaced_comma |= self.remaining.starts_with(char::is_whitespace);
            arguments.push(parse_argument(self)?);
        }
        if has_ambiguous_comma && (has_spaced_comma || min_arity.is_some_and(|arity| arguments.len() > arity))
        {
            return Err(THOUSANDS_SEPARATOR_ERROR.to_owned());
        }
        Ok(arguments)
    }
}
