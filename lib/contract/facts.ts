// What a client can find out on its own machine. Decisions' events hold these: see the warning in events/catalogue.ts.
import { z } from "zod";
import { requestObject } from "./fields";
import { LIMITS } from "./limits";

const path = z.string().min(1).max(4096);
const name = z.string().min(1).max(255);
const flag = z.literal(true).optional();
const count = z.int().min(0);
const stamp = z.string().max(40).optional().describe("Changes whenever the file does, and says nothing of its text.");

const textNeed = z.object({ about: z.literal("text"), path });
const stampNeed = z.object({ about: z.literal("stamp"), path });
const pathNeed = z.object({ about: z.literal("path"), path });
const gitNeed = z.object({ about: z.literal("git"), path });
const settingsNeed = z.object({ about: z.literal("settings"), path });
const packageNeed = z.object({ about: z.literal("package"), path, name });
const branchNeed = z.object({ about: z.literal("branch"), path, name });
const pushNeed = z.object({ about: z.literal("push"), path, remote: name.optional(), refspec: name.optional() });

const place = {
  is: z.enum(["missing", "file", "folder", "link", "other"]).optional(),
  leadsTo: path.optional().describe("Where it really is, if it or a folder above it is a link."),
};

export const pushSchema = z.object({
  address: z.string().max(500).describe("The remote's, without credentials."),
  branch: name.describe("The one that is pushed to."),
  defaultBranch: name.optional().describe("The remote's, if git knows it."),
  commits: z
    .array(z.object({ id: z.string().max(64), subject: z.string().max(200) }))
    .max(LIMITS.pushCommits)
    .describe("The newest of those that the remote lacked when it was last fetched."),
  ahead: count.describe("How many it lacked in all."),
  behind: count.describe("How many its branch had that the push does not."),
});

export const needSchema = z
  .discriminatedUnion("about", [
    textNeed,
    stampNeed,
    pathNeed,
    gitNeed,
    settingsNeed,
    packageNeed,
    branchNeed,
    pushNeed,
  ])
  .meta({ id: "Need" });

/** A need with its answer. One that is sent back with none has been declined. */
export const factSchema = z
  .discriminatedUnion("about", [
    textNeed.extend({
      is: place.is,
      text: z.string().max(LIMITS.knownTextLength).optional(),
      unsure: flag.describe("More than this text may run: it is reached by a link, or Python may load another file."),
      stamp,
    }),
    stampNeed.extend({ is: place.is, stamp }),
    pathNeed.extend(place),
    gitNeed.extend({
      ...place,
      git: z.enum(["saved", "changed", "new"]).optional().describe("Against the last commit. A folder has its worst."),
      unsaved: z.array(path).max(LIMITS.unsavedFiles).optional().describe("In a folder: each file that is not saved."),
    }),
    settingsNeed.extend({ isClean: z.boolean().optional().describe("It holds nothing like a token.") }),
    packageNeed.extend({ folder: path.optional().describe("Of the only package that the name can mean.") }),
    branchNeed.extend({
      isHeld: z.boolean().optional().describe("A remote's branch or the main one has all its commits."),
    }),
    pushNeed.extend({ sends: pushSchema.optional() }),
  ])
  .meta({ id: "Fact" });

export const factsSchema = requestObject({
  given: z.array(factSchema).max(LIMITS.facts).optional(),
  isFinal: z.boolean().optional().describe("No more will be given, so whatever is missing counts as declined."),
})
  .refine(
    ({ given = [] }) =>
      given.reduce((total, fact) => total + (("text" in fact && fact.text?.length) || 0), 0) <= LIMITS.factTextLength,
    { path: ["given"], message: `The texts are over the limit of ${LIMITS.factTextLength} characters in all` },
  )
  .describe("Says that the caller can look at the disk. A 428 then lists what the verdict turns on.")
  .meta({ id: "Facts" });

export type Need = z.infer<typeof needSchema>;
export type Fact = z.infer<typeof factSchema>;
export type Facts = z.infer<typeof factsSchema>;
export type Push = z.infer<typeof pushSchema>;
export type FactAbout<About extends Need["about"]> = Extract<Fact, { about: About }>;
