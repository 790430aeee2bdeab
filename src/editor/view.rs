//! Panning and zooming, for the canvas and the flat preview.

use std::ops::RangeInclusive;

use eframe::egui::{Event, InputState, MouseWheelSource, MouseWheelUnit, Pos2, Rect, Vec2};

/// A window onto a plane.
#[derive(Clone, Copy, PartialEq)]
pub struct View {
    /// Where on the screen it is.
    pub area: Rect,
    /// The point of the plane in the middle of it.
    pub centre: Pos2,
    /// Screen points in one unit of the plane.
    pub zoom: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { area: Rect::ZERO, centre: Pos2::ZERO, zoom: 1.0 }
    }
}

impl View {
    pub fn screen(&self, point: Pos2) -> Pos2 {
        self.area.center() + (point - self.centre) * self.zoom
    }

    pub fn screen_rect(&self, rect: Rect) -> Rect {
        Rect::from_min_max(self.screen(rect.min), self.screen(rect.max))
    }

    pub fn plane(&self, screen: Pos2) -> Pos2 {
        self.centre + (screen - self.area.center()) / self.zoom
    }

    /// The part of the plane that shows.
    pub fn visible(&self) -> Rect {
        Rect::from_min_max(self.plane(self.area.min), self.plane(self.area.max))
    }

    pub fn pan(&mut self, screen_delta: Vec2) {
        self.centre -= screen_delta / self.zoom;
    }

    /// The point under `anchor` stays there.
    pub fn zoom_by(&mut self, factor: f32, anchor: Pos2, limits: &RangeInclusive<f32>) {
        let fixed = self.plane(anchor);
        self.zoom = (self.zoom * factor).clamp(*limits.start(), *limits.end());
        self.centre += fixed - self.plane(anchor);
    }

    /// Shows all of `rect`, with a margin in screen points.
    pub fn fit(&mut self, rect: Rect, margin: f32, limits: &RangeInclusive<f32>) {
        self.centre = rect.center();
        self.zoom = (self.area.shrink(margin).size() / rect.size().max(Vec2::splat(1e-6)))
            .min_elem()
            .clamp(*limits.start(), *limits.end());
    }

    /// A wheel or a pinch zooms at the pointer, and a trackpad's scroll pans. Gives whether anything moved.
    pub fn follow_wheel(&mut self, input: &InputState, pointer: Pos2, limits: &RangeInclusive<f32>) -> bool {
        const POINTS_IN_A_LINE: f32 = 40.0;
        let before = *self;
        for event in &input.events {
            match *event {
                Event::Zoom(factor) => self.zoom_by(factor, pointer, limits),
                Event::MouseWheel { unit, delta, source, modifiers, .. } => {
                    let points = if unit == MouseWheelUnit::Point { delta } else { delta * POINTS_IN_A_LINE };
                    let from_wheel = match source {
                        MouseWheelSource::Unknown => unit != MouseWheelUnit::Point && delta.x == 0.0,
                        source => source == MouseWheelSource::Wheel,
                    };
                    if modifiers.command || from_wheel && !modifiers.shift {
                        self.zoom_by(1.15f32.powf(points.y / POINTS_IN_A_LINE), pointer, limits);
                    } else {
                        self.pan(points);
                    }
                }
                _ => {}
            }
        }
        *self != before
    }
}
