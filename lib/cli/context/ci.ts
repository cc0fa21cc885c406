import type { DecisionRequest } from "@/lib/contract/request";
import { ifLabel } from "@/lib/sdk/fit";

type Environment = Record<string, string | undefined>;

interface Job {
  /** Who started it, as the service knows them. Never a commit's author, which anyone can set. */
  actor?: string;
  commit?: string;
  branch?: string;
  url?: string;
}

/** Undefined if any part is missing. */
function joined(...parts: (string | undefined)[]): string | undefined {
  return parts.every(Boolean) ? parts.join("") : undefined;
}

/** By the variable that only that service sets. Libraries for this give no actor. */
const SERVICES: Record<string, (env: Environment) => Job> = {
  GITHUB_ACTIONS: (env) => ({
    actor: env.GITHUB_TRIGGERING_ACTOR || env.GITHUB_ACTOR,
    commit: env.GITHUB_SHA,
    branch: env.GITHUB_HEAD_REF || env.GITHUB_REF_NAME,
    url: joined(
      env.GITHUB_SERVER_URL || "https://github.com",
      "/",
      env.GITHUB_REPOSITORY,
      "/actions/runs/",
      env.GITHUB_RUN_ID,
    ),
  }),
  GITLAB_CI: (env) => ({
    actor: env.GITLAB_USER_EMAIL || env.GITLAB_USER_LOGIN,
    commit: env.CI_COMMIT_SHA,
    branch: env.CI_COMMIT_REF_NAME,
    url: env.CI_JOB_URL || env.CI_PIPELINE_URL,
  }),
  CIRCLECI: (env) => ({
    actor: env.CIRCLE_USERNAME,
    commit: env.CIRCLE_SHA1,
    branch: env.CIRCLE_BRANCH,
    url: env.CIRCLE_BUILD_URL,
  }),
  BUILDKITE: (env) => ({
    // For a push, the creator is read from the commit.
    actor: ["ui", "api"].includes(env.BUILDKITE_SOURCE ?? "") ? env.BUILDKITE_BUILD_CREATOR_EMAIL : undefined,
    commit: env.BUILDKITE_COMMIT,
    branch: env.BUILDKITE_BRANCH,
    url: env.BUILDKITE_BUILD_URL,
  }),
  TF_BUILD: (env) => ({
    // Azure knows who pushed only to a repository of its own.
    actor:
      env.BUILD_REASON === "Manual" || env.BUILD_REPOSITORY_PROVIDER === "TfsGit"
        ? env.BUILD_REQUESTEDFOREMAIL
        : undefined,
    commit: env.BUILD_SOURCEVERSION,
    branch: env.BUILD_SOURCEBRANCH?.replace(/^refs\/heads\//, ""),
    url: joined(env.SYSTEM_COLLECTIONURI, env.SYSTEM_TEAMPROJECT, "/_build/results?buildId=", env.BUILD_BUILDID),
  }),
  BITBUCKET_BUILD_NUMBER: (env) => ({
    actor: env.BITBUCKET_STEP_TRIGGERER_UUID,
    commit: env.BITBUCKET_COMMIT,
    branch: env.BITBUCKET_BRANCH,
    url: joined(
      "https://bitbucket.org/",
      env.BITBUCKET_REPO_FULL_NAME,
      "/pipelines/results/",
      env.BITBUCKET_BUILD_NUMBER,
    ),
  }),
  // JENKINS_URL is also set on laptops, for its command line.
  JENKINS_SERVER_COOKIE: (env) => ({
    actor: env.BUILD_USER_EMAIL || env.BUILD_USER_ID,
    commit: env.GIT_COMMIT,
    branch: env.BRANCH_NAME || env.GIT_BRANCH,
    url: env.BUILD_URL,
  }),
  TRAVIS: (env) => ({
    commit: env.TRAVIS_COMMIT,
    branch: env.TRAVIS_PULL_REQUEST_BRANCH || env.TRAVIS_BRANCH,
    url: env.TRAVIS_BUILD_WEB_URL,
  }),
};

function linkTo(address = ""): string | undefined {
  if (!URL.canParse(address)) return undefined;
  const { protocol, origin, pathname, search, hash } = new URL(address);
  return /^https?:$/.test(protocol) ? ifLabel(origin + pathname + search + hash, 1000) : undefined;
}

/** Fills in what the request leaves out from the CI job that this is, if it is one. Nothing there can get it refused. */
export function withCiJob<Request extends DecisionRequest>(request: Request, env: Environment = process.env): Request {
  const read = Object.entries(SERVICES).find(([name]) => !/^(false|0|)$/i.test(env[name] ?? ""))?.[1];
  if (!read) return request;
  const { actor, commit, branch, url } = read(env);
  const { run } = request;
  return {
    ...request,
    requester: request.requester ?? ifLabel(actor, 254),
    run: {
      ...run,
      branch: run?.branch ?? ifLabel(branch, 255),
      commit: run?.commit ?? ifLabel(commit, 100),
      jobUrl: run?.jobUrl ?? linkTo(url),
    },
  };
}
