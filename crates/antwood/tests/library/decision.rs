//! Decision analysis: reports, and the use of a fitted classifier as a test.

use antwood::decision::{self, Analysis, DecideOptions, Problem, View};
use antwood::{Column, Control, EvaluateOptions, Table};

const VIEWS: [View; 5] = [View::Tree, View::Risk, View::Tornado, View::Sensitivity, View::Plane];

fn analyse_problem(problem: antwood::Result<Problem>) -> Analysis {
    problem.unwrap().analyse(&DecideOptions { draws: Some(100), ..DecideOptions::default() }).unwrap()
}

fn analyse_example(name: &str) -> Analysis {
    analyse_problem(Problem::load(format!(
        "{}/../../examples/decisions/{name}.toml",
        env!("CARGO_MANIFEST_DIR")
    )))
}

#[test]
fn text_report_shows_cumulative_path_values() {
    let text = decision::to_text(&analyse_example("goferbroke"));
    let expected_tree = "\
□ plan: 123
├─ ✓ survey first [-30] → ○ survey: 123
│  ├─ favourable [30%] → □ land: 270
│  │  ├─ ✓ drill [-100] → ○ ground: 270
│  │  │  ├─ oil [50%, +800] → 670
│  │  │  └─ dry [50%] → -130
│  │  └─ sell [+90] → 60
│  └─ unfavourable [70%] → □ land: 60
│     ├─ drill [-100] → ○ ground: -15.71
";
    let expected_policy =
        ["1. plan: survey first (intermediate)", "   2. if survey is unfavourable, land: sell (final)"];
    for expected_fragment in [
        expected_tree,
        expected_policy[0],
        expected_policy[1],
        "Best: survey first. Its expected value is 123.",
    ] {
        assert!(text.contains(expected_fragment), "{text}");
    }
}

#[test]
fn each_view_shows_its_values_or_reports_the_missing_input() {
    let (migraine, solomon) = (analyse_example("migraine"), analyse_example("solomon"));
    let html = decision::to_html(&migraine);
    for (view, expected_fragment) in
        VIEWS.into_iter().zip(["-1,213.36", "or less", "92.15", "0.4849", "ICER 29,363.02"])
    {
        assert!(
            decision::picture(&migraine, view).unwrap().to_svg().contains(expected_fragment),
            "{expected_fragment}"
        );
    }
    assert_eq!(html.matches("<svg").count(), VIEWS.len());
    assert!(decision::picture(&solomon, View::Tornado).unwrap_err().to_string().contains("a low and a high"));
}

#[test]
fn text_tornado_shows_both_endpoints_on_the_same_side_of_the_base_value() {
    let toml = "variables.x = { value = 0, low = -48, high = 4 }
        variables.y = { value = 0, low = -2, high = 5 }
        variables.z = { value = 0, low = -4, high = 4 }
        decision.d.a = 'abs(x) + abs(y) + abs(z)'";
    let text = decision::to_text(&analyse_problem(Problem::parse(toml)));
    for expected_bar in ["│████░░░░", "│░░███", "│█░█░"] {
        assert!(text.contains(expected_bar), "{text}");
    }
}

#[test]
fn report_lists_overridden_variable_values() {
    let problem =
        Problem::parse("variables = { fee = 1, share = 0.5 }\ndecision.d.a = 'fee * share'").unwrap();
    let set = vec![decision::Setting { variable: "fee".to_owned(), value: 12_345.67 }];
    let text = decision::to_text(&problem.analyse(&DecideOptions { set, ..Default::default() }).unwrap());
    assert!(text.ends_with("fee        12,345.67\nshare            0.5\n"), "{text}");
}

#[test]
fn text_report_lists_only_the_chance_nodes_with_the_highest_evpi() {
    let format_bet = |stake: usize| {
        format!(
            "decision.d.a{stake} = 'c{stake}'
             chance.c{stake} = {{ win = {{ p = 0.5, payoff = {stake} }}, lose = {{ p = 0.5, payoff = -{stake} }} }}\n"
        )
    };
    let text =
        decision::to_text(&analyse_problem(Problem::parse(&(1..=30).map(format_bet).collect::<String>())));
    assert!(text.contains("c11 (EVPI)") && !text.contains("c10 (EVPI)"), "{text}");
    assert!(text.contains("10 other chances are each worth up to 5 alone."), "{text}");
}

#[test]
fn names_are_escaped_in_text_and_html() {
    let toml = r#"
        title = "NAME"
        criteria = { "NAME1" = "max", "NAME2" = "min" }
        variables.x = { distribution = "uniform(0, 4)" }
        chance."NAME3" = { "NAME4" = { p = 0.5, "NAME1" = "x" }, b = { p = 0.5, "NAME2" = 1 } }
        test."NAME5" = { of = "NAME3", given = { "NAME4" = { "NAME6" = 1 }, b = { "NAME6" = 1 } } }
        decision."NAME7" = { "NAME8" = { observe = "NAME5", then = "NAME3" }, b = "NAME9" }
        terminal."NAME9" = 0"#
        .replace("NAME", r"<img>\u001b[2J");
    let analysis = analyse_problem(Problem::parse(&toml));
    let mut dialog = Problem::parse(&toml).unwrap().dialog(&DecideOptions::default()).unwrap();
    let mut text = decision::to_text(&analysis);
    for _ in 0..3 {
        dialog.answer("1").unwrap();
        text += &decision::situation_text(&dialog.situation());
    }
    assert!(text.contains("<img>") && !text.contains('\u{1b}'));
    for markup in [decision::to_html(&analysis), decision::to_html_fragment(&analysis)] {
        assert!(markup.contains("&lt;img&gt;") && !markup.contains("<img>") && !markup.contains('\u{1b}'));
    }
}

#[test]
fn classifier_information_value_uses_the_cross_validated_confusion_matrix() {
    // Class `bad` has 16 of the 20 applicants with arrears, and 4 of the other 80.
    let arrears = (0..100).map(|row| f64::from(row < 20));
    let classes = (0..100).map(|row| if (4..24).contains(&row) { "bad" } else { "good" });
    let table =
        Table::new(vec![Column::numbers("arrears", arrears), Column::categories("loan", classes)]).unwrap();
    let (options, evaluate_options) = (crate::parse_options("learner=cart"), EvaluateOptions::default());
    let evaluation =
        antwood::evaluate(&table, "loan", &options, &evaluate_options, Control::default()).unwrap();
    let toml = "chance.loan = { good = { p = 0.9, payoff = 100 }, bad = { p = 0.1, payoff = -500 } }
        test.model.of = 'loan'
        decision.plan = { score = { payoff = -2, observe = 'model', then = 'offer' }, skip = 'offer' }
        decision.offer = { lend = 'loan', refuse = 0 }";
    let analysis = analyse_problem(Problem::parse_with(toml, &[("model", decision::confusion(&evaluation))]));
    let value_with_model = 0.9 * (76.0 / 80.0) * 100.0 - 0.1 * (4.0 / 20.0) * 500.0;
    assert!((analysis.value - (value_with_model - 2.0)).abs() < 1e-9, "{}", analysis.value);
    assert!((analysis.information.unwrap().sample[0].worth - (value_with_model - 40.0)).abs() < 1e-9);
}
