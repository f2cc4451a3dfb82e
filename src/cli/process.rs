//! A shell command that ends, with all that it started, when it is dropped or this program ends.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_micros(500);

/// The shell's exit codes for a command that cannot be run, or is not found.
pub const NOT_RUN: &[i32] = if cfg!(windows) { &[9009] } else { &[126, 127] };

pub struct Process {
    pub child: Child,
    #[cfg(unix)]
    guard: Child,
}

fn spawn_with_pipes(command: &mut Command) -> io::Result<Child> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}

impl Process {
    /// The command joins the process group of a guard, which kills that group when its input
    /// closes. The system closes it however this program ends, so no signal has to be caught, and
    /// one that is ignored, as under `nohup`, stays so.
    #[cfg(unix)]
    pub fn start(text: &str) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let shell = |text: &str, group: u32| {
            spawn_with_pipes(Command::new("sh").args(["-c", text]).process_group(group as i32))
        };
        let guard = shell("trap '' HUP INT QUIT TERM; read line; kill -s KILL 0", 0)?;
        Ok(Self { child: shell(text, guard.id())?, guard })
    }

    #[cfg(unix)]
    fn end_descendants(&mut self) {
        // Waiting closes its input.
        let _ = self.guard.wait();
    }

    /// `cmd` has its own rules of quoting, and says that a command is missing only if it ends by
    /// `exit`. Ctrl-C reaches the command without help, since it shares the console.
    #[cfg(windows)]
    pub fn start(text: &str) -> io::Result<Self> {
        use std::os::windows::process::CommandExt;
        let line = format!("/D /S /C \"{text} & exit\"");
        Ok(Self { child: spawn_with_pipes(Command::new("cmd").raw_arg(line))? })
    }

    #[cfg(windows)]
    fn end_descendants(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let id = self.child.id().to_string();
            let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &id]).output();
        }
    }

    pub fn wait_until(&mut self, deadline: Instant) -> io::Result<Option<ExitStatus>> {
        loop {
            let status = self.child.try_wait()?;
            if status.is_some() || Instant::now() >= deadline {
                return Ok(status);
            }
            thread::sleep(POLL);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end_descendants();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
