import type { JsonObject } from "@/lib/contract/json";
import type { Access } from "@/lib/core/actions/file-access";
import { type Found, found, READS, worded } from "@/lib/core/actions/findings";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { isAbsolute } from "@/lib/core/actions/paths";
import { HUNTS_SECRETS, huntsSecrets, searchAccess } from "@/lib/core/actions/searching";
import { foldersAfter, literal, type Scope } from "@/lib/core/actions/shell/scope";
import { touch } from "@/lib/core/actions/shell/touch";
import { readRequest } from "@/lib/core/actions/web";
import { wordsOf } from "@/lib/core/actions/word-set";
import { textsIn } from "@/lib/core/tool-inputs";
import { globsIn, pathsIn } from "./arguments";
import { PATCH_HEADER } from "./file-contents";

type Reader = (input: JsonObject, scope: Scope) => Found[] | undefined;

export function touchPaths(access: Access, paths: string[], scope: Scope): Found[] {
  if (paths.length > READ_LIMITS.arguments) throw new RangeError("Too many paths");
  return paths.flatMap((path) => touch(access, literal(path), scope));
}

function onFiles(access: Access): Reader {
  return (input, scope) => {
    const paths = pathsIn(input);
    return paths.length > 0 ? [...READS, ...touchPaths(access, paths, scope)] : undefined;
  };
}

const readsFiles: Reader = (input, scope) => {
  const paths = [...pathsIn(input), ...globsIn(input)];
  return paths.length > 0 ? [...READS, ...touchPaths("read", paths, scope)] : undefined;
};

const searches: Reader = (input, scope) => {
  const patterns = textsIn(input, "search");
  const access = searchAccess({
    patterns,
    showsLines:
      !/^(?:files_with_matches|count)$/.test(textsIn(input, "searchMode").join()) && input.names_only !== true,
    showsOtherLines: ["-A", "-B", "-C", "context", "before", "after", "multiline"].some((key) => input[key]),
  });
  const [folder = "."] = pathsIn(input);
  const picked = globsIn(input).map((glob) => (isAbsolute(glob) ? glob : `${folder}/${glob}`));
  const seesIgnored = input.no_ignore === true || input.includeIgnoredFiles === true;
  const hunts = seesIgnored && access === "read" && picked.length === 0 && patterns.some(huntsSecrets);
  return [...READS, ...touchPaths(access, [...pathsIn(input), ...picked], scope), ...(hunts ? HUNTS_SECRETS : [])];
};
const lists: Reader = (input, scope) => [...READS, ...touchPaths("use", pathsIn(input), scope)];

const patches: Reader = (input, scope) => {
  const patch = textsIn(input, "patch").join("\n");
  const headers = [...patch.matchAll(PATCH_HEADER)];
  if (headers.length === 0) return undefined;
  if (headers.length > READ_LIMITS.arguments) throw new RangeError("Too many files");
  for (const folder of textsIn(input, "patchFolder")) scope.folders = foldersAfter(literal(folder), scope);
  return headers.flatMap(([, change, path = ""]) => {
    scope.history.manner = change === "Move to" ? "brings" : "plain";
    const access = change === "Delete File" ? "delete" : change === "Update File" ? "edit" : "write";
    return touchPaths(access, [path.trim()], scope);
  });
};

const fetches: Reader = (input) => {
  const urls = textsIn(input, "url", "prompt").flatMap((text) => text.match(/\b[a-z]{2,10}:\/\/\S+/gi) ?? []);
  const [method = "GET"] = textsIn(input, "method");
  return (urls.length > 0 ? urls : [""]).flatMap((url) => readRequest({ method, url }));
};

/** The coding agents' own tools, by name in lower case without underscores. */
const TOOLS: Record<string, Reader> = {
  "read view readfile readmanyfiles notebookread viewimage": readsFiles,
  "write create writefile createfile": onFiles("write"),
  "edit multiedit notebookedit replace strreplace editfile searchreplace": onFiles("edit"),
  "strreplaceeditor strreplacebasededittool": (input, scope) =>
    onFiles(input.command === "view" ? "read" : input.command === "create" ? "write" : "edit")(input, scope),
  "delete deletefile": onFiles("delete"),
  "applypatch patch": patches,
  "grep rg grepsearch searchfilecontent codebasesearch semanticsearch": searches,
  "glob ls list listdir listdirectory filesearch readlints lsp": lists,
  webfetch: fetches,
  "agent task": (input) =>
    input.isolation === "remote"
      ? worded("changes-shared-state", "Starts an agent on another machine, where no hook sees it.")
      : undefined,
  exitplanmode: () => found("starts-plan"),
};

const READERS = new Map(
  Object.entries(TOOLS).flatMap(([names, reader]) => wordsOf(names).map((name): [string, Reader] => [name, reader])),
);

/** Returns nothing for any other tool, or for one of these names with arguments that it does not take. */
export function readBuiltIn(name: string, input: JsonObject, scope: Scope): Found[] | undefined {
  return READERS.get(name)?.(input, scope);
}
