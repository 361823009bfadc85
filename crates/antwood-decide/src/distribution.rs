//! The probability distributions that a variable can have.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Beta, Gamma, LogNormal, Normal, Pert, Triangular, Uniform};

use crate::formula::{Formula, VariableResolver};
use crate::suggestions::format_unknown_name;

/// A parametric family. Each function takes the parameters `p`, in the order of `parameter_names`.
struct Family {
    name: &'static str,
    parameter_names: &'static [&'static str],
    constraint: ParameterConstraint,
    compute_mean: fn(&[f64]) -> f64,
    compute_sd: fn(&[f64]) -> f64,
    draw_sample: fn(&[f64], &mut ChaCha8Rng) -> Option<f64>,
}

struct ParameterConstraint {
    description: &'static str,
    is_satisfied: fn(&[f64]) -> bool,
}

const NON_NEGATIVE_SD: ParameterConstraint =
    ParameterConstraint { description: "an sd of 0 or more", is_satisfied: |p| p[1] >= 0.0 };
const POSITIVE: ParameterConstraint =
    ParameterConstraint { description: "positive parameters", is_satisfied: |p| p[0] > 0.0 && p[1] > 0.0 };
const ASCENDING: ParameterConstraint = ParameterConstraint {
    description: "parameters in ascending order",
    is_satisfied: |p| p.is_sorted() && p[0] < p[p.len() - 1],
};

const FAMILIES: [Family; 7] = [
    Family {
        name: "normal",
        parameter_names: &["mean", "sd"],
        constraint: NON_NEGATIVE_SD,
        compute_mean: |p| p[0],
        compute_sd: |p| p[1],
        draw_sample: |p, rng| Some(rng.sample(Normal::new(p[0], p[1]).ok()?)),
    },
    Family {
        name: "lognormal",
        parameter_names: &["mean", "sd"],
        constraint: POSITIVE,
        compute_mean: |p| p[0],
        compute_sd: |p| p[1],
        draw_sample: |p, rng| Some(rng.sample(LogNormal::from_mean_cv(p[0], p[1] / p[0]).ok()?)),
    },
    Family {
        name: "gamma",
        parameter_names: &["shape", "scale"],
        constraint: POSITIVE,
        compute_mean: |p| p[0] * p[1],
        compute_sd: |p| p[0].sqrt() * p[1],
        draw_sample: |p, rng| Some(rng.sample(Gamma::new(p[0], p[1]).ok()?)),
    },
    Family {
        name: "beta",
        parameter_names: &["alpha", "beta"],
        constraint: POSITIVE,
        compute_mean: |p| p[0] / (p[0] + p[1]),
        compute_sd: |p| (p[0] * p[1] / (p[0] + p[1] + 1.0)).sqrt() / (p[0] + p[1]),
        draw_sample: |p, rng| Some(rng.sample(Beta::new(p[0], p[1]).ok()?)),
    },
    Family {
        name: "uniform",
        parameter_names: &["low", "high"],
        constraint: ASCENDING,
        compute_mean: |p| p[0].midpoint(p[1]),
        compute_sd: |p| (p[1] - p[0]) / 12_f64.sqrt(),
        draw_sample: |p, rng| Some(rng.sample(Uniform::new(p[0], p[1]).ok()?)),
    },
    Family {
        name: "triangular",
        parameter_names: &["low", "mode", "high"],
        constraint: ASCENDING,
        compute_mean: |p| (p[0] + p[1] + p[2]) / 3.0,
        compute_sd: |p| (((p[2] - p[0]).powi(2) - (p[1] - p[0]) * (p[2] - p[1])) / 18.0).sqrt(),
        draw_sample: |p, rng| Some(rng.sample(Triangular::new(p[0], p[2], p[1]).ok()?)),
    },
    Family {
        name: "pert",
        parameter_names: &["low", "mode", "high"],
        constraint: ASCENDING,
        compute_mean: |p| (p[0] + 4.0 * p[1] + p[2]) / 6.0,
        compute_sd: |p| ((5.0 * (p[2] - p[0]).powi(2) + 16.0 * (p[1] - p[0]) * (p[2] - p[1])) / 252.0).sqrt(),
        draw_sample: |p, rng| Some(rng.sample(Pert::new(p[0], p[2]).with_mode(p[1]).ok()?)),
    },
];

fn find_family(name: &str) -> Option<&'static Family> {
    FAMILIES.iter().find(|family| family.name.eq_ignore_ascii_case(name))
}

pub struct Distribution {
    family: &'static Family,
    pub parameters: Vec<Formula>,
}

impl Distribution {
    pub fn parse(text: &str, offset: usize, resolve_variable: VariableResolver) -> Result<Self, String> {
        let get_arity = |name: &str| Some(find_family(name)?.parameter_names.len());
        let (name, parameters) = Formula::parse_call(text, offset, resolve_variable, get_arity)?;
        let family = find_family(name)
            .ok_or_else(|| format_unknown_name("distribution", name, FAMILIES.map(|family| family.name)))?;
        let distribution = Self { family, parameters };
        if distribution.parameters.len() != family.parameter_names.len() {
            return Err(format!("write it as {}", distribution.format_signature()));
        }
        Ok(distribution)
    }

    pub fn is_family(name: &str) -> bool {
        find_family(name).is_some()
    }

    fn format_signature(&self) -> String {
        format!("{}({})", self.family.name, self.family.parameter_names.join(", "))
    }

    /// Its minimum and maximum, if they are parameters.
    pub fn get_bounds(&self) -> Option<[Formula; 2]> {
        let bounds = [self.parameters.first()?, self.parameters.last()?];
        (self.family.parameter_names[0] == "low").then(|| bounds.map(Formula::clone))
    }

    /// The standard deviation. `parameters` must satisfy the family's constraint.
    pub fn compute_sd(&self, parameters: &[f64]) -> f64 {
        (self.family.compute_sd)(parameters)
    }

    /// A sample if `rng` is given, and otherwise the mean. Fails if `parameters` are invalid.
    pub fn compute_value(&self, parameters: &[f64], rng: Option<&mut ChaCha8Rng>) -> Result<f64, String> {
        let Family { constraint, compute_mean, draw_sample, .. } = self.family;
        let value = match rng {
            _ if !(constraint.is_satisfied)(parameters) => None,
            Some(rng) => draw_sample(parameters, rng),
            None => Some(compute_mean(parameters)),
        };
        value.ok_or_else(|| format!("{} needs {}", self.format_signature(), constraint.description))
    }
}
