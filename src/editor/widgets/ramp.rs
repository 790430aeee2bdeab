//! The gradient editor of a Color Ramp.

use eframe::egui::{CursorIcon, Id, Mesh, PointerButton, Rect, Sense, Stroke, pos2, vec2};
use noiseloom_core::nodes::{MAX_STOPS, Ramp, Stop};

use super::histogram::{Histogram, MARKER, paint_hills, paint_marker};
use super::{FIELD, Number, Pen, ROW, Tip, display_color, part, shorten};
use crate::editor::theme::{self, Icon};

const HISTOGRAM: f32 = 20.0;
const BAR: f32 = 18.0;
/// The editor's height at scale 1.
pub const RAMP_HEIGHT: f32 = ROW + HISTOGRAM + BAR + MARKER + 3.0 + FIELD;

/// What the user did with a [`RampEditor`].
pub enum RampEdit {
    Stops(Vec<Stop>),
    AskedForPicture,
}

pub struct RampEditor<'a> {
    pub id: Id,
    /// Where the choice of stop is kept, which the canvas and the inspector share.
    pub shared: Id,
    pub ramp: Ramp,
    pub stops: Vec<Stop>,
    /// Of the values that reach the ramp.
    pub histogram: Option<&'a Histogram>,
}

impl RampEditor<'_> {
    pub fn show(mut self, pen: &mut Pen<'_>, rect: Rect) -> Option<RampEdit> {
        let before = self.stops.clone();
        let mut chosen = pen.ui.data(|data| data.get_temp::<usize>(self.shared)).unwrap_or(0).min(self.stops.len() - 1);
        self.toolbar(pen, pen.row(rect, 0), &mut chosen);
        let tip =
            Tip { name: "From Picture", help: "Takes the colors of a picture, from its darkest to its lightest." };
        let asks_for_picture =
            pen.icon_button(tool_place(pen.row(rect, 0), 4), self.id.with("picture"), Icon::Image, tip);
        let fields = rect.with_min_y(rect.bottom() - FIELD * pen.scale);
        self.gradient(
            pen,
            rect.with_min_y(rect.top() + ROW * pen.scale).with_max_y(fields.top() - 3.0 * pen.scale),
            &mut chosen,
        );
        self.fields(pen, fields, chosen);

        // The chosen stop stays chosen as it passes others.
        let mut order: Vec<_> = (0..self.stops.len()).collect();
        order.sort_by(|&a, &b| self.stops[a].position.total_cmp(&self.stops[b].position));
        let changed = self.stops != before;
        if changed {
            chosen = order.iter().position(|&index| index == chosen).unwrap_or(0);
        }
        pen.ui.data_mut(|data| data.insert_temp(self.shared, chosen));
        let sorted = changed.then(|| RampEdit::Stops(order.iter().map(|&index| self.stops[index]).collect()));
        sorted.or(asks_for_picture.then_some(RampEdit::AskedForPicture))
    }

    fn add(&mut self, position: f32, chosen: &mut usize) {
        if self.stops.len() < MAX_STOPS {
            *chosen = self.stops.len();
            self.stops.push(Stop { position: shorten(position), color: self.ramp.color_at(position).map(shorten) });
        }
    }

    fn toolbar(&mut self, pen: &Pen<'_>, rect: Rect, chosen: &mut usize) {
        let id = self.id;
        let button = |index: u8, icon, name, help| {
            pen.icon_button(tool_place(rect, index), id.with(index), icon, Tip { name, help })
        };
        if button(
            0,
            Icon::Plus,
            "Add Stop",
            "Adds a stop beside the chosen one. Ctrl+click or double-click the gradient to add one there.",
        ) {
            let neighbour = self
                .stops
                .get(*chosen + 1)
                .or(self.stops.get(chosen.wrapping_sub(1)))
                .map_or(1.0, |stop| stop.position);
            self.add((self.stops[*chosen].position + neighbour) / 2.0, chosen);
        }
        if button(1, Icon::Minus, "Remove Stop", "Removes the chosen stop.") && self.stops.len() > 1 {
            self.stops.remove(*chosen);
            *chosen = chosen.saturating_sub(1);
        }
        if button(2, Icon::ArrowLeftRight, "Flip", "Mirrors the gradient.") {
            self.stops.reverse();
            self.stops.iter_mut().for_each(|stop| stop.position = shorten(1.0 - stop.position));
            *chosen = self.stops.len() - 1 - *chosen;
        }
        if button(3, Icon::AlignHorizontalSpaceBetween, "Distribute", "Spaces the stops evenly from end to end.") {
            self.stops.sort_by(|a, b| a.position.total_cmp(&b.position));
            let gaps = (self.stops.len() - 1).max(1) as f32;
            self.stops.iter_mut().enumerate().for_each(|(index, stop)| stop.position = shorten(index as f32 / gaps));
        }
    }

    fn gradient(&mut self, pen: &Pen<'_>, rect: Rect, chosen: &mut usize) {
        let track = rect.shrink2(vec2(5.0 * pen.scale, 0.0));
        let tip = Tip {
            name: "Gradient",
            help: "Drag a stop to move it; Ctrl+click adds one. The hills above show where the input's values lie.",
        };
        let response = pen
            .interact(rect, self.id.with("gradient"), Sense::CLICK | Sense::DRAG, tip)
            .on_hover_cursor(CursorIcon::ResizeHorizontal);
        let position_of = |x: f32| ((x - track.left()) / track.width()).clamp(0.0, 1.0);
        let (modifiers, origin) = pen.ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        if let Some(pointer) = origin
            .or(response.interact_pointer_pos())
            .filter(|_| response.clicked() || response.drag_started_by(PointerButton::Primary))
        {
            let gap = |stop: &Stop| (stop.position - position_of(pointer.x)).abs();
            *chosen =
                (0..self.stops.len()).min_by(|&a, &b| gap(&self.stops[a]).total_cmp(&gap(&self.stops[b]))).unwrap_or(0);
            if response.double_clicked() || response.clicked() && modifiers.command {
                self.add(position_of(pointer.x), chosen);
            }
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary)) {
            let stop = &mut self.stops[*chosen];
            let fine = (stop.position + 0.1 * response.drag_delta().x / track.width()).clamp(0.0, 1.0);
            stop.position = if modifiers.shift { shorten(fine) } else { (position_of(pointer.x) * 1e3).round() / 1e3 };
        }
        self.paint(pen, track, *chosen);
    }

    fn paint(&self, pen: &Pen<'_>, track: Rect, chosen: usize) {
        const SLICES: u32 = 128;
        let painter = pen.ui.painter();
        let scale = pen.scale;
        let (hills, rest) = track.split_top_bottom_at_y(track.top() + HISTOGRAM * scale);
        let bar = rest.with_max_y(rest.top() + BAR * scale);
        paint_hills(pen, hills, self.histogram);
        let opaque = |[red, green, blue, _]: [f32; 4]| display_color([red, green, blue]);
        let mut mesh = Mesh::default();
        for slice in 0..=SLICES {
            let along = slice as f32 / SLICES as f32;
            [0.0, 1.0].into_iter().for_each(|down| {
                mesh.colored_vertex(bar.lerp_inside([along, down]), opaque(self.ramp.color_at(along)))
            });
        }
        (0..2 * SLICES).for_each(|vertex| mesh.add_triangle(vertex, vertex + 1, vertex + 2));
        painter.add(mesh);

        for index in (0..self.stops.len()).filter(|&index| index != chosen).chain([chosen]) {
            let stop = self.stops[index];
            let tip = pos2(bar.lerp_inside([stop.position, 0.0]).x, bar.bottom() - 2.0 * scale);
            let color = if index == chosen { theme::SELECTED } else { theme::WEAK };
            painter.vline(tip.x, hills.y_range(), Stroke::new(1.0, color));
            paint_marker(pen, tip, opaque(stop.color), color);
        }
    }

    fn fields(&mut self, pen: &mut Pen<'_>, rect: Rect, chosen: usize) {
        let stop = &mut self.stops[chosen];
        let position = part(rect, 0.0, 0.36);
        let swatch = part(rect, 0.375, 0.7);
        let alpha = part(rect, 0.715, 1.0);
        let unit = |default| Number::within(default, 0.0..=1.0);
        let tip = Tip { name: "Stop Position", help: "Where the chosen stop lies." };
        if let Some(value) = pen.number(position, self.id.with("position"), "Pos", stop.position, &unit(0.5), tip) {
            stop.position = value.clamp(0.0, 1.0);
        }
        let [red, green, blue, opacity] = stop.color;
        let tip = Tip { name: "Stop Color", help: "The color of the chosen stop." };
        if let Some(color) = pen.color(swatch, self.id.with("color"), [red, green, blue], [0.5; 3], tip) {
            stop.color[..3].copy_from_slice(&color);
        }
        let tip = Tip { name: "Stop Alpha", help: "What the Alpha output gives at the chosen stop." };
        if let Some(value) = pen.number(alpha, self.id.with("alpha"), "A", opacity, &unit(1.0), tip) {
            stop.color[3] = value;
        }
    }
}

/// Where one of the toolbar's five buttons lies.
fn tool_place(toolbar: Rect, index: u8) -> Rect {
    let left = f32::from(index) * 0.203;
    part(toolbar, left, left + 0.188)
}
