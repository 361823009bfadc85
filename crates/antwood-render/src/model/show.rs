//! The entry point, which selects a view of a model and an output format.

use std::path::Path;

use antwood_core::diagnostics::option;
use antwood_core::text::format::quote_text;
use antwood_core::text::matching::Matcher;
use antwood_core::{Error, Matching, Model, Result, declare_options, message};

use super::View;
use super::description::model_view::ModelView;
use super::page::build_page;
use super::pictures::{Theme, draw_figure};
use super::text::points_card::{PointsCard, format_points_card};
use super::text::rules::format_rule_list;
use super::text::tree::format_outline;
use crate::document::{OutputFormat, Page};
use crate::graphics::{Direction, Picture};

/// At this scale factor, a picture's labels are 5 points high when printed.
const MIN_PRINT_SCALE: f64 = 0.555;

declare_options! {
    /// The options of [`show`].
    pub struct ShowOptions {
        /// The tree, its outline, a list of rules, or an alternating tree's points card [default: tree, or
        /// outline in a picture too large to print]
        view: Option<View> as "VIEW",
        /// The orientation of a tree diagram [default: down if that fits a page]
        direction: Option<Direction> as "WAY",
        /// The class, out of two, whose risk is shown [default: as in the fit]
        positive: Option<String> as "CLASS",
    }
}

/// Renders one view of a model as text, as a picture or as a page.
#[derive(Clone, Copy, Debug)]
pub struct Shown<'a> {
    model: &'a Model,
    view: Option<View>,
    direction: Option<Direction>,
    positive_class: Option<usize>,
}

/// A renderer for the view of `model` that `options` select. It is an error if the model has no such view.
pub fn show<'a>(model: &'a Model, options: &ShowOptions) -> Result<Shown<'a>> {
    let (view, direction) = (options.view.or(options.direction.and(Some(View::Tree))), options.direction);
    if view != Some(View::Tree) && direction.is_some() {
        return Err(Error::usage(message!(
            option("direction"),
            " is only for the tree view; omit it or ",
            option("view")
        )));
    }
    if view == Some(View::Points) && !PointsCard::is_applicable(&ModelView::new(model)) {
        return Err(Error::usage(message!(
            "only an alternating tree has a points card; use ",
            option("view").with_value(View::Rules.word()),
            " instead"
        )));
    }
    let chosen_class = options.positive.as_ref().map(|name| find_binary_class(model, name)).transpose()?;
    Ok(Shown { model, view, direction, positive_class: chosen_class.or_else(|| model.find_positive_class()) })
}

/// The index of the class that the option `positive` refers to as `class_name`.
fn find_binary_class(model: &Model, class_name: &str) -> Result<usize> {
    let classes = &model.target().classes;
    let [first, second] = &classes[..] else {
        return Err(Error::usage(message!(
            option("positive"),
            " is only for a model of two classes; omit it"
        )));
    };
    Matcher::new(classes, Matching::Exact).find(class_name).ok_or_else(|| {
        let [name, first, second] = [class_name, first, second].map(quote_text);
        Error::usage(message!(option("positive"), " takes {first} or {second}, not {name}"))
    })
}

/// Draws the tree diagram of `model`, in the default direction.
pub fn draw_tree_picture(model: &Model) -> Picture {
    Shown { model, view: Some(View::Tree), direction: None, positive_class: model.find_positive_class() }
        .to_picture()
}

impl<'a> Shown<'a> {
    fn build_model_view(&self) -> ModelView<'a> {
        ModelView::with_positive_class(self.model, self.positive_class)
    }

    /// The view as plain text.
    pub fn to_text(&self) -> String {
        let model_view = &self.build_model_view();
        match self.view {
            None | Some(View::Tree | View::Outline) => format_outline(model_view),
            Some(View::Rules) => format_rule_list(model_view),
            Some(View::Points) => format_points_card(model_view),
        }
    }

    /// The view as a picture with a title and a legend.
    pub fn to_picture(&self) -> Picture {
        let theme = Theme::new(self.build_model_view());
        let draw_picture = |view| draw_figure(&theme, view, self.direction).to_picture(&theme);
        if let Some(view) = self.view {
            return draw_picture(view);
        }
        let tree = draw_picture(View::Tree);
        if tree.compute_print_scale() >= MIN_PRINT_SCALE {
            return tree;
        }
        let outline = draw_picture(View::Outline);
        if outline.compute_print_scale() > tree.compute_print_scale() { outline } else { tree }
    }

    /// A page that opens on this view, has tabs for the others, and has a form that predicts one row.
    pub fn to_page(&self) -> Result<Page> {
        build_page(self.build_model_view(), self.view.unwrap_or(View::Tree), self.direction)
    }

    /// Writes the picture or the page, as the extension of `path` selects: `.svg`, `.png` or `.html`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        match OutputFormat::from_path(path.as_ref())? {
            OutputFormat::Html => self.to_page()?.save(path),
            OutputFormat::Svg | OutputFormat::Png => self.to_picture().save(path),
        }
    }
}
