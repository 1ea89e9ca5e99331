//! What sort of change a note describes.

use serde::{Deserialize, Serialize};

/// Declared in the order in which a comparison lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Deprecation,
    Removal,
    ApiChange,
    Security,
    Feature,
    Changed,
    Bug,
    Performance,
    Design,
    Documentation,
    FailingTest,
    Other,
}

impl Kind {
    pub const ALL: [Self; 12] = [
        Self::Deprecation,
        Self::Removal,
        Self::ApiChange,
        Self::Security,
        Self::Feature,
        Self::Changed,
        Self::Bug,
        Self::Performance,
        Self::Design,
        Self::Documentation,
        Self::FailingTest,
        Self::Other,
    ];

    const fn names(self) -> [&'static str; 3] {
        match self {
            Self::Deprecation => ["deprecation", "Deprecation", "Deprecations"],
            Self::Removal => ["removal", "Removal", "Removals"],
            Self::ApiChange => ["api-change", "API change", "API changes"],
            Self::Security => ["security", "Security", "Security changes"],
            Self::Feature => ["feature", "Feature", "Features"],
            Self::Changed => ["changed", "Change", "Changes"],
            Self::Bug => ["bug", "Bug fix", "Bug fixes"],
            Self::Performance => ["performance", "Performance", "Performance"],
            Self::Design => ["design", "Design", "Design"],
            Self::Documentation => ["documentation", "Documentation", "Documentation"],
            Self::FailingTest => ["failing-test", "Failing test", "Failing tests"],
            Self::Other => ["other", "Other", "Other changes"],
        }
    }

    /// The name in URLs, JSON and configuration.
    pub const fn slug(self) -> &'static str {
        self.names()[0]
    }

    pub const fn singular(self) -> &'static str {
        self.names()[1]
    }

    pub const fn plural(self) -> &'static str {
        self.names()[2]
    }
}
