//! What the 3D view shows, and from where.

use std::path::Path;

use glam::{Mat4, Vec2, Vec3};

use super::environment::from_angles;
use super::{Environment, ShownModel};
use crate::bake::{BakeSettings, Prop};
use crate::geometry::{Model, ModelError, Shape};
use crate::graph::Graph;

const FIELD_OF_VIEW: f32 = 0.5;

/// How the material gets onto the shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Wrap {
    /// The baked maps, wrapped by UV: what an engine will show.
    #[default]
    Uv,
    /// The graph evaluated at each point of the shape: what Blender shows.
    Solid,
}

/// Everything about a picture but the material. Angles are in degrees.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Scene {
    pub shape: Shape,
    /// It takes the place of the shape.
    #[serde(skip)]
    pub model: Option<ShownModel>,
    pub wrap: Wrap,
    /// How many times the maps repeat, beyond the shape's own layout.
    pub tiling: u32,
    pub environment: Environment,
    pub light_rotation: f32,
    /// How far the camera has gone round and up from where the shape is first seen.
    pub orbit: [f32; 2],
    pub zoom: f32,
    /// In stops.
    pub exposure: f32,
    /// Scales how far the height moves the shape.
    pub displacement: f32,
    /// Without it, radiance goes straight through the sRGB curve.
    pub tone_mapping: bool,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            shape: Shape::Sphere,
            model: None,
            wrap: Wrap::Uv,
            tiling: 1,
            environment: Environment::Studio,
            light_rotation: 0.0,
            orbit: [0.0; 2],
            zoom: 1.0,
            exposure: 0.0,
            displacement: 1.0,
            tone_mapping: true,
        }
    }
}

impl Scene {
    /// The material on the model that it bakes onto, or else on its own shape.
    pub fn of(graph: &Graph) -> Result<Self, ModelError> {
        let mesh = BakeSettings::of(graph).ok().and_then(|settings| settings.mesh);
        mesh.map_or(Ok(Self { shape: graph.shape, ..Self::default() }), |path| Self::with_model(&path, graph))
    }

    /// A view of the model in this file, with the graph on all of it.
    pub fn with_model(path: &Path, graph: &Graph) -> Result<Self, ModelError> {
        let prop = Prop::new(path, Model::load(path, &graph.origin.access)?, graph);
        Ok(Self { model: Some(ShownModel::new(prop)?), ..Self::default() })
    }

    /// The slot of the model that shows at a place in a picture of this aspect. The place runs from −1 to 1, right and up.
    pub fn slot_at(&self, place: Vec2, aspect: f32) -> Option<usize> {
        let target = self.clip_from_world(aspect).inverse().project_point3(place.extend(0.5));
        self.model.as_ref()?.slot_along(self.eye(), (target - self.eye()).normalize())
    }

    /// The camera's first azimuth and elevation, and the radius of what it must see.
    fn framing(&self) -> (Vec2, f32) {
        match self.shape {
            _ if self.model.is_some() => (Vec2::new(-100.0, 30.0), 1.0),
            Shape::Sphere => (Vec2::new(-90.0, 12.0), 1.09),
            Shape::Cube => (Vec2::new(-122.0, 26.0), 1.72),
            Shape::Cylinder => (Vec2::new(-90.0, 24.0), 1.48),
            Shape::Plane => (Vec2::new(-90.0, 78.0), 1.0),
            Shape::Terrain => (Vec2::new(-106.0, 36.0), 1.43),
        }
    }

    /// Turns the camera, as far as just short of the poles.
    pub fn turn(&mut self, round: f32, up: f32) {
        let start = self.framing().0.y;
        self.orbit = [(self.orbit[0] + round) % 360.0, (self.orbit[1] + up).clamp(-89.0 - start, 89.0 - start)];
    }

    pub(super) fn eye(&self) -> Vec3 {
        let (angles, radius) = self.framing();
        let angles = angles + Vec2::from(self.orbit);
        from_angles(angles.x, angles.y.clamp(-89.0, 89.0)) * radius / (FIELD_OF_VIEW / 2.0).sin()
    }

    /// Zooming narrows the lens, so the camera never enters the shape. A shape fits the shorter side of the picture,
    /// and the plane covers the longer one.
    pub(super) fn clip_from_world(&self, aspect: f32) -> Mat4 {
        /// Enough for the far edge of the plane, which looks narrower.
        const OVERSCAN: f32 = 1.14;

        let fitted_side = if self.is_plane() { aspect.max(1.0) * OVERSCAN } else { aspect.min(1.0) };
        let half_height = (FIELD_OF_VIEW / 2.0).tan() / (self.zoom * fitted_side);
        glam::camera::rh::proj::directx::perspective(2.0 * half_height.atan(), aspect, 0.5, 20.0)
            * glam::camera::rh::view::look_at_mat4(self.eye(), Vec3::ZERO, Vec3::Z)
    }

    fn is_plane(&self) -> bool {
        self.shape == Shape::Plane && self.model.is_none()
    }

    /// The plane is lit as a wall that faces the camera. As a floor, it would get every lamp at once and look flat.
    pub(super) fn environment_from_world(&self) -> Mat4 {
        let tilt = if self.is_plane() { std::f32::consts::FRAC_PI_2 } else { 0.0 };
        Mat4::from_rotation_z(-self.light_rotation.to_radians()) * Mat4::from_rotation_x(tilt)
    }

    /// The direction to the sun that casts shadows, for terrain and clouds.
    pub(super) fn sun(&self) -> Vec3 {
        from_angles(-185.0 + self.light_rotation, 26.0)
    }
}
