//! A repository's web address, and the addresses that GitHub and GitLab derive from it.

use crate::text::without_credentials;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Repository {
    /// Without credentials, `.git` or a closing slash.
    url: String,
    gitlab: bool,
}

impl Repository {
    /// From a web address or a git remote, HTTPS or SSH.
    pub fn parse(address: &str) -> Option<Self> {
        let address = without_credentials(address.trim());
        let (scheme, host, path) = match address.split_once("://") {
            Some((scheme @ ("https" | "http"), rest)) => {
                rest.split_once('/').map(|(host, path)| (scheme, host, path))?
            }
            Some(("ssh" | "git" | "git+ssh", rest)) => {
                let (host, path) = rest.split_once('/')?;
                ("https", host.split(':').next()?, path)
            }
            Some(_) => return None,
            None => {
                let (login, path) = address.split_once(':')?;
                ("https", login.rsplit('@').next().filter(|host| host.contains('.'))?, path)
            }
        };
        // People with two accounts give SSH an alias such as `github.com-work`.
        let host = host.to_ascii_lowercase().replace("ssh.github.com", "github.com");
        let host = ["github.com", "gitlab.com"]
            .into_iter()
            .find(|real| host.strip_prefix(real).is_some_and(|alias| alias.starts_with(['-', '_'])))
            .unwrap_or(&host);
        let path = path.split(['?', '#']).next()?.trim_matches('/').trim_end_matches(".git");
        let url = format!("{scheme}://{host}/{path}");
        let plain = url.chars().all(|c| c.is_alphanumeric() || "/:._-~+%".contains(c));
        (plain && !path.is_empty()).then(|| Self { url, gitlab: host.contains("gitlab") })
    }

    /// From an address inside a repository, cut before `/pull/1` or the like.
    pub fn from_link_prefix(prefix: &str) -> Option<Self> {
        match prefix.strip_suffix("/-") {
            Some(address) => Self::parse(address).map(|found| Self { gitlab: true, ..found }),
            None => Self::parse(prefix),
        }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn name(&self) -> &str {
        self.url.rsplit('/').next().unwrap_or_default()
    }

    /// Scheme and host.
    fn site(&self) -> &str {
        self.url.match_indices('/').nth(2).map_or(&self.url, |(at, _)| &self.url[..at])
    }

    /// The owner and name, if the repository is on github.com.
    pub fn on_github(&self) -> Option<(&str, &str)> {
        self.url.split_once("://")?.1.strip_prefix("github.com/")?.split_once('/')
    }

    fn page(&self, section: &str, id: &str) -> String {
        [self.url(), if self.gitlab { "/-/" } else { "/" }, section, "/", id].concat()
    }

    /// Where `#number` in a trailer leads. On GitLab, `#` always means an issue.
    pub fn pull(&self, number: &str) -> String {
        self.page(if self.gitlab { "issues" } else { "pull" }, number)
    }

    pub fn issue(&self, number: &str) -> String {
        self.page("issues", number)
    }

    pub fn merge_request(&self, number: &str) -> Option<String> {
        self.gitlab.then(|| self.page("merge_requests", number))
    }

    pub fn commit(&self, hash: &str) -> String {
        self.page("commit", hash)
    }

    pub fn file(&self, path: &str) -> String {
        self.page("blob/HEAD", path)
    }

    pub fn user(&self, handle: &str) -> String {
        format!("{}/{handle}", self.site())
    }
}
