//! Drawing each view of a model.

mod edges;
mod figure;
mod nodes;
mod table_layout;
mod tables;
mod tags;
mod theme;
mod tree;

pub use figure::Figure;
pub use theme::Theme;

use super::View;
use super::description::legend::format_skill_note;
use crate::graphics::Direction;

/// Draws `view` of the theme's model. `direction` applies only to the tree diagram.
pub fn draw_figure(theme: &Theme, view: View, direction: Option<Direction>) -> Figure {
    let mut figure = match view {
        View::Tree => tree::draw_tree(theme, direction),
        View::Outline => tables::draw_outline(theme),
        View::Rules => tables::draw_rule_list(theme),
        View::Points => tables::draw_points_card(theme),
    };
    figure.legend.extend(format_skill_note(theme.model_view.model));
    figure
}
