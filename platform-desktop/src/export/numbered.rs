//! File names with a place for a number, as ffmpeg spells them: `%d`, or `%04d` for four digits.

use std::path::{Path, PathBuf};

/// The names of a run of pictures.
pub struct Numbered<'a> {
    path: &'a Path,
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Numbered<'a> {
    /// The pattern in a path's last part, if it has one.
    pub fn new(path: &'a Path) -> Option<Self> {
        let (before, rest) = path.file_name()?.to_str()?.rsplit_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let digits = match width.as_bytes() {
            [] => 0,
            [b'0', digit @ b'1'..=b'9'] => (digit - b'0').into(),
            _ => return None,
        };
        Some(Self {
            path,
            before,
            digits,
            after,
        })
    }

    /// The path of one picture.
    pub fn path(&self, number: u32) -> PathBuf {
        let (before, digits, after) = (self.before, self.digits, self.after);
        self.path
            .with_file_name(format!("{before}{number:0digits$}{after}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_pattern_in_the_file_name_is_filled_in() {
        let seventh = |name| Numbered::new(Path::new(name)).map(|names| names.path(7));
        assert_eq!(seventh("a/f%04d.png"), Some("a/f0007.png".into()));
        assert_eq!(seventh("50% %d.png"), Some("50% 7.png".into()));
        assert_eq!(seventh("50% done.png"), None);
        assert_eq!(seventh("%d/f.png"), None);
    }
}
