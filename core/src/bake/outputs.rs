//! Which images the settings ask for, and what goes into each of their channels.

use indexmap::IndexSet;

use super::job::Job;
use super::{BakeError, BakeSettings, Channel, Format, Pack};
use crate::compile::{self, Setup, Target, Usage};
use crate::files::safe_name;
use crate::graph::Graph;
use crate::material::{Content, Engine, Map};
use crate::surface::{Domain, Footprint};

/// One image of a bake.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// The start of the file's name. That of a texture set may follow it.
    pub stem: String,
    /// What comes next and tells it from the bake's other images, as in `_normal`.
    pub suffix: String,
    pub format: Format,
    pub channels: Vec<Channel>,
    /// Whether it is one whole map or output, whose channels are known only once it is compiled.
    pub is_whole: bool,
    /// Whether nobody named its maps, so that it is left out if they turn out to be the same everywhere.
    pub is_optional: bool,
    /// Whether it is laid out as a preset wants its maps.
    pub is_presets: bool,
}

impl Output {
    pub fn whole(name: [String; 2], target: Target, format: Option<Format>) -> Self {
        let channels = (0..3).map(|component| Channel::Picture {
            target: target.clone(),
            component: Some(component),
            is_inverted: false,
        });
        Self { is_whole: true, ..Self::packed(name, channels.collect(), format) }
    }

    fn packed([stem, suffix]: [String; 2], channels: Vec<Channel>, format: Option<Format>) -> Self {
        let needs_16_bits = channels.iter().filter_map(Channel::target).any(Target::is_stretched);
        let format = format.unwrap_or(if needs_16_bits { Format::Png16 } else { Format::Png });
        Self { stem, suffix, format, channels, is_whole: false, is_optional: false, is_presets: false }
    }

    pub fn name(&self) -> String {
        format!("{}{}", self.stem, self.suffix)
    }

    pub fn maps(&self) -> impl Iterator<Item = Map> {
        self.channels
            .iter()
            .filter_map(|channel| if let Target::Map(map) = channel.target()? { Some(*map) } else { None })
    }

    pub fn holds(&self, map: Map) -> bool {
        self.maps().any(|held| held == map)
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
                    self.name()
                )))
            }
            _ => Ok(()),
        })
    }
}

/// The images of a bake, and what it knows of the material's other channels.
#[derive(Clone, Default, PartialEq)]
pub struct Order {
    pub outputs: Vec<Output>,
    /// Whose channels the maps keep to.
    pub engine: Option<Engine>,
    /// Empty if only named maps are baked, for no engine.
    pub usage: Usage,
    /// The same for each material alone.
    pub usages: Vec<Usage>,
    /// Whether the images and the factors between them hold every channel that may be a factor.
    pub has_every_lobe: bool,
}

impl Order {
    /// A preset's material file needs every lobe, so those are baked along if the maps that are named make one.
    pub fn new(job: &Job, settings: &BakeSettings, engine: Option<Engine>) -> Result<Self, BakeError> {
        let order = Self::with_lobes(job, settings, engine, names_nothing(settings))?;
        let makes_material =
            settings.preset.is_some_and(|preset| preset.material.is_some()) && order.lacking().is_none();
        if makes_material && !order.has_every_lobe { Self::with_lobes(job, settings, engine, true) } else { Ok(order) }
    }

