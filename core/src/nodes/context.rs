//! What a node is given while it is turned into operations.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use super::{Settings, Signal, Value};
use crate::files::Use;
use crate::material::Shader;
use crate::program::{Axis, Builder, Fit, Float, Table, TableId, Vector};
use crate::raster::SurfaceFilter;
use crate::surface::{Attribute, Surface, UvSquare};

/// Up to this, a seed is exact in an `f32` even with half of the graph's own added to it.
pub const SMALL_SEEDS: i128 = 1 << 22;

/// The kinds of thing that a node can have to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Remark {
    /// Worth knowing, such as that the node is an approximation.
    Note,
    /// It stops a bake.
    Failure,
    /// The Scale that is in effect, once it has been rounded so that the pattern tiles.
    FittedScale,
    /// What to say if the node turns out to be the cause of a seam.
    SeamCause,
}

/// The surroundings of one use of one node.
pub struct Context<'a, 'p> {
    pub builder: &'p Builder,
    pub surface: &'a Surface<'p>,
    pub settings: Settings<'a>,
    /// One for each declared input. Those that are not in use, or are unlinked and take no value, have none.
    signals: &'a [Option<Signal<'p>>],
    /// Whether anything is linked to the output with this key.
    is_read: &'a dyn Fn(&str) -> bool,
    remarks: RefCell<Vec<(Remark, String)>>,
}

impl<'a, 'p> Context<'a, 'p> {
    pub fn new(
        surface: &'a Surface<'p>,
        settings: Settings<'a>,
        signals: &'a [Option<Signal<'p>>],
        is_read: &'a dyn Fn(&str) -> bool,
    ) -> Self {
        Self { builder: surface.builder, surface, settings, signals, is_read, remarks: RefCell::default() }
    }

    /// Tells the user something about this node, on the canvas and in every bake that uses it.
    pub(super) fn note(&self, message: &str) {
        self.remark(Remark::Note, message);
    }

    /// Says why the node cannot give the right values. The editor goes on with what it does give.
    pub(super) fn fail(&self, message: &str) {
        self.remark(Remark::Failure, message);
    }

    pub(super) fn remark(&self, kind: Remark, message: &str) {
        self.remarks.borrow_mut().push((kind, message.to_owned()));
    }

    pub fn into_remarks(self) -> Vec<(Remark, String)> {
        self.remarks.into_inner()
    }

    /// The value of an input that cannot vary from point to point.
    pub(super) fn uniform_value(&self, input: Float<'p>, name: &str) -> f32 {
        // The number leaves the program here, so whether it loops would be known nowhere else.
        if !self.builder.breaks(&[input.require_periodic()], Axis::Time, |_| true).is_empty() {
            self.note(&format!("it cannot loop: its {name} depends on the time in a way that does not repeat"));
        }
        input.now().filter(|value| value.is_finite()).unwrap_or_else(|| {
            self.fail(&format!("{name} is one number for the whole surface, and cannot take a link that varies"));
            0.0
        })
    }

    /// The outcome, or else `fallback` with the reason why the node fails.
    pub(super) fn or_fail<T>(&self, outcome: Result<T, String>, fallback: T) -> T {
        outcome.inspect_err(|reason| self.fail(reason)).unwrap_or(fallback)
    }

    /// The values at this point once they have been through a filter. Where there can be none, the node fails.
    pub(super) fn filtered<const N: usize>(
        &self,
        values: [Float<'p>; N],
        filter: impl SurfaceFilter + 'static,
    ) -> [Float<'p>; N] {
        self.or_fail(self.surface.filtered(values, filter), values)
    }

    /// [`Context::filtered`], for one channel or three.
    pub(super) fn filtered_channels(
        &self,
        values: &[Float<'p>],
        filter: impl SurfaceFilter + 'static,
    ) -> Vec<Float<'p>> {
        self.filtered_beside(values, &[], filter)
    }

    /// The same for a filter that takes some `guides` after the channels, and gives back only the channels.
    pub(super) fn filtered_beside(
        &self,
        channels: &[Float<'p>],
        guides: &[Float<'p>],
        filter: impl SurfaceFilter + 'static,
    ) -> Vec<Float<'p>> {
        let rasters = self.surface.filter::<3>(&[channels, guides].concat(), filter);
        let read =
            |rasters: [_; 3]| rasters[..channels.len()].iter().map(|&raster| self.surface.read(raster)).collect();
        self.or_fail(rasters.map(read), channels.to_vec())
    }

    /// What `work` makes of pictures of the UV square. Where there can be none, the node fails and gives `fallback`.
    pub(super) fn on_uv_square<T>(&self, fallback: T, work: impl FnOnce(UvSquare<'_, 'p>) -> Result<T, String>) -> T {
        self.or_fail(self.surface.uv_square().and_then(work), fallback)
    }

    /// The path, if the graph may read it.
    pub(super) fn readable<'t>(&self, path: &'t str) -> Result<&'t Path, String> {
        let path = Path::new(path);
        self.surface.globals.access.check(path, Use::Read).map_err(|denied| denied.to_string())?;
        Ok(path)
    }

    pub(super) fn is_read(&self, output: &str) -> bool {
        (self.is_read)(output)
    }

    /// The direction to the camera, for one output. While nothing reads that, the material does not depend on the view.
    pub(super) fn to_eye_for(&self, output: &str) -> Vector<'p> {
        if self.is_read(output) { self.surface.to_eye() } else { self.surface.attribute(Attribute::Normal) }
    }

    pub(super) fn inputs(&self) -> Inputs<'_, 'p> {
        Inputs { surface: self.surface, signals: self.signals.iter() }
    }

    pub(super) fn literal(&self, value: f32) -> Float<'p> {
        self.builder.literal(value)
    }

    /// A number from the node's settings, which can be dragged without changing the program.
    pub(super) fn parameter(&self, value: f32) -> Float<'p> {
        self.builder.parameter(value)
    }

    /// All the digits of a seed that is too large for an `f32` to count in ones.
    pub fn large_seed(&self, seed: Float<'p>) -> Option<i128> {
        let whole = seed.exact_whole()?;
        if whole.unsigned_abs() > u64::MAX.into() {
            self.note("a Seed past 2⁶⁴ keeps only its first seven digits in a file; use a smaller one");
        }
        Some(whole)
    }

    /// A parameter for a stored value. A whole number keeps all its digits, in case it is a seed.
    pub fn stored_number(builder: &'p Builder, value: &Value) -> Float<'p> {
        match value.as_whole() {
            Some(whole) if whole.abs() > SMALL_SEEDS => builder.whole_parameter(whole),
            _ => builder.parameter(value.components()[0]),
        }
    }

    pub(super) fn table(&self, table: Arc<Table>) -> TableId {
        self.builder.table(table)
    }

    /// Says so if copies, one to each unit of `point`, have to change much in order to tile.
    pub(super) fn report_distortion(&self, point: &[Float<'p>]) {
        /// A turn of about 15°.
        const NOTICEABLE: f64 = 0.25;
        if self.builder.distortion(point) > NOTICEABLE {
            self.note("so few copies cannot tile at this angle and size, so both are changed to the nearest that can");
        }
    }

    /// Says how a pattern was changed to tile. `point` is in its cells, which are `period` long.
    pub(super) fn report_fit(&self, scale: Float<'p>, point: &[Float<'p>], period: f32) {
        if self.report_regular_fit(scale, point, period).is_some_and(|cells| cells < 1.9) {
            self.note("fewer than two cells fit across the tile, so the pattern turns regular; raise its Scale");
        }
    }

    /// The same for a pattern that is regular anyway. Gives how many cells fit.
    pub(super) fn report_regular_fit(&self, scale: Float<'p>, point: &[Float<'p>], period: f32) -> Option<f32> {
        let (Fit { ratio, cells }, scale) = self.builder.fit(point, period).zip(scale.now())?;
        if (ratio - 1.0).abs() > 2e-3 {
            self.remark(Remark::FittedScale, &format!("{}", (scale * ratio * 100.0).round() / 100.0));
        }
        Some(cells)
    }
}

