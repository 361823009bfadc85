//! Text wrapping, tree layout, axes, escaping and size limits.

use antwood_render::document::Page;
use antwood_render::graphics::*;
use proptest::prelude::*;

/// The numbers in the attribute `name` of each element of `svg` that starts with `start_tag`.
fn parse_attributes(svg: &str, start_tag: &str, name: &str) -> Vec<Vec<f64>> {
    let parse_numbers = |element: &str| {
        let value = element.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap();
        value.split([' ', ',', '(', ')']).filter_map(|number| number.parse().ok()).collect()
    };
    svg.split(start_tag).skip(1).map(parse_numbers).collect()
}

fn render_svg(canvas: &Canvas) -> String {
    Picture::new("", canvas).to_svg()
}

fn extract_texts(svg: &str) -> Vec<&str> {
    svg.split("</text>").filter_map(|prefix| prefix.rsplit('>').next()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(0), ..ProptestConfig::with_cases(100) })]

    #[test]
    fn wrapping_keeps_every_character_within_max_width(text in "[a-cW_ 東é]{0,60}", max_width in 20.0..200.0) {
        let lines = Font::BODY.wrap_text(&text, max_width);
        prop_assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
        let is_within_width = |line: &String| Font::BODY.measure_width(line.trim_end()) <= max_width + 1e-9;
        prop_assert!(lines.iter().all(is_within_width), "{lines:?}");
    }

    #[test]
    fn nodes_do_not_overlap_or_overflow_the_canvas(
        nodes in prop::collection::vec((0..1000_usize, 5..150_u8, 5..60_u8), 1..40),
        is_top_down: bool,
    ) {
        let sizes: Vec<[f64; 2]> = nodes.iter().map(|&(_, width, height)| [width, height].map(f64::from)).collect();
        let create_node = |index: usize| TreeNode {
            tag: Tag::new("node", ""),
            ..TreeNode::new(NodeShape::Plain, Canvas::new(sizes[index][0], sizes[index][1]))
        };
        let mut diagram = TreeDiagram::new(create_node(0));
        for (index, (parent, ..)) in nodes.iter().enumerate().skip(1) {
            diagram.add_child(parent % index, Edge::new(Canvas::default()), create_node(index));
        }
        let canvas = diagram.draw(if is_top_down { Direction::TopDown } else { Direction::LeftToRight });
        let svg = render_svg(&canvas).replace("<g data-id=\"node\">", "");
        // A node's origin is the midpoint of the side at which its incoming edge ends.
        let to_top_left = |(origin, size): (&Vec<f64>, &[f64; 2])| match is_top_down {
            true => [origin[0] - size[0] / 2.0, origin[1]],
            false => [origin[0], origin[1] - size[1] / 2.0],
        };
        let origins = &parse_attributes(&svg, "<g", "transform")[1..];
        prop_assert_eq!(origins.len(), nodes.len());
        let corners: Vec<_> = origins.iter().zip(&sizes).map(to_top_left).collect();
        let get_end = |index: usize, axis: usize| corners[index][axis] + sizes[index][axis];
        for (index, corner) in corners.iter().enumerate() {
            prop_assert!(corner[0].min(corner[1]) > -0.1);
            prop_assert!(get_end(index, 0) < canvas.width + 0.1 && get_end(index, 1) < canvas.height + 0.1);
            for (other, other_corner) in corners[..index].iter().enumerate() {
                let is_disjoint =
                    |axis: usize| get_end(index, axis) < other_corner[axis] || get_end(other, axis) < corner[axis];
                prop_assert!(is_disjoint(0) || is_disjoint(1));
            }
        }
    }
}

#[test]
fn lines_break_at_word_boundaries_and_keep_operators_with_operands() {
    assert_eq!(Font::BODY.wrap_text("RelationshipSatisfaction", 120.0), ["Relationship", "Satisfaction"]);
    assert_eq!(
        Font::BODY.wrap_text("months_since_default ≤ 70 *", 145.0),
        ["months_since_default", "≤ 70 *"]
    );
}

