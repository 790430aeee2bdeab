//! Reads the materials of a `.blend` file, by running the user's own Blender with the add-on.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

macro_rules! modules {
    ($($name:ident)*) => {
        &[$((stringify!($name), include_str!(concat!("../blender/noiseloom/", stringify!($name), ".py"))),)*]
    };
}

/// The add-on's modules, so that it need not be installed.
pub const ADD_ON: &[(&str, &str)] = modules! {
    __init__ batch clipboard defaults exporter files graph_file helper_nodes image_export image_import importer interface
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
pub fn import(blend: &Path, folder: &Path, blender: &Path) -> Result<Imported, ImportError> {
    blend.metadata()?;
    let scratch = tempfile::tempdir()?;
    let package = scratch.path().join("noiseloom");
    std::fs::create_dir(&package)?;
    ADD_ON.iter().try_for_each(|(name, source)| std::fs::write(package.join(name).with_extension("py"), source))?;

    // An absolute path cannot be taken for an option.
    let mut command = Command::new(blender);
    command.args(["--background", "--factory-startup", "--disable-autoexec"]).arg(std::path::absolute(blend)?);
    command
        .args(["--python-exit-code", "1", "--python"])
        .arg(package.join("batch.py"))
        .arg("--")
        .arg(std::path::absolute(folder)?);
    let done = command
        .stdin(Stdio::null())
        .output()
        .map_err(|source| ImportError::NoBlender { blender: blender.to_owned(), source })?;

    let mut imported = Imported::default();
    let (stdout, stderr) = (String::from_utf8_lossy(&done.stdout), String::from_utf8_lossy(&done.stderr));
    for (event, text) in stdout.lines().filter_map(|line| line.strip_prefix("noiseloom:")?.split_once(' ')) {
        match event {
            "wrote" => imported.graphs.push(text.into()),
            "warning" => imported.warnings.push(text.to_owned()),
            _ => imported.errors.push(text.to_owned()),
        }
    }
    if imported.errors.is_empty() && (!done.status.success() || imported.graphs.is_empty()) {
        let last_words =
            stdout.lines().chain(stderr.lines()).rfind(|line| !line.trim().is_empty() && *line != "Blender quit");
        imported.errors.push(format!("Blender could not convert it: {}", last_words.unwrap_or("it gave no reason")));
    }
    Ok(imported)
}
