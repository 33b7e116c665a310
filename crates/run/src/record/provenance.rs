//! Says where a run took place: the CI job, and the commit under test.
//!
//! CI's variables beat the checkout, which is often on a detached head. An address loses its
//! credentials and query, and one that cannot be split with certainty is left out.

use std::collections::BTreeMap;

use serde::Deserialize;
use tsify::Tsify;

use crate::record::{Ci, Git, ShardGroup};

/// What the environment and git have to say.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Surroundings {
    #[tsify(type = "Record<string, string | undefined>")]
    pub env: BTreeMap<String, String>,
    /// The output of `git status --porcelain=v2 --branch --untracked-files=no`.
    #[tsify(optional)]
    pub git_status: Option<String>,
    #[tsify(optional)]
    pub git_remote: Option<String>,
}

/// A CI service's variables. In a list, the first that is set counts.
struct Provider {
    name: &'static str,
    marker: &'static str,
    /// `%NAME%` stands for a variable.
    url: &'static str,
    /// What the shards of one run share. The first whose variables are all set counts.
    group: &'static [&'static str],
    branch: &'static [&'static str],
    commit: &'static [&'static str],
}

const PROVIDERS: [Provider; 4] = [
    Provider {
        name: "github-actions",
        marker: "GITHUB_ACTIONS",
        url: "%GITHUB_SERVER_URL%/%GITHUB_REPOSITORY%/actions/runs/%GITHUB_RUN_ID%",
        group: &[
            "%GITHUB_RUN_ID%/%GITHUB_JOB%/%RUNNER_OS%",
            "%GITHUB_RUN_ID%/%GITHUB_JOB%",
            "%GITHUB_RUN_ID%",
        ],
        branch: &["GITHUB_HEAD_REF", "GITHUB_REF_NAME"],
        commit: &["GITHUB_SHA"],
    },
    Provider {
        name: "gitlab-ci",
        marker: "GITLAB_CI",
        url: "%CI_PIPELINE_URL%",
        group: &["%CI_PIPELINE_ID%/%CI_JOB_GROUP_NAME%", "%CI_PIPELINE_ID%"],
        branch: &["CI_COMMIT_REF_NAME"],
        commit: &["CI_COMMIT_SHA"],
    },
    Provider {
        name: "circleci",
        marker: "CIRCLECI",
        url: "%CIRCLE_BUILD_URL%",
        group: &["%CIRCLE_WORKFLOW_ID%/%CIRCLE_JOB%", "%CIRCLE_BUILD_NUM%"],
        branch: &["CIRCLE_BRANCH"],
        commit: &["CIRCLE_SHA1"],
    },
    Provider {
        name: "jenkins",
        marker: "JENKINS_URL",
        url: "%BUILD_URL%",
        group: &["%BUILD_TAG%", "%JOB_NAME%/%BUILD_NUMBER%"],
        branch: &["CHANGE_BRANCH", "BRANCH_NAME", "GIT_BRANCH"],
        commit: &["GIT_COMMIT"],
    },
];

impl Surroundings {
    pub fn ci(&self) -> Option<Ci> {
        self.var("CI")
            .filter(|value| !matches!(*value, "false" | "0"))?;
        let provider = self.provider();
        let url = provider.and_then(|provider| self.expand(provider.url));
        let url = url.filter(|url| url.starts_with("https://") || url.starts_with("http://"));
        Some(Ci {
            provider: provider.map_or("unknown", |provider| provider.name).into(),
            url: url.and_then(|url| without_credentials(&url)),
        })
    }

    pub fn group(&self) -> Option<ShardGroup> {
        let of_provider = || self.provider()?.group.iter().find_map(|it| self.expand(it));
        let own = self.var("ADJUDGE_RUN_ID").map(String::from);
        Some(ShardGroup {
            id: own.or_else(of_provider)?,
            attempt: (self.var("GITHUB_RUN_ATTEMPT")).and_then(|text| text.parse().ok()),
        })
    }

    pub fn git(&self) -> Option<Git> {
        let status = self.git_status.as_deref();
        let find = |of_provider: Option<&[&str]>, generic: &str, header: &str| {
            let mut names = of_provider.unwrap_or_default().iter().chain([&generic]);
            let local =
                status.and_then(|text| text.lines().find_map(|line| line.strip_prefix(header)));
            // Git writes "(detached)" and "(initial)" where there is no branch or commit.
            let local = local.filter(|value| !value.starts_with('('));
            names
                .find_map(|name| self.var(name))
                .or(local)
                .map(String::from)
        };
        let provider = self.provider();
        let git = Git {
            commit: find(
                provider.map(|each| each.commit),
                "COMMIT_SHA",
                "# branch.oid ",
            ),
            branch: find(
                provider.map(|each| each.branch),
                "BRANCH_NAME",
                "# branch.head ",
            ),
            remote: self.git_remote.as_deref().and_then(without_credentials),
            dirty: status.map(|text| text.lines().any(|line| !line.starts_with('#'))),
        };
        (git != Git::default()).then_some(git)
    }

    fn var(&self, name: &str) -> Option<&str> {
        self.env
            .get(name)
            .map(String::as_str)
            .filter(|value| !value.is_empty())
    }

