//! Reads the materials of a `.blend` file, by running the user's own Blender with the add-on.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use noiseloom_core::files::{Access, Destination, Guard, PendingFile, Scratch, Use, anchor, resolve};
use noiseloom_core::graph::{Graph, Origin};
use noiseloom_core::raster;

macro_rules! modules {
    ($($name:ident)*) => {
        &[$((stringify!($name), include_str!(concat!("../blender/noiseloom/", stringify!($name), ".py"))),)*]
    };
}

/// The add-on's modules, so that it need not be installed.
pub const ADD_ON: &[(&str, &str)] = modules! {
    __init__ batch clipboard defaults exporter files flat_textures flow graph_file helper_nodes image_export image_import importer interface
    layout musgrave names node_types operators placeholder settings sockets texture_mapping values
};

/// What came of an import. Some materials may have been written though others failed.
#[derive(Debug, Default)]
pub struct Imported {
    pub graphs: Vec<PathBuf>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

/// Why Blender could not be asked.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("cannot read it: {0}")]
    Io(#[from] std::io::Error),
    #[error("cannot run {}: {source}; install Blender 5.2 and put it on PATH, or name it with --blender or NOISELOOM_BLENDER", .blender.display())]
    NoBlender { blender: PathBuf, source: std::io::Error },
}

/// The program that `NOISELOOM_BLENDER` names, or else `blender`.
pub fn default_blender() -> PathBuf {
    std::env::var_os("NOISELOOM_BLENDER").map_or("blender".into(), PathBuf::from)
}

/// Writes one graph into `folder` for each material. Scripts inside the file are not run.
///
/// The images that they use are put beside them, unless they lie under `folder` already, so that the graphs may read them.
pub fn import(blend: &Path, folder: &Path, blender: &Path) -> Result<Imported, ImportError> {
    blend.metadata()?;
    let scratch = Scratch::new()?;
    let mut converted = convert(blend, scratch.path(), blender)?;
    let mut delivery = Delivery {
        folder,
        scratch: resolve(scratch.path()),
        guard: Guard::default(),
        images: HashMap::new(),
        warnings: Vec::new(),
    };

    let graphs: Vec<_> =
        std::mem::take(&mut converted.graphs).into_iter().map(|path| (Graph::load(&path), path)).collect();
    delivery.guard.protect([blend.to_owned()]);
    delivery.guard.protect(graphs.iter().flat_map(|(graph, _)| graph).flat_map(Graph::input_files));
    for (graph, path) in graphs {
        let file = folder.join(path.file_name().unwrap_or_default());
        match graph.map_err(io::Error::other).and_then(|graph| delivery.deliver(graph, &file)) {
            Ok(()) => converted.graphs.push(file),
            Err(error) => converted.errors.push(format!("cannot write {}: {error}", file.display())),
        }
    }
    converted.warnings.extend(delivery.warnings);
    Ok(converted)
}

/// Has Blender write the graphs, and the images that exist only inside the file, under `scratch`.
fn convert(blend: &Path, scratch: &Path, blender: &Path) -> Result<Imported, ImportError> {
    let package = scratch.join("noiseloom");
    std::fs::create_dir(&package)?;
    ADD_ON.iter().try_for_each(|(name, source)| std::fs::write(package.join(name).with_extension("py"), source))?;

    // An absolute path cannot be taken for an option.
    let mut command = Command::new(blender);
    command.args(["--background", "--factory-startup", "--disable-autoexec"]).arg(std::path::absolute(blend)?);
    command.args(["--python-exit-code", "1", "--python"]).arg(package.join("batch.py"));
    command.arg("--").arg(scratch.join("graphs"));
    let done = command
        .stdin(Stdio::null())
        .output()
        .map_err(|source| ImportError::NoBlender { blender: blender.to_owned(), source })?;

    let mut imported = Imported::default();
    let stdout = String::from_utf8_lossy(&done.stdout);
    let stderr = String::from_utf8_lossy(&done.stderr);
    for (event, text) in stdout.lines().filter_map(|line| line.strip_prefix("noiseloom:")?.split_once(' ')) {
        match event {
            "wrote" => imported.graphs.push(text.into()),
            "warning" => imported.warnings.push(text.to_owned()),
            _ => imported.errors.push(text.to_owned()),
        }
    }
    if imported.errors.is_empty() && (!done.status.success() || imported.graphs.is_empty()) {
        let reason = reason_for_failure(&stdout, &stderr).unwrap_or_else(|| format!("it ended with {}", done.status));
        imported.errors.push(format!("Blender could not convert it: {reason}"));
    }
    Ok(imported)
}

/// Blender logs its own errors to standard output, as in `00:00.898  reports | ERROR Failed to read…`, and follows them
/// with its version. Python's and the system's go to standard error.
fn reason_for_failure(stdout: &str, stderr: &str) -> Option<String> {
    let logged: Vec<_> = stdout.lines().filter_map(|line| Some(line.split_once("| ERROR ")?.1)).collect();
    if !logged.is_empty() {
        return Some(logged.join("; "));
    }
    let says_why = |line: &&str| !line.trim().is_empty() && !line.starts_with("Error: script failed");
    stderr.lines().rfind(says_why).map(str::to_owned)
}

/// A `.blend` can name any file as an image, and no other kind may be copied on its say.
fn is_image(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_file() && raster::EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Puts converted graphs and their images into the user's folder.
struct Delivery<'a> {
    folder: &'a Path,
    scratch: PathBuf,
    guard: Guard,
    /// Where each image has been put.
    images: HashMap<PathBuf, PathBuf>,
    warnings: Vec<String>,
}

impl Delivery<'_> {
    fn deliver(&mut self, mut graph: Graph, file: &Path) -> io::Result<()> {
        std::fs::create_dir_all(self.folder)?;
        let destination = self.claim(file)?;
        let own_folder = Origin::of_file(file).access;
        for image in graph.named_files() {
            let is_out_of_reach =
                own_folder.check(image, Use::Read).is_err() || resolve(image).starts_with(&self.scratch);
            if is_out_of_reach && is_image(image) && !self.images.contains_key(image) {
                let copy = self.copy(image)?;
                self.images.insert(image.to_owned(), copy);
            }
        }
        graph.map_paths(|path| {
            self.images.get(Path::new(path)).map_or(path.to_owned(), |copy| copy.to_string_lossy().into_owned())
        });
        let text = graph.to_json_at(file);
        if let Some(old) = std::fs::read(file).ok().filter(|old| old != text.as_bytes()) {
            let backup = self.keep(file, &old, "json.bak")?;
            self.warnings.push(format!("{} was different, and is kept as {}", file.display(), backup.display()));
        }
        PendingFile::replace(&destination, text.as_bytes())
    }

