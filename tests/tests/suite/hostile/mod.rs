//! Input that is damaged or random may be refused, but never causes a panic or a hang.
//!
//! Each file makes cases of one kind from a seed. A few run every time, and `--long` runs more.

mod campaign;
mod cartridges;
mod damage;
mod models;
mod play;
mod remotes;
mod saves;
mod scenes;
