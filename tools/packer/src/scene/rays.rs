//! Casts rays at triangles, through a tree of boxes.

use glam::{DVec3, Vec3A};

/// The most triangles in a box that holds no smaller boxes.
const LEAF: usize = 4;

pub struct Obstacle {
    pub corners: [Vec3A; 3],
    /// The part of the light that it stops.
    pub opacity: f32,
}

pub struct Obstacles {
    triangles: Vec<Obstacle>,
    /// Each is followed by the two halves within it, unless it holds triangles itself.
    boxes: Vec<Branch>,
}

struct Branch {
    low: Vec3A,
    high: Vec3A,
    triangles: std::ops::Range<usize>,
    /// The first box that is not within it.
    next: usize,
}

impl Obstacles {
    pub fn new(mut triangles: Vec<Obstacle>) -> Self {
        let mut boxes = Vec::new();
        divide(&mut triangles, 0, &mut boxes);
        Self { triangles, boxes }
    }

    /// The height of the highest surface above or below a point.
    pub fn top(&self, point: DVec3) -> Option<f64> {
        let start = point.as_vec3a().with_y(self.boxes[0].high.y + 1.0);
        let mut drop = None::<f32>;
        self.cast(start, Vec3A::NEG_Y, f32::MAX, |distance, _| {
            drop = Some(drop.map_or(distance, |least| least.min(distance)));
            true
        });
        drop.map(|drop| f64::from(start.y - drop))
    }

    /// The part of the light that gets along a ray. `weight` scales an obstacle by its distance.
    pub fn clarity(
        &self,
        start: Vec3A,
        direction: Vec3A,
        length: f32,
        weight: impl Fn(f32) -> f32,
    ) -> f32 {
        let mut left = 1.0;
        self.cast(start, direction, length, |distance, opacity| {
            left *= 1.0 - opacity * weight(distance);
            left > 0.05
        });
        left
    }

    /// Tells `hit` the distance and opacity of each triangle on a ray, for as long as it says to go on.
    fn cast(
        &self,
        start: Vec3A,
        direction: Vec3A,
        length: f32,
        mut hit: impl FnMut(f32, f32) -> bool,
    ) {
        let inverse = direction
            .recip()
            .clamp(Vec3A::splat(-1e20), Vec3A::splat(1e20));
        let mut index = 0;
        while let Some(branch) = self.boxes.get(index) {
            let (a, b) = (
                (branch.low - start) * inverse,
                (branch.high - start) * inverse,
            );
            if a.min(b).max_element().max(0.0) > a.max(b).min_element().min(length) {
                index = branch.next;
                continue;
            }
            index += 1;
            for triangle in &self.triangles[branch.triangles.clone()] {
                let distance = triangle.distance(start, direction);
                if distance.is_some_and(|it| it > 0.0 && it < length && !hit(it, triangle.opacity))
                {
                    return;
                }
            }
        }
    }
}

impl Obstacle {
    /// By Möller and Trumbore's method, a little generously so that no ray slips between neighbours.
    #[inline]
    fn distance(&self, start: Vec3A, direction: Vec3A) -> Option<f32> {
        const MARGIN: f32 = 1e-5;
        let [a, b, c] = self.corners;
        let (first, second, offset) = (b - a, c - a, start - a);
        let (across, along) = (direction.cross(second), offset.cross(first));
        let scale = first.dot(across).recip();
        let (u, v) = (offset.dot(across) * scale, direction.dot(along) * scale);
        (u >= -MARGIN && v >= -MARGIN && u + v <= 1.0 + MARGIN).then(|| second.dot(along) * scale)
    }

    /// Three times its middle.
    fn sum(&self) -> Vec3A {
        self.corners[0] + self.corners[1] + self.corners[2]
    }
}

fn span(points: impl Iterator<Item = Vec3A>) -> (Vec3A, Vec3A) {
    points.fold((Vec3A::MAX, Vec3A::MIN), |(low, high), it| {
        (low.min(it), high.max(it))
    })
}

/// Adds the boxes of some triangles, which start at `first` among them all.
fn divide(triangles: &mut [Obstacle], first: usize, boxes: &mut Vec<Branch>) {
    let (index, count) = (boxes.len(), triangles.len());
    let (low, high) = span(triangles.iter().flat_map(|it| it.corners));
    let margin = 1e-5 * high.abs().max(low.abs());
    boxes.push(Branch {
        low: low - margin,
        high: high + margin,
        triangles: if count <= LEAF {
            first..first + count
        } else {
            0..0
        },
        next: 0,
    });
    if count > LEAF {
        let (low, high) = span(triangles.iter().map(Obstacle::sum));
        let axis = (high - low).max_position();
        let mut half = 0;
        for at in 0..count {
            if triangles[at].sum()[axis] < low[axis].midpoint(high[axis]) {
                triangles.swap(at, half);
                half += 1;
            }
        }
        // Triangles that share their middle cannot be parted by place.
        let half = if (1..count).contains(&half) {
            half
        } else {
            count / 2
        };
        let (before, after) = triangles.split_at_mut(half);
        divide(before, first, boxes);
        divide(after, first + half, boxes);
    }
    boxes[index].next = boxes.len();
}
