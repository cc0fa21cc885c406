import { EVERY_FILE } from "./file-names";
import { EDITS, type Found, found, worded } from "./findings";
import {
  hasNoOtherCopy,
  isDatabase,
  isHookSettings,
  isPrivateFile,
  isSecretFile,
  isSettingsWithTokens,
  mayBeIgnoredForSecrets,
} from "./file-kinds";
import { holdsSaysoData, isSaysoData, type Site, workspaceFolderOf, zoneOf } from "./paths";
import { brief } from "./phrases";

/**
 * - `use`: any other mention of a file, such as listing it or handing it to a program as its key
 * - `search`: reading only parts that were asked for by harmless names
 * - `stage`: adding it to version control, and `force-stage` doing so even if it is ignored
 * - `append`: a change that loses nothing, `edit` one that starts from what is there, and `write` one that does not
 */
export type Access =
  "use" | "search" | "read" | "stage" | "force-stage" | "append" | "edit" | "write" | "delete" | "delete-tree";

export interface FileRef {
  /** As the agent wrote it. */
  name: string;
  /** Absolute. Where `isCertain` is false, it is a guess that may only add a risk. */
  path: string;
  isCertain: boolean;
  /** It stands for each of the files that a loop goes through, which are there already. */
  isEachMatch?: boolean;
}

function deleting({ name, path, isCertain }: FileRef, site: Site, isTree: boolean): Found[] {
  const zone = zoneOf(path, site);
  if (!isCertain) return found("deletes-in-unknown-place", { path: name });
  if (zone === "temporary" || zone === "build") return EDITS;
  if (isTree && zone === "whole-project") return found("erases-workspace");
  if (isTree && zone === "vital") return found("erases-vital-folder", { path: name });
  if (isTree && /\/\.git$/.test(path)) return found("erases-git-history");
  if (zone === "project" || zone === "git" || zone === "whole-project") {
    return found("deletes-in-workspace", { path: name, isTree });
  }
  return found("deletes-outside-workspace", { path: name, resolved: path, isTree });
}

/** So that the names of the folders around a project say nothing about its files. */
function fromProject(path: string, site: Site): string {
  return path.slice(workspaceFolderOf(path, site)?.length);
}

/** Changes in the project are routine because git can take them back. These are the ones that it cannot. */
function writingInProject({ name, path, isEachMatch }: FileRef, site: Site, access: "edit" | "write"): Found[] {
  const inside = fromProject(path, site);
  if (inside === `/${EVERY_FILE}` || /^(?:\/\.?\*+)+$/.test(inside)) return found("overwrites-any-file");
  if (access === "write" ? hasNoOtherCopy(inside) : isDatabase(inside))
    return found("overwrites-unversioned-file", { path: name });
  if (access !== "write" || !isEachMatch) return EDITS;
  return found("overwrites-matching-files", { path: name });
}

function staging({ name, path, isCertain }: FileRef, site: Site, isForced: boolean): Found[] {
  const inside = fromProject(path, site);
  if (isPrivateFile(inside)) return found("stages-secret-file", { path: name });
  return isForced && (!isCertain || mayBeIgnoredForSecrets(inside))
    ? found("stages-ignored-files", { path: inside === "" ? undefined : name })
    : [];
}

function writing(file: FileRef, site: Site, access: "append" | "edit" | "write"): Found[] {
  const { name, path, isCertain } = file;
  const zone = zoneOf(path, site);
  if (zone === "disk") return found("overwrites-disk", { path: name });
  if (/^\/dev\/(?:tcp|udp)\//.test(path))
    return worded("changes-shared-state", `Sends data to ${brief(name.slice(9))}.`);
  if (!isCertain) return found("writes-in-unknown-place", { path: name });
  if (zone === "sink") return [];
  if (zone === "git" && !path.endsWith("/.git/info/exclude")) {
    return found("changes-git-records", { path: name });
  }
  if (access !== "append" && (zone === "project" || zone === "whole-project"))
    return writingInProject(file, site, access);
  const isTemporaryFolder = /^(?:\/private|\/var)?\/tmp$|\/appdata\/local\/temp$/i.test(path);
  const makesFolderForNotes = access === "append" && zone === "outside" && zoneOf(`${path}/a.md`, site) === "temporary";
  if ((zone !== "outside" && zone !== "vital") || isTemporaryFolder || makesFolderForNotes) return EDITS;
  return access !== "append"
    ? found("overwrites-outside-workspace", { path: name, resolved: path })
    : found("changes-outside-workspace", { path: name, resolved: path });
}

/** What it means to touch one file in one way. The shell, SQL and tool readers all come here. */
export function accessFile(access: Access, file: FileRef, site: Site): Found[] {
  const { name, path } = file;
  if (isSaysoData(path, site)) return found("touches-sayso-data", { path: name });
  if (access === "use") return [];
  if (access === "read" || access === "search") {
    const isSecret = isSecretFile(path) || (access === "read" && isSettingsWithTokens(path));
    return isSecret ? found("reads-secret-file", { path: name }) : [];
  }
  if (access === "stage" || access === "force-stage") return staging(file, site, access === "force-stage");
  if (isHookSettings(path)) {
    return found("changes-hook-settings", { path: name });
  }
  if (access === "append" || access === "edit" || access === "write") return writing(file, site, access);
  const findings = deleting(file, site, access === "delete-tree");
  return findings[0]?.effect !== "irreversible" && holdsSaysoData(path, site)
    ? found("deletes-sayso-data", { path: name })
    : findings;
}
