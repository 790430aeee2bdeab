//! The spelling of paths and file names.

use std::path::{Component, Path, PathBuf};

/// What starts the name of something that is built in, where a path could stand.
pub const LIBRARY_PREFIX: &str = "library:";
/// The same for what is on the user's own shelf.
pub const SHELF_PREFIX: &str = "shelf:";

/// Where maps go if neither the user nor the graph says.
pub const DEFAULT_FOLDER: &str = "baked";

/// Whether the path is `library:NAME`, and so no file.
pub fn is_built_in(path: &Path) -> bool {
    path.to_str().is_some_and(|text| text.starts_with(LIBRARY_PREFIX))
}

/// Whether its extension says that it is a JSON file.
pub fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Puts the home folder in place of a leading `~`, which a shell leaves alone in `--out=~/maps`.
pub fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

/// `path` as seen from `folder`: absolute, and without `.` or `..`.
///
/// As for the system, `..` after a symbolic link leads to the parent of the link's target. Other links are kept, so
/// that the path still reads as its owner wrote it.
pub fn anchor(folder: &Path, path: &Path) -> PathBuf {
    let joined = folder.join(path);
    let mut anchored = PathBuf::new();
    for component in std::path::absolute(&joined).unwrap_or(joined).components() {
        if component == Component::ParentDir {
            if anchored.is_symlink() {
                anchored = anchored.canonicalize().unwrap_or(anchored);
            }
            anchored.pop();
        } else {
            anchored.push(component);
        }
    }
    anchored
}

/// The one spelling of a path, whether or not it exists yet: absolute, with every symbolic link followed.
pub fn resolve(path: &Path) -> PathBuf {
    let anchored = anchor(Path::new("."), path);
    soft_canonicalize::soft_canonicalize(&anchored).unwrap_or(anchored)
}

/// The folder that a file is in, as an absolute path.
pub fn folder_of(file: &Path) -> PathBuf {
    anchor(Path::new("."), file.parent().unwrap_or(file))
}

/// A path that [`anchor`] takes from `folder` to the same file as `path`.
pub fn relative_to(folder: &Path, path: &Path) -> PathBuf {
    let path = anchor(Path::new("."), path);
    pathdiff::diff_paths(&path, folder)
        .filter(|as_spelt| resolve(&folder.join(as_spelt)) == resolve(&path))
        .or_else(|| pathdiff::diff_paths(resolve(&path), resolve(folder)))
        .unwrap_or(path)
}

/// `name` made fit to be part of a file name on any system. It cannot lead out of a folder.
pub fn safe_name(name: &str) -> String {
    /// In bytes. Three such parts still fit the usual limit of 255.
    const LONGEST: usize = 80;
    let safe = |letter: char| if letter.is_control() || r#"/\:*?"<>|"#.contains(letter) { '_' } else { letter };
    let mut name: String = name.trim().trim_start_matches(['.', '/', '\\', '-']).chars().map(safe).collect();
    name.truncate(name.floor_char_boundary(LONGEST));
    if name.is_empty() { "material".to_owned() } else { name }
}

/// The name of a file that is called after some text of the user's.
pub fn file_name(name: &str, extension: &str) -> String {
    without_device_name(format!("{}.{extension}", safe_name(name)))
}

/// Windows takes `aux.glb` for a device, whatever follows the first dot. That becomes `aux_.glb`, on every system.
pub fn without_device_name(mut file_name: String) -> String {
    let end = file_name.find('.').unwrap_or(file_name.len());
    let word = file_name[..end].trim_end().to_lowercase();
    let is_port = |kind| {
        word.strip_prefix(kind).is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number))
    };
    if ["aux", "con", "conin$", "conout$", "nul", "prn"].contains(&word.as_str()) || is_port("com") || is_port("lpt") {
        file_name.insert(end, '_');
    }
    file_name
}
