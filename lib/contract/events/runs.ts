// What a decision's events hold about its run. See the warning in catalogue.ts.
import { z } from "zod";
import { factSchema } from "@/lib/contract/facts";
import { pageFactSchema, portFactSchema } from "./loopback";

const flag = z.literal(true).optional();

const replacementSchema = z.object({ old: z.string(), new: z.string(), everywhere: flag });

/** What is known of one file or folder. A key that is absent says nothing. */
const fileFactSchema = z.object({
  path: z.string(),
  /** What it holds, for sure. */
  text: z.string().optional(),
  /** What it may hold, the likeliest first. These can only add a risk. */
  maybe: z.array(z.string()).optional(),
  /** Those that may have been made to a file such as `package.json` whose text is not known. */
  edits: z.array(replacementSchema).optional(),
  /** The run changed it, and what came of that is not known. */
  changed: flag,
  /** All that it holds came from the run. */
  made: z.enum(["file", "folder"]).optional(),
  /** The decisions that this was learned from. */
  from: z.array(z.string()).optional(),
});

/** Kinds of file that a run has changed. */
export const fileKindsSchema = z.array(z.enum(["code", "tasks", "links"]));

/** All that the reading of an action was told, beyond the action itself, and made use of. */
export const knownSchema = z.object({
  /** Absent where it is the action's `cwd`. Null once every call that named it has been erased. */
  workspace: z.string().nullable().optional(),
  /** The decision that named it, if the action's `cwd` is not inside it. */
  workspaceFrom: z.string().optional(),
  /** Further folders that count as workspace, such as the repository's other checkouts. */
  folders: z.array(z.string()).optional(),
  files: z.array(fileFactSchema).optional(),
  /** Files that the action writes anew and deletes, and that were or may have been there before the run. */
  found: z.array(z.string()).optional(),
  /** Calls that are erased or out of reach changed such files, and it is not known which. */
  forgotten: fileKindsSchema.optional(),
  /** The run has made a link, so any path may be another name for any other. */
  hasLinks: flag,
  /** What the run has started on loopback. Absent, any port may be a tunnel. */
  ports: z.array(portFactSchema).optional(),
  pages: z.array(pageFactSchema).optional(),
  /** Those that the run has made and committed nothing to, each as its name and its folder. */
  emptyBranches: z.array(z.string()).optional(),
  /** What its client found on the disk. With a list, even an empty one, whatever is not in it was asked for in vain. */
  facts: z.array(factSchema).optional(),
});

export const fileChangeSchema = z.object({
  /**
   * - `write` replaces a file's text, and `edit` starts from it
   * - `arrive` puts something at the path that the run may not have made, as a move does. With no path, into any folder
   * - `link`, `rewrite` and `anything` have no path: a build may rewrite any file, and an unknown program move them too
   */
  does: z.enum(["write", "edit", "delete", "mkdir", "arrive", "link", "rewrite", "anything"]),
  /** Absolute. A `*` stands for any run of characters. */
  path: z.string().optional(),
  /** What a command line writes, or with `edit` adds at the end. A tool's text is in its input. */
  text: z.string().optional(),
  /** It has happened if the call succeeds. */
  sure: flag,
  /** It may happen after the call has reported its outcome. */
  lingers: flag,
});

export type Replacement = z.infer<typeof replacementSchema>;
export type FileFact = z.infer<typeof fileFactSchema>;
export type FileKinds = z.infer<typeof fileKindsSchema>;
export type Known = z.infer<typeof knownSchema>;
export type FileChange = z.infer<typeof fileChangeSchema>;
