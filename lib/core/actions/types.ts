import type { RecordedFinding } from "@/lib/contract/events/judging";
import type { Listener, Visit } from "@/lib/contract/events/loopback";
import type { FileChange, Known } from "@/lib/contract/events/runs";
import type { SecretsContext } from "@/lib/core/secrets";
import type { Knowledge } from "./knowledge";

/** One parsed command of a shell line, or the whole of any other action. Rules and grants apply to each. */
export interface Part {
  /** The words that a rule's `command` glob is matched against. */
  command?: string;
  /** Other ways to write the same command. Only restrictive rules match them. */
  spellings?: string[];
  findings: RecordedFinding[];
  /** The program and subcommand, script or tool that is unknown in it. */
  grantKey?: string;
  /** The keys of the scopes that would cover what is unknown in it, where those are not just its `grantKey`. */
  scopeKeys?: string[];
  /** It could not be parsed or is past a limit, so no rule, grant or trust can vouch for it. */
  unread?: true;
  /** It starts a shell or prompt whose later input Sayso will not see, so it needs the typed word. */
  opensShell?: true;
}

/** What was found in the original action. It is recorded, with secrets masked. */
export interface Reading {
  parts: Part[];
  /** `shell` or `sql` for a tool that takes one of those under another name, or a tool's name without its server. */
  plainTool?: string;
  /** A model wrote the whole request, so nothing that it says of its surroundings was believed. */
  fromModel?: true;
  known?: Known;
  /** What the client said of its repository. Only with a push or a comment that a scope could cover. */
  checkout?: { repo?: string; branch?: string };
  /** Only for a call of a run, and only where `changesImpliedBy` its parts would be wrong. */
  changes?: FileChange[];
  /** What it starts on this machine's ports, and where it takes a browser. */
  listeners?: Listener[];
  visit?: Visit;
}

export interface ReadContext {
  trustedServers: string[];
  /** Sayso's data folder: touching it is always a STOP. */
  protectedPaths: string[];
  /** Where Sayso's own pages are: using them in a browser is always a STOP. */
  ownAddresses?: string[];
  /** What masking the whole request found, so that the action gets the same masks here. */
  secrets?: SecretsContext;
  /** The `command` globs of the restrictive rules, which must be tried before a mask hides what they would match. */
  restrictedCommands?: string[];
  /** The folders that its run has scopes for. They lower nothing here, and only name the `place` of a finding. */
  scopedFolders?: () => string[];
  /** Folders that count as workspace in a second reading, which shows what a scope for them would cover. */
  onTrial?: string[];
  /** Only for a call of a run. */
  knowledge?: Knowledge;
}
