import { z } from "zod";
import { label, requestObject } from "./fields";
import { LIMITS } from "./limits";

const folder = z.string().min(1).max(4096);

/** What a caller says of the run that a request belongs to. */
export const runContextSchema = requestObject({
  task: z.string().trim().min(1).max(LIMITS.taskLength).optional().describe("The user's latest prompt."),
  root: folder.optional().describe("The folder of the repository or project that the run works on."),
  worktrees: z.array(folder).max(LIMITS.worktrees).optional().describe("The repository's other checkouts."),
  repo: label(500).optional().describe("Such as `github.com/acme/shop`."),
  branch: label(255).optional(),
  host: label(255).optional().describe("The machine that the agent runs on."),
  subagent: label(200).optional(),
  commit: label(100).optional().describe("The commit that a CI job works on."),
  jobUrl: label(1000)
    .regex(/^https?:\/\/[^\s/@\\]+(\/\S*)?$/i, "Give an http or https address, with no password in it")
    .optional()
    .describe("The page of that job."),
}).meta({ id: "RunContext" });

export type RunContext = z.infer<typeof runContextSchema>;

/** As it is recorded and given back. A mask can be longer than the secret that it hides. */
export const shownContextSchema = z
  .object({
    task: z.string(),
    root: z.string(),
    worktrees: z.array(z.string()),
    repo: z.string(),
    branch: z.string(),
    host: z.string(),
    subagent: z.string(),
    commit: z.string(),
    jobUrl: z.string(),
  })
  .partial();