    fn provider(&self) -> Option<&'static Provider> {
        PROVIDERS
            .iter()
            .find(|provider| self.var(provider.marker).is_some())
    }

    fn expand(&self, template: &str) -> Option<String> {
        let parts = template.split('%').enumerate();
        parts
            .map(|(index, part)| {
                if index % 2 == 0 {
                    Some(part)
                } else {
                    self.var(part)
                }
            })
            .collect()
    }
}

/// Takes a URL, or git's `user@host:path`. A local path says nothing to others, and is left out.
fn without_credentials(address: &str) -> Option<String> {
    let address = address.trim();
    let (scheme, rest) = address.split_once("://").unwrap_or(("", address));
    let (user, place) = rest.rsplit_once('@').unwrap_or(("", rest));
    // Then the "@" may be in the path or the query, or a password may hold these unescaped.
    let is_ambiguous = user.contains(['/', '?', '#']) || address.contains(char::is_whitespace);
    let place = place
        .split(['?', '#', ';'])
        .next()
        .filter(|_| !is_ambiguous)?;
    match scheme {
        "https" | "http" | "ssh" | "git" => Some(format!("{scheme}://{place}")),
        "" => {
            let (host, path) = place.split_once(':')?;
            // One letter is a Windows drive.
            (host.len() > 1 && !host.contains('/') && !path.starts_with(':')).then(|| place.into())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(env: &str) -> Surroundings {
        let env = env.split(' ').filter_map(|pair| pair.split_once('='));
        Surroundings {
            env: env
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            git_status: Some("# branch.oid abc\n# branch.head (detached)\n1 .M a.ts\n".into()),
            git_remote: None,
        }
    }

    #[test]
    fn reads_each_provider() {
        for (env, provider, url) in [
            (
                "GITHUB_ACTIONS=true GITHUB_SERVER_URL=https://h GITHUB_REPOSITORY=o/r GITHUB_RUN_ID=7 GITHUB_HEAD_REF= GITHUB_REF_NAME=b GITHUB_SHA=c BRANCH_NAME=x",
                "github-actions",
                Some("https://h/o/r/actions/runs/7"),
            ),
            (
                "GITLAB_CI=true CI_PIPELINE_URL=https://h/7 CI_COMMIT_REF_NAME=b CI_COMMIT_SHA=c",
                "gitlab-ci",
                Some("https://h/7"),
            ),
            (
                "CIRCLECI=true CIRCLE_BUILD_URL=javascript:x CIRCLE_BRANCH=b CIRCLE_SHA1=c",
                "circleci",
                None,
            ),
            (
                "JENKINS_URL=x BUILD_URL=http://u:p@h/7?token=t BRANCH_NAME=b GIT_COMMIT=c",
                "jenkins",
                Some("http://h/7"),
            ),
            ("BRANCH_NAME=b COMMIT_SHA=c", "unknown", None),
        ] {
            let place = with(&format!("CI=true {env}"));
            let (ci, git) = (place.ci().unwrap(), place.git().unwrap());
            assert_eq!((ci.provider.as_str(), ci.url.as_deref()), (provider, url));
            assert_eq!(
                (git.branch.as_deref(), git.commit.as_deref()),
                (Some("b"), Some("c"))
            );
        }
    }

    #[test]
    fn shards_share_a_group_with_their_own_job_only() {
        let id = |env: &str| with(env).group().map(|group| group.id);
        let github = "GITHUB_ACTIONS=true GITHUB_RUN_ID=7 GITHUB_JOB=evals";
        assert_eq!(id(github).as_deref(), Some("7/evals"));
        assert_eq!(id(&format!("{github} GITHUB_RUN_ATTEMPT=2")), id(github));
        assert_eq!(id(&format!("{github} ADJUDGE_RUN_ID=a")).unwrap(), "a");
        assert_eq!(id("GITLAB_CI=1 CI_PIPELINE_ID=8 CI_JOB_ID=9").unwrap(), "8");
        assert_eq!(id("CI=true"), None);
    }

    #[test]
    fn falls_back_on_the_checkout() {
        let place = with("CI=false");
        let git = Git {
            commit: Some("abc".into()),
            dirty: Some(true),
            ..Git::default()
        };
        assert_eq!((place.ci(), place.git()), (None, Some(git)));
        assert_eq!(Surroundings::default().git(), None);
    }

    #[test]
    fn an_address_keeps_no_credential() {
        for (address, kept) in [
            ("https://token@h/o/r.git\n", Some("https://h/o/r.git")),
            ("ssh://git@h:22/r", Some("ssh://h:22/r")),
            ("git@host:o/r.git", Some("host:o/r.git")),
            ("/home/jo/r", None),
            ("C:\\Users\\jo\\r", None),
            ("ext::ssh -i key h", None),
        ] {
            assert_eq!(without_credentials(address).as_deref(), kept);
        }
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..2000 {
            let parts = (0..4).map(|_| random.choice(["X", "@", "/", ":", "?", "#", ";"]).unwrap());
            let secret = format!("X{}X", parts.collect::<String>());
            for address in [
                format!("https://u:{secret}@h/r"),
                format!("https://h/r?t={secret}"),
            ] {
                assert!(
                    !without_credentials(&address)
                        .unwrap_or_default()
                        .contains('X')
                );
            }
        }
    }
}
