//! A measured error beside its bound.

use std::fmt;

use super::Image;

/// The unit of pictures: steps of a byte.
pub const LEVELS: &str = "of 255";

/// What a check promises.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    /// The most that any value errs by.
    Worst(f64),
    /// The most for the root of the mean square.
    Rms(f64),
    /// The least peak signal-to-noise ratio of a picture, in decibels.
    Psnr(f64),
    /// Nothing: a picture's error is only reported.
    None,
}

/// The sizes of many errors.
#[derive(Clone, Debug)]
pub struct Errors {
    /// How many.
    pub count: u64,
    /// The greatest. What is not a number counts as infinite.
    pub worst: f64,
    /// How many fell in each of the even steps from 0 to `reach`. The last takes all beyond too.
    pub histogram: [u64; Self::STEPS],
    /// See `histogram`.
    pub reach: f64,
    squares: f64,
}

/// The worst error in each column of a plot.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// What goes across.
    pub label: &'static str,
    /// Its first and last value.
    pub range: [f64; 2],
    /// Ours, and then any others that it must beat.
    pub series: Vec<Series>,
}

/// One implementation in a [`Sweep`].
#[derive(Clone, Debug)]
pub struct Series {
    /// The function's name.
    pub name: &'static str,
    /// Over its whole domain, of which the plot shows a part.
    pub errors: Errors,
    /// From left to right.
    pub columns: Vec<f64>,
}

/// What a report shows of a check, beside the spread of its errors.
#[derive(Clone, Debug)]
pub enum Figure {
    /// Ours and the reference.
    Pictures([Image; 2]),
    /// The error by input.
    Sweep(Sweep),
}

/// One row of the table.
#[derive(Clone, Debug)]
pub struct Check {
    /// What was measured.
    pub name: String,
    /// Of the errors and the bound.
    pub unit: &'static str,
    /// What is promised.
    pub bound: Bound,
    /// What was found.
    pub errors: Errors,
    /// Which case these errors are from, if there were several.
    pub case: Option<String>,
    /// Something to look at.
    pub figure: Option<Figure>,
}

impl Errors {
    /// How many bars a histogram has.
    pub const STEPS: usize = 40;

    /// Gathers errors of either sign, with a histogram that suits a bound.
    pub fn new(bound: Bound, errors: impl IntoIterator<Item = f64>) -> Self {
        let mut all = Self {
            count: 0,
            worst: 0.0,
            histogram: [0; Self::STEPS],
            reach: match bound {
                Bound::Worst(most) if most > 0.0 => most * 1.25,
                Bound::Worst(_) => 1.0,
                Bound::Rms(most) => most * 5.0,
                Bound::Psnr(_) | Bound::None => Self::STEPS as f64,
            },
            squares: 0.0,
        };
        let steps_in_a_unit = Self::STEPS as f64 / all.reach;
        for error in errors {
            let size = if error.is_nan() {
                f64::INFINITY
            } else {
                error.abs()
            };
            all.count += 1;
            all.worst = all.worst.max(size);
            all.squares += size * size;
            all.histogram[((size * steps_in_a_unit) as usize).min(Self::STEPS - 1)] += 1;
        }
        all
    }

    /// The root of the mean square.
    pub fn rms(&self) -> f64 {
        (self.squares / self.count as f64).sqrt()
    }

    /// The peak signal-to-noise ratio in decibels, if they are a picture's.
    pub fn psnr(&self) -> f64 {
        20.0 * (255.0 / self.rms()).log10()
    }
}

impl Check {
    /// A check of some errors.
    pub fn new(
        name: impl Into<String>,
        unit: &'static str,
        bound: Bound,
        errors: impl IntoIterator<Item = f64>,
    ) -> Self {
        Self {
            name: name.into(),
            unit,
            bound,
            errors: Errors::new(bound, errors),
            case: None,
            figure: None,
        }
    }

    /// A check of every channel of every pixel.
    pub fn pictures(name: impl Into<String>, bound: Bound, ours: Image, reference: Image) -> Self {
        Self::new(name, LEVELS, bound, ours.differences(&reference)).showing(ours, reference)
    }

    /// The same with pictures to look at.
    pub fn showing(self, ours: Image, reference: Image) -> Self {
        Self {
            figure: Some(Figure::Pictures([ours, reference])),
            ..self
        }
    }

    /// Of several cases, the one that comes nearest to its bound. Its own name becomes its case.
    ///
    /// # Panics
    /// If there is none.
    pub fn worst_of(name: impl Into<String>, cases: impl IntoIterator<Item = Self>) -> Self {
        let mut count = 0;
        let cases = cases.into_iter().inspect(|_| count += 1);
        let worst = cases.max_by(|a, b| a.load().total_cmp(&b.load()));
        let worst = worst.expect("a check has cases");
        Self {
            name: name.into(),
            case: Some(format!("worst of {count}: {}", worst.name)),
            ..worst
        }
    }

    /// How much of the allowed error it uses. With nothing measured, that is infinite.
    pub fn load(&self) -> f64 {
        let errors = &self.errors;
        match self.bound {
            _ if errors.count == 0 => f64::INFINITY,
            _ if errors.worst == 0.0 => 0.0,
            Bound::None => 0.0,
            Bound::Worst(most) => errors.worst / most,
            Bound::Rms(most) => errors.rms() / most,
            Bound::Psnr(least) => 10_f64.powf((least - errors.psnr()) / 20.0),
        }
    }

    /// The other implementations, whose worst error must be greater.
    pub fn rivals(&self) -> &[Series] {
        match &self.figure {
            Some(Figure::Sweep(sweep)) => &sweep.series[1..],
            _ => &[],
        }
    }

    /// Whether it keeps its bound and beats its rivals.
    pub fn holds(&self) -> bool {
        let is_beaten = |rival: &Series| rival.errors.worst > self.errors.worst;
        self.load() <= 1.0 && self.rivals().iter().all(is_beaten)
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Worst(most) => write!(f, "max ≤ {most}"),
            Self::Rms(most) => write!(f, "RMS ≤ {most}"),
            Self::Psnr(least) => write!(f, "≥ {least} dB"),
            Self::None => Ok(()),
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            name,
            unit,
            bound,
            errors,
            ..
        } = self;
        write!(
            f,
            "{name}: max {:.4}, RMS {:.4} {unit}",
            errors.worst,
            errors.rms()
        )?;
        if let Bound::Psnr(_) = bound {
            write!(f, ", {:.1} dB", errors.psnr())?;
        }
        write!(f, " ({bound}) {}", self.case.as_deref().unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_fails_past_its_bound_and_on_nonsense() {
        let holds = |bound, errors: &[f64]| Check::new("", "", bound, errors.to_vec()).holds();
        assert!(holds(Bound::Worst(1.0), &[0.5, -1.0]) && !holds(Bound::Worst(1.0), &[-1.01]));
        assert!(holds(Bound::Worst(0.0), &[0.0]) && !holds(Bound::Worst(0.0), &[1e-9]));
        assert!(holds(Bound::Rms(3.54), &[3.0, 4.0]) && !holds(Bound::Rms(3.53), &[3.0, 4.0]));
        assert!(holds(Bound::Psnr(39.9), &[2.55]) && !holds(Bound::Psnr(40.1), &[2.55]));
        assert!(!holds(Bound::Worst(1.0), &[]) && !holds(Bound::Worst(1.0), &[0.0, f64::NAN]));
    }
}
