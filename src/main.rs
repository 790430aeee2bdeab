//! The `noiseloom` program.

fn main() -> std::process::ExitCode {
    noiseloom::cli::main(close_own_console)
}

/// Windows opens a console for a program that is started by a click. One that a shell shares stays.
///
/// Built as a window's program, it would get none, but a script would then not wait for a bake or see its output.
#[cfg(windows)]
fn close_own_console() {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

    let mut processes = [0; 2];
    // SAFETY: the list has room for as many ids as it is said to, and the second call takes no arguments.
    unsafe {
        if GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) == 1 {
            FreeConsole();
        }
    }
}

#[cfg(not(windows))]
fn close_own_console() {}
