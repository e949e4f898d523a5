//! Packs scenes and plays them.

mod baking;
mod camera;
mod cartridges;
mod fitting;
mod frames;
mod keyframes;
mod kit;
mod own_camera;
mod playing;
mod scene_files;
mod studio;
mod variants;
mod whiteboard;
