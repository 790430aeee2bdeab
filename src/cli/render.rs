//! `noiseloom render`

use std::path::{Path, PathBuf};

use noiseloom_core::bake::{BakeError, Size, review};
use noiseloom_core::compile::Target;
use noiseloom_core::eval::gpu::Gpu;
use noiseloom_core::files::{Destination, Grant, Guard, Use, expand_home, file_name};
use noiseloom_core::geometry::Shape;
use noiseloom_core::graph::Graph;
use noiseloom_core::limits;
use noiseloom_core::material::Map;
use noiseloom_core::render::{Environment, Scene, Wrap, render};
use noiseloom_core::surface::{Domain, Footprint};

use super::{Failed, GraphArguments, fail, path, tell_notes, write};

#[derive(clap::Args)]
pub struct Arguments {
    /// The graph to show
    file: PathBuf,
    /// The PNG to write [default: NAME.png]
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    out: Option<PathBuf>,
    /// What to show it on [default: the graph's own model or shape, or a sphere]
    #[arg(long, ignore_case = true)]
    shape: Option<ShapeName>,
    /// Show it on this .glb, .gltf or .obj model
    #[arg(long, value_name = "FILE", conflicts_with = "shape", value_parser = path())]
    mesh: Option<PathBuf>,
    /// The size in pixels: N or WxH
    #[arg(long, value_name = "N", default_value = "768", value_parser = picture_size)]
    size: Size,
    /// How the material gets onto the shape
    #[arg(long, default_value = "uv", ignore_case = true)]
    wrap: WrapName,
    /// How many times the maps repeat
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=64))]
    tiling: u32,
    /// studio, daylight, sunset, white, or an .hdr or .exr panorama
    #[arg(long, value_name = "E", default_value = "studio")]
    environment: Environment,
    /// Turn the light by this many degrees
    #[arg(long, value_name = "DEGREES", default_value_t = 0, allow_negative_numbers = true)]
    rotate: i16,
    /// Brighten the picture by this many stops
    #[arg(long, value_name = "STOPS", default_value_t = 0.0, allow_negative_numbers = true, value_parser = within::<20>)]
    exposure: f32,
    /// Scale how far the height moves the shape
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, allow_negative_numbers = true, value_parser = within::<100>)]
    displacement: f32,
    /// Put the light straight through the sRGB curve, as Blender's Standard view does
    #[arg(long)]
    no_tone_mapping: bool,
    #[command(flatten)]
    graph: GraphArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ShapeName {
    Sphere,
    Cube,
    Cylinder,
    Plane,
    /// A finely divided plane under a low sun, with shadows
    Terrain,
}

