//! The one test binary of this package: each more would cost a link.

mod accuracy;
mod algebra;
mod characters;
mod coverage;
mod extremes;
mod hostile;
mod invariance;
mod lens;
mod lightning;
mod post;
mod sand;
mod shadows;
mod sky;
mod surfaces;
mod whiteboard;
mod wiimote;
mod worked;

use halation_tests::inputs;
