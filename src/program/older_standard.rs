//! Says when a C++ source that does not compile was written for an older standard.

use super::compiler::Compiler;
use super::layout::Layout;
use super::runner::Runner;

/// The years of the standards, from the newest. GCC and Clang take each after `-std=gnu++`.
const OLDER_STANDARDS: [&str; 3] = ["17", "14", "11"];

/// Each trial is a whole build, so one is made only after an error that a newer standard can cause.
const SIGNS: [&str; 13] = [
    // `cin >> s + 1`
    "operator>>",
    "invalid operands to binary expression",
    // A name of the program's, such as `size` or `data`, that `std` has since taken
    "is ambiguous",
    "redeclared as different kind",
    // Removed from the language or the library
    "gets",
    "random_shuffle",
    "ISO C++17",
    "ISO C++20",
    "of type ‘bool’",
    "comparison object must be invocable as const",
    // New keywords
    "concept",
    "requires",
    "char8_t",
];

impl Runner {
    /// Adds a hint to a compiler's `errors` if the same files compile under an older standard.
    pub(super) fn with_standard_hint(
        &self,
        compiler: &Compiler,
        layout: &Layout,
        errors: String,
    ) -> String {
        if compiler.language.name != "cpp" || !SIGNS.iter().any(|sign| errors.contains(sign)) {
            return errors;
        }
        let mut years = OLDER_STANDARDS.into_iter();
        match years.find(|year| self.compiles_as(year, compiler, layout)) {
            Some(year) => format!(
                "{errors}\nhint: this compiles as C++{year}, which is not the standard in use; \
                 change the code, or set flags = \"-std=gnu++{year}\" under [languages.cpp] in \
                 judge.toml"
            ),
            None => errors,
        }
    }

    fn compiles_as(&self, year: &str, compiler: &Compiler, layout: &Layout) -> bool {
        let mut language = compiler.language.clone();
        // The last `-std` wins.
        language.compile.push(format!("-std=gnu++{year}"));
        let older = Compiler {
            language: &language,
            ..*compiler
        };
        let key = older.key(layout);
        let _pin = self.cache.pin(&key);
        let record = self.cache.get_or_build(&key, &layout.main, |folder| {
            older.compile(layout, None, folder)
        });
        record.is_ok_and(|record| record.is_built)
    }
}
