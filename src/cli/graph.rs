//! The options that change a graph as it is loaded, which several commands share.

use std::path::{Path, PathBuf};

use noiseloom_core::files::{Destination, Grant, Guard, RememberedGrants, Use, data_folder};
use noiseloom_core::graph::Graph;

use super::{Failed, fail, path};
use crate::library;

#[derive(clap::Args)]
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
    /// Let the graph read and write under this folder, beyond its own and the working folder; repeatable
    #[arg(long, value_name = "DIR", value_parser = path())]
    allow: Vec<PathBuf>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.rsplit_once('=').ok_or("write it as in noise.scale=8")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl GraphArguments {
    pub fn load(&self, file: &Path) -> Result<Graph, Failed> {
        self.load_protected(file, &mut Guard::default())
    }

    /// Also has the guard protect the graph's files, even if the options do not suit it.
    pub fn load_protected(&self, file: &Path, guard: &mut Guard) -> Result<Graph, Failed> {
        let mut graph = library::open(file).map_err(|error| fail(file, error))?;
        guard.protect(graph.input_files());
        graph.seamless |= self.seamless;
        graph.seed = self.seed.unwrap_or(graph.seed);

        let mut access = graph.origin.access.clone().with_own_folder(Path::new("."));
        self.allow.iter().for_each(|folder| access.allow(folder));
        if let (Some(folder), Some(file)) = (data_folder(), &graph.origin.file) {
            RememberedGrants::in_folder(&folder).of_graph(file).into_iter().for_each(|grant| access.grant(grant));
        }
        graph.origin.access = access;

        for (name, text) in &self.set {
            graph.set_from_text(name, text).map_err(|error| fail(file, format!("--set: {error}")))?;
        }
        guard.protect(graph.input_files());
        Ok(graph)
    }
}

/// Where a command that makes one file of a graph writes it: to `out`, or else to `default` in the working folder.
/// `inputs` are what it reads beside the graph's own files.
pub fn destination(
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
