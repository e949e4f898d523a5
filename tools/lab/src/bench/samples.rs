//! Inputs that are large in one way each. Each function writes one into a folder, and names it.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use bytemuck::{Pod, cast_slice};
use halation_core::math::Random;
use halation_packer::model::Primitive;
use halation_packer::shapes;
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const INDEX: u32 = 5125;
const BYTE: u32 = 5121;

/// A `.gltf` and its buffer.
struct Gltf {
    json: Value,
    buffer: Vec<u8>,
    /// The attributes of a torus, which every primitive shares.
    attributes: Value,
    torus: Primitive,
}

impl Gltf {
    fn new(triangles: usize) -> Self {
        let torus = ring(triangles);
        let mut file = Self {
            json: json!({"asset": {"version": "2.0"}}),
            buffer: Vec::new(),
            attributes: Value::Null,
            torus: Primitive::default(),
        };
        let positions = torus.positions.iter().map(|it| it.as_vec3().to_array());
        let normals = torus.normals.iter().map(|it| it.to_array());
        let uvs = torus.uvs.iter().flatten().map(|it| it.to_array());
        file.attributes = json!({
            "POSITION": file.accessor(positions, FLOAT, "VEC3"),
            "NORMAL": file.accessor(normals, FLOAT, "VEC3"),
            "TEXCOORD_0": file.accessor(uvs, FLOAT, "VEC2"),
        });
        Self { torus, ..file }
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = &mut self.json[list];
        let mut entries = match list.take() {
            Value::Array(entries) => entries,
            _ => Vec::new(),
        };
        let index = entries.len();
        entries.push(entry);
        *list = Value::Array(entries);
        index
    }

    fn accessor<T: Pod>(&mut self, data: impl Iterator<Item = T>, kind: u32, shape: &str) -> usize {
        let (data, offset) = (Vec::from_iter(data), self.buffer.len());
        self.buffer.extend_from_slice(cast_slice(&data));
        let view =
            json!({"buffer": 0, "byteOffset": offset, "byteLength": self.buffer.len() - offset});
        let view = self.push("bufferViews", view);
        let entry =
            json!({"bufferView": view, "componentType": kind, "count": data.len(), "type": shape});
        self.push("accessors", entry)
    }

    /// The torus in so many pieces, each with a material of its own.
    fn pieces(&mut self, count: usize) -> Vec<Value> {
        let triangles = std::mem::take(&mut self.torus.triangles);
        let piece = |index: usize| {
            let [start, end] = [index, index + 1].map(|it| it * triangles.len() / count);
            let indices = triangles[start..end].as_flattened().iter().copied();
            let color = [index as f64 / count as f64, 0.5, 0.5, 1.0];
            let material = json!({"pbrMetallicRoughness": {"baseColorFactor": color}});
            json!({
                "indices": self.accessor(indices, INDEX, "SCALAR"),
                "material": self.push("materials", material),
                "attributes": self.attributes,
            })
        };
        (0..count).map(piece).collect()
    }

    /// A mesh of some pieces, and a node that shows it.
    fn show(&mut self, pieces: &[Value]) {
        let mesh = self.push("meshes", json!({"primitives": pieces}));
        self.push("nodes", json!({"mesh": mesh}));
    }

    /// The whole torus as one mesh.
    fn of_pieces(triangles: usize, count: usize) -> Self {
        let mut file = Self::new(triangles);
        let pieces = file.pieces(count);
        file.show(&pieces);
        file
    }

    /// Gives a material a picture of grainy gradients, which has many colours as a photograph does.
    fn paint(&mut self, folder: &Path, material: usize, side: u32) -> Result<()> {
        let (name, mut grain) = (format!("{material}.png"), Random::new(material as u32));
        let texel = |x: u32, y: u32| Rgb([x / 8, y / 8, grain.word() >> 28].map(|it| it as u8));
        RgbImage::from_fn(side, side, texel).save(folder.join(&name))?;
        let image = self.push("images", json!({"uri": name}));
        let texture = json!({"index": self.push("textures", json!({"source": image}))});
        self.json["materials"][material]["pbrMetallicRoughness"]["baseColorTexture"] = texture;
        Ok(())
    }

    fn save(mut self, folder: &Path) -> Result<PathBuf> {
        let buffer = json!({"uri": "sample.bin", "byteLength": self.buffer.len()});
        self.push("buffers", buffer);
        write(folder, "sample.bin", self.buffer)?;
        write(folder, "sample.gltf", self.json.to_string())
    }
}

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> Result<PathBuf> {
    fs::write(folder.join(name), bytes)?;
    Ok(folder.join(name))
}

/// A torus of at least so many triangles.
fn ring(triangles: usize) -> Primitive {
    let sides = (triangles as f64 / 4.0).sqrt().ceil() as u32;
    shapes::torus(0.4, 2 * sides, sides)
}

pub fn torus(folder: &Path, triangles: usize) -> Result<PathBuf> {
    Gltf::of_pieces(triangles, 1).save(folder)
}

