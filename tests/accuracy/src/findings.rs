//! What was measured, as the rows that the table and the report share.

use halation_tests::accuracy::{Bound, Check, Errors};

use crate::counts::Counts;

/// The headings of [`Row::cells`].
pub const COLUMNS: [&str; 6] = ["Max", "RMS", "Unit", "PSNR", "Bound", "M0+"];

/// Less than this is `f64`'s own rounding.
const NOISE: f64 = 1e-9;

pub struct Findings {
    pub title: String,
    pub sections: Vec<Section>,
    pub counts: Counts,
    /// Sentences for the user.
    pub notes: Vec<String>,
}

pub struct Section {
    pub name: &'static str,
    pub about: String,
    pub checks: Vec<Check>,
    /// Whether its checks are the parts of one loss, to be weighed against each other.
    pub is_breakdown: bool,
}

pub struct Row<'a> {
    pub name: String,
    pub cells: [String; COLUMNS.len()],
    /// A rival's row has none.
    pub check: Option<&'a Check>,
    /// The share of its bound that it uses, or in a breakdown its share of the loss.
    pub share: Option<f64>,
}

impl Section {
    pub fn new(name: &'static str, about: impl Into<String>, checks: Vec<Check>) -> Self {
        Self {
            name,
            about: about.into(),
            checks,
            is_breakdown: false,
        }
    }

    pub fn broken(&self) -> usize {
        self.checks.iter().filter(|it| !it.holds()).count()
    }

    /// What [`Row::share`] is of.
    pub fn share_heading(&self) -> &'static str {
        if self.is_breakdown {
            "Of the loss"
        } else {
            "Of the bound"
        }
    }

    pub fn rows(&self, counts: &Counts) -> Vec<Row<'_>> {
        let loss = |check: &Check| check.errors.rms().powi(2);
        let total: f64 = self.checks.iter().map(loss).sum();
        let mut rows = Vec::new();
        for check in &self.checks {
            let cells = |name: &str, errors: &Errors, bound: Bound| {
                let psnr = match check.bound {
                    Bound::Worst(_) | Bound::Rms(_) => String::new(),
                    _ if errors.worst < NOISE => "exact".into(),
                    _ => format!("{:.1} dB", errors.psnr()),
                };
                let count = counts.of(name).map(|it| it.to_string()).unwrap_or_default();
                [
                    number(errors.worst),
                    number(errors.rms()),
                    check.unit.into(),
                    psnr,
                    bound.to_string(),
                    count,
                ]
            };
            rows.push(Row {
                name: check.name.clone(),
                cells: cells(&check.name, &check.errors, check.bound),
                check: Some(check),
                share: match self.is_breakdown {
                    true => Some(loss(check) / total.max(f64::MIN_POSITIVE)),
                    false => (check.bound != Bound::None).then(|| check.load()),
                },
            });
            rows.extend(check.rivals().iter().map(|it| Row {
                name: format!("micromath {}", it.name),
                cells: cells(it.name, &it.errors, Bound::None),
                check: None,
                share: None,
            }));
        }
        rows
    }
}

impl Row<'_> {
    pub fn is_broken(&self) -> bool {
        self.check.is_some_and(|it| !it.holds())
    }

    pub fn share_text(&self) -> String {
        self.share
            .map(|it| format!("{:.0}%", 100.0 * it))
            .unwrap_or_default()
    }
}

/// The places in [`COLUMNS`] where one of the rows has something.
pub fn used_columns(rows: &[Row<'_>]) -> Vec<usize> {
    let is_used = |&column: &usize| rows.iter().any(|it| !it.cells[column].is_empty());
    (0..COLUMNS.len()).filter(is_used).collect()
}

impl Findings {
    pub fn broken(&self) -> usize {
        self.sections.iter().map(Section::broken).sum()
    }

    pub fn verdict(&self) -> String {
        let checks = self.sections.iter().flat_map(|it| &it.checks);
        match (
            self.broken(),
            checks.filter(|it| it.bound != Bound::None).count(),
        ) {
            (_, 0) => "No bound applies".into(),
            (0, 1) => "The bound holds".into(),
            (0, all) => format!("All {all} bounds hold"),
            (broken, all) => format!("Broken bounds: {broken} of {all}"),
        }
    }
}

/// To three figures, or whole.
pub fn number(value: f64) -> String {
    if value < NOISE {
        return "0".into();
    }
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}
