//! Brings a model of any size, anywhere, into the range of fixed-point numbers.

use glam::{DAffine3, DMat3, DVec3};

use super::{Instance, LightKind, Mesh, Model, Projection};

/// Instances share a copy of a mesh while their scales are within this factor of the copy's.
const SHARED_SCALE: f64 = 8.0;

impl Model {
    /// Moves the centre of the bounds to the origin and scales them to `radius`. The camera and
    /// the lights follow, so the picture does not change.
    pub fn fit(&mut self, radius: f64) {
        let bounds = self.bounds();
        let scale = if bounds.radius > 0.0 {
            radius / bounds.radius
        } else {
            1.0
        };
        self.rescale(bounds.centre(), scale);
    }

    /// Moves `centre` to the origin, then multiplies every length by `scale`, which is positive.
    /// The camera and the lights follow, so the picture does not change.
    pub fn rescale(&mut self, centre: DVec3, scale: f64) {
        let moved = |point: DVec3| (point - centre) * scale;
        for Instance { transform, .. } in &mut self.instances {
            transform.matrix3 *= scale;
            transform.translation = moved(transform.translation);
        }
        if let Some(camera) = &mut self.camera {
            camera.position = moved(camera.position);
            camera.near *= scale;
            camera.far = camera.far.map(|far| far * scale);
            if let Projection::Orthographic { half_height } = &mut camera.projection {
                *half_height *= scale;
            }
        }
        for light in &mut self.lights {
            if let LightKind::Point { position, range } = &mut light.kind {
                *position = moved(*position);
                *range = range.map(|range| range * scale);
                light.intensity *= scale * scale;
            }
        }
    }

    /// Prepares for baking without moving anything in the world: every mesh is centred on its
    /// bounds and takes over its instances' scale, so that each instance's matrix is close to a
    /// rotation and its translation lies inside the model.
    ///
    /// A mesh placed at very different scales is copied. Meshes that nothing places, and
    /// instances scaled down to a line or a point, are dropped.
    pub fn centre_meshes(&mut self) {
        let sources = std::mem::take(&mut self.meshes);
        let centres: Vec<_> = sources.iter().map(|mesh| mesh.bounds().centre()).collect();
        let mut copies: Vec<Vec<(DVec3, usize)>> = vec![Vec::new(); sources.len()];
        self.instances.retain_mut(|instance| {
            let Some((axes, scale)) = split_scale(instance.transform.matrix3) else {
                return false;
            };
            let (source, centre) = (instance.mesh, centres[instance.mesh]);
            let shared = copies[source].iter().find_map(|&(baked, mesh)| {
                remaining_scale(scale, baked).map(|remaining| (remaining, mesh))
            });
            let (remaining, mesh) = shared.unwrap_or_else(|| {
                copies[source].push((scale, self.meshes.len()));
                self.meshes
                    .push(centred_copy(&sources[source], centre, scale));
                (DVec3::ONE, self.meshes.len() - 1)
            });
            instance.mesh = mesh;
            instance.transform = DAffine3::from_mat3_translation(
                axes * DMat3::from_diagonal(remaining),
                instance.transform.transform_point3(centre),
            );
            true
        });
    }
}

/// Unit axes and their lengths. One flattened axis is rebuilt from the other two.
fn split_scale(linear: DMat3) -> Option<(DMat3, DVec3)> {
    let columns = [linear.x_axis, linear.y_axis, linear.z_axis];
    let units = columns.map(DVec3::normalize_or_zero);
    let axis = |index: usize| {
        let rebuilt = || {
            units[(index + 1) % 3]
                .cross(units[(index + 2) % 3])
                .try_normalize()
        };
        units[index].try_normalize().or_else(rebuilt)
    };
    let axes = DMat3::from_cols(axis(0)?, axis(1)?, axis(2)?);
    Some((axes, DVec3::from_array(columns.map(DVec3::length))))
}

/// What is left of `wanted` for the instance's matrix, if a copy scaled by `baked` will do.
fn remaining_scale(wanted: DVec3, baked: DVec3) -> Option<DVec3> {
    let ratio = DVec3::select(wanted.cmpeq(baked), DVec3::ONE, wanted / baked);
    (ratio.min_element() >= 1.0 / SHARED_SCALE && ratio.max_element() <= SHARED_SCALE)
        .then_some(ratio)
}

fn centred_copy(source: &Mesh, centre: DVec3, scale: DVec3) -> Mesh {
    let mut mesh = source.clone();
    let transform = DAffine3::from_scale(scale) * DAffine3::from_translation(-centre);
    for primitive in &mut mesh.primitives {
        primitive.transform(transform);
    }
    mesh
}
