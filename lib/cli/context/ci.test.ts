import { expect, it } from "vitest";
import { decisionRequestSchema } from "@/lib/contract/request";
import { withCiJob } from "./ci";

const REQUEST = { title: "Deploy?" };
const GITHUB = {
  GITHUB_ACTIONS: "true",
  GITHUB_ACTOR: "ann",
  GITHUB_SHA: "abc123",
  GITHUB_REPOSITORY: "acme/shop",
  GITHUB_RUN_ID: "7",
};
const BUILDKITE = { BUILDKITE: "true", BUILDKITE_BUILD_CREATOR_EMAIL: "ann@example.com" };
const AZURE = {
  TF_BUILD: "True",
  BUILD_REQUESTEDFOREMAIL: "ann@example.com",
  SYSTEM_COLLECTIONURI: "https://dev.azure.com/acme/",
  SYSTEM_TEAMPROJECT: "Web Shop",
  BUILD_BUILDID: "7",
};

it.each([
  [GITHUB, "ann", "https://github.com/acme/shop/actions/runs/7"],
  [{ ...GITHUB, GITHUB_TRIGGERING_ACTOR: "bob", GITHUB_RUN_ID: "" }, "bob", undefined],
  [
    { GITLAB_CI: "true", GITLAB_USER_EMAIL: "ann@example.com", CI_JOB_URL: "https://u:p@git.example/j/7" },
    "ann@example.com",
    "https://git.example/j/7",
  ],
  [
    { GITLAB_CI: "true", CI_COMMIT_AUTHOR: "Ann <ann@example.com>", CI_JOB_URL: "javascript:alert(1)" },
    undefined,
    undefined,
  ],
  [
    { CIRCLECI: "true", CIRCLE_USERNAME: "ann\nbob", CIRCLE_BUILD_URL: "https://circleci.com/7" },
    undefined,
    "https://circleci.com/7",
  ],
  [{ ...BUILDKITE, BUILDKITE_SOURCE: "ui" }, "ann@example.com", undefined],
  [{ ...BUILDKITE, BUILDKITE_SOURCE: "webhook" }, undefined, undefined],
  [
    { ...AZURE, BUILD_REASON: "Manual" },
    "ann@example.com",
    "https://dev.azure.com/acme/Web%20Shop/_build/results?buildId=7",
  ],
  [
    { TF_BUILD: "True", BUILD_REQUESTEDFOREMAIL: "ann@example.com", BUILD_REPOSITORY_PROVIDER: "GitHub" },
    undefined,
    undefined,
  ],
  [
    { JENKINS_SERVER_COOKIE: "x", BUILD_USER_ID: "ann", BUILD_URL: "http://ci.example:8080/job/7/" },
    "ann",
    "http://ci.example:8080/job/7/",
  ],
])("names who started the job, and never a commit's author: %j", (env, requester, jobUrl) => {
  const request = decisionRequestSchema.parse(withCiJob(REQUEST, env));
  expect([request.requester, request.run?.jobUrl]).toEqual([requester, jobUrl]);
});

it("changes nothing outside CI, or that the request says itself", () => {
  expect(withCiJob(REQUEST, { GITHUB_ACTIONS: "false", GITHUB_ACTOR: "ann" })).toBe(REQUEST);
  const given = { ...REQUEST, requester: "bob@example.com", run: { commit: "def456" } };
  expect(withCiJob(given, GITHUB)).toMatchObject(given);
});
