//! Shadows from scene files.

mod files;
mod soft;
mod volumes;

use glam::{DVec3, dvec3};
use halation_core::image::{Size, Xrgb8888};
use halation_core::stage::{ArenaSize, Effects, Preset, Settings, Stage};
use halation_packer::Packed;
use halation_tests::accuracy::shadows::*;
use halation_tests::reference::shadows::{Eye, Light, Triangle};
