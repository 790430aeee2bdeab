//! The several bakes that one graph gives, by its seeds and its named presets.

use std::ops::RangeInclusive;

use noiseloom_core::bake::BakeSettings;
use noiseloom_core::graph::{EditError, Graph};
use noiseloom_core::limits;

#[derive(clap::Args)]
#[command(next_help_heading = "Variations")]
pub struct VariationArguments {
    /// Bake each of these seeds, both included, with the seed in the files' names
    #[arg(long, value_name = "A..B", value_parser = seeds, conflicts_with = "seed")]
    seeds: Option<RangeInclusive<u32>>,
    /// Bake this named preset of the graph's parameters, with its name in the files' names; repeatable
    #[arg(long, value_name = "NAME")]
    variant: Vec<String>,
    /// Bake every named preset in that way
    #[arg(long, conflicts_with = "variant")]
    all_variants: bool,
}

/// What it has none of stays as the graph has it.
#[derive(Debug)]
pub struct Variation {
    pub seed: Option<u32>,
    pub variant: Option<String>,
}

fn seeds(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match [first, last].map(|seed| seed.trim().parse::<u32>()) {
        [Ok(first), Ok(last)] if first > last => Err("the lower seed comes first, as in 1..20".to_owned()),
        [Ok(first), Ok(last)] if last - first < limits::SEEDS => Ok(first..=last),
        [Ok(_), Ok(_)] => Err(format!("that is more seeds than the limit of {}", limits::SEEDS)),
        _ => Err("write it as the first and the last, as in 1..20".to_owned()),
    }
}

impl VariationArguments {
    /// Each seed of each variant.
    pub fn of(&self, graph: &Graph) -> Vec<Variation> {
        let named = self.variant.iter().map(|typed| graph.preset_name(typed).unwrap_or(typed));
        let names: Vec<_> = if self.all_variants { graph.presets.keys().collect() } else { named.collect() };
        let variants = if names.is_empty() { vec![None] } else { names.into_iter().map(Some).collect() };
        let seeds = self.seeds.clone().map_or(vec![None], |seeds| seeds.map(Some).collect());
        let with_seeds = |variant: Option<&String>| {
            Vec::from_iter(seeds.iter().map(|&seed| Variation { seed, variant: variant.cloned() }))
        };
        variants.into_iter().flat_map(with_seeds).collect()
    }
}

impl Variation {
    /// The settings, with names that no other variation's files have.
    pub fn named(&self, settings: &BakeSettings) -> BakeSettings {
        let mut name = settings.name.clone().unwrap_or_default();
        if let Some(variant) = &self.variant {
            name = name.including("{variant}").for_variant(variant);
        }
        if self.seed.is_some() {
            name = name.including("{seed}");
        }
        BakeSettings { name: Some(name), ..settings.clone() }
    }

    /// What is amiss in its preset, in any of these graphs.
    pub fn notes(&self, graphs: &[Graph]) -> Vec<String> {
        self.variant.iter().flat_map(|name| graphs.iter().flat_map(|graph| graph.preset_notes(name))).collect()
    }

    /// Gives each graph the seed, and the preset to those that have it, which must be at least one.
    pub fn apply(&self, graphs: &mut [Graph]) -> Result<(), EditError> {
        graphs.iter_mut().for_each(|graph| graph.seed = self.seed.unwrap_or(graph.seed));
        let Some(variant) = &self.variant else { return Ok(()) };
        let outcomes: Vec<_> = graphs.iter_mut().map(|graph| graph.apply_preset(variant)).collect();
        outcomes.into_iter().reduce(|first, next| first.or_else(|error| next.map_err(|_| error))).unwrap_or(Ok(()))
    }
}
