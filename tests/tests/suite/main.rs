//! The one test binary of this package: each more would cost a link.

mod algebra;
mod characters;
mod coverage;
mod extremes;
mod frames;
mod functions;
mod hostile;
mod inputs;
mod invariance;
mod lens;
mod lightning;
mod post;
mod projection;
mod sand;
mod shadows;
mod sky;
mod surfaces;
mod whiteboard;
mod wiimote;
mod worked;
