//! What is printed. Names and paths come from files that anyone may have written, so a terminal must show them as text.

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

/// A command failed, and has said why.
#[derive(Clone, Default)]
pub struct Failed {
    /// What the error was said of.
    pub file: PathBuf,
    pub message: String,
}

/// The text with whatever a terminal would act on spelt out, as in `\u{1b}`.
pub fn printable(text: impl Display) -> String {
    let reorders_text = |letter| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut shown = String::new();
    for letter in text.to_string().chars() {
        if letter.is_control() || reorders_text(letter) {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// Says something about a file, which starts each line so that a long log can be searched.
pub fn tell(file: &Path, level: &str, message: impl Display) {
    let file = printable(file.display());
    let lines: String =
        message.to_string().lines().map(|line| format!("{level}: {file}: {}\n", printable(line))).collect();
    let _ = std::io::stderr().write_all(lines.as_bytes());
}

pub fn fail(file: &Path, error: impl Display) -> Failed {
    tell(file, "error", &error);
    Failed { file: file.to_owned(), message: error.to_string() }
}

pub fn tell_notes(file: &Path, notes: impl IntoIterator<Item = impl Display>) {
    notes.into_iter().for_each(|note| tell(file, "note", note));
}

/// For noiseloom's own text. A reader that has closed the pipe, as `head` does, is no reason to stop.
pub fn print(text: impl Display) {
    let _ = writeln!(std::io::stdout(), "{text}");
}

pub fn print_path(path: &Path) {
    print(printable(path.display()));
}
