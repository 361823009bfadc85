//! Expected values from the literature, or derived analytically.

use super::*;

#[test]
fn examples_match_their_reference_values_and_policies() {
    let expected: [(f64, &[&str]); 4] = [
        (1.0, &["call for the sword", "first woman/give to the first", "second woman/give to the second"]),
        (22.5, &["test first", "none/walk away", "open/drill", "closed/drill"]),
        (123.0, &["survey first", "favourable/drill", "unfavourable/sell"]),
        (1477.0, &["test first", "positive/dig", "negative/sell"]),
    ];
    for (name, (value, choices)) in EXAMPLES.into_iter().zip(expected) {
        let analysis = run_analysis(&read_example(name), "");
        assert_near(analysis.value, value, 1e-9);
        assert_eq!(format_policy(&analysis), choices);
        assert!(
            analysis.policy.iter().all(|advice| advice.choice.intermediate == advice.choice.when.is_empty())
        );
        assert_eq!(analysis.notes, [""; 0]);
    }
}

#[test]
fn solomon_has_four_alternatives_and_two_criteria() {
    let alternatives = run_analysis(&read_example("solomon"), "").alternatives;
    let actual: Vec<_> = alternatives
        .iter()
        .map(|alternative| (alternative.value, &*alternative.totals, alternative.intermediate))
        .collect();
    let (halves, zeros, ones): (&[f64], &[f64], &[f64]) = (&[0.5; 2], &[0.0; 2], &[1.0; 2]);
    assert_eq!(actual, [(0.5, halves, false), (0.5, halves, false), (0.0, zeros, false), (1.0, ones, true)]);
}

#[test]
fn evsi_and_evpi_match_their_reference_values() {
    for (name, baseline, evsi, evpi) in [
        ("oil-wildcatter", 20.0, 12.5, 35.0),
        ("goferbroke", 100.0, 53.0, 142.5),
        ("shale-gas", 1450.0, 133.0, 330.0),
        ("solomon", 0.5, 0.5, 0.5),
    ] {
        assert_information(&read_example(name), [baseline, evsi, evpi]);
    }
}

/// Checks the value without information, the first EVSI and the first EVPI.
#[track_caller]
fn assert_information(file: &str, [baseline, evsi, evpi]: [f64; 3]) {
    let information = run_analysis(file, "").information.unwrap();
    assert_near(information.without_tests, baseline, 1e-9);
    assert_near(information.sample[0].worth, evsi, 1e-9);
    assert_near(information.perfect[0].worth, evpi, 1e-9);
}

#[test]
fn mandatory_test_has_an_evsi() {
    let file = read_example("goferbroke").replace("\"no survey\"    = \"land\"", "");
    assert_information(&file, [70.0, 53.0, 142.5]);
}

#[test]
fn baseline_of_a_mandatory_test_ignores_its_result() {
    let format_file = |then: &str, other_alternatives: &str| {
        format!(
            "decision.plan = {{ develop = {{ payoff = -30, observe = 'trial', then = {then} }}{other_alternatives} }}
             decision.launch = {{ go = {{ payoff = -100, then = 'drug' }}, stop = 0 }}
             chance.drug = {{ works = {{ p = 0.25, payoff = 800 }}, fails = 'rest' }}
             test.trial = {{ of = 'drug', given.works = {{ pos = 0.9, neg = 0.1 }}, given.fails = {{ pos = 0.2, neg = 0.8 }} }}"
        )
    };
    for then in ["'launch'", "{ pos = 'launch', neg = 'launch' }"] {
        assert_information(&format_file(then, ""), [70.0, 42.5, 75.0]);
        // A negative result at the start also saves the 30: after 62.5% of trials, and for 75% of drugs.
        assert_information(&format_file(then, ", abandon = 0"), [70.0, 42.5 + 18.75, 75.0 + 22.5]);
    }
    // Here no launch is allowed without a positive trial, even of a drug that is known to work.
    let gated = "{ pos = 'launch', neg = 0 }";
    assert_information(&format_file(gated, ", abandon = 0"), [0.0, 0.375 * 350.0, 0.25 * 600.0]);
    let analysis = run_analysis(&format_file(gated, ""), "");
    assert!(analysis.information.is_none() && analysis.notes[0].contains("what follows \"trial\""));
}

