//! Has the user's own Blender read a `.blend` file, by running it with the add-on.

mod find;
mod prop;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use noiseloom_core::bake::Prop;
use serde_json::json;

pub use find::find;
#[cfg(feature = "editor")]
pub use find::{executable_in, remember};
pub use prop::prop_of;

/// The add-on's modules, so that it need not be installed.
const ADD_ON: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/add_on.rs"));

/// What Blender is to write.
#[derive(Default)]
pub struct Task {
    /// Whether each material becomes a graph, and not only those of the prop.
    pub all_materials: bool,
    /// The objects that it renders, as a model.
    pub prop: Option<Selection>,
}

/// Which objects make up a prop. With none named, all do.
#[derive(Clone, Default)]
pub struct Selection {
    pub objects: Vec<String>,
    pub collections: Vec<String>,
}

/// What Blender has said. Some materials may have been written though others failed.
#[derive(Debug, Default)]
pub struct Converted {
    pub graphs: Vec<PathBuf>,
    /// The folder that holds the prop.
    pub prop: Option<PathBuf>,
    /// The other files that the `.blend` refers to, such as images and libraries.
    pub linked_files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

impl Converted {
    /// The prop as it lies in the scratch folder, unless anything has failed.
    pub fn prop_of(&self, blend: &Path) -> Result<Prop, String> {
        match self.prop.as_ref().filter(|_| self.errors.is_empty()) {
            Some(folder) => prop_of(blend, folder, folder),
            None => Err(self.errors.join("\n")),
        }
    }
}

/// Why Blender could not be asked.
#[derive(Debug, thiserror::Error)]
pub enum BlenderError {
    #[error("cannot read it: {0}")]
    Io(#[from] std::io::Error),
    #[error("cannot run {}: {source}; install Blender 5.2, or name it with --blender or NOISELOOM_BLENDER", .blender.display())]
    NoBlender { blender: PathBuf, source: std::io::Error },
}

pub fn is_blend(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("blend"))
}

/// Has Blender write under `scratch`, with the images that exist only inside the file. The file's scripts are not run.
pub fn convert(blend: &Path, scratch: &Path, blender: &Path, task: &Task) -> Result<Converted, BlenderError> {
    blend.metadata()?;
    let package = scratch.join("noiseloom");
    std::fs::create_dir(&package)?;
    ADD_ON.iter().try_for_each(|(name, source)| std::fs::write(package.join(name).with_extension("py"), source))?;

    // An absolute path cannot be taken for an option.
    let mut command = Command::new(blender);
    command.args(["--background", "--factory-startup", "--disable-autoexec"]).arg(std::path::absolute(blend)?);
    command.args(["--python-exit-code", "1", "--python"]).arg(package.join("batch.py")).arg("--");
    if let Some(Selection { objects, collections }) = &task.prop {
        command.arg(
            json!({"objects": objects, "collections": collections, "all_materials": task.all_materials}).to_string(),
        );
    }
    // Started from the editor, it would get a console window of its own. The flag is `CREATE_NO_WINDOW`.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
    let done = command
        .arg(scratch.join("graphs"))
        .stdin(Stdio::null())
        .output()
        .map_err(|source| BlenderError::NoBlender { blender: blender.to_owned(), source })?;

    let mut converted = Converted::default();
    let stdout = String::from_utf8_lossy(&done.stdout);
    let stderr = String::from_utf8_lossy(&done.stderr);
    for (event, text) in stdout.lines().filter_map(|line| line.strip_prefix("noiseloom:")?.split_once(' ')) {
        match event {
            "wrote" => converted.graphs.push(text.into()),
            "prop" => converted.prop = Some(text.into()),
            "links" => converted.linked_files.push(text.into()),
            "warning" => converted.warnings.push(text.to_owned()),
            _ => converted.errors.push(text.to_owned()),
        }
    }
    let is_empty = converted.graphs.is_empty() && converted.prop.is_none();
    if converted.errors.is_empty() && (!done.status.success() || is_empty) {
        let reason = reason_for_failure(&stdout, &stderr).unwrap_or_else(|| format!("it ended with {}", done.status));
        converted.errors.push(format!("Blender could not convert it: {reason}"));
    }
    Ok(converted)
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
