//! Which files may be read and written, and how they are written.
//!
//! Every file that a user sees is written the same way. A [`Guard`] checks its path and gives a [`Destination`], the
//! only thing that a [`PendingFile`] can be made for. That file then takes its place whole, or not at all.

mod access;
mod digest;
mod guard;
mod paths;
mod pending;
mod remembered;
mod stamp;
mod swap;

pub use access::{Access, Denied, Grant, Use};
pub use digest::Digest;
pub use guard::{Destination, Guard, Refusal};
pub use paths::{
    DEFAULT_FOLDER, LIBRARY_PREFIX, SHELF_PREFIX, anchor, expand_home, file_name, folder_of, is_built_in, is_json,
    relative_to, resolve, safe_name, without_device_name,
};
pub use pending::{PendingFile, Scratch, allow_open_files, exit_without_leftovers, save};
pub use remembered::{RememberedGrants, data_folder};
pub use stamp::Stamp;
