//! `antwood decide --interactive`. The prompts go to standard error, and the path taken to standard output.

use antwood::decision::parts::NodeKind;
use antwood::decision::{Dialog, Situation, situation_text};
use antwood::text::format::escape_control_characters;
use antwood::{Error, Result};

use crate::flags::FLAG_SYNTAX;
use crate::output::{print_json, print_notes, print_text};
use crate::prompt;

const INSTRUCTIONS: &str = "Answer with a name, its first characters or its number. \
                            \"back\" undoes an answer, and \"quit\" stops.\n";

pub fn run_dialog(mut dialog: Dialog, as_json: bool) -> Result<()> {
    let mut situation = dialog.situation();
    print_notes(&situation.notes);
    let mut preamble = format!("{INSTRUCTIONS}\n{}", situation_text(&situation));
    while situation.kind != NodeKind::Terminal {
        let Some(answer) = prompt::read_answer(&(preamble + &format_question(&situation)))? else {
            return Err(Error::data("the input ended before the path did"));
        };
        // A branch may itself be named "back" or "quit".
        let is_branch_name = situation.offers.iter().any(|option| option.name.eq_ignore_ascii_case(&answer));
        let step_result = match &*answer.to_lowercase() {
            "quit" if !is_branch_name => return if as_json { print_json(&situation) } else { Ok(()) },
            "back" if !is_branch_name => {
                dialog.back().then_some(()).ok_or_else(|| Error::usage("there is no answer to undo"))
            }
            _ => dialog.answer(&answer),
        };
        situation = dialog.situation();
        preamble = match step_result {
            Ok(()) => format!("\n{}", situation_text(&situation)),
            Err(error) => error.format(FLAG_SYNTAX) + "\n",
        };
    }
    if as_json { print_json(&situation) } else { print_text(&format!("\n{}", situation_text(&situation))) }
}

fn format_question(situation: &Situation) -> String {
    let default_option = situation.offers.iter().find(|option| option.is_default());
    let default_hint = default_option
        .map(|option| format!(" [{}]", escape_control_characters(&option.name)))
        .unwrap_or_default();
    match situation.kind {
        NodeKind::Decision => format!("Your choice{default_hint}:"),
        _ => format!("What did you observe{default_hint}?"),
    }
}
