//! SVG and HTML output. The Python tests cover its behaviour in a browser.

use crate::*;

fn render_svg(model: &Model, view: View) -> String {
    render_view(model, view).to_picture().to_svg()
}

#[test]
fn every_node_is_drawn_for_every_learner() {
    let table = generate_mixed_table(1, 120, false);
    for learner in iter_all_learners().filter(|&learner| learner != "learner=adtree") {
        let model = fit_model(&table, learner);
        let (tree_svg, rules_svg) = (render_svg(&model, View::Tree), render_svg(&model, View::Rules));
        let outline_svg = render_svg(&model, View::Outline);
        for (index, node) in model.nodes().iter().enumerate() {
            let id_attribute = format!("data-id=\"node-{index}\"");
            assert_eq!(outline_svg.matches(&id_attribute).count(), 1, "{learner}: {index}");
            // The ID appears once for the node, and once for its incoming branch.
            assert!(tree_svg.matches(&id_attribute).count() > usize::from(index > 0), "{learner}: {index}");
            assert!(!node.splits.is_empty() || rules_svg.contains(&id_attribute), "{learner}: {index}");
        }
    }
}

#[test]
fn ramp_endpoints_are_labeled_and_fuzzy_leaves_are_marked() {
    let mut file = handmade_models::build_regression_tree_file();
    file["provenance"]["counts_by_path"] = false.into();
    let model = handmade_models::load_model(&file);
    let (svg, [Test::Is(term), _]) = (render_svg(&model, View::Tree), &list_predicates(&model)[..]) else {
        panic!("{}", to_text(&model))
    };
    let ramp = term.rises.or(term.falls).unwrap();
    for endpoint in [ramp.from, ramp.to] {
        assert!(svg.matches(&format!(">{endpoint}</text>")).count() >= 2, "{svg}");
    }
    assert!(svg.matches(">if wholly here<").count() == 3 && svg.contains("A dashed leaf"), "{svg}");
}

#[test]
fn model_without_conditions_supports_every_view() {
    let model = fit_model(
        &build_table([build_numeric_column("x", &[1.0, 1.0, 1.0]), build_class_target("aab")]),
        "learner=cart",
    );
    for view in [View::Tree, View::Outline, View::Rules, View::Points] {
        let renderer = render_view(&model, view);
        for output in
            [renderer.to_text(), renderer.to_picture().to_svg(), renderer.to_page().unwrap().to_html()]
        {
            assert!(output.contains("3 rows"), "{output}");
        }
    }
}

#[test]
fn large_tree_defaults_to_an_outline_that_fits_a4() {
    let table = build_table([
        Column::numbers("x", (0..250).map(f64::from)),
        build_binary_target(250, |row| row / 10 % 2 == 0),
    ]);
    let render_default_svg =
        |model: &Model| show(model, &ShowOptions::default()).unwrap().to_picture().to_svg();
    let (small_model, large_model) = (
        fit_model(&table, "learner=cart max_conditions=3"),
        fit_model(&table, "learner=cart max_conditions=24"),
    );
    assert_eq!(large_model.conditions(), 24);
    assert_eq!(render_default_svg(&small_model), render_svg(&small_model, View::Tree));
    let svg = render_default_svg(&large_model);
    assert_eq!(svg, render_svg(&large_model, View::Outline));
    let dimensions: Vec<f64> =
        svg.split('"').skip(3).step_by(2).take(2).map(|length| length.parse().unwrap()).collect();
    // The image fits A4 at a scale of 0.72, at which 13-pixel text is at least 7 points.
    assert!(dimensions[0] * 0.72 < 718.0 && dimensions[1] * 0.72 < 1047.0, "{dimensions:?}");
}

#[test]
fn html_contains_no_training_values() {
    let private_column = Column::numbers("x", (0..40).map(|row| f64::from(row) + 0.987_654));
    let model = fit_model(&build_table([private_column, build_binary_target(40, |row| row > 20)]), "");
    let html = show(&model, &ShowOptions::default()).unwrap().to_page().unwrap().to_html();
    assert!(model.conditions() > 0 && !html.contains("987654"));
}
