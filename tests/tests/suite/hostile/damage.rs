//! Ways to spoil bytes and text.

use std::ops::Range;

use halation_tests::monkey::Dice;

/// Numbers at the edges of what readers keep them in.
const NUMBERS: &str = "0 0 1 1 2 3 4 7 -1 -0.0 0.5 0.001 1e-9 1e-40 1e-300 127 255 256 8000 32767 \
                       65535 65536 1e9 -1e9 1e17 1e38 1e300 4294967295 18446744073709551615";

/// Changes one aligned number of 1, 2 or 4 bytes, and says how.
pub fn number(dice: &mut Dice, bytes: &mut [u8]) -> String {
    let width = *dice.pick(&[1, 2, 4, 4, 4]);
    let [at, other] = [(); 2].map(|()| width * dice.below(bytes.len() / width));
    let read = |at: usize| {
        let digits = bytes.get(at..at + width)?.iter().rev();
        Some(digits.fold(0, |sum, &byte| sum << 8 | i32::from(byte)))
    };
    let Some((old, other)) = read(at).zip(read(other)) else {
        return "nothing".into();
    };
    let new = match dice.below(10) {
        0 => old.wrapping_add(dice.below(9) as i32 - 4),
        1 => old ^ 1 << dice.below(8 * width),
        2 => old.wrapping_neg(),
        3 => other,
        _ => dice.wild(8 * width as u32),
    };
    bytes[at..at + width].copy_from_slice(&new.to_le_bytes()[..width]);
    format!("{width} bytes at {at} from {old} to {new}")
}

/// Cuts a file short, drops or repeats a part of it, or most often changes a number.
pub fn file(dice: &mut Dice, bytes: &mut Vec<u8>) -> String {
    let start = dice.below(bytes.len());
    let part = start..bytes.len().min(start + dice.count(64));
    let verb = match dice.below(12) {
        0 => {
            bytes.truncate(start);
            "cut at"
        }
        1 => {
            bytes.drain(part.clone());
            "dropped"
        }
        2 => {
            bytes.splice(start..start, bytes[part.clone()].to_vec());
            "repeated"
        }
        _ => return number(dice, bytes),
    };
    format!("{verb} {part:?}")
}

/// One of [`NUMBERS`].
pub fn numeral(dice: &mut Dice) -> &'static str {
    dice.pick::<&str>(&Vec::from_iter(NUMBERS.split_whitespace()))
}

/// Where the numbers are, other than those in words and after a `#`.
pub fn numerals(text: &str) -> Vec<Range<usize>> {
    let is_numeral = |word: &&str| word.parse::<f64>().is_ok();
    let code = text.lines().filter_map(|line| line.split('#').next());
    let words = code.flat_map(|line| line.split([' ', ',', ':', '/', '[', ']', '{', '}']));
    let place = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let range = |word| place(word)..place(word) + word.len();
    words.filter(is_numeral).map(range).collect()
}

/// The text with a part replaced.
pub fn replaced(text: &str, part: Range<usize>, new: &str) -> String {
    [&text[..part.start], new, &text[part.end..]].concat()
}

/// The line that holds a byte, with its line break.
pub fn line_at(text: &str, at: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(at);
    let is_break = |&byte: &u8| byte == b'\n';
    let start = before.iter().rposition(is_break).map_or(0, |it| it + 1);
    let end = after.iter().position(is_break);
    start..end.map_or(text.len(), |it| at + it + 1)
}