#[test]
fn baseline_excludes_purchasable_perfect_information() {
    let add_alternative = |branch: &str| {
        read_example("goferbroke").replace("[decision.plan]", &format!("[decision.plan]\ncore = {branch}"))
    };
    for then in ["'land'", "{ oil = 'land', dry = 'land' }", "{ oil = 'land', dry = 90 }"] {
        let file = add_alternative(&format!("{{ payoff = -30, observe = 'ground', then = {then} }}"));
        assert_near(run_analysis(&file, "").value, 212.5, 1e-9);
        assert_information(&file, [100.0, 53.0, 142.5]);
    }
    // Here the chance takes effect at the `observe`, which is therefore not an information node.
    let file = add_alternative("{ observe = 'ground', then = { oil = 800, dry = -100 } }");
    assert_near(run_analysis(&file, "").information.unwrap().without_tests, 125.0, 1e-9);
}

#[test]
fn retest_must_be_declared_as_a_separate_test() {
    let file = read_example("goferbroke").replace("\"survey\", then = \"land\"", "'survey', then = 'again'");
    let second_test = file[file.find("[test.survey]").unwrap()..].replace("survey", "second");
    let file = file
        + "[decision.again]\nenough = 'land'\nretest = { payoff = -1, observe = 'survey', then = 'land' }\n";
    let message = expect_error(&file, "");
    assert!(
        message.starts_with(&format!("line {}: \"survey\" is already", file.lines().count())),
        "{message}"
    );
    // Only an unfavourable survey is worth repeating: 0.18 of all cases then drill for 500/3, and 0.52 sell.
    let file = file.replace("-1, observe = 'survey'", "-1, observe = 'second'") + &second_test;
    assert_near(
        run_analysis(&file, "").value,
        -30.0 + 0.3 * 300.0 + (0.18 * 500.0 / 3.0 + 0.52 * 90.0 - 0.7),
        1e-9,
    );
}

#[test]
fn posterior_formulas_evaluate_to_the_posteriors() {
    let results = &run_analysis(&read_example("goferbroke"), "").tests[0].results;
    for (result, expected) in results.iter().zip([0.5, 1.0 / 7.0]) {
        let Probability { value, formula } = &result.posterior[0];
        assert_near(*value, expected, 1e-12);
        let formula = formula.as_ref().unwrap();
        let file = format!("variables.p_oil = 0.25\ndecision.d.a = \"{formula}\"");
        assert!(formula.contains("p_oil"));
        assert_near(run_analysis(&file, "").value, expected, 1e-12);
    }
}

#[test]
fn migraine_matches_its_reference_icers() {
    let find_strategies = |options| run_analysis(&read_example("migraine"), options).strategies;
    for (strategy, (cost, utility)) in
        find_strategies("").iter().zip([(4.714972, 0.201276), (22.058057, 0.416861)])
    {
        assert_near(strategy.totals[0], cost, 1e-6);
        assert_near(strategy.totals[1] * 365.0, utility, 1e-6);
    }
    for (options, icer) in
        [("", 29_363.02), ("set=p_sumatriptan=0.647", 19_618.76), ("set=p_sumatriptan=0.47", 58_457.68)]
    {
        assert_near(find_strategies(options)[1].icer.unwrap(), icer, 0.005);
    }
}

#[test]
fn icers_skip_dominated_strategies() {
    let file = "criteria = { years = 'max', cost = 'min' }
        [decision.care]
        none = 0
        weak = { cost = 100, years = 1 }
        poor = { cost = 150, years = 0.5 }
        good = { cost = 200, years = 4 }
        twin = { cost = 200, years = 4 }
        best = { cost = 500, years = 5 }";
    let actual: Vec<_> =
        run_analysis(file, "").strategies.iter().map(|strategy| (strategy.standing, strategy.icer)).collect();
    let mark_efficient = |icer| (Standing::Efficient, icer);
    let dominated = [(Standing::ExtendedlyDominated, None), (Standing::Dominated, None)];
    let efficient = [50.0, 50.0, 300.0].map(Some).map(mark_efficient);
    assert_eq!(actual, [&[mark_efficient(None)], &dominated[..], &efficient].concat());
}