#[test]
fn ticks_are_round_numbers_and_points_align_with_them() {
    let mut chart = Chart::new(Axis::new("x"), Axis::new_percent("y").with_included_values(&[0.0]));
    let points = vec![Point::new(0.1, 0.0), Point::new(f64::NAN, 0.5), Point::new(0.7, 0.7)];
    chart.series.push(Series::new("", Color::ACCENT, SeriesStyle::Points, points));
    let svg = render_svg(&chart.draw());
    assert!(
        ["0.1", "0.3", "0.7", "0%", "70%"].iter().all(|tick| extract_texts(&svg).contains(tick)),
        "{svg}"
    );
    assert_eq!(parse_attributes(&svg, "<circle", "cx").concat(), [0.0, chart.size.0]);
    assert_eq!(parse_attributes(&svg, "<circle", "cy").concat(), [chart.size.1, 0.0]);
}

#[test]
fn extreme_values_give_a_small_svg_with_finite_coordinates() {
    let extremes = [0.0, 1.0, 1.0_f64.next_up(), -1e308, 1e308, 5e-324, f64::INFINITY, f64::NAN];
    for (from, to) in extremes.into_iter().flat_map(|from| extremes.map(|to| (from, to))) {
        let bar_chart = BarChart::new(Axis::new(""), vec![Bar::from_range("a", from, to)]);
        let mut line_chart = Chart::new(Axis::new(""), Axis::new(""));
        let points = vec![Point::new(0.0, from), Point::new(1.0, to)];
        line_chart.series.push(Series::new("", Color::ACCENT, SeriesStyle::Line, points));
        for svg in [render_svg(&bar_chart.draw_bars()), render_svg(&line_chart.draw())] {
            assert!(svg.len() < 9000 && !svg.contains("NaN") && !svg.contains("inf"), "{from} {to}: {svg}");
        }
    }
}

#[test]
fn drawing_on_a_canvas_does_not_change_its_clones_or_parents() {
    let mut child = Canvas::from_paragraph("first", Font::BODY, 100.0, Align::Start);
    let (clone, parent) = (child.clone(), child.with_padding(1.0, 1.0));
    child.draw_text((0.0, 0.0), "second", Font::BODY, Align::Start);
    assert_eq!(
        [child, clone, parent].map(|canvas| render_svg(&canvas).contains("second")),
        [true, false, false]
    );
}

#[test]
fn pictures_are_send_and_sync() {
    fn assert_send_sync<T: Send + Sync>() {}
    assert_send_sync::<Picture>();
}

#[test]
fn markup_in_text_is_escaped() {
    let name = "</script><!--\"><b onclick=x>&amp;\0\u{ffff}";
    let label = Canvas::from_paragraph(name, Font::BODY, 900.0, Align::Start).with_tag(&Tag::new(name, name));
    let (picture, mut page) = (Picture::headed(name, &label, &[name.to_owned()]), Page::new(name));
    page.heading(name).paragraph(name).table(&[name], &[vec![name.to_owned()]], 0..0).figure(&picture, name);
    page.data(name, &name).script("const end = '</script><!--';");
    let html = page.to_html();
    assert!(!html.contains("<b ") && !html.contains("<!--") && !html.contains('\0'), "{html}");
    assert!(html.matches("</script").count() == 2 && !picture.to_svg().contains('\u{ffff}'), "{html}");
}

#[cfg(feature = "png")]
#[test]
fn oversized_png_is_rejected() {
    for (width, height) in [(100.0, 40_000.0), (9000.0, 9000.0)] {
        let message = Picture::new("", &Canvas::new(width, height)).to_png().unwrap_err().to_string();
        assert!(message.contains("too large") && message.contains(".svg"), "{message}");
    }
}
