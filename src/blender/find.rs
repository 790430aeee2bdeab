//! Where the user's Blender is.

use std::path::{Path, PathBuf};

use noiseloom_core::files::expand_home;

/// The file in the data folder that holds the path which the user has picked.
const REMEMBERED: &str = "blender-path.txt";

/// Where Blender's installers, its archives and Steam put it. Of several versions, the last by name is the newest.
const USUAL_PLACES: &[&str] = cfg_select! {
    windows => &[
        "C:/Program Files/Blender Foundation/Blender */blender.exe",
        "~/AppData/Local/Programs/Blender Foundation/Blender */blender.exe",
        "C:/Program Files (x86)/Steam/steamapps/common/Blender/blender.exe",
    ],
    target_os = "macos" => &[
        "/Applications/Blender*.app/Contents/MacOS/Blender",
        "~/Applications/Blender*.app/Contents/MacOS/Blender",
        "~/Library/Application Support/Steam/steamapps/common/Blender/Blender.app/Contents/MacOS/Blender",
    ],
    _ => &[
        "/snap/bin/blender",
        "/opt/blender*/blender",
        "~/blender*/blender",
        "~/Applications/blender*/blender",
        "~/.local/share/Steam/steamapps/common/Blender/blender",
    ],
};

/// The first there is of: what `NOISELOOM_BLENDER` names, the one that the user has picked, one on `PATH`, and one in a
/// usual place. If there is none, it is plain `blender`, for the error to name.
pub fn find(data_folder: Option<&Path>) -> PathBuf {
    if let Some(named) = std::env::var_os("NOISELOOM_BLENDER").filter(|named| !named.is_empty()) {
        return named.into();
    }
    let picked =
        data_folder.and_then(|folder| std::fs::read_to_string(folder.join(REMEMBERED)).ok()).map(PathBuf::from);
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let on_path =
        std::env::split_paths(&folders).map(|folder| folder.join(format!("blender{}", std::env::consts::EXE_SUFFIX)));
    let installed = USUAL_PLACES
        .iter()
        .filter_map(|pattern| glob::glob(&expand_home(Path::new(pattern)).to_string_lossy()).ok()?.flatten().max());
    picked.into_iter().chain(on_path).chain(installed).find(|path| path.is_file()).unwrap_or("blender".into())
}

/// The program that a user means by a path. On macOS that may be the application's bundle.
#[cfg(feature = "editor")]
pub fn executable_in(picked: &Path) -> PathBuf {
    Some(picked.join("Contents/MacOS/Blender")).filter(|program| program.is_file()).unwrap_or(picked.to_owned())
}

/// Has [`find`] give this one from now on.
#[cfg(feature = "editor")]
pub fn remember(data_folder: &Path, blender: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(data_folder)?;
    noiseloom_core::files::save(&data_folder.join(REMEMBERED), blender.to_string_lossy().as_bytes())
}
