//! Errors and warnings for invalid files and options, and the accepted file encodings.

use super::*;

#[test]
fn error_is_reported_at_its_line() {
    // The original text, its replacement, a prefix of the reported line, and a fragment of the message.
    let cases = [
        ("p = \"rest\"", "p = 0.7", "[chance.ground]", "sum to 0.95, not 1"),
        ("p = \"p_oil\"", "p = 25", "oil = ", "from 0 to 1, not 25"),
        ("p = \"p_oil\"", "p = \"rest\"", "dry = ", "only one outcome"),
        ("p = \"p_oil\", ", "", "oil = ", "takes a probability"),
        ("0.2, unfavourable = \"rest\"", "0.2, unfavourable = 0.9", "given.dry", "sum to 1.1"),
        ("0.2, unfavourable", "0.2, unfavorable", "given.dry", "did you mean \"unfavourable\""),
        ("given.dry", "# given.dry", "given.oil", "is missing the outcome \"dry\""),
        (
            "p = \"rest\"",
            "p = \"rest\", then = \"land\"",
            "drill = ",
            "cycle \"ground\" → \"land\" → \"ground\"",
        ),
        ("drill_cost  = 100", "drill_cost = \"drill_cost + 1\"", "drill_cost", "depends on itself"),
        ("= \"ground\" }", "= \"grund\" }", "drill = ", "no node \"grund\"; did you mean \"ground\""),
        ("   = \"land\"", "= \"lnad\"", "\"no survey\"", "did you mean \"land\""),
        ("   = \"land\"", "= \"survey\"", "\"no survey\"", "is a test; write"),
        ("\"-drill_cost\"", "\"-dril_cost\"", "drill = ", "no variable \"dril_cost\"; did you mean"),
        ("\"-drill_cost\"", "\"1 / (drill_cost - 100)\"", "drill = ", "divides by zero"),
        ("\"-drill_cost\"", "\"max(1,500, 2)\"", "drill = ", "write 1500"),
        ("\"-drill_cost\"", "\"max(2,1,500)\"", "drill = ", "write 1500"),
        ("\"-drill_cost\"", "\"max(1,000)\"", "drill = ", "write 1500"),
        ("\"-drill_cost\"", "\"2 * (1,500)\"", "drill = ", "write 1500"),
        ("\"-drill_cost\"", "\"1,500\"", "drill = ", "write 1500"),
        ("= 100", "= \"normal(1,500,200)\"", "drill_cost", "write 1500"),
        ("= 100", "= \"pert(1,500, 2000)\"", "drill_cost", "write 1500"),
        ("low = 60", "low = 95", "sale_price", "is 90, outside its own range of 95 to 120"),
        ("high = 0.4", "high = 0.4, distribution = 'beta(75, 25)'", "p_oil", "mean of 0.75"),
        ("value = 0.25", "distribution = 'beta(75, 25)'", "p_oil", "is 0.75, outside its own range"),
        ("high = 0.4", "high = 0.4, distribution = 'uniform(0.26, 1)'", "p_oil", "range of 0.26 to 1"),
        ("\"-drill_cost\"", "\"0,5\"", "drill = ", "with a point"),
        ("\"-drill_cost\"", "\"2 drill_cost\"", "drill = ", "expected one of + - * / ^"),
        ("\"-drill_cost\"", "nan", "drill = ", "a number must be from"),
        ("{ payoff = \"-drill", "{ payof = \"-drill", "drill = ", "did you mean \"payoff\""),
        ("[decision.land]", "[decisions.land]", "[decisions", "did you mean \"decision\""),
        ("[decision.land]", "[decision.ground]", "[decision.ground]", "is declared twice"),
        ("\"sale_price\"", "“sale_price”", "sell", "straight quotes"),
        ("\"no survey\"", "no survey", "no survey", "names with spaces or accents go in quotes"),
        ("[decision.land]", "[decision.the land]", "[decision.the", "go in quotes"),
        ("sell  =", "sell\u{a0}=", "sell", "no-break space"),
        ("sell  =", "```\nsell =", "```", "backticks"),
        ("sell  =", "a = 1\rsell =", "a = 1", "line endings"),
        ("\"sale_price\"", "sale_price", "sell", "quote"),
        ("= 100", "= 40,000", "drill_cost", "write 1500"),
        ("\"-drill_cost\"", "-4,000", "drill = ", "write 1500"),
        ("value = 0.25", "value = .25", "p_oil", "write 0.5"),
        ("of = ", "report = \"C:\\models\\a.json\"\nof = ", "report", "in single quotes"),
        ("= 100", "= $100", "drill_cost", "currency sign"),
        ("value = 0.25", "value = 25%", "p_oil", "percentage goes in quotes"),
        ("= 100", "= 2 * 50", "drill_cost", "formula or a percentage"),
        ("sell  =", "\" drill\" =", "\" drill", "is a duplicate"),
        ("low = 60, ", "", "sale_price", "both low and high"),
        ("low = 60", "low = 160", "sale_price", "low must be less than high"),
        ("high = 0.4", "high = 1.4", "oil = ", "the range of p_oil reaches 1.4"),
        ("= 100", "= \"normal(100)\"", "drill_cost", "normal(mean, sd)"),
        ("= 100", "= \"triangular(1, 9, 5)\"", "drill_cost", "in ascending order"),
        ("high = 0.4", "high = 0.4, distribution = \"normal(0.25, 1)\"", "oil = ", "in draw"),
    ];
    for (original, replacement, line_prefix, fragment) in cases {
        let file = read_example("goferbroke").replacen(original, replacement, 1);
        let line_number = 1 + file.lines().position(|line| line.starts_with(line_prefix)).unwrap();
        let message = expect_error(&file, "draws=50");
        assert!(
            message.contains(&format!("line {line_number}: ")) && message.contains(fragment),
            "{replacement}: {message}"
        );
    }
}

