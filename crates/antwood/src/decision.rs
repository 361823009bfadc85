//! Decision analysis: solves a tree of decision and chance nodes that is written in TOML.
//!
//! ```
//! use antwood::decision::{self, DecideOptions, Problem};
//!
//! let problem = Problem::parse(
//!     r#"
//!     [decision.land]
//!     drill = { payoff = -100, then = "ground" }
//!     sell = 90
//!
//!     [chance.ground]
//!     oil = { p = 0.25, payoff = 800 }
//!     dry = { p = "rest" }
//!     "#,
//! )?;
//! let analysis = problem.analyse(&DecideOptions::default())?;
//! assert_eq!((analysis.value, &*analysis.policy[0].choice.alternative), (100.0, "drill"));
//! assert!(decision::to_text(&analysis).contains("land: drill (final)"));
//!
//! let mut dialog = problem.dialog(&DecideOptions::default())?;
//! dialog.answer("sell")?;
//! assert_eq!(dialog.situation().history[0].given_up, 10.0);
//! # Ok::<(), antwood::Error>(())
//! ```

pub use antwood_decide::{
    Analysis, Confusion, DecideOptions, Dialog, Problem, Rule, Setting, Situation, Span,
};
#[doc(hidden)]
pub use antwood_report::decision::to_html_fragment;
pub use antwood_report::decision::{View, picture, save, situation_text, to_html, to_text};

use crate::Evaluation;

/// The types of the fields of an [`Analysis`] and a [`Situation`].
pub mod parts {
    pub use antwood_decide::{
        Advice, Alternative, Answer, Belief, Chance, Choice, Criterion, Goal, Information, Line, NodeKind,
        Observation, Offer, Probability, Reversal, RiskProfile, Simulated, Simulation, Standing, Strategy,
        Sweep, Switch, TestResult, TreeNode, Worth,
    };
}

/// A classifier's cross-validated confusion matrix, for [`Problem::load_with`].
pub fn confusion(evaluation: &Evaluation) -> Confusion {
    Confusion { classes: evaluation.classes.clone(), confusion: evaluation.confusion.clone() }
}