/// As Blender writes one.
pub fn obj_torus(folder: &Path, triangles: usize) -> Result<PathBuf> {
    let (torus, path) = (ring(triangles), folder.join("sample.obj"));
    let mut file = BufWriter::new(File::create(&path)?);
    for it in &torus.positions {
        writeln!(file, "v {:.6} {:.6} {:.6}", it.x, it.y, it.z)?;
    }
    for it in &torus.normals {
        writeln!(file, "vn {:.4} {:.4} {:.4}", it.x, it.y, it.z)?;
    }
    for it in torus.uvs.iter().flatten() {
        writeln!(file, "vt {:.6} {:.6}", it.x, it.y)?;
    }
    for triangle in &torus.triangles {
        let [a, b, c] = triangle.map(|it| it + 1);
        writeln!(file, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
    }
    file.flush()?;
    Ok(path)
}

pub fn texture(folder: &Path, texels: usize) -> Result<PathBuf> {
    let mut file = Gltf::of_pieces(1000, 1);
    file.paint(folder, 0, (texels as f64).sqrt().round() as u32)?;
    file.save(folder)
}

pub fn textures(folder: &Path, count: usize) -> Result<PathBuf> {
    let mut file = Gltf::of_pieces(1000, count);
    (0..count).try_for_each(|material| file.paint(folder, material, 512))?;
    file.save(folder)
}

pub fn atlas(folder: &Path, materials: usize) -> Result<PathBuf> {
    let mut file = Gltf::of_pieces(4000, materials);
    file.paint(folder, 0, 2048)?;
    file.json["materials"] = vec![file.json["materials"][0].take(); materials].into();
    file.save(folder)
}

/// They all index one array of vertices, as many exporters' do.
pub fn primitives(folder: &Path, count: usize) -> Result<PathBuf> {
    Gltf::of_pieces(20 * count, count).save(folder)
}

pub fn nodes(folder: &Path, count: usize) -> Result<PathBuf> {
    let mut file = Gltf::new(4 * count);
    file.pieces(count).chunks(1).for_each(|it| file.show(it));
    file.save(folder)
}

pub fn placed_nodes(folder: &Path, count: usize) -> Result<PathBuf> {
    nodes(folder, count)?;
    let scene = "version = 1\nobject = [{ model = 'sample.gltf' }]";
    write(folder, "sample.toml", scene)
}

/// Each node is the parent of the one before.
pub fn chain(folder: &Path, levels: usize) -> Result<PathBuf> {
    let mut file = Gltf::of_pieces(1000, 1);
    for child in 0..levels {
        file.push("nodes", json!({"children": [child]}));
    }
    file.save(folder)
}

/// A chain of joints, each with 200 triangles and ten seconds of keys.
pub fn joints(folder: &Path, count: usize) -> Result<PathBuf> {
    let mut file = Gltf::new(200 * count);
    let vertices = file.torus.positions.len();
    let own = (0..vertices).map(|it| [(it * count / vertices) as u8, 0, 0, 0]);
    let weights = (0..vertices).map(|_| [1f32, 0.0, 0.0, 0.0]);
    file.attributes["JOINTS_0"] = file.accessor(own, BYTE, "VEC4").into();
    file.attributes["WEIGHTS_0"] = file.accessor(weights, FLOAT, "VEC4").into();
    let pieces = file.pieces(1);
    file.show(&pieces);
    file.json["nodes"][0]["skin"] = 0.into();
    for joint in 1..=count {
        let child = Vec::from_iter((joint < count).then_some(joint + 1));
        file.push("nodes", json!({"children": child}));
    }
    file.push("skins", json!({"joints": Vec::from_iter(1..=count)}));
    let times = (0..300_u16).map(|key| f32::from(key) / 30.0);
    let turns = times
        .clone()
        .map(|it| [it.sin() / count as f32, 0.0, 0.0, 1.0]);
    let input = file.accessor(times, FLOAT, "SCALAR");
    let sampler = json!({"input": input, "output": file.accessor(turns, FLOAT, "VEC4")});
    let channel = |node| json!({"sampler": 0, "target": {"node": node, "path": "rotation"}});
    let channels = Vec::from_iter((1..=count).map(channel));
    file.push(
        "animations",
        json!({"samplers": [sampler], "channels": channels}),
    );
    file.save(folder)
}

/// Each spins, and has a name and a colour of its own.
pub fn objects(folder: &Path, count: usize) -> Result<PathBuf> {
    let object = |index: usize| {
        let (place, tint) = ([index % 64, 0, index / 64], index as f64 / count as f64);
        format!(
            "[[object]]\nname = 'box {index}'\nshape = 'cube'\nsize = 0.6\nposition = {place:?}\n\
             tint = {tint}\ntransform = [{{ spin = 30 }}]\n"
        )
    };
    let objects: String = (0..count).map(object).collect();
    write(folder, "sample.toml", format!("version = 1\n{objects}"))
}
