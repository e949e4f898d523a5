//! Each kernel and effect against its reference. `cargo xtask accuracy` reports these
//! measurements, and the tests hold them to the same bounds.

pub mod algebra;
mod check;
mod frames;
mod functions;
mod image;
pub mod lens;
pub mod lightning;
mod projection;
pub mod sand;
pub mod shadows;
pub mod skinning;
pub mod sky;
pub mod whiteboard;

pub use self::check::{Bound, Check, Errors, Figure, LEVELS, Series, Sweep};
pub use self::frames::{COVERAGE, WHOLE_FRAME};
pub use self::image::Image;

/// How much is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Samples and small frames, in seconds.
    Quick,
    /// Every input where that is possible, and 1920x1080, in minutes.
    Long,
}

/// A part of the engine.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    /// Its name on the command line.
    pub name: &'static str,
    /// What is compared with what.
    pub about: &'static str,
    /// Runs its checks.
    pub measure: fn(Effort) -> Vec<Check>,
}

/// Calls a macro with each subject's name, measurement and description.
#[macro_export]
macro_rules! with_subjects {
    ($apply:ident) => {
        $apply! {
            functions, functions::measure, "Functions of one or two numbers against f64, and micromath's f32 ones beside them. An ulp is 2⁻¹⁶, or 2⁻²⁴ for sines, angles in turns and fine_log2.";
            algebra, algebra::measure, "Vectors, quaternions and matrices against glam in f64, a component at a time, with extreme inputs among them.";
            projection, projection::measure, "Baked vertices on the screen against their float sources, for random cameras and placements.";
            shading, frames::measure, "Whole frames against a ray caster that starts from float meshes, and the lighting equation on a ball under random lights.";
            bloom, lens::bloom, "The pyramid against the textbook sum of Gaussians, on the same HDR input.";
            star, lens::star, "The rays alone against a true rotation of the whole picture.";
            dof, lens::dof, "Depth of field against the same layers in f64, with blur from the thin-lens equation.";
            tone, lens::tone, "Both curves for every byte, and the exposure meter.";
            vignette, lens::vignette, "The vignette against its formula at every pixel, in frames of every shape.";
            sky, sky::measure, "Sky and haze against the scattering equations at every pixel, and skylight against a sum over directions.";
            shadows, shadows::measure, "Volumes, blobs and foliage from scene files against rays cast toward the light. Pixels within half a pixel of an edge are left out of the volumes' figures.";
            skinning, skinning::measure, "A glTF file packed, sampled and skinned, against the specification's own formulas.";
            lightning, lightning::measure, "The potential against Gauss-Seidel run to convergence, and the line light against quadrature.";
            sand, sand::measure, "Wind and contacts against the same models in f64, and the light on dunes against true rays. Ripples are chaotic, so their wavelength is compared and not their heights.";
            whiteboard, whiteboard::measure, "Ink against the area that a round pen covers, over the texels that either has ink on.";
        }
    };
}

macro_rules! list {
    ($($name:ident, $measure:path, $about:literal;)+) => {
        &[$(Subject { name: stringify!($name), about: $about, measure: $measure }),+]
    };
}

/// Every subject, from the lowest layer up.
pub const SUBJECTS: &[Subject] = with_subjects!(list);
