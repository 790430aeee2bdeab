//! Remembers what was made last. A graph is compiled several times for each edit, and asks for the same things each time.

use std::sync::{Mutex, PoisonError};

/// How many values each [`Recent`] keeps.
const KEPT: usize = 32;

/// In order of use, with the most recent first.
pub struct Recent<K, V>(Mutex<Vec<(K, V)>>);

impl<K: PartialEq, V: Clone> Recent<K, V> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// The value for the key, which is made unless it is remembered. A failure is not remembered.
    pub fn get_or_make<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let value = match kept.iter().position(|(known, _)| *known == key) {
            Some(index) => kept.remove(index).1,
            None => make()?,
        };
        kept.insert(0, (key, value.clone()));
        kept.truncate(KEPT);
        Ok(value)
    }
}
