//! A skinned glTF model as data, its file, and its vertices as the specification has them.

use std::fmt::Write;

use glam::{DMat4, DQuat, DVec3, DVec4};

/// A node, which is also a joint of the one skin.
#[derive(Clone, Debug)]
pub struct Node {
    /// An earlier node.
    pub parent: Option<usize>,
    /// Translation, rotation and scale.
    pub rest: [DVec4; 3],
    /// Its inverse bind matrix.
    pub unbind: DMat4,
}

/// One channel and its sampler.
#[derive(Clone, Debug)]
pub struct Track {
    /// Whose it is.
    pub node: usize,
    /// An index into [`Node::rest`].
    pub property: usize,
    /// As glTF spells it.
    pub interpolation: &'static str,
    /// In seconds.
    pub times: Vec<f64>,
    /// On a cubic spline, each lies between its two tangents.
    pub values: Vec<DVec4>,
}

/// A corner of a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    /// As it was bound.
    pub position: DVec3,
    /// Nodes.
    pub joints: [usize; 4],
    /// They add up to 1.
    pub weights: [f64; 4],
}

/// A whole file. Node n is named `bone{n}`, and clip n `clip{n}`.
#[derive(Clone, Debug, Default)]
pub struct Puppet {
    /// Parents first.
    pub nodes: Vec<Node>,
    /// Three for each triangle.
    pub vertices: Vec<Vertex>,
    /// The animations.
    pub clips: Vec<Vec<Track>>,
}

impl Track {
    /// Appendix C of the specification.
    fn at(&self, time: f64) -> DVec4 {
        let is_cubic = self.interpolation == "CUBICSPLINE";
        let value = |key: usize| self.values[if is_cubic { 3 * key + 1 } else { key }];
        let next = match self.times.iter().position(|&it| it > time) {
            None => return value(self.times.len() - 1),
            Some(0) => return value(0),
            Some(next) => next,
        };
        let span = self.times[next] - self.times[next - 1];
        let (t, from, to) = (
            (time - self.times[next - 1]) / span,
            value(next - 1),
            value(next),
        );
        match self.interpolation {
            "STEP" => from,
            "LINEAR" if self.property == 1 => {
                DQuat::from_vec4(from).slerp(DQuat::from_vec4(to), t).into()
            }
            "LINEAR" => from.lerp(to, t),
            _ => {
                let (square, cube) = (t * t, t * t * t);
                from * (2.0 * cube - 3.0 * square + 1.0)
                    + self.values[3 * next - 1] * span * (cube - 2.0 * square + t)
                    + to * (3.0 * square - 2.0 * cube)
                    + self.values[3 * next] * span * (cube - square)
            }
        }
    }
}