#[test]
fn sensitivity_finds_exact_switching_points() {
    let find_switches = |file: &str, options, variable: &str| {
        let sweeps = run_analysis(file, options).sensitivity;
        let sweep = sweeps.into_iter().find(|sweep| sweep.variable == variable).unwrap();
        sweep.switches.into_iter().map(|switch| (switch.at, switch.above)).collect::<Vec<_>>()
    };
    // Selling gives 90, surveying 404 p + 22, and drilling 800 p - 100.
    let actual = find_switches(&read_example("goferbroke"), "vary=p_oil=0:1", "p_oil");
    assert_eq!(actual, [(0.1683168317, "survey first".into()), (0.3080808081, "no survey".into())]);
    assert_eq!(
        find_switches(&read_example("oil-wildcatter"), "", "test_cost"),
        [(12.5, "do not test".into())]
    );
    assert_near(find_switches(&read_example("migraine"), "", "willingness_to_pay")[0].0, 29_363.02, 0.005);
    // Both changes fall inside one step of the scan.
    let file = "variables.x = 0\ndecision.d = { a = 0, b = 'x - 3', c = '2 * x - 6.5' }";
    assert_eq!(find_switches(file, "vary=x=-1000:1000", "x"), [(3.0, "b".into()), (3.5, "c".into())]);
    let file = "variables.x = 0\ndecision.d = { a = 3, b = 'x ^ 2' }";
    assert_eq!(
        find_switches(file, "vary=x=-2:2", "x"),
        [(-1.732050808, "a".into()), (1.732050808, "b".into())]
    );
}

#[test]
fn tornado_is_sorted_by_swing() {
    let sweeps = run_analysis(&read_example("goferbroke"), "").sensitivity;
    for (sweep, (name, low, high)) in
        sweeps.iter().zip([("p_oil", 90.0, 220.0), ("survey_cost", 143.0, 100.0)])
    {
        assert_eq!(sweep.variable, name);
        assert_near(sweep.value_at_low, low, 1e-9);
        assert_near(sweep.value_at_high, high, 1e-9);
    }
}

#[test]
fn utility_is_stable_at_extreme_risk_tolerances() {
    let file = "chance.coin = { heads = { p = 0.5, payoff = 1e6 }, tails = { p = 0.5, payoff = -1e6 } }";
    let compute_value = |tolerance: f64| run_analysis(file, &format!("risk_tolerance={tolerance}")).value;
    assert_near(compute_value(1.0), -1e6 + 2_f64.ln(), 1e-6);
    assert_near(compute_value(-1.0), 1e6 - 2_f64.ln(), 1e-6);
    assert_near(compute_value(1e15), -1e12 / 2e15, 1e-8);
}

#[test]
fn cost_only_problem_is_minimised_and_reported_as_a_cost() {
    let file = "criteria.cost = 'min'
        decision.d = { insure = 30, risk = 'fire' }
        chance.fire = { yes = { p = 0.1, cost = 200 }, no = 'the rest' }";
    let analysis = run_analysis(file, "");
    assert_eq!(
        (analysis.value, analysis.goal, format_policy(&analysis)),
        (20.0, Goal::Min, vec!["risk".into()])
    );
    assert_near(analysis.information.unwrap().perfect[0].worth, 17.0, 1e-9);
    assert_eq!(
        [run_analysis(file, "rule=maximin").value, run_analysis(file, "rule=maximax").value],
        [30.0, 0.0]
    );
}

