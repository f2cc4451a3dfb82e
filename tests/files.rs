//! Saving files, failing to print, and ending a tested program.
#![cfg(target_os = "linux")]

use crate::support::{Run, finish};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const SAVE: &str = "nimwit prove subtract:1 --grundy --certificate";

/// Runs a script in a folder, with `nimwit` on the path.
fn start(folder: &Path, script: &str) -> Child {
    let binaries = Path::new(env!("CARGO_BIN_EXE_nimwit")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut command = Command::new("sh");
    command.args(["-c", script]).current_dir(folder).env("PATH", path);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn shell(script: &str) -> Run {
    finish(start(tempfile::tempdir().unwrap().path(), script), "")
}

#[test]
fn saving_to_an_open_stream_keeps_what_it_holds() {
    for target in ["/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log", "log >> log"] {
        let log =
            shell(&format!("echo earlier > log; exec 4>&1 > out; {SAVE} {target}; cat log >&4"))
                .out;
        assert!(log.starts_with("earlier\n") && log.contains("\"period\""), "{target}: {log}");
    }
}

#[test]
fn saving_keeps_links_and_permissions() {
    let links = "seq 9999 > a; ln a hard; ln -s a soft; ln -s new dangling";
    for (saved, read) in [("a", "hard"), ("soft", "a"), ("dangling", "new")] {
        let run = shell(&format!("{links}; {SAVE} {saved} && nimwit verify {read}"));
        assert_eq!(run.code, 0, "{saved}: {}", run.err);
    }
    let modes = "umask 022; touch old; chmod 640 old";
    let run = shell(&format!("{modes}; {SAVE} old >&2; {SAVE} new >&2; stat -c %a old new; ls -A"));
    assert_eq!(run.out, "640\n644\nnew\nold\n");
}

#[test]
fn a_read_only_file_and_a_folder_are_refused() {
    let run = shell(&format!("echo kept > a; chmod 444 a; {SAVE} a >&2; echo $?; cat a"));
    assert!(run.out == "2\nkept\n" && run.err.contains("a: the file is read-only"), "{}", run.err);
    let run = shell(&format!("{SAVE} nodir/ >&2; echo $?; ls -A"));
    assert!(run.out == "2\n" && run.err.contains("names a folder"), "{}", run.err);
}

#[test]
fn a_writable_file_in_a_read_only_folder_is_written() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a"), "old").unwrap();
    let set_mode = |mode| fs::set_permissions(&folder, fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o555);
    // Root may write anywhere, unless it gives up that right.
    let humble = "$([ $(id -u) = 0 ] && echo setpriv --bounding-set -dac_override)";
    let script = format!("! {humble} touch b && {humble} {SAVE} a && nimwit verify a");
    let run = finish(start(folder.path(), &script), "");
    set_mode(0o755);
    assert_eq!(run.code, 0, "{}", run.err);
}

#[test]
fn output_that_cannot_be_written_is_an_error_that_says_so() {
    for command in [
        "echo 1 2 3 4 5 | nimwit judge five-pile",
        "(echo 1; echo 4 2) | nimwit judge sand",
        "echo 5 | nimwit judge nim --input n",
        "nimwit check nim --wins 'n > 1'",
        "nimwit table nim --max 99999 --format csv",
        "nimwit --help",
        "nimwit --version",
    ] {
        let run = shell(&format!("{command} > /dev/full"));
        assert_eq!(run.code, 2, "{command}");
        assert!(run.err.starts_with("error: standard output: No space"), "{command}: {}", run.err);
    }
}

fn wait_for<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Starts to check a program that waits for the file `go`, and signals nimwit while it waits.
fn signalled(folder: &Path, before: &str, signal: &str) -> (Child, String) {
    let program = "(until [ -e go ]; do sleep 0.1; done) & echo $! > id; wait; sed s/.*/lose/";
    let check = format!("nimwit check nim --max 0 --time 300 --program '{program}'");
    let child = start(folder, &format!("ulimit -c 0; exec {before} {check}"));
    let id = wait_for(|| fs::read_to_string(folder.join("id")).ok().filter(|id| id.contains('\n')));
    assert_eq!(shell(&format!("kill -s {signal} {}", child.id())).code, 0);
    (child, id.trim().to_owned())
}

#[test]
fn a_tested_program_ends_however_nimwit_does() {
    for signal in ["INT", "QUIT", "TERM", "HUP", "KILL"] {
        let folder = tempfile::tempdir().unwrap();
        let (mut child, id) = signalled(folder.path(), "env --default-signal", signal);
        assert!(!child.wait().unwrap().success());
        let is_running = |status: String| !status.contains("zombie");
        wait_for(|| {
            (!fs::read_to_string(format!("/proc/{id}/status")).is_ok_and(is_running)).then_some(())
        });
    }
}

#[test]
fn under_nohup_a_hang_up_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (child, _) = signalled(folder.path(), "nohup", "HUP");
    fs::write(folder.path().join("go"), "").unwrap();
    assert!(finish(child, "").out.starts_with("tested: the program is right"));
}

#[test]
fn a_program_that_is_stopped_or_wrapped_is_ended_too() {
    for program in ["kill -s STOP 0", "exec timeout 300 sleep 300"] {
        // `cat` ends only when every process that inherits descriptor 3 has.
        let run =
            shell(&format!("nimwit check nim --max 0 --time 1 --program '{program}' 3>&1 | cat"));
        assert!(run.out.contains("was ended"), "{program}: {}{}", run.out, run.err);
    }
}
