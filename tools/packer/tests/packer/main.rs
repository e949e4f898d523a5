//! Packs scenes and plays them.

mod camera;
mod cartridges;
mod frames;
mod own_camera;
mod playing;
mod scene_files;
mod studio;
mod whiteboard;