#[test]
fn rounding_neither_breaks_a_tie_nor_makes_an_outcome_possible() {
    let file = "decision.d = { a = 0, b = { payoff = '0.1 + 0.2', then = 'fee' } }\nterminal.fee = -0.3";
    let analysis = run_analysis(file, "");
    assert_eq!((analysis.alternatives[1].value, &analysis.policy[0].ties[..]), (0.0, &["b".to_owned()][..]));
    let file = "chance.c = { a = 0.7, b = 0.2, c = 0.1, ruin = { p = 'rest', payoff = -9 } }";
    assert_eq!(run_analysis(file, "rule=maximin").value, 0.0);
}

#[test]
fn draws_follow_their_distributions() {
    let moments = [
        ("normal(10, 2)", 10.0, 2.0),
        ("lognormal(10, 2)", 10.0, 2.0),
        ("gamma(4, 3)", 12.0, 6.0),
        ("beta(2, 6)", 0.25, (12.0_f64 / 576.0).sqrt()),
        ("uniform(0, 12)", 6.0, 12_f64.sqrt()),
        ("triangular(0, 3, 12)", 5.0, 6.5_f64.sqrt()),
        ("pert(0, 3, 12)", 4.0, (32.0_f64 / 7.0).sqrt()),
    ];
    for (distribution, mean, sd) in moments {
        let analysis =
            run_analysis(&format!("variables.x = '{distribution}'\ndecision.d.a = 'x'"), "draws=4000");
        let simulated = &analysis.simulation.unwrap().alternatives[0];
        assert_near(analysis.value, mean, 1e-12);
        assert_near(simulated.mean, mean, 0.06 * sd);
        assert_near(simulated.sd, sd, 0.06 * sd);
        let format_file = |z_score: f64| {
            format!(
                "variables.x = {{ value = {}, distribution = '{distribution}' }}\ndecision.d.a = 'x'",
                mean + z_score * sd
            )
        };
        let has_warning = |z_score| has_note(&run_analysis(&format_file(z_score), ""), "may disagree");
        assert_eq!([0.499, 0.501, -0.501].map(has_warning), [false, true, true], "{distribution}");
        assert!(expect_error(&format_file(2.01), "").contains("correct one of them"), "{distribution}");
    }
}

#[test]
fn simulation_is_seeded_and_keeps_the_policy_fixed() {
    let file =
        "variables.x = 'uniform(0, 1)'\n[decision]\nd = { wait = 'e', stop = 0.4 }\ne = { a = 'x', b = 0.4 }";
    let run_simulation = |options| run_analysis(file, options).simulation.unwrap();
    let simulation = run_simulation("draws=4000");
    assert_near(simulation.alternatives[0].mean, 0.5, 0.02);
    assert_near(simulation.alternatives[0].high, 0.975, 0.01);
    assert_near(simulation.alternatives[0].best, 0.6, 0.03);
    assert_near(simulation.policy_holds, 0.6, 0.03);
    assert_near(simulation.regret, 0.08, 0.01);
    assert_eq!(simulation, run_simulation("draws=4000"));
    assert_ne!(simulation.alternatives, run_simulation("draws=4000 seed=1").alternatives);
    assert_eq!(run_analysis(file, "draws=10 set=x=1").simulation, None);
}

#[test]
fn confusion_matrix_gives_the_likelihoods() {
    let file = read_example("goferbroke");
    let file = &file[..file.find("given.oil").unwrap()];
    let compute_value = |classes: [&str; 2], dry_counts: [f64; 2]| {
        let confusion = Confusion {
            classes: classes.map(String::from).into(),
            confusion: vec![dry_counts.into(), vec![4.0, 6.0]],
        };
        Problem::parse_with(file, &[("survey", confusion)])
            .and_then(|problem| problem.value(&parse_options("")))
    };
    assert_near(compute_value(["Dry", "Oil"], [80.0, 20.0]).unwrap(), 123.0, 1e-9);
    assert!(
        compute_value(["dry", "gas"], [80.0, 20.0])
            .unwrap_err()
            .to_string()
            .contains("classes: \"dry\", \"gas\"")
    );
    assert!(
        compute_value(["dry", "oil"], [0.0, 0.0]).unwrap_err().to_string().contains("no rows of \"dry\"")
    );
}
