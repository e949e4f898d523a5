//! The Halation engine.
#![no_std]