    pub fn with_lobes(
        job: &Job,
        settings: &BakeSettings,
        engine: Option<Engine>,
        has_every_lobe: bool,
    ) -> Result<Self, BakeError> {
        let footprint = Footprint::exact([1.0; 2]);
        let domain = if job.prop.is_some() { Domain::Mesh(footprint) } else { footprint.into() };
        let needs_usage = has_every_lobe || settings.preset.is_some();
        let usage_of =
            |graph: &Graph| match needs_usage.then(|| compile::usage(graph, Setup { engine, ..domain.into() })) {
                None => Ok(Usage::default()),
                Some(Ok(usage)) => Ok(usage),
                // A fault is the likelier cause.
                Some(Err(error)) => BakeError::unless_empty(graph.faults()).and(Err(error.into())),
            };
        let materials = 0..job.materials().len();
        let usages = materials.map(|material| job.with_material(material, usage_of)).collect::<Result<Vec<_>, _>>()?;
        let usage = Usage::together(&usages, settings.preset.is_some_and(|preset| preset.material.is_some()));

        let mut maps =
            IndexSet::<Map>::from_iter(if names_nothing(settings) { &usage.maps } else { &settings.maps }.clone());
        // An engine finds the alpha in the base color's file, so that file is not whole without it.
        if settings.preset.is_some() && maps.contains(&Map::BaseColor) && usage.maps.contains(&Map::Alpha) {
            maps.insert(Map::Alpha);
        }
        maps.extend(usage.maps.iter().filter(|map| has_every_lobe && map.may_be_factor()));
        Ok(Self { outputs: outputs(&job.graph, settings, &maps)?, engine, usage, usages, has_every_lobe })
    }

    /// A map without which a material file would not be the whole material.
    pub fn lacking(&self) -> Option<Map> {
        let is_essential = |map: &Map| !matches!(map, Map::Height | Map::Ao) && !map.may_be_factor();
        self.usage
            .maps
            .iter()
            .copied()
            .filter(is_essential)
            .find(|&map| !self.outputs.iter().any(|output| output.holds(map)))
    }
}

pub fn names_nothing(settings: &BakeSettings) -> bool {
    settings.maps.is_empty() && (settings.preset.is_some() || settings.nodes.is_empty() && settings.packs.is_empty())
}

fn outputs(graph: &Graph, settings: &BakeSettings, maps: &IndexSet<Map>) -> Result<Vec<Output>, BakeError> {
    let BakeSettings { preset, format, .. } = *settings;
    let stem = |suffix: &str| {
        [format!("{}{}", preset.map_or("", |preset| &preset.prefix), safe_name(&graph.name)), format!("_{suffix}")]
    };
    let packed = |pack: &Pack| Output::packed(stem(&safe_name(&pack.name)), pack.channels.clone(), format);

    let mut outputs = Vec::new();
    for &map in maps {
        let suffix = preset.and_then(|preset| preset.suffixes.get(&map)).map_or(map.key(), String::as_str);
        let mut output = Output::whole(stem(suffix), map.into(), format);
        let pack = preset.iter().flat_map(|preset| &preset.packs).map(packed).find(|pack| pack.holds(map));
        match (preset, map) {
            _ if pack.is_some() => output = pack.unwrap_or(output),
            (Some(_), Map::Alpha) if maps.contains(&Map::BaseColor) => continue,
            (Some(_), Map::BaseColor) if maps.contains(&Map::Alpha) => {
                output.channels.push(Channel::Picture {
                    target: Map::Alpha.into(),
                    component: None,
                    is_inverted: false,
                });
            }
            (Some(preset), Map::Normal | Map::CoatNormal | Map::AnisotropyDirection) if preset.green_is_down => {
                output.channels[1] = Channel::Picture { target: map.into(), component: Some(1), is_inverted: true };
            }
            _ => {}
        }
        let is_optional = output.maps().all(|map| map.may_be_factor() && !settings.maps.contains(&map));
        outputs.push(Output { is_optional, is_presets: preset.is_some(), ..output });
    }
    for address in &settings.nodes {
        let suffix = format!("{}_{}", safe_name(&address.node), safe_name(&address.socket));
        outputs.push(Output::whole(stem(&suffix), address.clone().into(), format));
    }
    outputs.extend(settings.packs.iter().map(packed));

    let mut distinct: Vec<Output> = Vec::new();
    for output in outputs {
        match distinct.iter().find(|other| other.name().to_lowercase() == output.name().to_lowercase()) {
            None => distinct.push(output),
            Some(other) if *other == output => {}
            Some(_) => {
                return Err(BakeError::Request(format!(
                    "two outputs would both be called {}; rename one",
                    output.name()
                )));
            }
        }
    }
    Ok(distinct)
}