impl Puppet {
    /// From each node to the world under some tracks.
    pub fn matrices(&self, tracks: &[Track], time: f64) -> Vec<DMat4> {
        let mut matrices: Vec<DMat4> = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let mut parts = node.rest;
            for track in tracks.iter().filter(|it| it.node == index) {
                parts[track.property] = track.at(time);
            }
            let local = DMat4::from_translation(parts[0].truncate())
                * DMat4::from_quat(DQuat::from_vec4(parts[1].normalize()))
                * DMat4::from_scale(parts[2].truncate());
            matrices.push(node.parent.map_or(local, |it| matrices[it] * local));
        }
        matrices
    }

    /// Every vertex in the world, at a time of a clip.
    pub fn skinned(&self, clip: usize, time: f64) -> Vec<DVec3> {
        let matrices = self.matrices(&self.clips[clip], time);
        let skin = |vertex: &Vertex| {
            let shares = vertex.joints.iter().zip(vertex.weights);
            let moved = |it: usize| {
                (matrices[it] * self.nodes[it].unbind).transform_point3(vertex.position)
            };
            shares.map(|(&joint, weight)| moved(joint) * weight).sum()
        };
        self.vertices.iter().map(skin).collect()
    }

    /// Its `.glb` file.
    pub fn file(&self) -> Vec<u8> {
        let mut arrays = Arrays::default();
        let vertices = || self.vertices.iter();
        let positions = arrays.add(3, vertices().flat_map(|it| it.position.to_array()));
        let joints = arrays.add(4, vertices().flat_map(|it| it.joints.map(|it| it as f64)));
        let weights = arrays.add(4, vertices().flat_map(|it| it.weights));
        let unbind = arrays.add(
            16,
            self.nodes.iter().flat_map(|it| it.unbind.to_cols_array()),
        );
        let all = Vec::from_iter(0..self.nodes.len());
        let mut nodes = String::new();
        for (
            index,
            Node {
                rest: [t, r, s], ..
            },
        ) in self.nodes.iter().enumerate()
        {
            let children = all
                .iter()
                .filter(|&&it| self.nodes[it].parent == Some(index));
            let (children, t, s) = (Vec::from_iter(children), t.truncate(), s.truncate());
            let _ = write!(
                nodes,
                r#"{{"name":"bone{index}","children":{children:?},"translation":{t},"rotation":{r},"scale":{s}}},"#
            );
        }
        let clips = (self.clips.iter().enumerate()).map(|(index, it)| arrays.animation(index, it));
        let clips = Vec::from_iter(clips).join(",");
        let (accessors, length) = (arrays.accessors.join(","), arrays.bytes.len());
        let mut json = format!(
            r#"{{"asset":{{"version":"2.0"}},"nodes":[{nodes}{{"mesh":0,"skin":0}}],"animations":[{clips}],
            "meshes":[{{"primitives":[{{"attributes":{{"POSITION":{positions},"JOINTS_0":{joints},"WEIGHTS_0":{weights}}}}}]}}],
            "skins":[{{"joints":{all:?},"inverseBindMatrices":{unbind}}}],"accessors":[{accessors}],
            "buffers":[{{"byteLength":{length}}}],"bufferViews":[{{"buffer":0,"byteLength":{length}}}]}}"#
        );
        json += &" ".repeat(json.len().wrapping_neg() % 4);
        let word = |number: usize| (number as u32).to_le_bytes();
        let heading = [
            *b"glTF",
            word(2),
            word(28 + json.len() + length),
            word(json.len()),
            *b"JSON",
        ];
        let chunks = [
            heading.as_flattened(),
            json.as_bytes(),
            &word(length),
            b"BIN\0",
            &arrays.bytes,
        ];
        chunks.concat()
    }
}

#[derive(Default)]
struct Arrays {
    bytes: Vec<u8>,
    accessors: Vec<String>,
}

impl Arrays {
    fn add(&mut self, width: usize, numbers: impl Iterator<Item = f64>) -> usize {
        let offset = self.bytes.len();
        self.bytes
            .extend(numbers.flat_map(|it| (it as f32).to_le_bytes()));
        let count = (self.bytes.len() - offset) / 4 / width;
        let shape = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        self.accessors.push(format!(
            r#"{{"bufferView":0,"byteOffset":{offset},"componentType":5126,"count":{count},"type":"{shape}"}}"#
        ));
        self.accessors.len() - 1
    }

    fn animation(&mut self, index: usize, tracks: &[Track]) -> String {
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        for (sampler, track) in tracks.iter().enumerate() {
            let (path, width) = [("translation", 3), ("rotation", 4), ("scale", 3)][track.property];
            let values = track
                .values
                .iter()
                .flat_map(|it| it.to_array().into_iter().take(width));
            let (input, output) = (
                self.add(1, track.times.iter().copied()),
                self.add(width, values),
            );
            let (node, curve) = (track.node, track.interpolation);
            channels.push(format!(
                r#"{{"sampler":{sampler},"target":{{"node":{node},"path":"{path}"}}}}"#
            ));
            samplers.push(format!(
                r#"{{"input":{input},"output":{output},"interpolation":"{curve}"}}"#
            ));
        }
        let (channels, samplers) = (channels.join(","), samplers.join(","));
        format!(r#"{{"name":"clip{index}","channels":[{channels}],"samplers":[{samplers}]}}"#)
    }
}

/// How far a body slides from rest down a slope of so many degrees in so many seconds, on Earth.
pub fn slide(degrees: f64, friction: f64, seconds: f64) -> f64 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    (9.8 * (sin - friction * cos)).max(0.0) * seconds * seconds / 2.0
}

/// How far a free joint hangs below its motion at an influence, on Earth.
pub fn sag(influence: f64) -> f64 {
    (1.0 - influence) * 9.8 / (influence * 100.0)
}
