//! What the words of headings, tags and file names mean.

use crate::model::Kind;
use crate::source::CHANGELOG_NAMES;
use crate::text::{is_unspaced, slug, slug_opens_with, words};

/// In order of precedence: "Security fixes" is security, and "API removals" are removals.
#[rustfmt::skip]
const KIND_WORDS: &[(Kind, &str)] = &[
    (Kind::Other, "cleanup cleanups flake flakes"),
    (Kind::Security, "security vulnerability vulnerabilities sicherheit sécurité seguridad segurança sicurezza безопасность 安全 セキュリティ 보안"),
    (Kind::Deprecation, "deprecation deprecations deprecated deprecate veraltet obsolète déprécié obsoleto устарело 弃用 废弃 非推奨"),
    (Kind::Removal, "removal removals removed remove entfernt supprimé suppressions eliminado removido rimosso удалено 移除 删除 削除 삭제 verwijderd usunięte"),
    (Kind::Performance, "performance perf optimization optimizations optimisations leistung rendimiento производительность 性能"),
    (Kind::FailingTest, "failing"),
    (Kind::Bug, "bug bugs bugfix bugfixes fix fixes fixed hotfix regression regressions behoben fehlerbehebungen corrigé corrections correctifs corregido arreglado correcciones corrigido correções corretto исправлено исправления corrección opgelost naprawione poprawki 버그 修复 修正 수정"),
    (Kind::Documentation, "documentation docs doc documented dokumentation documentación documentação документация 文档 ドキュメント 문서"),
    (Kind::Design, "design"),
    (Kind::Feature, "feature features feat added add adds addition additions stabilized hinzugefügt neu funktionen ajouté ajouts nouveautés fonctionnalités añadido agregado novedades adicionado aggiunto добавлено новое 新增 新功能 特性 追加 新機能 추가 기능 возможности características funcionalidades toegevoegd dodane"),
    (Kind::Changed, "changed enhancement enhancements improvement improvements improved updated refactor refactoring refactored revert reverts reverted geändert änderungen verbesserungen modifié changements améliorations cambiado cambios mejoras alterado modificato изменено изменения улучшения 变更 优化 改进 変更 改善 변경 개선 gewijzigd zmienione"),
    (Kind::Other, "other others misc miscellaneous uncategorized chore chores internal internals maintenance housekeeping ci build test tests testing style styles styling sonstiges autres otros 其他 その他"),
];
const FILLER: &str = "and or new notable minor major patch changes change code tasks system general important small api apis the s various known \
                      update updates de des et und y e и neue nouvelles nuevas novas новые errores erros ошибок 새로운";
/// These name a kind even beside words that we do not know: "Deprecated metrics", "Compiler fixes".
const TELLING: &str =
    "added fixes bugfixes fixed deprecations deprecated removals removed features enhancements improvements";

#[rustfmt::skip]
const KIND_EMOJI: &[(Kind, &str)] = &[
    (Kind::Security, "🔒🔐🛡"), (Kind::Deprecation, "🗑"), (Kind::Removal, "🔥"), (Kind::Performance, "⚡🐎"),
    (Kind::Bug, "🐛🐞🩹🚑🪲"), (Kind::Documentation, "📝📚📖"), (Kind::Feature, "✨🚀🎉🆕⛰"), (Kind::Changed, "♻🚜💅"),
];

/// The names by which GitHub lets people type those emoji.
#[rustfmt::skip]
const KIND_SHORTCODES: &[(Kind, &str)] = &[
    (Kind::Security, "lock closed_lock_with_key shield"), (Kind::Deprecation, "wastebasket"), (Kind::Removal, "fire"),
    (Kind::Performance, "zap racehorse"), (Kind::Bug, "bug lady_beetle beetle adhesive_bandage ambulance"),
    (Kind::Documentation, "memo books book"), (Kind::Feature, "sparkles rocket tada new"), (Kind::Changed, "recycle tractor nail_care"),
];

/// The name in a leading `:bug:`, and the text after it.
fn shortcode(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.strip_prefix(':')?.split_once(':')?;
    name.bytes().all(|b| b.is_ascii_lowercase() || b == b'_').then_some((name, rest))
}

pub fn without_shortcode(text: &str) -> &str {
    shortcode(text).map_or(text, |(_, rest)| rest)
}

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn kind_of_word(word: &str) -> Option<usize> {
    use std::sync::LazyLock;
    static RANKS: LazyLock<foldhash::HashMap<&str, usize>> = LazyLock::new(|| {
        let ranked = KIND_WORDS.iter().enumerate();
        ranked.flat_map(|(rank, (_, list))| list.split(' ').map(move |word| (word, rank))).collect()
    });
    RANKS.get(word).copied().or_else(|| {
        let is_short_phrase = word.starts_with(is_unspaced) && word.chars().count() <= 6;
        is_short_phrase
            .then(|| KIND_WORDS.iter().position(|(_, list)| list.split(' ').any(|listed| word.contains(listed))))?
    })
}