#[test]
fn setting_inside_a_table_is_rejected() {
    let file = read_example("goferbroke").replace("title =", "# title =");
    for setting in ["risk_tolerance = 500", "rule = 'maximin'", "start = 'ground'", "  title = 'Oil'"] {
        for header in ["[variables]", "[decision.land]", "[chance.ground]", "[test.survey]"] {
            let message = expect_error(&file.replace(header, &format!("{header}\n{setting}")), "");
            assert!(message.contains("belongs above the first table"), "{setting}: {message}");
        }
    }
    let file = "risk_tolerance = 'risk_tolerance'\n[variables]\nrisk_tolerance = 5\n[decision.d]\nstart = 7";
    assert_eq!((run_analysis(file, "").value, run_analysis(file, "").risk_tolerance), (7.0, Some(5.0)));
}

#[test]
fn required_argument_comma_is_not_a_thousands_separator() {
    let calls = [
        ("beta(50,150)", 0.25),
        ("triangular(100,200,600)", 300.0),
        ("max(50,150)", 150.0),
        ("max(0,100, 2)", 100.0),
        ("min(1000,500, 2.5,100)", 2.5),
    ];
    for (call, expected) in calls {
        assert_eq!(run_analysis(&format!("variables.x = '{call}'\ndecision.d.a = 'x'"), "").value, expected);
    }
}

#[test]
fn options_accept_the_number_syntax_of_the_file() {
    let actual = parse_options("set=price=20_000 set=p=25% vary=p=1/8:50%");
    let expected = parse_options("set=price=20000 set=p=0.25 vary=p=0.125:0.5");
    assert_eq!((actual.set, actual.vary), (expected.set, expected.vary));
    for text in ["price=20,000", "price=other", "price="] {
        assert!(parse_options("").set("set", text).is_err(), "{text}");
    }
}

#[test]
fn invalid_options_are_rejected() {
    let cases = [
        ("set=p_oyl=0.1", "did you mean \"p_oil\""),
        ("set=p_oil=inf", "a number must be"),
        ("vary=p_oil=0.3:0.1", "`vary`: low must be less than high"),
        ("rule=utility", "needs a risk tolerance"),
        ("risk_tolerance=0", "`risk_tolerance` cannot be 0"),
        ("rule=maximin risk_tolerance=5", "does not apply"),
    ];
    for (options, fragment) in cases {
        assert!(expect_error(&read_example("goferbroke"), options).contains(fragment), "{options}");
    }
}

#[test]
fn unused_declarations_give_warnings() {
    let file = read_example("goferbroke").replace("then = \"ground\"", "then = \"end\"")
        + "[terminal]\nend = 0\nspare = 1";
    let file = file.replace("\"sale_price\"", "90");
    let expected = ["no path from \"plan\" leads to \"ground\", \"spare\"", "no formula uses \"sale_price\""];
    assert_eq!(run_analysis(&file, "").notes, expected);
    let unweighted = "criteria = { cost = 'min', years = 'max' }\ndecision.d.a = 0";
    assert!(run_analysis(unweighted, "").notes[0].contains("no criterion has a weight"));
}

#[test]
fn encoding_and_line_endings_do_not_change_the_analysis() {
    let (directory, text) =
        (tempfile::tempdir().unwrap(), read_example("shale-gas").replace("promising", "espéré"));
    let analyse_bytes = |bytes: &[u8]| {
        let path = directory.path().join("saved.toml");
        std::fs::write(&path, bytes).unwrap();
        Problem::load(path).map(|problem| problem.analyse(&parse_options("")).unwrap())
    };
    let with_bom_and_crlf = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = with_bom_and_crlf.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let decomposed = text.replacen("espéré", "espe\u{301}re\u{301}", 1);
    for bytes in [with_bom_and_crlf.as_bytes(), &utf16, decomposed.as_bytes()] {
        assert_eq!(analyse_bytes(bytes).unwrap(), run_analysis(&text, ""));
    }
    let message = analyse_bytes(b"# ok\ntitle = 'caf\xe9'").unwrap_err().to_string();
    assert!(message.contains("saved.toml, line 2: this is not UTF-8"), "{message}");
}
