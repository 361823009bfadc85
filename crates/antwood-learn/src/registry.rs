//! Maps each [`Learner`] to its [`Algorithm`], and checks options and targets against its capabilities.
//! No other module names a learner.

use antwood_core::diagnostics::{Message, option};
use antwood_core::options::{OptionValue, Options};
use antwood_core::text::format::quote_text;
use antwood_core::{Error, Result, Target, TargetKind, message};

use crate::algorithm::{Algorithm, Capabilities};
use crate::learners::{adtree, ant, ant_classic, cart, min_error, rough};
use crate::options::{FitOptions, Learner, Objective, SizeOption};

/// A learner's registration.
pub struct LearnerEntry {
    pub(crate) algorithm: &'static dyn Algorithm,
    /// The prefix of its Python estimators' class names.
    pub estimator_prefix: &'static str,
    /// The first line of their docstrings.
    pub summary: &'static str,
}

impl Learner {
    /// Whether it takes the option with this field name.
    pub fn takes(self, option: &str) -> bool {
        self.get_capabilities().takes_option(option)
    }

    /// Every learner, in the order of the help.
    #[doc(hidden)]
    pub fn iter_all() -> impl Iterator<Item = Self> {
        Self::CHOICES.iter().flat_map(|name| Self::parse(name))
    }

    /// What it supports under its default objective.
    #[doc(hidden)]
    pub fn get_capabilities(self) -> Capabilities {
        self.get_entry().algorithm.capabilities()
    }

    #[doc(hidden)]
    pub fn get_entry(self) -> LearnerEntry {
        let (algorithm, estimator_prefix, summary): (&'static dyn Algorithm, _, _) = match self {
            Self::Ant => (
                &ant::AntTree,
                "AntTree",
                "A small tree of thresholds, fuzzy terms and category sets, searched by an ant colony",
            ),
            Self::AntClassic => {
                (&ant_classic::AntClassic, "AntClassic", "A fuzzy tree by the ant method as published")
            }
            Self::Adtree => {
                (&adtree::AdTree, "ADTree", "An alternating tree for two classes, grown by AdaBoost")
            }
            Self::Ladtree => (
                &adtree::LadTree,
                "LADTree",
                "An alternating tree for any number of classes, grown by LogitBoost",
            ),
            Self::Rsh2 => {
                (&rough::Rsh2, "RoughSetTree", "A chain of tests on several columns at once, by RSH2")
            }
            Self::Hacrs => {
                (&rough::Hacrs, "HACRs", "A tree that splits on the column with the largest positive region")
            }
            Self::Id3 => {
                (&rough::Id3, "ID3", "A tree that splits on the column with the highest information gain")
            }
            Self::Cart => (&cart::Cart, "Cart", "The greedy baseline, with exact thresholds"),
        };
        LearnerEntry { algorithm, estimator_prefix, summary }
    }
}

/// The algorithm that `options` select.
pub(crate) fn select_algorithm(options: &FitOptions) -> &'static dyn Algorithm {
    match (options.learner.unwrap_or_default(), options.objective) {
        (Learner::Ant, Some(Objective::Error)) => &min_error::MinError,
        (learner, _) => learner.get_entry().algorithm,
    }
}

/// The learners that `compare` tries unless the options name one.
pub(crate) fn get_default_comparison_learners(target_kind: TargetKind) -> &'static [Learner] {
    match target_kind {
        TargetKind::Regression => &[Learner::Ant, Learner::Cart],
        TargetKind::Binary => &[Learner::Ant, Learner::Cart, Learner::Adtree],
        TargetKind::Multiclass => &[Learner::Ant, Learner::Cart, Learner::Ladtree],
    }
}

/// How a message refers to the algorithm that `options` select.
fn describe_algorithm(options: &FitOptions) -> Message {
    match options.objective.filter(|&objective| objective != Objective::default()) {
        Some(objective) => option("objective").with_value(objective.word()).into(),
        None => message!("the ", options.learner.unwrap_or_default().word(), " learner"),
    }
}

/// The `learner` option, once for each learner whose capabilities are suitable.
fn list_suitable_learners(is_suitable: impl Fn(Capabilities) -> bool) -> Message {
    let learners = Learner::iter_all().filter(|learner| is_suitable(learner.get_capabilities()));
    Message::join(learners.map(|learner| option("learner").with_value(learner.word())), " or ")
}