pub fn kind_of_emoji(text: &str) -> Option<Kind> {
    if let Some((name, _)) = shortcode(text) {
        return KIND_SHORTCODES.iter().find(|(_, names)| has(names, name)).map(|&(kind, _)| kind);
    }
    let first = text.chars().next().filter(|first| !first.is_ascii())?;
    KIND_EMOJI.iter().find(|(_, emoji)| emoji.contains(first)).map(|&(kind, _)| kind)
}

/// The kind that a tag such as `BUGFIX` or `feat` names.
pub fn kind_of_tag(tag: &str) -> Option<Kind> {
    match tag.to_lowercase().as_str() {
        "change" => Some(Kind::Changed),
        "new" | "功能" => Some(Kind::Feature),
        // "New feature", "New Data Source".
        phrase if phrase.starts_with("new ") && phrase.split(' ').count() <= 3 => Some(Kind::Feature),
        "bug fix" => Some(Kind::Bug),
        "failing" => None,
        word => kind_of_word(word).map(|rank| KIND_WORDS[rank].0),
    }
}

pub fn kind_of_heading(heading: &str) -> Option<Kind> {
    let lower = without_shortcode(heading).to_lowercase();
    let all: Vec<&str> = words(&lower).collect();
    let by_words = || match all[..] {
        ["api", "change" | "changes"] | ["breaking", "api", "change" | "changes"] => Some(Kind::ApiChange),
        ["new" | "功能"] => Some(Kind::Feature),
        ["major" | "minor" | "patch", "changes"] => Some(Kind::Changed),
        ["known", ..] | [] => None,
        [first, ..] => {
            let best = all.iter().filter_map(|word| kind_of_word(word)).min()?;
            let is_understood = all.iter().all(|word| has(FILLER, word) || kind_of_word(word).is_some());
            let is_telling = all.len() <= 5 && (has(TELLING, first) || has(TELLING, all[all.len() - 1]));
            (is_understood || is_telling).then_some(KIND_WORDS[best].0)
        }
    };
    by_words().or_else(|| kind_of_emoji(heading))
}

/// What a heading says of its section, besides a kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Advisories,
    Action,
    Dependencies,
    Downloads,
    Contents,
    /// Its bullets describe no change: themes, known issues, thanks.
    Commentary,
}

#[rustfmt::skip]
const TOPIC_PHRASES: &[(Topic, &[&str])] = &[
    (Topic::Advisories, &["security-information", "security-advisories", "security-advisory"]),
    (Topic::Action, &[
        "action-required", "actions-required", "required-actions", "urgent-upgrade", "before-upgrading", "breaking", "incompatible",
        "incompatibilities", "upgrade-notes", "upgrading-notes", "upgrade-steps", "migration-guide", "migration-notes", "migration-steps",
        "incompatibles", "inkompatible", "несовместимые", "критические-изменения", "ломающие",
    ]),
    (Topic::Contents, &["table-of-contents"]),
    (Topic::Commentary, &[
        "known-issue", "known-issues", "known-bugs", "known-limitations", "themes", "contributors", "acknowledgements", "acknowledgments",
        "thanks", "credits", "committers", "external-dependencies", "external-dependency", "releases-included", "checksums",
        "commit-statistics",
    ]),
    (Topic::Dependencies, &["dependencies", "dependency"]),
];

pub fn topic_of_heading(heading: &str) -> Option<Topic> {
    let phrase = slug(heading);
    match phrase.as_str() {
        "contents" | "toc" => return Some(Topic::Contents),
        "upgrading" | "migration" | "migrating" => return Some(Topic::Action),
        "download" | "downloads" => return Some(Topic::Downloads),
        _ if phrase.starts_with("downloads-for-") => return Some(Topic::Downloads),
        _ if ["💥", ":boom:"].iter().any(|emoji| heading.starts_with(emoji))
            || ["破坏性", "不兼容", "重大变更", "破壊的"].iter().any(|word| heading.contains(word)) =>
        {
            return Some(Topic::Action);
        }
        _ => {}
    }
    let is_denied =
        |at: usize| phrase[..at].rsplit('-').nth(1).is_some_and(|word| ["non", "no", "not"].contains(&word));
    let starts: Vec<&str> = word_starts(&phrase).filter(|&at| !is_denied(at)).map(|at| &phrase[at..]).collect();
    let says = |wanted: &&str| starts.iter().any(|start| slug_opens_with(start, wanted));
    TOPIC_PHRASES.iter().find(|(_, phrases)| phrases.iter().any(says)).map(|&(topic, _)| topic)
}

fn word_starts(slug: &str) -> impl Iterator<Item = usize> {
    [0].into_iter().chain(slug.match_indices('-').map(|(at, _)| at + 1))
}

/// Whether a paragraph only says that there is nothing to say.
pub fn says_nothing(text: &str) -> bool {
    let first = words(text).next().unwrap_or("none").to_lowercase();
    has("no none nothing n tbd", &first) && text.len() < 60
}

/// Whether a title or a link's file name has a word like CHANGELOG, CHANGES, HISTORY, NEWS or RELEASES.
pub fn is_changelog_name(name: &str) -> bool {
    let slug = slug(name);
    word_starts(&slug).any(|at| CHANGELOG_NAMES.iter().any(|wanted| slug_opens_with(&slug[at..], wanted)))
}
