//! The potential, the line light and the envelopes.

use glam::DVec3;

/// The potential in a cube of cells, x fastest, with zeros around it. `held` gives the value of each
/// cell that has a fixed one. Plain Gauss-Seidel, until a sweep changes nothing by 10⁻⁷.
pub fn potential(side: usize, held: impl Fn([usize; 3]) -> Option<f64>) -> Vec<f64> {
    let cell = |index: usize| [index % side, index / side % side, index / side / side];
    let (row, plane) = (side + 2, (side + 2).pow(2));
    let padded = |[x, y, z]: [usize; 3]| x + 1 + (y + 1) * row + (z + 1) * plane;
    let cells = || (0..side.pow(3)).map(cell);
    let (mut values, mut free) = (vec![0.0; plane * row], Vec::new());
    for cell in cells() {
        match held(cell) {
            Some(value) => values[padded(cell)] = value,
            None => free.push(padded(cell)),
        }
    }
    let mut change = 1.0_f64;
    while change > 1e-7 {
        change = 0.0;
        for &index in &free {
            let pair = |step: usize| values[index - step] + values[index + step];
            let mean = (pair(plane) + pair(row) + pair(1)) / 6.0;
            change = change.max((mean - values[index]).abs());
            values[index] = mean;
        }
    }
    cells().map(|cell| values[padded(cell)]).collect()
}

/// The sum of `direction / distance²` over the part of a line that a surface at the origin sees, by
/// the midpoint rule. Its dot product with the normal is the paper's integral.
pub fn line_light([first, last]: [DVec3; 2], normal: DVec3, dipole: bool) -> DVec3 {
    const PIECES: u32 = 2000;
    let step = (last - first) / f64::from(PIECES);
    let middles = (0..PIECES).map(|index| first + step * (f64::from(index) + 0.5));
    let each = middles
        .filter(|point| point.dot(normal) > 0.0)
        .map(|point| {
            let toward = point.normalize();
            let sideways = if dipole {
                toward.cross(step).length()
            } else {
                step.length()
            };
            toward * sideways / point.length_squared()
        });
    each.sum()
}

/// The return stroke's intensity, a fraction of the way through it.
pub fn intensity(progress: f64, printed: bool) -> f64 {
    let [now, peak, end] = [progress, 0.25, 1.0].map(|it: f64| (-it).exp());
    match (printed, progress <= 0.25) {
        (true, true) => 2.0 * (1.0 - now),
        (true, false) => 2.0 * now - 0.5,
        (false, true) => (1.0 - now) / (1.0 - peak),
        (false, false) => (now - end) / (peak - end),
    }
}

/// The afterglow's opacity, a fraction of the way through it.
pub fn opacity(progress: f64, printed: bool) -> f64 {
    let end = if printed { 0.0 } else { (-1.0_f64).exp() };
    ((-progress).exp() - end) / (1.0 - end)
}
