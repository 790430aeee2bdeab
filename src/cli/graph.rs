//! The options that change a graph as it is loaded, which several commands share.

use std::path::{Path, PathBuf};

use noiseloom_core::files::{Guard, RememberedGrants, data_folder};
use noiseloom_core::geometry::Model;
use noiseloom_core::graph::{Graph, Projection};

use super::{Failed, fail, path};
use crate::library;

#[derive(Debug, clap::Args)]
pub struct GraphArguments {
    /// Override a parameter or any input, as in rust_amount=0.8, noise.scale=8 or paint.a=#cc3311; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Make every map wrap in u and v, as if the file said "seamless": true
    #[arg(long)]
    seamless: bool,
    /// Vary every pattern; 0 leaves them as in Blender [default: the file's]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// How the graph is laid on a model: solid, box or uv [default: the file's]
    #[arg(long, value_name = "P")]
    projection: Option<Projection>,
    /// How wide its tile is, in metres, which scales its height too [default: the file's]
    #[arg(long, value_name = "M", value_parser = tile_size)]
    tile_size: Option<f32>,
    /// Let the graph read and write under this folder, beyond its own and the working folder; repeatable
    #[arg(long, value_name = "DIR", value_parser = path())]
    allow: Vec<PathBuf>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.rsplit_once('=').ok_or("write it as in noise.scale=8")?;
    Ok((name.to_owned(), value.to_owned()))
}

fn tile_size(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|&size| Graph::is_sound_size(size))
        .ok_or("it is a number of metres from 0.0001 to 1000000")
}

impl GraphArguments {
    pub fn load(&self, file: &Path) -> Result<Graph, Failed> {
        let guard = &mut Guard::default();
        let mut graph = self.load_unset(file, guard)?;
        self.set_in(file, std::slice::from_mut(&mut graph), guard)?;
        Ok(graph)
    }

    /// With every option but `--set`. The guard protects the graph's files from then on.
    pub fn load_unset(&self, file: &Path, guard: &mut Guard) -> Result<Graph, Failed> {
        if Model::is_file(file) {
            return Err(fail(file, "it is a model, and not a graph; name a graph, and give the model with --mesh"));
        }
        let mut graph = library::open(file).map_err(|error| fail(file, error))?;
        self.adjust(&mut graph, guard);
        Ok(graph)
    }

    /// Applies every option but `--set`, and has the guard protect the graph's files.
    pub fn adjust(&self, graph: &mut Graph, guard: &mut Guard) {
        guard.protect(graph.input_files());
        graph.seamless |= self.seamless;
        graph.seed = self.seed.unwrap_or(graph.seed);
        graph.project(self.projection.unwrap_or(graph.projection));
        graph.size = self.tile_size.or(graph.size);

        let mut access = graph.origin.access.clone().with_own_folder(Path::new("."));
        self.allow.iter().for_each(|folder| access.allow(folder));
        if let (Some(folder), Some(file)) = (data_folder(), &graph.origin.file) {
            RememberedGrants::in_folder(&folder).of_graph(file).into_iter().for_each(|grant| access.grant(grant));
        }
        graph.origin.access = access;
    }

    /// The files that the graph is going to name once `--set` has been applied.
    pub fn files_as_set(&self, graph: &Graph) -> Vec<PathBuf> {
        let mut graph = graph.clone();
        // What does not suit it is reported when it is set for good.
        self.set.iter().for_each(|(name, text)| drop(graph.set_from_text(name, text)));
        graph.input_files()
    }

    /// Applies each `--set` to those of the graphs that it suits, which must be at least one.
    pub fn set_in(&self, file: &Path, graphs: &mut [Graph], guard: &mut Guard) -> Result<(), Failed> {
        for (name, text) in &self.set {
            let outcomes: Vec<_> = graphs.iter_mut().map(|graph| graph.set_from_text(name, text)).collect();
            let outcome = outcomes.into_iter().reduce(|first, next| first.or_else(|error| next.map_err(|_| error)));
            outcome.transpose().map_err(|error| fail(file, format!("--set: {error}")))?;
        }
        guard.protect(graphs.iter().flat_map(Graph::input_files));
        Ok(())
    }
}
