//! The formats that a problem can be exported in.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Kattis,
    KattisLegacy,
    Domjudge,
    Polygon,
    Hydro,
    Luogu,
    Plain,
    Kit,
}

impl Target {
    pub fn name(self) -> &'static str {
        match self {
            Self::Kattis => "kattis",
            Self::KattisLegacy => "kattis-legacy",
            Self::Domjudge => "domjudge",
            Self::Polygon => "polygon",
            Self::Hydro => "hydro",
            Self::Luogu => "luogu",
            Self::Plain => "plain",
            Self::Kit => "kit",
        }
    }
}
