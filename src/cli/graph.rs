//! The options that change a graph as it is loaded, which several commands share.

use std::path::Path;

use super::{Failed, fail, tell};
use crate::bake::BakeError;
use crate::compile;
use crate::graph::Graph;
use crate::library;
use crate::nodes::{Remark, Value};

#[derive(clap::Args)]
pub struct GraphArguments {
    /// Override a parameter or any input, as in rust_amount=0.8, noise.scale=8 or paint.a=0.8,0.1,0.1; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, Value)>,
    /// Make every map wrap in u and v, as if the file said "seamless": true
    #[arg(long)]
    seamless: bool,
    /// Vary every pattern; 0 leaves them as in Blender [default: the file's]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

fn assignment(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = text.rsplit_once('=').ok_or("write it as in noise.scale=8")?;
    let numbers = value
        .trim_matches(['[', ']', ' '])
        .split(',')
        .map(|number| number.trim().parse::<f32>())
        .collect::<Result<Vec<_>, _>>();
    let value = match numbers.as_deref() {
        Ok(&[number]) => number.into(),
        Ok(&[x, y, z]) => [x, y, z].into(),
        Ok(&[red, green, blue, alpha]) => [red, green, blue, alpha].into(),
        _ => serde_json::from_str(value).unwrap_or_else(|_| value.into()),
    };
    Ok((name.to_owned(), value))
}

impl GraphArguments {
    pub fn load(&self, file: &Path) -> Result<Graph, Failed> {
        let mut graph = library::open(file).map_err(|error| fail(file, error))?;
        graph.seamless |= self.seamless;
        graph.seed = self.seed.unwrap_or(graph.seed);
        for (name, value) in &self.set {
            graph.set(name, value.clone()).map_err(|error| fail(file, format!("--set: {error}")))?;
        }
        Ok(graph)
    }

    /// Also refuses a graph with faults, and passes on the notes on its nodes.
    pub fn load_sound(&self, file: &Path) -> Result<Graph, Failed> {
        let graph = self.load(file)?;
        BakeError::unless_empty(graph.faults()).map_err(|error| fail(file, error))?;
        let remarks = compile::remarks(&graph);
        BakeError::unless_empty(remarks.of_kind(Remark::Failure)).map_err(|error| fail(file, error))?;
        remarks.of_kind(Remark::Note).iter().for_each(|note| tell(file, "note", note));
        Ok(graph)
    }
}
