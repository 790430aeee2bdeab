//! A bolted pipe flange: a model made in code, with crevices for ambient occlusion to find.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::Part;
use super::polygons::{Corner, Polygons, Style};

/// Radius and height, from the bore's foot round the outside and back down the bore.
#[rustfmt::skip]
const BODY: [[f32; 2]; 22] = [
    [0.34, -0.5], [0.96, -0.5], [1.0, -0.46], [1.0, -0.37], [0.98, -0.35], [0.9, -0.35], [0.9, -0.31], [0.98, -0.31],
    [1.0, -0.29], [1.0, -0.2], [0.96, -0.16], [0.54, -0.16], [0.46, -0.04], [0.46, 0.26], [0.55, 0.26], [0.57, 0.28],
    [0.57, 0.4], [0.55, 0.42], [0.46, 0.42], [0.46, 0.6], [0.34, 0.62], [0.34, -0.5],
];
const NUT: [[f32; 2]; 4] = [[0.135, -0.16], [0.135, -0.04], [0.115, -0.02], [0.06, -0.02]];
const STUD: [[f32; 2]; 4] = [[0.06, -0.02], [0.06, 0.06], [0.045, 0.075], [0.001, 0.075]];
const BOLTS: u8 = 8;

pub fn flange() -> Part {
    let mut faces = Polygons::default();
    faces.topology.is_split_at_seams = true;
    turn(&mut faces, &BODY, 96, Vec2::ZERO, [vec2(0.01, 0.01), vec2(0.99, 0.81)]);
    for bolt in (0..BOLTS).map(|bolt| f32::from(bolt) / f32::from(BOLTS)) {
        let centre = Vec2::from_angle(bolt * TAU) * 0.76;
        let left = bolt + 0.01;
        turn(&mut faces, &NUT, 6, centre, [vec2(left, 0.83), vec2(left + 0.105, 0.91)]);
        turn(&mut faces, &STUD, 24, centre, [vec2(left, 0.93), vec2(left + 0.105, 0.99)]);
    }
    faces.into_part("flange".to_owned())
}

/// Turns a profile about an upright axis, and lays it out between two corners in UV space. With few sides it is faceted.
fn turn(faces: &mut Polygons, profile: &[[f32; 2]], sides: u8, centre: Vec2, [low, high]: [Vec2; 2]) {
    let edges = || profile.array_windows().map(|&[from, to]| [Vec2::from(from), Vec2::from(to)]);
    let total = edges().map(|[from, to]| from.distance(to)).sum::<f32>();
    let mut travelled = 0.0;
    for [from, to] in edges() {
        let normal = -(to - from).perp().normalize();
        for side in 0..sides {
            let corners = [(side, from), (side + 1, from), (side + 1, to), (side, to)].map(|(side, point)| {
                let share = vec2(f32::from(side) / f32::from(sides), (travelled + from.distance(point)) / total);
                let out = Vec2::from_angle(share.x.fract() * TAU);
                faces.topology.points.push((centre + out * point.x).extend(point.y));
                Corner {
                    point: faces.topology.points.len() as u32 - 1,
                    uv: Some(low + (high - low) * share),
                    normal: (sides > 8).then(|| (out * normal.x).extend(normal.y)),
                }
            });
            faces.add(&corners, Style::default());
        }
        travelled += from.distance(to);
    }
}
