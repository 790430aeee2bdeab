//! Writes the materials of a `.blend` file into a folder of the user's, as graphs.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use noiseloom_core::files::{Access, Destination, Guard, PendingFile, Scratch, Use, anchor, resolve};
use noiseloom_core::graph::{Graph, Origin};
use noiseloom_core::raster;

use crate::blender::{self, BlenderError, Converted, Task};

/// Writes one graph into `folder` for each material.
pub fn import(blend: &Path, folder: &Path, blender: &Path) -> Result<Converted, BlenderError> {
    let scratch = Scratch::new()?;
    let converted = blender::convert(blend, scratch.path(), blender, &Task { all_materials: true, prop: None })?;
    Ok(deliver(converted, blend, scratch.path(), folder))
}

/// Moves the graphs that Blender has written under `scratch` into `folder`.
///
/// The images that they use are put beside them, unless they lie under `folder` already, so that the graphs may read them.
pub fn deliver(mut converted: Converted, blend: &Path, scratch: &Path, folder: &Path) -> Converted {
    let mut delivery = Delivery {
        folder,
        scratch: resolve(scratch),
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
    converted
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