/// Rejects a `target` or a shape that the selected algorithm does not support.
pub(crate) fn check_supported(options: &FitOptions, target: &Target) -> Result<()> {
    let (capabilities, subject) = (select_algorithm(options).capabilities(), describe_algorithm(options));
    if let Some(shape) = options.shape.filter(|shape| !capabilities.shapes.contains(shape)) {
        let shape = option("shape").with_value(shape.word());
        return Err(Error::usage(message!(subject, " does not support ", shape, "; remove one of them")));
    }
    if capabilities.target_kinds.contains(&target.kind()) {
        return Ok(());
    }
    let (name, class_count) = (quote_text(&target.name), target.classes.len());
    let cause = if target.kind().is_classification() {
        message!(" takes two classes, but {name} has {class_count}; ")
    } else {
        let task = option("task").with_value("classification");
        message!(" predicts classes, but {name} holds numbers; set ", task, " if each is a class, or ")
    };
    Err(Error::usage(message!(subject, cause, suggest_alternatives(options, target.kind()))))
}

/// The changes to `options` that give a model of the same shape for a target of `target_kind`.
fn suggest_alternatives(options: &FitOptions, target_kind: TargetKind) -> Message {
    if options.learner.unwrap_or_default().get_capabilities().target_kinds.contains(&target_kind) {
        return message!("remove ", option("objective"));
    }
    let shape = options.shape.unwrap_or(select_algorithm(options).capabilities().shapes[0]);
    let describe_alternative = |learner: Learner| {
        let Capabilities { target_kinds, shapes, .. } = learner.get_capabilities();
        let shape_option = (shapes[0] != shape).then(|| option("shape").with_value(shape.word()));
        let changes = [option("learner").with_value(learner.word())].into_iter().chain(shape_option);
        (target_kinds.contains(&target_kind) && shapes.contains(&shape))
            .then(|| Message::join(changes, " with "))
    };
    message!("use ", Message::join(Learner::iter_all().filter_map(describe_alternative), ", or "))
}

impl FitOptions {
    /// Rejects an option that is out of range, or that the chosen learner does not take.
    pub fn check(&self) -> Result<()> {
        self.check_ranges()?;
        let learner = self.learner.unwrap_or_default();
        let (learner_name, capabilities) = (learner.word(), learner.get_capabilities());
        if let Some(name) = self.find_unsupported_option(capabilities) {
            let hint = match (name, capabilities.get_size_option()) {
                ("max_conditions", Some(SizeOption::Iterations)) => {
                    message!("set the size with ", option("iterations"))
                }
                _ => "remove it".into(),
            };
            return Err(Error::usage(message!(
                option(name),
                " does not apply to the {learner_name} learner; ",
                hint
            )));
        }
        if let Some(limit) = capabilities.max_conditions.filter(|&limit| self.max_conditions > Some(limit)) {
            return Err(Error::usage(message!(
                option("max_conditions"),
                " is at most {limit} for the {learner_name} learner; ",
                list_suitable_learners(|other| other.max_conditions >= self.max_conditions),
                " grows larger trees"
            )));
        }
        let mut excluded_names = self.ignore.iter().chain(self.iter_fold_columns());
        if let Some(name) = excluded_names.find(|name| self.is_constrained_column(name)) {
            let name = quote_text(name);
            return Err(Error::usage(format!(
                "column {name} is both constrained and not an input; remove one of the two"
            )));
        }
        match self.find_unsupported_option(select_algorithm(self).capabilities()) {
            Some(name) => Err(Error::usage(message!(
                option(name),
                " does not apply to ",
                describe_algorithm(self),
                "; remove one of them"
            ))),
            None => Ok(()),
        }
    }

    /// Whether the selected algorithm can fit a table that is not held in memory.
    #[doc(hidden)]
    pub fn supports_out_of_core(&self) -> bool {
        select_algorithm(self).as_out_of_core().is_some()
    }

    /// The field name of the first option that is set, but that is not among `capabilities`.
    pub(crate) fn find_unsupported_option(&self, capabilities: Capabilities) -> Option<&'static str> {
        self.given().into_iter().map(|(spec, _)| spec.name).find(|name| !capabilities.takes_option(name))
    }
}
