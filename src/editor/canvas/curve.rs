//! The shape of a link.

use eframe::egui::{Pos2, Rect, vec2};

/// A cubic Bézier that leaves an output to the right and reaches an input from the left.
#[derive(Clone, Copy)]
pub struct Curve([Pos2; 4]);

impl Curve {
    pub fn between(output: Pos2, input: Pos2) -> Self {
        let gap = input - output;
        let handle = vec2((gap.x.abs() * 0.45).max(gap.y.abs().min(120.0) * 0.3).min(220.0), 0.0);
        Self([output, output + handle, input - handle, input])
    }

    pub fn bounds(&self) -> Rect {
        Rect::from_points(&self.0)
    }

    /// The corners of `segments` straight pieces along it.
    pub fn points(&self, segments: usize) -> impl Iterator<Item = Pos2> + use<> {
        let [a, b, c, d] = self.0;
        (0..=segments).map(move |step| {
            let t = step as f32 / segments as f32;
            let middle = b.lerp(c, t);
            a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
        })
    }

    /// Where a stroke of the pointer first crosses it.
    pub fn crossing(&self, stroke: &[Pos2]) -> Option<Pos2> {
        let own: Vec<_> = self.points(32).collect();
        stroke.windows(2).find_map(|a| own.windows(2).find_map(|b| intersection([a[0], a[1]], [b[0], b[1]])))
    }
}

fn intersection([a, a_end]: [Pos2; 2], [b, b_end]: [Pos2; 2]) -> Option<Pos2> {
    let along_a = a_end - a;
    let along_b = b_end - b;
    let gap = b - a;
    let turn = along_a.dot(along_b.rot90());
    let s = gap.dot(along_b.rot90()) / turn;
    let t = gap.dot(along_a.rot90()) / turn;
    ((0.0..=1.0).contains(&s) && (0.0..=1.0).contains(&t)).then(|| a + along_a * s)
}
