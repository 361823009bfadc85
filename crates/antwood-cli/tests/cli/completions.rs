//! Shell completions, help and usage messages.

use crate::TestDirectory;

#[cfg(unix)]
#[test]
fn bash_completes_commands_options_choices_and_files() {
    /// Calls the function that the script registers, as bash does when Tab is pressed after the last word.
    const COMPLETION_SCRIPT: &str = r#"
        source antwood.bash
        [[ $(complete -p antwood) =~ -F\ ([^ ]+) ]]
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        "${BASH_REMATCH[1]}" antwood "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
        echo -n "${COMPREPLY[*]}"
    "#;
    let directory = TestDirectory::new();
    directory.write_file("antwood.bash", directory.run_and_get_stdout("completions bash"));
    for (command_line, expected_completions) in [
        ("antwood ex", "explain export"),
        ("antwood fit penguins.csv --min-se", "--min-sensitivity"),
        ("antwood compare penguins.csv --learner an", "ant ant-classic"),
        ("antwood export model.json --dialect s", "sqlite spark"),
        ("antwood describe penguins.csv --schema pen", "penguins.csv"),
        ("antwood fit penguins.csv --ignore pen", "pen"),
    ] {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", COMPLETION_SCRIPT, "bash"])
            .args(command_line.split(' '))
            .current_dir(directory.path());
        assert_eq!(
            String::from_utf8_lossy(&bash.output().unwrap().stdout),
            expected_completions,
            "{command_line}"
        );
    }
}

#[test]
fn every_shell_has_a_script_and_an_unknown_shell_is_rejected() {
    let directory = TestDirectory::new();
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(
            directory.run_and_get_stdout(&format!("completions {shell}")).contains("min-sensitivity"),
            "{shell}"
        );
    }
    directory.assert_fails("completions csh", 2, &["bash", "zsh"]);
}

#[test]
fn help_lists_common_options_before_learner_specific_ones() {
    let expected_order = [
        "\nTraining:",
        "  --max-conditions ",
        "  --seed ",
        "\nOnly for --learner ant:",
        "  --crisp ",
        "\nReading the table:",
        "\nOnly for --learner ant-classic:",
        "  --evaporation ",
        "\nOnly for --learner rsh2:",
        "  --max-subsets ",
    ];
    for command in ["fit", "evaluate", "compare"] {
        let help = TestDirectory::new().run_and_get_stdout(&format!("{command} --help"));
        assert!(expected_order.map(|text| help.find(text).expect(text)).is_sorted(), "{help}");
    }
}

#[test]
fn an_invalid_value_shows_the_subcommands_usage() {
    let directory = TestDirectory::new();
    for (command, option) in [("fit", "--effort"), ("evaluate", "--folds"), ("describe", "--header-line")] {
        directory.assert_fails(
            &format!("{command} penguins.csv --target species {option} many"),
            2,
            &[&format!("error: {option} takes"), &format!("Usage: antwood {command} ")],
        );
    }
}
