//! The languages whose sources can be parsed.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grammar {
    C,
    Cpp,
    Java,
    Rust,
    Python,
}

impl Grammar {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_lowercase().as_str() {
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" | "c++" => Some(Self::Cpp),
            "java" => Some(Self::Java),
            "rs" => Some(Self::Rust),
            "py" | "py3" | "pypy" => Some(Self::Python),
            _ => None,
        }
    }

    pub fn parse(self, text: &[u8]) -> Option<tree_sitter::Tree> {
        let language = match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
        };
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&language.into()).ok()?;
        parser.parse(text, None)
    }
}
