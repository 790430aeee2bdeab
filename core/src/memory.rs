//! How much memory can still be had, which is asked before anything large is allocated.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// An allocation would not fit.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("it needs {} MB of memory, and only {} MB are free within this process's memory limit", .needed >> 20, .free >> 20)]
pub struct OutOfMemory {
    pub needed: u64,
    pub free: u64,
}

/// Fails unless this many more bytes can be allocated.
pub fn reserve(needed: u64) -> Result<(), OutOfMemory> {
    /// Asking takes longer than allocating this much.
    const TRIFLE: u64 = 8 << 20;
    /// For the stacks and heaps of threads that have yet to start.
    const MARGIN: u64 = 160 << 20;

    if needed <= TRIFLE {
        return Ok(());
    }
    match free_bytes().map(|free| free.saturating_sub(MARGIN)) {
        Some(free) if free < needed => Err(OutOfMemory { needed, free }),
        _ => Ok(()),
    }
}

/// The least that the machine, a container and the process's own limits leave. None if the system does not say.
fn free_bytes() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let in_machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let in_container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let in_process = process_limit().map(|limit| limit.saturating_sub(address_space_in_use(&mut system).unwrap_or(0)));
    [in_machine, in_container, in_process].into_iter().flatten().min()
}

/// What `ulimit -v` or `ulimit -d` set.
fn process_limit() -> Option<u64> {
    cfg_select! {
        unix => {
            let limits = [rlimit::Resource::AS, rlimit::Resource::DATA].map(|resource| resource.get_soft().ok());
            limits.into_iter().flatten().filter(|&limit| limit != rlimit::INFINITY).min()
        }
        _ => None,
    }
}

fn address_space_in_use(system: &mut System) -> Option<u64> {
    let own_id = sysinfo::get_current_pid().ok()?;
    let only_memory = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own_id]), false, only_memory);
    Some(system.process(own_id)?.virtual_memory())
}
