//! The editor of a Float Curve, RGB Curves or Vector Curves.

use eframe::egui::emath::RectTransform;
use eframe::egui::{Align2, Color32, Id, PointerButton, Pos2, Rect, Sense, Stroke, pos2};
use noiseloom_core::nodes::{Choice, CurvePoint, CurveSet, Handle, MAX_CURVE_POINTS, Settings};

use super::{FIELD, Number, Pen, ROW, Tip, part};
use crate::editor::theme::{self, Icon};

const PLOT: f32 = 130.0;
/// The editor's height at scale 1.
pub const CURVE_HEIGHT: f32 = ROW + PLOT + 3.0 + FIELD;

pub struct CurveEditor<'a> {
    pub id: Id,
    /// Where the choice of curve and point is kept, which the canvas and the inspector share.
    pub shared: Id,
    pub set: CurveSet,
    pub settings: Settings<'a>,
    pub curves: Vec<Vec<CurvePoint>>,
}

fn color_of(channel: &str) -> Color32 {
    match channel {
        "R" | "X" => Color32::from_rgb(235, 95, 95),
        "G" | "Y" => Color32::from_rgb(115, 205, 105),
        "B" | "Z" => Color32::from_rgb(105, 150, 245),
        _ => theme::TEXT,
    }
}

impl CurveEditor<'_> {
    /// Gives the curves if they were changed.
    pub fn show(mut self, pen: &mut Pen<'_>, rect: Rect) -> Option<Vec<Vec<CurvePoint>>> {
        let before = self.curves.clone();
        // The combined curve, where there is one, is the one to start with.
        let (channel, point) =
            pen.ui.data(|data| data.get_temp(self.shared)).unwrap_or((if self.curves.len() == 4 { 3 } else { 0 }, 0));
        let mut channel = usize::min(channel, self.curves.len() - 1);
        let toolbar = pen.row(rect, 0);
        for (index, name) in self.set.channels.iter().enumerate().filter(|_| self.curves.len() > 1) {
            let tab = part(toolbar, index as f32 * 0.11, index as f32 * 0.11 + 0.1);
            if pen
                .interact(tab, self.id.with(name), Sense::CLICK, Tip { name, help: "Edits this channel's curve." })
                .clicked()
            {
                channel = index;
            }
            pen.fill(tab, if index == channel { theme::HOVERED } else { theme::FIELD });
            pen.text(tab, Align2::CENTER_CENTER, name, color_of(name));
        }
        let mut point = usize::min(point, self.curves[channel].len() - 1);
        let fields = rect.with_min_y(rect.bottom() - FIELD * pen.scale);
        self.plot(
            pen,
            rect.with_min_y(rect.top() + ROW * pen.scale).with_max_y(fields.top() - 3.0 * pen.scale),
            channel,
            &mut point,
        );
        self.point_controls(pen, part(toolbar, 0.45, 1.0), fields, channel, point);

        let points = &mut self.curves[channel];
        let chosen = points.get(point).copied();
        if *points != before[channel] {
            points.sort_by(|a, b| a.x.total_cmp(&b.x));
        }
        let point = points.iter().position(|other| Some(*other) == chosen).unwrap_or(0);
        pen.ui.data_mut(|data| data.insert_temp(self.shared, (channel, point)));
        (self.curves != before).then_some(self.curves)
    }

    fn plot(&mut self, pen: &Pen<'_>, rect: Rect, channel: usize, chosen: &mut usize) {
        let [[left, bottom], [right, top]] = self.set.clip(self.settings);
        let inner = rect.shrink(5.0 * pen.scale);
        let to_screen = RectTransform::from_to(Rect::from_min_max(pos2(left, top), pos2(right, bottom)), inner);
        let placed = |pointer: Pos2| ((to_screen.inverse() * inner.clamp(pointer)) * 1e3).round() / 1e3;
        let response = pen.interact(
            rect,
            self.id.with("plot"),
            Sense::CLICK | Sense::DRAG,
            Tip { name: "Curve", help: "Click to add a point, and drag to move one." },
        );
        let points = &mut self.curves[channel];
        let origin = pen.ui.input(|input| input.pointer.press_origin()).or(response.interact_pointer_pos());
        if let Some(pointer) = origin.filter(|_| response.clicked() || response.drag_started_by(PointerButton::Primary))
        {
            let gap = |index: &usize| (to_screen * pos2(points[*index].x, points[*index].y)).distance(pointer);
            let nearest = (0..points.len())
                .min_by(|a, b| gap(a).total_cmp(&gap(b)))
                .filter(|index| gap(index) < 10.0 || points.len() == MAX_CURVE_POINTS);
            *chosen = nearest.unwrap_or(points.len());
            points.extend(nearest.is_none().then(|| CurvePoint {
                x: placed(pointer).x,
                y: placed(pointer).y,
                handle_type: Handle::Auto,
            }));
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary)) {
            (points[*chosen].x, points[*chosen].y) = placed(pointer).into();
        }

        pen.fill(rect, theme::FIELD);
        let painter = pen.ui.painter().with_clip_rect(rect);
        for quarter in [0.0, 0.25, 0.5, 0.75, 1.0] {
            let cross = inner.lerp_inside([quarter; 2]);
            painter.vline(cross.x, inner.y_range(), Stroke::new(1.0, theme::GRID));
            painter.hline(inner.x_range(), cross.y, Stroke::new(1.0, theme::GRID));
        }
        for index in (0..self.curves.len()).filter(|&index| index != channel).chain([channel]) {
            let curve = self.set.shape(self.settings, &self.curves[index]);
            let line = (0..=96)
                .map(|step| left + (right - left) * step as f32 / 96.0)
                .map(|x| rect.expand(2.0).clamp(to_screen * pos2(x, curve.at(x))));
            painter.line(
                line.collect(),
                Stroke::new(
                    1.5 * pen.scale,
                    color_of(self.set.channels[index]).gamma_multiply(if index == channel { 1.0 } else { 0.25 }),
                ),
            );
        }
        for (index, point) in self.curves[channel].iter().enumerate() {
            painter.circle_filled(
                to_screen * pos2(point.x, point.y),
                3.5 * pen.scale,
                if index == *chosen { theme::SELECTED } else { theme::TEXT },
            );
        }
    }

    fn point_controls(&mut self, pen: &mut Pen<'_>, toolbar: Rect, fields: Rect, channel: usize, chosen: usize) {
        let points = &mut self.curves[channel];
        let point = &mut points[chosen];
        let tip = Tip { name: "Handle", help: "Auto is smooth, Clamped never overshoots, and Vector makes a corner." };
        if let Some(handle) =
            pen.choice(part(toolbar, 0.0, 0.79), self.id.with("handle"), Handle::INFO, point.handle_type.info(), tip)
        {
            point.handle_type = Handle::from_id(handle.id).unwrap_or_default();
        }
        for (name, value, rect) in
            [("X", &mut point.x, part(fields, 0.0, 0.49)), ("Y", &mut point.y, part(fields, 0.51, 1.0))]
        {
            let tip = Tip { name: &format!("Point {name}"), help: "Where the chosen point lies." };
            *value = pen
                .number(rect, self.id.with(("point", name)), name, *value, &Number::new(0.5, self.set.low..=1.0), tip)
                .unwrap_or(*value);
        }
        let tip = Tip { name: "Remove Point", help: "Removes the chosen point." };
        if pen.icon_button(part(toolbar, 0.81, 1.0), self.id.with("remove"), Icon::Minus, tip) && points.len() > 2 {
            points.remove(chosen);
        }
    }
}
