//! The hints on a failed test. A result stores the English text, by which the Chinese is found.

use crate::base::locale::Locale;

pub(super) const WROTE_FILE: &str = "the program wrote a file, but this problem reads stdin and \
                                     judges stdout; remove `freopen` or the like, or grade with --file-io";
pub(super) const NO_OUTPUT_FILE: &str = "the program did not write the output file that the \
                                         problem names; open it with `freopen` or the like";
pub(super) const STACK_OVERFLOW: &str = "the stack overflowed; look for recursion that is too deep \
                                         or never ends, or for a huge local array";
pub(super) const STARTED_PROCESS: &str =
    "a submission may not start processes, though it may use threads";
pub(super) const OPEN_FILES: &str = "a submission may have at most 64 files open at once";
pub(super) const CRASHED_AFTER: &str = "the output was right, but the program then crashed";
pub(super) const VOID_MAIN: &str = "the output was right, but `void main` leaves the exit code to \
                                    chance; write `int main` and return 0";
pub(super) const EXIT_CODE: &str =
    "the output was right, but the program must end with exit code 0";

const _: () = assert!(crate::sandbox::MAX_OPEN_FILES == 64);

const CHINESE: [(&str, &str); 8] = [
    (
        WROTE_FILE,
        "程序写了文件，但本题使用标准输入输出；请去掉 `freopen` 之类的语句",
    ),
    (
        NO_OUTPUT_FILE,
        "程序没有写题目要求的输出文件；请用 `freopen` 之类的语句打开它",
    ),
    (
        STACK_OVERFLOW,
        "栈溢出；请检查是否有过深或无法结束的递归，或过大的局部数组",
    ),
    (STARTED_PROCESS, "程序不能创建进程，但可以使用线程"),
    (OPEN_FILES, "程序最多只能同时打开 64 个文件"),
    (CRASHED_AFTER, "输出正确，但程序随后崩溃了"),
    (
        VOID_MAIN,
        "输出正确，但 `void main` 的返回值不确定；请写成 `int main` 并返回 0",
    ),
    (EXIT_CODE, "输出正确，但程序的返回值必须为 0"),
];

pub(crate) fn translated_hint(hint: &str, locale: Locale) -> &str {
    let known = CHINESE.iter().find(|(english, _)| *english == hint);
    known.map_or(hint, |(english, chinese)| locale.pick(english, chinese))
}
