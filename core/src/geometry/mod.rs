//! Cameras and meshes, and the way from them to triangles on the screen.

mod camera;
mod mesh;

pub use camera::{Camera, Projection};
pub use mesh::{Bounds, Cluster, Cone, Mesh};