impl From<ShapeName> for Shape {
    fn from(name: ShapeName) -> Self {
        match name {
            ShapeName::Sphere => Self::Sphere,
            ShapeName::Cube => Self::Cube,
            ShapeName::Cylinder => Self::Cylinder,
            ShapeName::Plane => Self::Plane,
            ShapeName::Terrain => Self::Terrain,
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum WrapName {
    /// The baked maps, wrapped by UV: what an engine will show
    Uv,
    /// The graph evaluated at each point of the shape: what Blender shows
    Solid,
}

impl From<WrapName> for Wrap {
    fn from(name: WrapName) -> Self {
        match name {
            WrapName::Uv => Self::Uv,
            WrapName::Solid => Self::Solid,
        }
    }
}

fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    if text.to_lowercase().ends_with(".png") {
        Ok(expand_home(Path::new(text)))
    } else {
        Err("the picture is a PNG, so its name must end in .png")
    }
}

fn within<const LIMIT: u8>(text: &str) -> Result<f32, String> {
    let number = text.parse::<f32>().ok().filter(|number| number.abs() <= f32::from(LIMIT));
    number.ok_or_else(|| format!("it must be a number from -{LIMIT} to {LIMIT}"))
}

fn picture_size(text: &str) -> Result<Size, String> {
    let size: Size = text.parse()?;
    if size.width().max(size.height()) <= limits::RENDER_SIDE {
        Ok(size)
    } else {
        Err(format!("each side must be from 1 to the limit of {}", limits::RENDER_SIDE))
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failed> {
    let Arguments { ref file, shape, size, wrap, tiling, .. } = *arguments;
    let mut graph = arguments.graph.load(file)?;
    if let Some(mesh) = &arguments.mesh {
        graph.origin.access.grant(Grant::new(mesh, Use::Read));
    }
    let stage = match (shape, &arguments.mesh) {
        (Some(shape), _) => Scene { shape: shape.into(), ..Scene::default() },
        (None, Some(mesh)) => Scene::with_model(mesh, &graph).map_err(|error| fail(mesh, error))?,
        (None, None) => Scene::of(&graph).map_err(|error| fail(file, error))?,
    };
    let notes = notes(&graph, stage.model.is_some()).map_err(|error| fail(file, error))?;
    let scene = Scene {
        wrap: wrap.into(),
        tiling,
        environment: arguments.environment.clone(),
        light_rotation: arguments.rotate.into(),
        exposure: arguments.exposure,
        displacement: arguments.displacement,
        tone_mapping: !arguments.no_tone_mapping,
        ..stage
    };
    let mut inputs = scene.model.as_ref().map_or(Vec::new(), |model| model.prop.model.files.clone());
    if let Environment::File(panorama) = &scene.environment {
        inputs.push(panorama.clone());
    }
    let name = file_name(&graph.name, "png");
    let destination = destination(file, &graph, arguments.out.as_deref(), &name, inputs)?;

    let gpu = Gpu::open().map_err(|error| fail(file, error))?;
    let picture = render(&gpu, &graph, &scene, [size.width(), size.height()]).map_err(|error| fail(file, error))?;
    tell_notes(file, notes);
    write_picture(&destination, picture.into())
}

/// Refuses a graph whose picture a fault would spoil.
fn notes(graph: &Graph, is_on_model: bool) -> Result<Vec<String>, BakeError> {
    let maps = Map::ALL.map(Target::from);
    let shown = [&maps[..], &[Target::Scattering, Target::Density]].concat();
    let footprint = Footprint::exact([1.0; 2]);
    if is_on_model {
        return Ok(review(graph, &shown, Domain::Mesh(footprint))?.notes);
    }
    let mut review = review(graph, &shown, footprint)?;
    review.note_seams(graph, &maps)?;
    Ok(review.notes)
}

/// As a PNG or a JPEG, whichever the path's extension names.
pub fn write_picture(destination: &Destination, picture: image::DynamicImage) -> Result<(), Failed> {
    use image::ImageFormat;
    use image::codecs::{jpeg::JpegEncoder, png::PngEncoder};

    let path = destination.path();
    let mut bytes = Vec::new();
    let encoded = match ImageFormat::from_path(path) {
        Ok(ImageFormat::Png) => picture.write_with_encoder(PngEncoder::new(&mut bytes)),
        Ok(ImageFormat::Jpeg) => picture.write_with_encoder(JpegEncoder::new(&mut bytes)),
        _ => return Err(fail(path, "the picture's name must end in .png or .jpg")),
    };
    encoded.map_err(|error| fail(path, error))?;
    write(destination, &bytes)
}

/// Where the picture goes: to `out`, or else to `default` in the working folder.
/// `inputs` are what is read beside the graph's own files.
fn destination(
    file: &Path,
    graph: &Graph,
    out: Option<&Path>,
    default: &str,
    inputs: Vec<PathBuf>,
) -> Result<Destination, Failed> {
    let mut access = graph.origin.access.clone();
    if let Some(out) = out {
        access.grant(Grant::new(out, Use::Write));
    }
    let mut guard = Guard::default();
    guard.protect(graph.input_files().into_iter().chain(inputs));
    guard.claim_one(out.unwrap_or(Path::new(default)), &access, &graph.name).map_err(|refusal| fail(file, refusal))
}
