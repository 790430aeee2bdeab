//! Which images the settings ask for, and what goes into each of their channels.

use indexmap::IndexSet;

use super::{BakeError, BakeSettings, Channel, Format, Pack};
use crate::compile::{self, Target};
use crate::files::safe_name;
use crate::graph::Graph;
use crate::material::{Content, Map};

/// One image of a bake.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// The file's name, without a frame number or an extension.
    pub stem: String,
    pub format: Format,
    pub channels: Vec<Channel>,
    /// Whether it is one whole map or output, whose channels are known only once it is compiled.
    pub is_whole: bool,
}

impl Output {
    pub fn whole(stem: String, target: Target, format: Option<Format>) -> Self {
        let channels = (0..3).map(|component| Channel::Picture {
            target: target.clone(),
            component: Some(component),
            is_inverted: false,
        });
        Self { is_whole: true, ..Self::packed(stem, channels.collect(), format) }
    }

    fn packed(stem: String, channels: Vec<Channel>, format: Option<Format>) -> Self {
        let needs_16_bits = channels.iter().filter_map(Channel::target).any(Target::is_stretched);
        let format = format.unwrap_or(if needs_16_bits { Format::Png16 } else { Format::Png });
        Self { stem, format, channels, is_whole: false }
    }

    pub fn holds(&self, map: Map) -> bool {
        self.channels.iter().any(|channel| channel.target() == Some(&map.into()))
    }

    /// A grey picture takes one channel, but in an EXR three alike. One that is not grey must say which of its own it means.
    pub fn settle(&mut self, content: impl Fn(&Target) -> Content) -> Result<(), BakeError> {
        if self.is_whole && self.channels[0].target().is_some_and(|target| content(target) == Content::Grey) {
            self.channels.truncate(1);
        }
        if self.format == Format::Exr && self.channels.len() == 1 {
            self.channels = vec![self.channels[0].clone(); 3];
        }
        self.channels.iter().try_for_each(|channel| match channel {
            Channel::Picture { target, component: None, .. } if content(target) != Content::Grey => {
                Err(BakeError::Request(format!("{target} has three channels; choose one, as in {target}:r")))
            }
            Channel::Constant(constant) if self.format.white().is_some() && !(0.0..=1.0).contains(constant) => {
                Err(BakeError::Request(format!(
                    "{} cannot hold {constant}; a channel takes a number from 0 to 1, or any with --format exr",
                    self.stem
                )))
            }
            _ => Ok(()),
        })
    }
}

pub fn requested_maps(graph: &Graph, settings: &BakeSettings) -> Result<IndexSet<Map>, BakeError> {
    let preset = settings.preset;
    let names_nothing =
        settings.maps.is_empty() && (preset.is_some() || settings.nodes.is_empty() && settings.packs.is_empty());
    let mut maps =
        IndexSet::<Map>::from_iter(if names_nothing { compile::default_maps(graph)? } else { settings.maps.clone() });
    // An engine finds the alpha in the base color's file, so that file is not whole without it.
    if preset.is_some() && maps.contains(&Map::BaseColor) && compile::default_maps(graph)?.contains(&Map::Alpha) {
        maps.insert(Map::Alpha);
    }
    Ok(maps)
}

pub fn outputs(graph: &Graph, settings: &BakeSettings) -> Result<Vec<Output>, BakeError> {
    let BakeSettings { preset, format, .. } = *settings;
    let stem =
        |suffix: &str| format!("{}{}_{suffix}", preset.map_or("", |preset| &preset.prefix), safe_name(&graph.name));
    let packed = |pack: &Pack| Output::packed(stem(&safe_name(&pack.name)), pack.channels.clone(), format);
    let maps = requested_maps(graph, settings)?;

    let mut outputs = Vec::new();
    for &map in &maps {
        let suffix = preset.and_then(|preset| preset.suffixes.get(&map)).map_or(map.key(), String::as_str);
        let mut output = Output::whole(stem(suffix), map.into(), format);
        match (preset, map) {
            (Some(preset), _) if packed(&preset.pack).holds(map) => output = packed(&preset.pack),
            (Some(_), Map::Alpha) if maps.contains(&Map::BaseColor) => continue,
            (Some(_), Map::BaseColor) if maps.contains(&Map::Alpha) => {
                output.channels.push(Channel::Picture {
                    target: Map::Alpha.into(),
                    component: None,
                    is_inverted: false,
                });
            }
            (Some(preset), Map::Normal) if preset.green_is_down => {
                output.channels[1] = Channel::Picture { target: map.into(), component: Some(1), is_inverted: true };
            }
            _ => {}
        }
        outputs.push(output);
    }
    for address in &settings.nodes {
        let suffix = format!("{}_{}", safe_name(&address.node), safe_name(&address.socket));
        outputs.push(Output::whole(stem(&suffix), address.clone().into(), format));
    }
    outputs.extend(settings.packs.iter().map(packed));

    let mut distinct: Vec<Output> = Vec::new();
    for output in outputs {
        match distinct.iter().find(|other| other.stem.to_lowercase() == output.stem.to_lowercase()) {
            None => distinct.push(output),
            Some(other) if *other == output => {}
            Some(_) => {
                return Err(BakeError::Request(format!(
                    "two outputs would both be called {}; rename one",
                    output.stem
                )));
            }
        }
    }
    Ok(distinct)
}
