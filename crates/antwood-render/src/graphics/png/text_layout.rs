//! Laying out a canvas's text for resvg.
//!
//! resvg drops characters, or panics, when one text element needs two fonts that shape it differently. So
//! each line is split into runs with one font and one direction, which are measured and then positioned.

use std::collections::HashMap;
use std::fmt::{Display, Write};

use antwood_core::text::format::quote_text;
use antwood_core::{Error, Result};
use resvg::usvg::{Group, Node, Options, Resolvers, Text, Tree};
use unicode_bidi::{BidiInfo, Level};
use unicode_segmentation::UnicodeSegmentation;

use super::font_set::{FALLBACK_FAMILY, FontSet, is_ignorable};
use crate::graphics::Canvas;
use crate::graphics::escape::{escape_markup, escape_unprintable};
use crate::graphics::shape::{Shape, TextLine};
use crate::graphics::svg::{format_svg_with, format_text_attributes};

/// A part of a line that has one font family and one direction.
struct TextRun<'a> {
    family: &'a str,
    text: String,
    is_right_to_left: bool,
    /// Blank text that follows `text` visually, outside its direction override.
    trailing_blanks: String,
}

/// The resvg tree for `canvas`. It is an error if any character would not be drawn.
pub fn build_render_tree(canvas: &Canvas, fonts: &FontSet) -> Result<Tree> {
    let (mut lines, mut family_cache) = (Vec::new(), HashMap::new());
    collect_text_lines(canvas.shapes(), &mut lines);
    let runs_by_line = lines
        .iter()
        .map(|line| split_into_runs(&escape_unprintable(&line.text), fonts, &mut family_cache))
        .collect::<Result<Vec<_>>>()?;
    let build_tree = |run_widths: &[f64]| {
        let resolvers = Resolvers { font: fonts, ..Resolvers::default() };
        let svg = format_svg_with_runs(canvas, &runs_by_line, run_widths);
        Tree::from_str(&svg, &Options::default(), &resolvers).map_err(create_render_error)
    };

    // The first pass puts all the runs of a line at its anchor, in order to measure them.
    let runs: Vec<&TextRun> = runs_by_line.iter().flatten().collect();
    let measuring_tree = build_tree(&vec![0.0; runs.len()])?;
    let mut run_widths = vec![None; runs.len()];
    visit_text_nodes(measuring_tree.root(), &mut |text| {
        // Glyph 0 is `.notdef`, which stands for a missing glyph.
        let has_all_glyphs =
            text.layouted().iter().flat_map(|span| &span.positioned_glyphs).all(|glyph| glyph.id.0 != 0);
        if let Ok(run_index) = text.id().parse::<usize>() {
            run_widths[run_index] = has_all_glyphs.then(|| f64::from(text.bounding_box().width()));
        }
    });
    let create_run_error = |run: &TextRun| {
        create_render_error(format_args!("this machine's fonts cannot render {}", quote_text(&run.text)))
    };
    let run_widths = run_widths
        .into_iter()
        .zip(runs)
        .map(|(width, run)| width.ok_or_else(|| create_run_error(run)))
        .collect::<Result<Vec<f64>>>()?;
    if runs_by_line.iter().all(|runs| runs.len() < 2) { Ok(measuring_tree) } else { build_tree(&run_widths) }
}

/// Appends the text in `shapes` to `lines`, in drawing order.
fn collect_text_lines<'a>(shapes: &'a [Shape], lines: &mut Vec<&'a TextLine>) {
    for shape in shapes {
        match shape {
            Shape::Text(line) => lines.push(line),
            Shape::Group { children, .. } => collect_text_lines(children, lines),
            _ => {}
        }
    }
}

fn visit_text_nodes(group: &Group, visit: &mut impl FnMut(&Text)) {
    for node in group.children() {
        match node {
            Node::Group(child) => visit_text_nodes(child, visit),
            Node::Text(text) => visit(text),
            Node::Path(_) | Node::Image(_) => {}
        }
    }
}

