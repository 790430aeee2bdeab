//! Which images the settings ask for, and what goes into each of their channels.

use indexmap::IndexSet;

use super::job::Job;
use super::naming::FileName;
use super::{BakeError, BakeSettings, Channel, Format, Pack, Size, Splat};
use crate::compile::{self, Setup, Target, Usage};
use crate::files::safe_name;
use crate::graph::{Graph, advice};
use crate::material::{Content, Engine, Map};
use crate::surface::{Domain, Footprint};

/// One image of a bake.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    /// What it is known by, whatever its file is called: a map's key, a pack's name, or `ID.SOCKET`.
    pub role: String,
    pub name: FileName,
    pub format: Format,
    pub size: Size,
    pub channels: Vec<Channel>,
    /// For a part of a splat map, all the layers of that. Each channel is then its share of their sum.
    pub splat_layers: Vec<Channel>,
    /// Whether it is one whole map or output, whose channels are known only once it is compiled.
    pub is_whole: bool,
    /// Whether nobody named its maps, so that it is left out if they turn out to be the same everywhere.
    pub is_optional: bool,
    /// Whether it is laid out as a preset wants its maps.
    pub is_presets: bool,
    /// Whether a preset has given it another name than it would have had.
    pub is_renamed: bool,
}

/// The red, green and blue of a target.
fn channels_of(target: &Target) -> Vec<Channel> {
    let channel =
        |component| Channel::Picture { target: target.clone(), component: Some(component), is_inverted: false };
    (0..3).map(channel).collect()
}

impl Output {
    /// A PNG of one target, whose file is called just `stem`.
    pub fn picture(stem: &str, target: &Target, size: Size) -> Self {
        let name = FileName { stem: stem.to_owned(), suffix: String::new() };
        Self { name, is_whole: true, size, ..Self::of(target.to_string(), channels_of(target), None) }
    }

    fn of(role: String, channels: Vec<Channel>, format: Option<Format>) -> Self {
        let needs_16_bits = channels.iter().filter_map(Channel::target).any(Target::is_stretched);
        let format = format.unwrap_or(if needs_16_bits { Format::Png16 } else { Format::Png });
        Self { role, format, channels, ..Self::default() }
    }

    pub fn name(&self) -> String {
        format!("{}{}", self.name.stem, self.name.suffix)
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.channels.iter().filter_map(Channel::target)
    }

    pub fn maps(&self) -> impl Iterator<Item = Map> {
        self.targets().filter_map(|target| if let Target::Map(map) = target { Some(*map) } else { None })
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
            Channel::Constant(_) if !self.splat_layers.is_empty() => Ok(()),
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
    let names_others = !settings.nodes.is_empty() || !settings.packs.is_empty() || !settings.splats.is_empty();
    settings.maps.is_empty() && (settings.preset.is_some() || !names_others)
}

/// Makes the outputs of one graph with one set of settings.
struct Maker<'a> {
    graph: &'a Graph,
    settings: &'a BakeSettings,
}

impl Maker<'_> {
    /// `label` goes into the file's name, and must be safe there.
    fn output(&self, role: &str, label: &str, channels: Vec<Channel>) -> Output {
        let settings = self.settings;
        let own_size = settings.map_sizes.iter().find(|(name, _)| is_called(role, name));
        let size = own_size.map_or(settings.size, |(_, size)| *size);
        Output {
            name: settings.image_name(self.graph, label, size),
            size,
            is_renamed: label != role || settings.preset.is_some_and(|preset| !preset.prefix.is_empty()),
            ..Output::of(role.to_owned(), channels, settings.format)
        }
    }

    fn whole(&self, target: Target, label: &str) -> Output {
        Output { is_whole: true, ..self.output(&target.to_string(), label, channels_of(&target)) }
    }

    fn packed(&self, pack: &Pack) -> Output {
        self.output(&pack.name, &safe_name(&pack.name), pack.channels.clone())
    }

    /// The file that holds one of these maps. None for an alpha that lies in the base color's.
    fn of_map(&self, map: Map, maps: &IndexSet<Map>) -> Option<Output> {
        let preset = self.settings.preset;
        let label = preset.and_then(|preset| preset.suffixes.get(&map)).map_or(map.key(), String::as_str);
        let mut output = self.whole(map.into(), &safe_name(label));
        let mut packs = preset.iter().flat_map(|preset| &preset.packs).map(|pack| self.packed(pack));
        match (preset, map) {
            _ if let Some(pack) = packs.find(|pack| pack.holds(map)) => output = pack,
            (Some(_), Map::Alpha) if maps.contains(&Map::BaseColor) => return None,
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
        let is_optional = output.maps().all(|map| map.may_be_factor() && !self.settings.maps.contains(&map));
        Some(Output { is_optional, is_presets: preset.is_some(), ..output })
    }

    /// Four layers go into a file. Unreal takes a grey one for each.
    fn of_splat(&self, Splat { name, layers }: &Splat) -> Vec<Output> {
        let is_for_unreal = self.settings.preset.is_some_and(|preset| preset.engine == Some(Engine::Unreal));
        let in_a_file = if is_for_unreal { 1 } else { 4 };
        let file = |(number, own): (usize, &[Channel])| {
            let label = if layers.len() > in_a_file { format!("{name}_{number}") } else { name.clone() };
            let mut channels = own.to_vec();
            channels.resize(own.len().max(in_a_file.min(3)), Channel::Constant(0.0));
            Output { splat_layers: layers.clone(), ..self.output(name, &safe_name(&label), channels) }
        };
        layers.chunks(in_a_file).enumerate().map(file).collect()
    }
}

fn is_called(role: &str, typed: &str) -> bool {
    role.eq_ignore_ascii_case(typed.trim()) || typed.parse::<Map>().is_ok_and(|map| map.key() == role)
}

/// Refuses a size for what has no file of its own. A map that this material lacks may have one, for the sake of others.
pub fn check_map_sizes(settings: &BakeSettings, outputs: &[Output]) -> Result<(), BakeError> {
    let roles = || outputs.iter().map(|output| output.role.as_str());
    let packs = || settings.preset.iter().flat_map(|preset| &preset.packs);
    let is_known = |name: &str| roles().chain(packs().map(Pack::name)).any(|role| is_called(role, name));
    for name in settings.map_sizes.keys().filter(|name| !is_known(name)) {
        let reason = match name.parse::<Map>() {
            Ok(map) => match outputs.iter().find(|output| output.is_presets && output.holds(map)) {
                Some(Output { role, .. }) => format!("it lies in the file of {role}, so give the size to that"),
                None => continue,
            },
            Err(_) => format!("there is no such map or pack; {}", advice(name, roles())),
        };
        return Err(BakeError::Request(format!("{name} cannot have a size of its own: {reason}")));
    }
    Ok(())
}

fn outputs(graph: &Graph, settings: &BakeSettings, maps: &IndexSet<Map>) -> Result<Vec<Output>, BakeError> {
    let maker = Maker { graph, settings };
    let mut outputs: Vec<_> = maps.iter().filter_map(|&map| maker.of_map(map, maps)).collect();
    for address in &settings.nodes {
        let label = format!("{}_{}", safe_name(&address.node), safe_name(&address.socket));
        outputs.push(maker.whole(address.clone().into(), &label));
    }
    outputs.extend(settings.packs.iter().map(|pack| maker.packed(pack)));
    outputs.extend(settings.splats.iter().flat_map(|splat| maker.of_splat(splat)));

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