/// Hands out a node's inputs in order, each converted to the type that it was declared with.
pub struct Inputs<'a, 'p> {
    surface: &'a Surface<'p>,
    signals: std::slice::Iter<'a, Option<Signal<'p>>>,
}

impl<'a, 'p> Inputs<'a, 'p> {
    fn next(&mut self) -> Option<&'a Signal<'p>> {
        self.signals.next()?.as_ref()
    }

    pub fn linked_float(&mut self) -> Option<Float<'p>> {
        self.next().map(Signal::to_float)
    }

    pub fn linked_vector(&mut self) -> Option<Vector<'p>> {
        self.next().map(Signal::to_vector)
    }

    pub fn float(&mut self) -> Float<'p> {
        self.linked_float().unwrap_or_else(|| self.surface.builder.literal(0.0))
    }

    pub fn factor(&mut self) -> Float<'p> {
        self.float()
    }

    pub fn whole(&mut self) -> Float<'p> {
        self.float()
    }

    pub fn text(&mut self) {
        self.next();
    }

    pub fn flag(&mut self) -> Float<'p> {
        self.float()
    }

    pub fn vector(&mut self) -> Vector<'p> {
        self.linked_vector().unwrap_or_else(|| self.surface.builder.vector([0.0; 3]))
    }

    pub fn color(&mut self) -> Vector<'p> {
        self.vector()
    }

    pub fn coordinates(&mut self) -> Vector<'p> {
        self.linked_vector().unwrap_or_else(|| self.surface.attribute(Attribute::Generated))
    }

    pub fn normal(&mut self) -> Vector<'p> {
        self.linked_vector().unwrap_or(self.surface.shading_normal)
    }

    pub fn shader(&mut self) -> Shader<'p> {
        self.next().map_or_else(|| Shader::empty(self.surface.builder), Signal::to_shader)
    }
}
