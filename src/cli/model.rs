//! The options of `noiseloom bake` that have to do with a model, and the prop that they make.

use std::path::{Path, PathBuf};

use noiseloom_core::bake::{BakeSettings, Prop, Sets};
use noiseloom_core::files::{Guard, Scratch, expand_home};

use super::import::BlenderArgument;
use super::{Failed, GraphArguments, OrNone, fail, or_none};
use crate::blender::{self, Converted, Selection, Task};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Models")]
pub struct ModelArguments {
    /// Bake onto this .glb, .gltf or .obj model; or none [default: a plane]
    #[arg(long, value_name = "FILE", value_parser = or_none::<PathBuf>)]
    pub mesh: Option<OrNone<PathBuf>>,
    /// Give one of the model's materials a graph of its own, as in Lid=library:rust; repeatable
    #[arg(long, value_name = "SLOT=GRAPH", value_parser = assignment)]
    material: Vec<String>,
    /// Bake only this object of a .blend; repeatable
    #[arg(long, value_name = "NAME")]
    object: Vec<String>,
    /// Bake only this collection of a .blend; repeatable
    #[arg(long, value_name = "NAME")]
    collection: Vec<String>,
    /// One set of maps for the whole prop, or one for each material or object [default: prop]
    #[arg(long, value_name = "S")]
    sets: Option<Sets>,
    /// The UV map to bake to [default: the one that each object renders with]
    #[arg(long, value_name = "NAME")]
    uv: Option<String>,
    /// Never change the UVs, even if some are missing or overlap
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    keep_uvs: Option<bool>,
    /// How far the ao map looks, in metres; 0 has no end [default: a fifth of the model's size]
    #[arg(long, value_name = "M", value_parser = length)]
    ao_reach: Option<f32>,
    /// Take normals, shade and curvature from this more detailed model; or none
    #[arg(long, value_name = "FILE", value_parser = or_none::<PathBuf>)]
    pub high: Option<OrNone<PathBuf>>,
    /// How far away that is looked for, in metres [default: a twentieth of the model's size]
    #[arg(long, value_name = "M", value_parser = length)]
    high_reach: Option<f32>,
    #[command(flatten)]
    blender: BlenderArgument,
}

/// It is split later, since the name of a slot may have a `=` in it too.
fn assignment(text: &str) -> Result<String, &'static str> {
    text.contains('=').then(|| text.to_owned()).ok_or("write it as in Lid=library:rust")
}

fn length(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|length: &f32| *length >= 0.0 && length.is_finite())
        .ok_or("it is a number of metres, from 0 up")
}

impl ModelArguments {
    /// The settings, with those that are given here in place of their own.
    pub fn over(&self, settings: BakeSettings) -> BakeSettings {
        let path = |given: &Option<OrNone<PathBuf>>, remembered| {
            given.clone().map_or(remembered, |given| given.0.map(|model| expand_home(&model)))
        };
        BakeSettings {
            mesh: path(&self.mesh, settings.mesh),
            high: path(&self.high, settings.high),
            sets: self.sets.unwrap_or(settings.sets),
            uv: self.uv.clone().or(settings.uv),
            keep_uvs: self.keep_uvs.unwrap_or(settings.keep_uvs),
            ao_reach: self.ao_reach.or(settings.ao_reach),
            high_reach: self.high_reach.or(settings.high_reach),
            ..settings
        }
    }

    /// Refuses the options that would have no effect on this file.
    pub fn check(&self, file: &Path, settings: &BakeSettings) -> Result<(), Failed> {
        let is_blend = blender::is_blend(file);
        let is_narrowed = !self.object.is_empty() || !self.collection.is_empty();
        let needs_model =
            !self.material.is_empty() || self.uv.is_some() || self.high.as_ref().is_some_and(|high| high.0.is_some());
        let reason = match &settings.mesh {
            Some(_) if is_blend => "a .blend brings its own model; to put a graph on it, use --material SLOT=GRAPH",
            Some(mesh) if blender::is_blend(mesh) => {
                "to put a graph on a .blend, run: noiseloom bake FILE.blend --material SLOT=GRAPH"
            }
            _ if is_narrowed && !is_blend => "--object and --collection choose among the objects of a .blend",
            None if !is_blend && needs_model => "--material, --uv and --high need a model; name one with --mesh",
            _ => return Ok(()),
        };
        Err(fail(file, reason))
    }

    /// The models and the graphs that the options name.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let models = [&self.mesh, &self.high].into_iter().filter_map(|given| OrNone::over(given, None));
        let graphs = self.material.iter().filter_map(|text| Some(text.split_once('=')?.1.into()));
        models.chain(graphs).map(|path| expand_home(&path)).collect()
    }

    /// Has Blender write what it would render of the file into the scratch folder.
    pub fn convert(&self, file: &Path, scratch: &Scratch) -> Result<Converted, Failed> {
        let selection = Selection { objects: self.object.clone(), collections: self.collection.clone() };
        let task = Task { all_materials: false, prop: Some(selection) };
        blender::convert(file, scratch.path(), &self.blender.program(), &task).map_err(|error| fail(file, error))
    }

    /// Puts the graph of each `--material` on its slot.
    pub fn assign(&self, prop: &mut Prop, options: &GraphArguments, guard: &mut Guard) -> Result<(), Failed> {
        for text in &self.material {
            let ways =
                text.match_indices('=').map(|(at, _)| prop.model.slot(&text[..at]).map(|slot| (slot, &text[at + 1..])));
            let found = ways
                .reduce(|first, next| first.or_else(|error| next.map_err(|_| error)))
                .ok_or_else(Failed::default)?;
            let (slot, graph) = found.map_err(|error| fail(&prop.path, error))?;
            prop.assign(slot, options.load_unset(&expand_home(Path::new(graph)), guard)?);
        }
        Ok(())
    }
}
