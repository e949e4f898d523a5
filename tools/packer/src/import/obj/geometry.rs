//! Parses an OBJ file's statements into triangles.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use glam::{DVec3, Vec2, Vec3};

use super::polygon;
use super::statements::{self, numbers, words};
use crate::import::{check_piece_count, check_triangle_count, warn};

/// The most corners of one face. Triangulation is quadratic at worst.
const MAX_CORNERS: usize = 65_535;

/// An OBJ file, with every index checked and counted from zero.
#[derive(Default)]
pub struct Geometry {
    pub positions: Vec<DVec3>,
    /// One for each position, or none.
    pub colors: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// Unit vectors, or zero where the file's has no direction.
    pub normals: Vec<Vec3>,
    pub triangles: Vec<Triangle>,
    /// The names that triangles' materials stand for. The first, which is empty, means none.
    pub material_names: Vec<String>,
    /// What follows each `mtllib`.
    pub libraries: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [Corner; 3],
    /// The unit normal of the face that it is part of; zero if that has no area.
    pub facing: Vec3,
    pub material: usize,
    pub smoothing: Smoothing,
}

#[derive(Clone, Copy)]
pub struct Corner {
    pub position: u32,
    pub uv: Option<u32>,
    pub normal: Option<u32>,
}

/// What the last `s` statement said.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Smoothing {
    #[default]
    Unstated,
    Off,
    Group(u32),
}

#[derive(Default)]
struct Parser {
    geometry: Geometry,
    material_indices: HashMap<String, usize>,
    material: usize,
    smoothing: Smoothing,
}

impl Geometry {
    pub fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Self> {
        check_triangle_count(fewest_triangles(text))?;
        let mut parser = Parser::default();
        parser.use_material("");
        statements::for_each(text, |keyword, rest| {
            match keyword {
                "v" => parser.add_position(&numbers(rest, 3)?),
                "vt" => parser.add_uv(&numbers(rest, 1)?)?,
                // Exporters write NaN, or Windows's 1.#IND, for the normal of a face with no area.
                "vn" if is_nan(rest) => parser.geometry.normals.push(Vec3::ZERO),
                "vn" => {
                    let normal = DVec3::from_slice(&numbers(rest, 3)?).normalize_or_zero();
                    parser.geometry.normals.push(normal.as_vec3());
                }
                "f" => parser.add_face(rest)?,
                "s" => parser.smoothing = Smoothing::parse(rest),
                "usemtl" => parser.use_material(rest),
                "mtllib" => parser.geometry.libraries.push(rest.to_owned()),
                "p" | "l" => warn(warnings, "points and lines are not drawn"),
                "curv" | "surf" => {
                    warn(warnings, "curves and NURBS are not drawn; export polygons")
                }
                _ => {}
            }
            Ok(())
        })?;
        check_piece_count(parser.geometry.material_names.len())?;
        Ok(parser.finish())
    }
}

fn is_nan(numbers: &str) -> bool {
    let mut words = numbers.split_ascii_whitespace().take(3);
    words
        .any(|word| word.bytes().any(|it| it.eq_ignore_ascii_case(&b'n')) && !word.starts_with('#'))
}

/// Counts the triangles of plainly written faces, far sooner than parsing would reach the limit.
fn fewest_triangles(text: &str) -> usize {
    let faces = text.lines().filter_map(|line| line.strip_prefix("f "));
    let is_index = |first: char| first.is_ascii_digit() || first == '-';
    let corners = |face| {
        words(face)
            .take_while(|word| word.starts_with(is_index))
            .count()
    };
    faces.map(|face| corners(face).saturating_sub(2)).sum()
}

impl Parser {
    /// A fourth number alone is a weight that only curves use; three more are a colour.
    fn add_position(&mut self, numbers: &[f64]) {
        let Geometry {
            positions, colors, ..
        } = &mut self.geometry;
        if let Some(color) = numbers.get(3..6) {
            colors.resize(positions.len(), Vec3::ONE);
            colors.push(DVec3::from_slice(color).as_vec3());
        }
        positions.push(DVec3::from_slice(numbers));
    }

    fn add_uv(&mut self, numbers: &[f64]) -> Result<()> {
        let uv = Vec2::new(numbers[0] as f32, numbers.get(1).map_or(0.0, |&v| v as f32));
        ensure!(uv.is_finite(), "the texture coordinate is too large");
        self.geometry.uvs.push(uv);
        Ok(())
    }

    fn use_material(&mut self, name: &str) {
        let names = &mut self.geometry.material_names;
        self.material = *self
            .material_indices
            .entry(name.to_owned())
            .or_insert_with(|| {
                names.push(name.to_owned());
                names.len() - 1
            });
    }

    fn add_face(&mut self, text: &str) -> Result<()> {
        let corners = words(text)
            .take(MAX_CORNERS + 1)
            .map(|word| self.corner(word))
            .collect::<Result<Vec<_>>>()?;
        ensure!(corners.len() >= 3, "a face needs at least three corners");
        ensure!(
            corners.len() <= MAX_CORNERS,
            "a face may have at most {MAX_CORNERS} corners"
        );
        let Geometry {
            positions,
            triangles,
            ..
        } = &mut self.geometry;
        let points: Vec<_> = corners
            .iter()
            .map(|corner| positions[corner.position as usize])
            .collect();
        let facing = polygon::normal(&points);
        triangles.extend(
            polygon::triangulate(&points, facing)
                .into_iter()
                .map(|triangle| Triangle {
                    corners: triangle.map(|corner| corners[corner]),
                    facing: facing.as_vec3(),
                    material: self.material,
                    smoothing: self.smoothing,
                }),
        );
        check_triangle_count(triangles.len())
    }

    /// `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    fn corner(&self, word: &str) -> Result<Corner> {
        let Geometry {
            positions,
            uvs,
            normals,
            ..
        } = &self.geometry;
        let mut parts = word.split('/');
        let position = index(parts.next().unwrap_or_default(), positions.len(), "vertex")?;
        // Some exporters write indices for a kind of data that they leave out.
        let mut optional = |count: usize, kind| {
            let part = parts
                .next()
                .filter(|part| !part.is_empty() && *part != "0" && count > 0);
            part.map(|part| index(part, count, kind)).transpose()
        };
        let uv = optional(uvs.len(), "texture coordinate")?;
        Ok(Corner {
            position,
            uv,
            normal: optional(normals.len(), "normal")?,
        })
    }

    fn finish(mut self) -> Geometry {
        let Geometry {
            positions, colors, ..
        } = &mut self.geometry;
        // Scanners often write colours as bytes.
        if colors.iter().any(|color| color.max_element() >= 2.0) {
            colors.iter_mut().for_each(|color| *color /= 255.0);
        }
        if !colors.is_empty() {
            colors.resize(positions.len(), Vec3::ONE);
        }
        self.geometry
    }
}

/// Indices count from 1, or back from the latest element if they are negative.
fn index(text: &str, count: usize, kind: &str) -> Result<u32> {
    let written: i64 = text
        .parse()
        .ok()
        .with_context(|| format!("\"{text}\" is not an index"))?;
    let index = if written < 0 {
        written + count as i64
    } else {
        written - 1
    };
    ensure!(
        (0..count as i64).contains(&index),
        "{kind} {written} is not among the {count} defined so far"
    );
    Ok(index as u32)
}

impl Smoothing {
    fn parse(text: &str) -> Self {
        match words(text).next() {
            None | Some("off" | "0") => Self::Off,
            Some(group) => Self::Group(group.parse().unwrap_or(1)),
        }
    }
}
