//! The options of `noiseloom bake` that a graph can also remember.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use noiseloom_core::bake::{
    BakeSettings, Format, Frames, HeightRange, NameTemplate, Pack, Preset, Samples, Sampling, Size, Splat, TilePlace,
    Tiles,
};
use noiseloom_core::files::{expand_home, is_json};
use noiseloom_core::graph::Address;
use noiseloom_core::material::Map;

use crate::cli::{OrNone, or_none, path};

#[derive(clap::Args)]
pub struct SettingsArguments {
    /// The folder for the images, created if missing [default: baked]
    #[arg(long, value_name = "DIR", value_parser = path())]
    pub out: Option<PathBuf>,
    /// What the files are called, from {name}, {map}, {seed}, {variant} and {size} [default: {name}_{map}]
    #[arg(long, value_name = "TEMPLATE", value_parser = or_none::<NameTemplate>)]
    name: Option<OrNone<NameTemplate>>,
    /// The size in texels: N, WxH or as in 2k [default: 2048]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// Give one map or pack a size of its own, as in height=512; repeatable
    #[arg(long, value_name = "MAP=N", value_parser = map_size)]
    map_size: Vec<(String, Size)>,
    /// Of base_color, metallic, roughness, normal, height, ao, emission, alpha and the other lobes; and for a
    /// model, curvature, thickness, position, world_normal, material_id, object_id, island_id [default: the first
    /// four, and any other that the material sets]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    maps: Vec<Map>,
    /// Bake the raw values of a node's output; repeatable
    #[arg(long, value_name = "ID.SOCKET", value_parser = str::parse::<Address>)]
    node: Vec<Address>,
    /// Name and pack the maps for gltf, godot, unity-urp, unity-hdrp, unreal, materialx or usd; as a .json file
    /// says; or none
    #[arg(long, value_name = "P", value_parser = or_none::<PresetChoice>)]
    preset: Option<OrNone<PresetChoice>>,
    /// A file of your own channels, as in mask=metallic,ao,0,1-roughness; repeatable
    #[arg(long, value_name = "NAME=R,G,B,A")]
    pack: Vec<Pack>,
    /// Bake these frames, both included, to numbered files; or none
    #[arg(long, value_name = "A..B", value_parser = or_none::<Frames>)]
    frames: Option<OrNone<Frames>>,
    /// Lay the frames out on one sheet, each at --size
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    flipbook: Option<bool>,
    /// Hide the steps of 8-bit files in fine grain
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    dither: Option<bool>,
    /// Take longer, and write smaller PNG files
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    smaller: Option<bool>,
    /// png, png16, exr, raw or dds, for every map [default: png, and png16 for height]
    #[arg(long, value_name = "F")]
    format: Option<Format>,
    /// Samples per texel: 1, 4, 9, 16… With 1, the values are those that Cycles bakes [default: 4]
    #[arg(long, value_name = "N")]
    samples: Option<Samples>,
    /// The heights that black and white stand for, in metres; or none [default: the lowest and the highest]
    #[arg(long, value_name = "LO..HI", value_parser = or_none::<HeightRange>, allow_hyphen_values = true, help_heading = "Terrain")]
    height_range: Option<OrNone<HeightRange>>,
    /// Cut the square into tiles of --size each, which share their edges; or none
    #[arg(long, value_name = "NxM", value_parser = or_none::<Tiles>, help_heading = "Terrain")]
    tiles: Option<OrNone<Tiles>>,
    /// Bake only this tile, counted from 0,0 at the top left
    #[arg(long, value_name = "X,Y", help_heading = "Terrain")]
    only_tile: Option<TilePlace>,
    /// Where the samples lie: texels or vertices [default: vertices for tiles, for raw, and for the png of a terrain]
    #[arg(long, value_name = "S", help_heading = "Terrain")]
    sampling: Option<Sampling>,
    /// Store masks as weights that sum to one, as in ground=grass.result,rock.result; repeatable
    #[arg(long, value_name = "NAME=A,B", help_heading = "Terrain")]
    splat: Vec<Splat>,
}

/// A file is read anew for each bake, since it may have changed.
#[derive(Clone)]
enum PresetChoice {
    Known(&'static Preset),
    File(PathBuf),
}

impl FromStr for PresetChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if is_json(Path::new(text)) {
            Ok(Self::File(expand_home(Path::new(text))))
        } else {
            text.parse().map(Self::Known)
        }
    }
}

fn map_size(text: &str) -> Result<(String, Size), String> {
    let (map, size) = text.rsplit_once('=').ok_or("write it as in height=512")?;
    Ok((map.trim().to_owned(), size.parse()?))
}

impl SettingsArguments {
    pub fn preset_file(&self) -> Option<&Path> {
        if let Some(OrNone(Some(PresetChoice::File(file)))) = &self.preset { Some(file) } else { None }
    }

    /// The settings, with those that are given here in place of their own.
    pub fn over(&self, mut remembered: BakeSettings) -> Result<BakeSettings, String> {
        // Naming any of the four replaces all that the graph remembers of them.
        if !(self.maps.is_empty() && self.node.is_empty() && self.pack.is_empty() && self.splat.is_empty()) {
            remembered.maps.clone_from(&self.maps);
            remembered.nodes.clone_from(&self.node);
            remembered.packs.clone_from(&self.pack);
            remembered.splats.clone_from(&self.splat);
            remembered.map_sizes.retain(|name, _| name.parse::<Map>().is_ok());
        }
        remembered.map_sizes.extend(self.map_size.iter().cloned());
        let preset = match OrNone::over(&self.preset, remembered.preset.map(PresetChoice::Known)) {
            Some(PresetChoice::Known(preset)) => Some(preset),
            Some(PresetChoice::File(file)) => Some(Preset::load(&file)?),
            None => None,
        };
        Ok(BakeSettings {
            out: self.out.clone().or(remembered.out),
            name: OrNone::over(&self.name, remembered.name),
            size: self.size.unwrap_or(remembered.size),
            samples: self.samples.unwrap_or(remembered.samples),
            preset,
            format: self.format.or(remembered.format),
            dither: self.dither.unwrap_or(remembered.dither),
            smaller: self.smaller.unwrap_or(remembered.smaller),
            frames: OrNone::over(&self.frames, remembered.frames),
            flipbook: self.flipbook.unwrap_or(remembered.flipbook),
            height_range: OrNone::over(&self.height_range, remembered.height_range),
            tiles: OrNone::over(&self.tiles, remembered.tiles),
            only_tile: self.only_tile.or(remembered.only_tile.filter(|_| self.tiles.is_none())),
            sampling: self.sampling.or(remembered.sampling),
            ..remembered
        })
    }
}
