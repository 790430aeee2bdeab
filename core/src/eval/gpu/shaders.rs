//! Keeps compiled shaders, and compiles them in the background for those who cannot wait. A driver can take seconds.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::GpuError;

/// What is done about a shader that has not been compiled yet.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    Waits,
    /// Gives [`GpuError::NotReady`] at once, and has it compiled.
    GoesOn,
}

type Compilation<T> = Box<dyn FnOnce() -> Result<T, GpuError> + Send>;

struct State<T, K> {
    /// With the one that was used last at the end. A refusal is kept too, or it would be tried again and again.
    compiled: Vec<(K, Result<T, GpuError>)>,
    /// The newest is taken first, since the older ones are mostly of graphs that have changed since.
    waiting: Vec<(K, Compilation<T>)>,
    /// That of the one in hand, while a thread is at work.
    in_hand: Option<K>,
    compilations: usize,
}

/// What was compiled for the programs used last. Values are no part of a program, so dragging one finds it here.
#[derive(Clone)]
pub struct ShaderCache<T, K>(Arc<Mutex<State<T, K>>>);

impl<T, K> Default for ShaderCache<T, K> {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(State { compiled: Vec::new(), waiting: Vec::new(), in_hand: None, compilations: 0 })))
    }
}

impl<T: Clone + Send + 'static, K: Clone + PartialEq + Send + 'static> ShaderCache<T, K> {
    const MOST_KEPT: usize = 32;
    const MOST_WAITING: usize = 12;

    pub fn get(
        &self,
        key: &K,
        patience: Patience,
        compile: impl FnOnce() -> Result<T, GpuError> + Send + 'static,
    ) -> Result<T, GpuError> {
        let mut state = self.state();
        if let Some(place) = state.compiled.iter().position(|(known, _)| known == key) {
            state.compiled[place..].rotate_left(1);
            return state.compiled[state.compiled.len() - 1].1.clone();
        }
        if patience == Patience::Waits {
            drop(state);
            let outcome = compile();
            self.keep(key.clone(), outcome.clone());
            return outcome;
        }

        match &state.in_hand {
            None => {
                state.in_hand = Some(key.clone());
                let cache = self.clone();
                let first = (key.clone(), Box::new(compile) as Compilation<T>);
                std::thread::spawn(move || cache.work_through(first));
            }
            Some(in_hand) if in_hand == key => {}
            Some(_) => {
                state.waiting.retain(|(other, _)| other != key);
                state.waiting.push((key.clone(), Box::new(compile)));
                let spare = state.waiting.len().saturating_sub(Self::MOST_WAITING);
                state.waiting.drain(..spare);
            }
        }
        Err(GpuError::NotReady)
    }

    /// How many have been compiled so far.
    pub fn compilations(&self) -> usize {
        self.state().compilations
    }

    fn work_through(&self, first: (K, Compilation<T>)) {
        let mut next = Some(first);
        while let Some((key, compile)) = next {
            self.keep(key, compile());
            let mut state = self.state();
            next = state.waiting.pop();
            state.in_hand = next.as_ref().map(|(key, _)| key.clone());
        }
    }

    fn keep(&self, key: K, outcome: Result<T, GpuError>) {
        let mut state = self.state();
        state.compilations += 1;
        state.compiled.push((key, outcome));
        let spare = state.compiled.len().saturating_sub(Self::MOST_KEPT);
        state.compiled.drain(..spare);
    }

    fn state(&self) -> MutexGuard<'_, State<T, K>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn nobody_waits_for_the_background_and_the_newest_comes_first() {
        let cache = ShaderCache::<u8, u8>::default();
        let (release, is_released) = mpsc::channel();
        let (report, order) = mpsc::channel();
        let slow = move || is_released.recv().map(|()| 0).map_err(|_| GpuError::NoAdapter);
        assert_eq!(cache.get(&0, Patience::GoesOn, slow), Err(GpuError::NotReady));
        for key in [1, 2, 1, 3] {
            let report = report.clone();
            let compile = move || report.send(key).map(|()| key).map_err(|_| GpuError::NoAdapter);
            assert_eq!(cache.get(&key, Patience::GoesOn, compile), Err(GpuError::NotReady));
        }
        drop(report);
        release.send(()).unwrap();
        assert_eq!(order.iter().collect::<Vec<_>>(), [3, 1, 2]);
        assert_eq!(cache.get(&3, Patience::GoesOn, || unreachable!()), Ok(3));
    }
}
