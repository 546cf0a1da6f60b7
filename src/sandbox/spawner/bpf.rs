//! Assembles and installs the classic BPF programs that seccomp runs.

use std::io;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter,
};

use super::error::checked;

/// The mask that keeps every bit of an argument.
pub(super) const ALL_BITS: u32 = !0;

/// It allocates nothing, so a child may call it before `execve`.
pub(super) fn install(code: &[sock_filter]) -> io::Result<()> {
    let program = libc::sock_fprog {
        len: code.len() as u16,
        filter: code.as_ptr().cast_mut(),
    };
    let mode = libc::SECCOMP_SET_MODE_FILTER;
    // Without this flag, kernels before 5.16 turn on a Spectre mitigation that slows the program
    // and protects only that program.
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: `program` points to `len` instructions, which the kernel copies.
    checked(unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &program) })?;
    Ok(())
}

/// Runs `body` if the loaded word is `call`. The body must end by returning an action.
pub(super) fn when_call(call: c_long, body: Vec<sock_filter>) -> impl Iterator<Item = sock_filter> {
    let test = jump(BPF_JEQ, call as u32, 0, body.len());
    std::iter::once(test).chain(body)
}

/// Returns `action` if the loaded word is one of `values`, and otherwise goes on.
pub(super) fn return_if_any<T: Copy + Into<i64>>(values: &[T], action: u32) -> Vec<sock_filter> {
    let mut code = Vec::with_capacity(values.len() + 1);
    for (index, &value) in values.iter().enumerate() {
        // A match jumps over the remaining tests. The last test jumps over the return if it fails.
        let remaining = values.len() - 1 - index;
        let if_false = usize::from(remaining == 0);
        code.push(jump(BPF_JEQ, value.into() as u32, remaining, if_false));
    }
    code.push(return_action(action));
    code
}

/// Returns `if_found` if the bits of an argument under `mask` are one of `values`.
pub(super) fn test_argument<T: Copy + Into<i64>>(
    index: u32,
    mask: u32,
    values: &[T],
    if_found: u32,
    otherwise: u32,
) -> Vec<sock_filter> {
    let mut code = Vec::with_capacity(values.len() + 4);
    code.push(load_argument(index));
    if mask != ALL_BITS {
        code.push(statement(BPF_ALU | BPF_AND, mask));
    }
    code.extend(return_if_any(values, if_found));
    code.push(return_action(otherwise));
    code
}

pub(super) fn load_call_number() -> sock_filter {
    load(0)
}

pub(super) fn load_architecture() -> sock_filter {
    load(4)
}

/// Loads the low 32 bits. The kernel ignores the rest in every argument that the filters test.
pub(super) fn load_argument(index: u32) -> sock_filter {
    load(16 + 8 * index)
}

/// `offset` is into the kernel's `struct seccomp_data`.
fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

pub(super) fn return_action(action: u32) -> sock_filter {
    statement(BPF_RET, action)
}

/// Skips `if_true` or `if_false` instructions, by the result of comparing the loaded word with `k`.
pub(super) fn jump(test: u32, k: u32, if_true: usize, if_false: usize) -> sock_filter {
    sock_filter {
        jt: jump_length(if_true),
        jf: jump_length(if_false),
        ..statement(BPF_JMP | test, k)
    }
}

fn jump_length(instructions: usize) -> u8 {
    u8::try_from(instructions).expect("no list in a filter has 256 entries")
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k,
    }
}