/// The SVG of `canvas` with one text element per run, whose `id` is the run's index in `run_widths`.
fn format_svg_with_runs(canvas: &Canvas, runs_by_line: &[Vec<TextRun>], run_widths: &[f64]) -> String {
    let (mut remaining_lines, mut run_index) = (runs_by_line.iter(), 0);
    format_svg_with("", canvas, |svg, line| {
        let runs = remaining_lines.next().expect("every line of the canvas was split into runs");
        let (attributes, anchor_fraction) = (format_text_attributes(line), line.align.to_fraction());
        let mut left = -anchor_fraction * run_widths[run_index..][..runs.len()].iter().sum::<f64>();
        for run in runs {
            let offset = left + anchor_fraction * run_widths[run_index];
            // The fallback family is wider than the families that the layout was measured for.
            let size_percent = if run.family == FALLBACK_FAMILY { 87 } else { 100 };
            let [family, text, blanks] = [run.family, &run.text, &run.trailing_blanks].map(escape_markup);
            let text = if run.is_right_to_left { format!("\u{202e}{text}\u{202c}") } else { text };
            write!(
                svg,
                "<text id=\"{run_index}\" transform=\"translate({offset})\" {attributes}>\
                 <tspan font-family=\"'{family}'\" font-size=\"{size_percent}%\">{text}{blanks}</tspan></text>"
            )?;
            (left, run_index) = (left + run_widths[run_index], run_index + 1);
        }
        Ok(())
    })
}

/// The runs of `text`, from left to right. `family_cache` memoizes [`FontSet::find_family`].
fn split_into_runs<'a>(
    text: &str,
    fonts: &'a FontSet,
    family_cache: &mut HashMap<String, Option<&'a str>>,
) -> Result<Vec<TextRun<'a>>> {
    let mut find_family =
        |text: &str| *family_cache.entry(text.to_owned()).or_insert_with(|| fonts.find_family(text));
    let (bidi, mut runs) = (BidiInfo::new(text, Some(Level::ltr())), Vec::<TextRun>::new());
    let Some(paragraph) = bidi.paragraphs.first() else { return Ok(runs) };
    let (levels, bidi_ranges) = bidi.visual_runs(paragraph, paragraph.range.clone());
    for range in bidi_ranges {
        let (is_right_to_left, mut font_spans) = (levels[range.start].is_rtl(), Vec::<(&str, String)>::new());
        // A word uses one font if possible, so that cursive scripts join.
        for word in text[range].split_word_bounds() {
            let segments =
                if find_family(word).is_some() { vec![word] } else { word.graphemes(true).collect() };
            for segment in segments {
                let family = find_family(segment).ok_or_else(|| create_missing_font_error(segment))?;
                match font_spans.last_mut() {
                    Some((last_family, span)) if *last_family == family || is_blank(segment) => {
                        span.push_str(segment);
                    }
                    _ => font_spans.push((family, segment.to_owned())),
                }
            }
        }
        if is_right_to_left {
            font_spans.reverse();
        }
        for (family, text) in font_spans {
            // A blank run has no bounding box to measure, so it is appended to the previous run.
            if !is_blank(&text) {
                runs.push(TextRun { family, text, is_right_to_left, trailing_blanks: String::new() });
            } else if let Some(previous) = runs.last_mut() {
                previous.trailing_blanks += &text;
            }
        }
    }
    Ok(runs)
}

fn is_blank(text: &str) -> bool {
    text.chars().all(|character| character.is_whitespace() || is_ignorable(character))
}

pub fn create_render_error(cause: impl Display) -> Error {
    Error::data(format!("cannot render a PNG: {cause}; save the picture as .svg"))
}

fn create_missing_font_error(grapheme: &str) -> Error {
    Error::data(format!(
        "no font on this machine has the character \"{grapheme}\"; install one that does, such as Noto Sans, \
         or save the picture as .svg"
    ))
}
