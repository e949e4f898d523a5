//! The line syntax that OBJ and MTL files share.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};

/// Calls `visit` with each statement's keyword, in lower case, and the rest of its line. Lines
/// that end in a backslash are joined, and an error gets the number of its line.
pub fn for_each(text: &str, mut visit: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
    let mut lines = text
        .lines()
        .flat_map(|line| line.split('\r'))
        .map(str::trim)
        .zip(1..);
    let mut lowered = String::new();
    while let Some((line, number)) = lines.next() {
        let mut line = Cow::Borrowed(line);
        while line.ends_with('\\') && !line.starts_with('#') {
            let joined = line.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(lines.next().map_or("", |(next, _)| next));
        }
        let (keyword, rest) = first_word(&line);
        lowered.clear();
        lowered.push_str(keyword);
        lowered.make_ascii_lowercase();
        visit(&lowered, rest).with_context(|| format!("line {number}"))?;
    }
    Ok(())
}

/// The first word, and what follows it.
pub fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}

/// The words before a trailing comment.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split('#')
        .next()
        .unwrap_or_default()
        .split_ascii_whitespace()
}

/// At least `fewest` finite numbers.
pub fn numbers(text: &str, fewest: usize) -> Result<Vec<f64>> {
    let number = |word: &str| {
        word.parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .with_context(|| {
                let hint = if word.contains(',') {
                    "; numbers take a decimal point and no commas"
                } else {
                    ""
                };
                format!("\"{word}\" is not a finite number{hint}")
            })
    };
    let numbers = words(text).map(number).collect::<Result<Vec<_>>>()?;
    ensure!(
        numbers.len() >= fewest,
        "it has {} of the {fewest} numbers that it needs",
        numbers.len()
    );
    Ok(numbers)
}