    /// Puts the contents into the folder, named like `original`, without replacing any other file.
    fn keep(&mut self, original: &Path, contents: &[u8], extension: &str) -> io::Result<PathBuf> {
        let folder = anchor(Path::new("."), self.folder);
        let stem = original.file_stem().unwrap_or_default().to_string_lossy();
        let names = std::iter::once(stem.to_string()).chain((2..).map(|number| format!("{stem}_{number}")));
        let is_free = |path: &PathBuf| !path.exists() || std::fs::read(path).is_ok_and(|old| old == contents);
        let path = names.map(|name| folder.join(format!("{name}.{extension}"))).find(is_free).unwrap_or_default();
        if !path.exists() {
            PendingFile::replace(&self.claim(&path)?, contents)?;
        }
        Ok(path)
    }

    /// One of the user's own images gets a name that no other file has. One that Blender made replaces its earlier self.
    fn copy(&mut self, image: &Path) -> io::Result<PathBuf> {
        let contents = std::fs::read(image)?;
        if !resolve(image).starts_with(&self.scratch) {
            self.warnings
                .push(format!("{} lies outside the graphs' folder, so they use a copy of it", image.display()));
            return self.keep(image, &contents, &image.extension().unwrap_or_default().to_string_lossy());
        }
        let path = anchor(Path::new("."), self.folder).join(image.file_name().unwrap_or_default());
        PendingFile::replace(&self.claim(&path)?, &contents)?;
        Ok(path)
    }

    fn claim(&mut self, path: &Path) -> io::Result<Destination> {
        self.guard.claim_one(path, &Access::EVERYWHERE, "another material").map_err(io::Error::other)
    }
}
