//! Size and work limits, on trees that are large, deep, or far larger than their files.

use super::*;

/// A file with `round_count` decisions to play a lottery or pass. Every branch leads to the next round.
fn generate_rounds(round_count: usize, format_payoffs: impl Fn(usize) -> String) -> String {
    let format_round = |round: usize| {
        let (payoffs, next) = (format_payoffs(round), round + 1);
        format!(
            "decision.d{round} = {{ play = 'c{round}', pass = 'd{next}' }}
             chance.c{round} = {{ win = {{ p = 0.5, {payoffs}, then = 'd{next}' }}, lose = {{ p = 0.5, then = 'd{next}' }} }}\n"
        )
    };
    (0..round_count).map(format_round).collect::<String>() + &format!("terminal.d{round_count} = 0\n")
}

#[test]
fn shared_subtree_is_evaluated_once() {
    // Fully expanded, this has 3^60 paths.
    let file = generate_rounds(60, |_| "payoff = 2".to_owned());
    assert_eq!(Problem::parse(&file).unwrap().state_count(), 120);
    let analysis = run_analysis(&file, "");
    assert_eq!((analysis.value, analysis.risk[0].outcomes.len()), (60.0, 61));
    assert_near(analysis.risk[0].sd, 60_f64.sqrt(), 1e-9);
    assert!(analysis.tree.len() <= 200 && analysis.tree.iter().any(|node| node.folded));
    assert!(analysis.policy.len() == 1000 && has_note(&analysis, "policy is truncated"));
}

#[test]
fn shared_subtree_has_one_copy_for_each_test_result() {
    // The plan, the test, and the site and the ground after each of three results or none.
    assert_eq!(Problem::parse(&read_example("oil-wildcatter")).unwrap().state_count(), 2 + 2 * 4);
}

#[test]
fn section_over_its_limit_is_omitted_with_a_warning() {
    let format_payoffs = |round: usize| format!("gain = {0}, cost = {0}", 1_u64 << round);
    let file = "criteria = { gain = { goal = 'max', weight = 3 }, cost = 'min' }\n".to_owned()
        + &generate_rounds(40, format_payoffs);
    let analysis = run_analysis(&file, "");
    assert_eq!(analysis.value, 2_f64.powi(40) - 1.0);
    assert!(analysis.risk.is_empty() && has_note(&analysis, "risk profile is left out"));
    assert!(analysis.strategies.is_empty() && has_note(&analysis, "strategies are left out"));
    assert_eq!(analysis.information.unwrap().everything, None);
}

#[test]
fn evpi_is_computed_for_thousands_of_chances() {
    // Binary decisions lead to 4,096 fair lotteries. Given one's outcome, it is chosen only if it wins.
    let (lottery_count, mut file) = (4096, "[decision]\n".to_owned());
    file.extend((1..lottery_count).map(|node| format!("n{node} = ['n{}', 'n{}']\n", 2 * node, 2 * node + 1)));
    file.extend((lottery_count..2 * lottery_count).map(|payoff| {
        format!("[chance.n{payoff}]\nwin = {{ p = 0.5, payoff = {payoff} }}\nlose = {{ p = 0.5, payoff = -{payoff} }}\n")
    }));
    let evpis: Vec<f64> =
        run_analysis(&file, "").information.unwrap().perfect.iter().map(|chance| chance.worth).collect();
    assert_eq!(
        evpis,
        (lottery_count..2 * lottery_count).map(|payoff| f64::from(payoff) / 2.0).collect::<Vec<_>>()
    );
}

#[test]
fn requested_range_has_a_higher_work_limit() {
    let sum = vec!["x"; 490].join("+");
    let payoffs: String = (0..1100).map(|index| format!("a{index} = '{sum}'\n")).collect();
    let file = format!("variables.x = {{ value = 1, low = 0.5, high = 2 }}\n[decision.d]\n{payoffs}");
    assert!(has_note(&run_analysis(&file, ""), "sensitivity to \"x\" is left out"));
    assert_eq!(run_analysis(&file, "vary=x=1:3").sensitivity[0].swing, 980.0);
}

#[test]
fn ambiguous_observation_omits_the_value_of_information() {
    let file = "
        decision.plan.sample = { payoff = -30, observe = 'ground', then = { oil = 'land', dry = 90 } }
        decision.plan.skip = 'land'
        decision.land.drill = { payoff = -100, observe = 'ground', then = { oil = 800, dry = 0 } }
        decision.land.sell = 90
        chance.ground = { oil = 0.25, dry = 0.75 }";
    let analysis = run_analysis(file, "");
    assert_eq!((analysis.value, &analysis.information), (212.5, &None));
    assert!(has_note(&analysis, "both before and after a decision"));
}

#[test]
fn tracking_too_many_test_results_is_rejected() {
    let format_test = |test: usize| {
        format!(
            "test.t{test} = {{ of = 's', given.a = {{ x = 0.9, y = 0.1 }}, given.b = {{ x = 0.2, y = 0.8 }} }}
             decision.d{test}.look = {{ observe = 't{test}', then = 'd{}' }}\n",
            test + 1
        )
    };
    let file = (0..100).map(format_test).collect::<String>()
        + "chance.s = { a = 0.5, b = 0.5 }\nalternative.d100 = 's'";
    assert!(expect_error(&file, "").contains("grows past 10 million"));
}

#[test]
fn nesting_limits_prevent_stack_overflow() {
    assert_eq!(run_analysis(&generate_rounds(249, |_| "payoff = 2".to_owned()), "").value, 249.0);
    assert!(
        expect_error(&generate_rounds(5000, |_| "payoff = 2".to_owned()), "").contains("too much nesting")
    );
    let generate_nested_file = |depth: usize| {
        let (open, close) = ("{ observe = 'c', then = { x = ".repeat(depth), " } }".repeat(depth));
        format!("chance.c.x = 1\ndecision.d.a = {open}7{close}")
    };
    assert_eq!(run_analysis(&generate_nested_file(39), "").value, 7.0);
    assert!(expect_error(&generate_nested_file(5000), "").starts_with("line 2: there is too much nesting"));
    for file in [generate_nested_file(40), format!("decision.d{} = 7", ".then".repeat(100_000))] {
        assert!(expect_error(&file, "").contains("too much nesting"));
    }
    for prefix in ["(", "-", "2^", "abs("] {
        assert!(
            expect_error(&format!("decision.d.a = '{}1'", prefix.repeat(200)), "")
                .contains("nests over 50 deep")
        );
    }
    let chain: String = (0..20_000).map(|index| format!("v{index} = 'v{} + 1'\n", index + 1)).collect();
    assert_eq!(
        run_analysis(&format!("decision.d.a = 'v0'\n[variables]\n{chain}v20000 = 0"), "").value,
        20_000.0
    );
}
