//! `noiseloom bake`

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressStyle};

use super::graph::address;
use super::{Failed, GraphArguments, fail, for_each, print, tell};
use crate::bake::{BakeSettings, Format, Plan, Samples, Size};
use crate::compile::Map;
use crate::eval::{Cancelled, Device};
use crate::graph::Address;

#[derive(clap::Args)]
pub struct Arguments {
    /// The graphs to bake
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder for the images, created if missing
    #[arg(long, value_name = "DIR", default_value = "baked")]
    out: PathBuf,
    /// The size in texels: N or WxH [default: 2048]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// Of base_color, metallic, roughness, normal, height, ao, emission, alpha [default: the first
    /// four, and any other that the material sets]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    maps: Vec<Map>,
    /// Bake the raw values of a node's output; repeatable
    #[arg(long, value_name = "ID.SOCKET", value_parser = address)]
    node: Vec<Address>,
    /// png, png16 or exr, for every map [default: png, and png16 for height]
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum DeviceName {
    /// Gives the same files on every run
    Cpu,
    /// Any graphics adapter, a software one included
    #[cfg(feature = "gpu")]
    Gpu,
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn run(arguments: &Arguments) -> Result<(), Failed> {
    // Stopping between tiles, and not at once, lets the unfinished files be removed.
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed));
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.unwrap_or(0).into()).use_current_thread();
    threads.build_global().map_err(|error| fail(&arguments.files[0], error))?;

    let device = match arguments.device {
        DeviceName::Cpu => Device::Cpu,
        #[cfg(feature = "gpu")]
        DeviceName::Gpu => {
            Device::Gpu(crate::eval::gpu::Gpu::open().map_err(|error| fail(&arguments.files[0], error))?)
        }
    };
    let mut owners = HashMap::new();
    for_each(&arguments.files, |file| {
        if INTERRUPTED.load(Ordering::Relaxed) {
            return Err(Failed);
        }
        let plan = plan(file, arguments)?;
        let names: Vec<_> =
            plan.paths(&arguments.out).iter().map(|path| path.to_string_lossy().to_lowercase()).collect();
        if let Some((name, other)) = names.iter().find_map(|name| owners.get_key_value(name)) {
            let other: &PathBuf = other;
            return Err(fail(
                file,
                format!("it would overwrite {name}, baked from {}; give the graphs different names", other.display()),
            ));
        }
        owners.extend(names.into_iter().map(|name| (name, file.to_owned())));
        execute(file, &plan, &arguments.out, &device)
    })
}

fn plan(file: &Path, arguments: &Arguments) -> Result<Plan, Failed> {
    let graph = arguments.graph.load(file)?;
    let settings = BakeSettings {
        size: arguments.size.unwrap_or_default(),
        samples: arguments.samples.unwrap_or_default(),
        maps: arguments.maps.clone(),
        nodes: arguments.node.clone(),
        format: arguments.format,
    };
    Plan::new(&graph, &settings).map_err(|error| fail(file, error))
}

fn execute(file: &Path, plan: &Plan, folder: &Path, device: &Device) -> Result<(), Failed> {
    const STEPS: f32 = 1000.0;
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta}").unwrap_or(ProgressStyle::default_bar());
    let bar = ProgressBar::new(STEPS as u64).with_style(style).with_message(file.display().to_string());
    let outcome = plan.run(folder, device, &|done| {
        bar.set_position((done * STEPS) as u64);
        if INTERRUPTED.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    });
    bar.finish_and_clear();
    let report = outcome.map_err(|error| fail(file, error))?;
    report.notes.iter().for_each(|note| tell(file, "note", note));
    report.files.iter().for_each(|path| print(path.display()));
    Ok(())
}
