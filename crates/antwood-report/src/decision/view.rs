//! Selects a picture of an analysis, for a file of its own or for the report.

use antwood_core::{Error, Result, declare_choice};
use antwood_decide::Analysis;
use antwood_render::graphics::Picture;

use super::charts::{self, Drawing};
use super::diagram;
use super::format::{describe_recommendation, describe_weights, get_title};
use crate::document::{Block, Figure};

declare_choice! {
    /// A picture of an analysis.
    pub enum View {
        /// The tree, with the best policy marked.
        Tree = "tree",
        /// The cumulative risk profile of each first alternative.
        Risk = "risk",
        /// How much each variable changes the value.
        Tornado = "tornado",
        /// Each first alternative's value over each variable's range.
        Sensitivity = "sensitivity",
        /// The strategies by their criteria: the cost-effectiveness plane.
        Plane = "plane",
    }
}

/// The name of `view`, and its drawing.
fn draw_view(analysis: &Analysis, view: View) -> Result<(&'static str, Drawing)> {
    const RANGE_REQUIREMENT: &str = "a variable with a low and a high value";
    let (name, drawing, requirement) = match view {
        View::Tree => return Ok(("decision tree", diagram::draw_tree(analysis))),
        View::Risk => ("risk profile", charts::draw_risk_profiles(analysis), "fewer different totals"),
        View::Tornado => ("tornado chart", charts::draw_tornado(analysis), RANGE_REQUIREMENT),
        View::Sensitivity => ("sensitivity", charts::draw_sensitivity(analysis), RANGE_REQUIREMENT),
        View::Plane => (
            if analysis.find_cost_and_effect().is_some() { "cost-effectiveness plane" } else { "strategies" },
            charts::draw_strategy_plane(analysis),
            "a decision, two criteria, and up to 1,000 strategies",
        ),
    };
    let drawing =
        drawing.ok_or_else(|| Error::usage(format!("the {} picture needs {requirement}", view.word())))?;
    Ok((name, drawing))
}

/// The picture of `view`, with its title and notes. It is an error if `analysis` lacks the results for it.
pub fn picture(analysis: &Analysis, view: View) -> Result<Picture> {
    let (name, Drawing { canvas, notes }) = draw_view(analysis, view)?;
    let title = get_title(analysis);
    if view != View::Tree {
        return Ok(Picture::headed(&format!("{title} ({name})"), &canvas, &notes));
    }
    let summary = [describe_recommendation(analysis)].into_iter().chain(describe_weights(analysis));
    Ok(Picture::headed(title, &canvas, &summary.chain(notes).collect::<Vec<_>>()))
}

/// The chart of `view` in the report, which omits it if `analysis` lacks the results for it.
pub(super) fn build_chart(analysis: &Analysis, view: View) -> Block<'_> {
    Block::Chart(Box::new(move || {
        let (name, Drawing { canvas, notes }) = draw_view(analysis, view).ok()?;
        Some(Figure { picture: Picture::new(name, &canvas), caption: notes.join(" ") })
    }))
}
