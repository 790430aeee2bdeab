//! `noiseloom bake`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use noiseloom_core::bake::{BakeSettings, Format, Frames, Pack, Plan, Preset, Prop, Samples, Size};
use noiseloom_core::eval::Device;
use noiseloom_core::files::{DEFAULT_FOLDER, Destination, Grant, Guard, Scratch, Use};
use noiseloom_core::graph::{Address, Graph, Origin};
use noiseloom_core::material::Map;

use super::model::ModelArguments;
use super::terminal::printable;
use super::{Failed, GraphArguments, OrNone, fail, for_each, or_none, path, print_path, tell_notes};
use crate::blender::is_blend;

#[derive(clap::Args)]
pub struct Arguments {
    /// What to bake: graph files, library:NAME, or .blend files. The settings that a graph remembers are the defaults for it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder for the images, created if missing [default: baked]
    #[arg(long, value_name = "DIR", value_parser = path())]
    out: Option<PathBuf>,
    /// The size in texels: N, WxH or as in 2k [default: 2048]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// Of base_color, metallic, roughness, normal, height, ao, emission, alpha and the other lobes; and for a
    /// model, curvature, thickness, position, world_normal, material_id, object_id, island_id [default: the first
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
    /// Print lines such as "progress 40%" to standard error, for a program to read
    #[arg(long)]
    progress: bool,
    #[command(flatten)]
    graph: GraphArguments,
    #[command(flatten)]
    model: ModelArguments,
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
    let graphs: Vec<_> = arguments.files.iter().map(|file| (file, arguments.load(file, &mut guard))).collect();
    for_each(graphs, |(file, graph)| arguments.bake(file, graph?, &mut guard, &device))
}

impl Arguments {
    /// For a `.blend`, it is an empty graph that gives the bake its name.
    fn load(&self, file: &Path, guard: &mut Guard) -> Result<Graph, Failed> {
        if !is_blend(file) {
            let graph = self.graph.load_unset(file, guard)?;
            self.graph.protect_as_set(&graph, guard);
            return Ok(graph);
        }
        let mut graph = Graph {
            origin: Origin::of_file(file),
            ..Graph::new(&file.file_stem().unwrap_or_default().to_string_lossy())
        };
        self.graph.adjust(&mut graph, guard);
        Ok(graph)
    }

    fn bake(&self, file: &Path, mut graph: Graph, guard: &mut Guard, device: &Device) -> Result<(), Failed> {
        let settings = self.over(BakeSettings::of(&graph).map_err(|error| fail(file, error))?);
        self.model.check(file, &settings)?;
        if let Some(folder) = &self.out {
            graph.origin.access.grant(Grant::new(folder, Use::Write));
        }
        for (given, model) in [(&self.model.mesh, &settings.mesh), (&self.model.high, &settings.high)] {
            if let (Some(_), Some(model)) = (given, model) {
                graph.origin.access.grant(Grant::new(model, Use::Read));
            }
        }
        let scratch = is_blend(file).then(Scratch::new).transpose().map_err(|error| fail(file, error))?;
        let plan = match self.prop(file, &graph, &settings, scratch.as_ref(), guard)? {
            Some(prop) => Plan::for_prop(&graph, &prop, &settings),
            None => {
                self.graph.set_in(file, std::slice::from_mut(&mut graph), guard)?;
                Plan::new(&graph, &settings)
            }
        };
        let plan = plan.map_err(|error| fail(file, error))?;
        let folder = settings.out.unwrap_or(DEFAULT_FOLDER.into());
        let plan = plan.completed_for(&folder).map_err(|error| fail(file, error))?.unwrap_or(plan);
        let destinations = plan.claim(&folder, &graph.origin.access, guard, &file.display().to_string());
        execute(file, &plan, &folder, &destinations.map_err(|error| fail(file, error))?, device, self.progress)
    }

    /// None for a bake on the plane. Only a `.blend` has a scratch folder.
    fn prop(
        &self,
        file: &Path,
        graph: &Graph,
        settings: &BakeSettings,
        scratch: Option<&Scratch>,
        guard: &mut Guard,
    ) -> Result<Option<Prop>, Failed> {
        let mut prop = match (scratch, &settings.mesh) {
            (Some(scratch), _) => {
                let mut prop = self.model.prop_of_blend(file, scratch)?;
                prop.graphs_mut().iter_mut().for_each(|graph| self.graph.adjust(graph, guard));
                prop
            }
            (None, Some(mesh)) => Prop::load(mesh, graph).map_err(|error| fail(file, error))?,
            (None, None) => return Ok(None),
        };
        self.model.assign(&mut prop, &self.graph, guard)?;
        self.graph.set_in(file, prop.graphs_mut(), guard)?;
        Ok(Some(prop))
    }

    /// Naming any of maps, nodes and packs replaces all that the graph remembers of the three.
    fn over(&self, remembered: BakeSettings) -> BakeSettings {
        let (maps, nodes, packs) = match self.maps.is_empty() && self.node.is_empty() && self.pack.is_empty() {
            true => (remembered.maps, remembered.nodes, remembered.packs),
            false => (self.maps.clone(), self.node.clone(), self.pack.clone()),
        };
        self.model.over(BakeSettings {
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
            frames: self.frames.clone().map_or(remembered.frames, |given| given.0),
            flipbook: self.flipbook.unwrap_or(remembered.flipbook),
            ..remembered
        })
    }
}

fn execute(
    file: &Path,
    plan: &Plan,
    folder: &Path,
    destinations: &[Destination],
    device: &Device,
    prints_progress: bool,
) -> Result<(), Failed> {
    const STEPS: f32 = 1000.0;
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta}").unwrap_or(ProgressStyle::default_bar());
    let bar = if prints_progress { ProgressBar::hidden() } else { ProgressBar::new(STEPS as u64) };
    let bar = bar.with_style(style).with_message(printable(file.display()));
    let printed = AtomicU32::new(0);
    let outcome = plan.write(folder, destinations, device, &|done| {
        bar.set_position((done * STEPS) as u64);
        let percent = (done * 100.0) as u32;
        if prints_progress && printed.fetch_max(percent, Ordering::Relaxed) < percent {
            let _ = writeln!(std::io::stderr().lock(), "progress {percent}%");
        }
        Ok(())
    });
    bar.finish_and_clear();
    let report = outcome.map_err(|error| fail(file, error))?;
    tell_notes(file, &report.notes);
    report.files.iter().for_each(|path| print_path(path));
    Ok(())
}
