//! Gives each value a register for as long as something has yet to read it.

use rustc_hash::FxHashMap;

use super::tasks::Task;
use crate::program::operation::Value;

pub struct Registers {
    of_value: FxHashMap<Value, u32>,
    /// The place of the last task that reads each value. Results are read after all of them.
    last_use: FxHashMap<Value, usize>,
    free: Vec<u32>,
    argument_count: u32,
    count: u32,
}

impl Registers {
    pub fn new(arguments: &[Option<Value>], tasks: &[Task], results: &[Value]) -> Self {
        let mut last_use = FxHashMap::default();
        for (place, task) in tasks.iter().enumerate() {
            last_use.extend(task.arguments.iter().map(|&argument| (argument, place)));
        }
        last_use.extend(results.iter().map(|&result| (result, usize::MAX)));
        let of_value = arguments.iter().zip(0..).filter_map(|(value, register)| Some(((*value)?, register))).collect();
        let argument_count = arguments.len() as u32;
        Self { of_value, last_use, free: Vec::new(), argument_count, count: argument_count }
    }

    /// How many the function needs.
    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn of(&self, value: Value) -> Option<u32> {
        self.of_value.get(&value).copied()
    }

    pub fn assign(&mut self, value: Value) -> u32 {
        let register = self.free.pop().unwrap_or_else(|| {
            self.count += 1;
            self.count - 1
        });
        self.of_value.insert(value, register);
        register
    }

    /// Frees the registers that the task at this place is the last to read. The function's arguments keep theirs.
    pub fn free_arguments_of(&mut self, task: &Task, place: usize) {
        for argument in task.arguments.iter().filter(|argument| self.last_use[argument] == place) {
            let register = self.of_value.remove(argument);
            self.free.extend(register.filter(|&register| register >= self.argument_count));
        }
    }
}
