//! `noiseloom bake`

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use noiseloom_core::bake::{BakeSettings, Format, Frames, Pack, Plan, Preset, Samples, Size};
use noiseloom_core::eval::Device;
use noiseloom_core::files::{DEFAULT_FOLDER, Destination, Grant, Guard, Use, expand_home};
use noiseloom_core::graph::{Address, Graph};
use noiseloom_core::material::Map;

use super::terminal::printable;
use super::{Failed, GraphArguments, fail, for_each, path, print_path, tell_notes};

#[derive(clap::Args)]
pub struct Arguments {
    /// The graphs to bake: files, or library:NAME. The settings that one remembers are the defaults for it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder for the images, created if missing [default: baked]
    #[arg(long, value_name = "DIR", value_parser = path())]
    out: Option<PathBuf>,
    /// The size in texels: N, WxH or as in 2k [default: 2048]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// Of base_color, metallic, roughness, normal, height, ao, emission, alpha [default: the first
    /// four, and any other that the material sets]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    maps: Vec<Map>,
    /// Bake the raw values of a node's output; repeatable
    #[arg(long, value_name = "ID.SOCKET", value_parser = str::parse::<Address>)]
    node: Vec<Address>,
    /// Name and pack the maps for gltf, godot, unity-urp, unity-hdrp or unreal; or none
    #[arg(long, value_name = "P", value_parser = or_none::<&'static Preset>)]
    preset: Option<OrNone<&'static Preset>>,
    /// A file of your own channels, as in mask=metallic,ao,0,1-roughness; repeatable
    #[arg(long, value_name = "NAME=R,G,B,A")]
    pack: Vec<Pack>,
    /// Bake onto this .glb, .gltf or .obj model's UVs; or none [default: a plane]
    #[arg(long, value_name = "FILE", value_parser = or_none::<PathBuf>)]
    mesh: Option<OrNone<PathBuf>>,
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
    /// png, png16, exr or raw, for every map [default: png, and png16 for height]
    #[arg(long, value_name = "F")]
    format: Option<Format>,
    /// Samples per texel: 1, 4, 9, 16… With 1, the values are those that Cycles bakes [default: 4]
    #[arg(long, value_name = "N")]
    samples: Option<Samples>,
    /// What evaluates the graph
    #[arg(long, value_name = "D", default_value = "cpu", ignore_case = true)]
    device: DeviceName,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    graph: GraphArguments,
}

/// The word `none` switches off what the graph remembers.
#[derive(Clone)]
struct OrNone<T>(Option<T>);

fn or_none<T: std::str::FromStr<Err: ToString>>(text: &str) -> Result<OrNone<T>, String> {
    (!text.eq_ignore_ascii_case("none"))
        .then(|| text.parse())
        .transpose()
        .map(OrNone)
        .map_err(|error: T::Err| error.to_string())
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DeviceName {
    /// Gives the same files on every run
    Cpu,
    /// Any graphics adapter, a software one included
    #[cfg(feature = "gpu")]
    Gpu,
}

pub fn run(arguments: &Arguments) -> Result<(), Failed> {
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.unwrap_or(0).into()).use_current_thread();
    threads.build_global().map_err(|error| fail(&arguments.files[0], error))?;

    let device = match arguments.device {
        DeviceName::Cpu => Device::Cpu,
        #[cfg(feature = "gpu")]
        DeviceName::Gpu => noiseloom_core::eval::gpu::Gpu::open().map(Device::Gpu).unwrap_or_else(|error| {
            tell_notes(&arguments.files[0], [format!("{error}, so the work is done on the CPU")]);
            Device::Cpu
        }),
    };
    // All are loaded first, so that none replaces a file that a later one reads.
    let mut guard = Guard::default();
    let graphs: Vec<_> =
        arguments.files.iter().map(|file| (file, arguments.graph.load_protected(file, &mut guard))).collect();
    for_each(graphs, |(file, graph)| arguments.bake(file, graph?, &mut guard, &device))
}

impl Arguments {
    fn bake(&self, file: &Path, mut graph: Graph, guard: &mut Guard, device: &Device) -> Result<(), Failed> {
        let settings = self.over(BakeSettings::of(&graph).map_err(|error| fail(file, error))?);
        if let Some(folder) = &self.out {
            graph.origin.access.grant(Grant::new(folder, Use::Write));
        }
        if let (Some(_), Some(model)) = (&self.mesh, &settings.mesh) {
            graph.origin.access.grant(Grant::new(model, Use::Read));
        }
        let plan = Plan::new(&graph, &settings).map_err(|error| fail(file, error))?;
        let folder = settings.out.unwrap_or(DEFAULT_FOLDER.into());
        let plan = plan.completed_for(&folder).map_err(|error| fail(file, error))?.unwrap_or(plan);
        let destinations = plan.claim(&folder, &graph.origin.access, guard, &file.display().to_string());
        execute(file, &plan, &folder, &destinations.map_err(|error| fail(file, error))?, device)
    }

    /// Naming any of maps, nodes and packs replaces all that the graph remembers of the three.
    fn over(&self, remembered: BakeSettings) -> BakeSettings {
        let (maps, nodes, packs) = match self.maps.is_empty() && self.node.is_empty() && self.pack.is_empty() {
            true => (remembered.maps, remembered.nodes, remembered.packs),
            false => (self.maps.clone(), self.node.clone(), self.pack.clone()),
        };
        BakeSettings {
            out: self.out.clone().or(remembered.out),
            size: self.size.unwrap_or(remembered.size),
            samples: self.samples.unwrap_or(remembered.samples),
            preset: self.preset.clone().map_or(remembered.preset, |given| given.0),
            maps,
            nodes,
            packs,
            format: self.format.or(remembered.format),
            dither: self.dither.unwrap_or(remembered.dither),
            smaller: self.smaller.unwrap_or(remembered.smaller),
            mesh: self.mesh.clone().map_or(remembered.mesh, |given| given.0.map(|model| expand_home(&model))),
            frames: self.frames.clone().map_or(remembered.frames, |given| given.0),
            flipbook: self.flipbook.unwrap_or(remembered.flipbook),
        }
    }
}

fn execute(
    file: &Path,
    plan: &Plan,
    folder: &Path,
    destinations: &[Destination],
    device: &Device,
) -> Result<(), Failed> {
    const STEPS: f32 = 1000.0;
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta}").unwrap_or(ProgressStyle::default_bar());
    let bar = ProgressBar::new(STEPS as u64).with_style(style).with_message(printable(file.display()));
    let outcome = plan.write(folder, destinations, device, &|done| {
        bar.set_position((done * STEPS) as u64);
        Ok(())
    });
    bar.finish_and_clear();
    let report = outcome.map_err(|error| fail(file, error))?;
    tell_notes(file, &report.notes);
    report.files.iter().for_each(|path| print_path(path));
    Ok(())
}
