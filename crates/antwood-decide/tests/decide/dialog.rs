//! The interactive dialog.

use super::*;

fn start_dialog(file: &str) -> Dialog {
    Problem::parse(file).unwrap().dialog(&parse_options("")).unwrap()
}

#[test]
fn recommendation_is_updated_after_each_answer() {
    let mut dialog = start_dialog(&read_example("goferbroke"));
    let get_recommendation =
        |dialog: &Dialog| dialog.situation().offers.into_iter().find(|offer| offer.advised).unwrap().name;
    dialog.answer("").unwrap();
    dialog.answer("Fav").unwrap();
    assert_eq!(get_recommendation(&dialog), "drill");
    assert!(dialog.back());
    dialog.answer("2").unwrap();
    assert_eq!(get_recommendation(&dialog), "sell");
    assert_near(dialog.situation().beliefs[0].probabilities[0], 1.0 / 7.0, 1e-12);
    dialog.answer(" drill ").unwrap();
    dialog.answer("oil").unwrap();
    let terminal = dialog.situation();
    assert_eq!(
        (terminal.kind, terminal.value, terminal.totals["payoff"], terminal.beliefs.len()),
        (NodeKind::Terminal, 670.0, 670.0, 0)
    );
    assert_near(terminal.history[2].given_up, 90.0 - 100.0 / 7.0, 1e-9);
    assert!(dialog.answer("oil").is_err());
}

#[test]
fn ambiguous_or_impossible_answer_leaves_the_dialog_unchanged() {
    let mut dialog = start_dialog(&read_example("solomon"));
    // Returns the error message, which is empty on success.
    let mut submit_answer =
        |answer| dialog.answer(answer).err().map(|error| error.to_string()).unwrap_or_default();
    assert!(submit_answer("give").contains("could be \"give to the first\" or"));
    assert!(submit_answer("5").contains("no alternative \"5\""));
    assert_eq!(submit_answer("call"), "");
    assert!(submit_answer("").contains("say what was observed"));
    assert_eq!([submit_answer("first"), submit_answer("")], ["", ""]);
    assert!(submit_answer("second").contains("cannot happen here"));
    assert_eq!(submit_answer(""), "");
    assert_eq!((dialog.situation().history.len(), dialog.situation().value), (4, 1.0));
}

#[test]
fn numeric_names_disable_selection_by_number() {
    let mut dialog = start_dialog("decision.order = { 0 = 5, 1 = 7, 20 = 9 }");
    assert!(dialog.answer("2").is_err());
    dialog.answer("1").unwrap();
    assert_eq!(dialog.situation().value, 7.0);
}
