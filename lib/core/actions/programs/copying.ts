// What copying, moving and linking replace.
import { posix } from "node:path";
import { canOverwrite } from "@/lib/core/actions/facts/files";
import type { Access } from "@/lib/core/actions/file-access";
import { isSecretFile } from "@/lib/core/actions/file-kinds";
import { EVERY_FILE } from "@/lib/core/actions/file-names";
import { EDITS, type Found, found, READS, worded } from "@/lib/core/actions/findings";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { zoneOf } from "@/lib/core/actions/paths";
import type { ProgramCall, Behaviour } from "@/lib/core/actions/shell/program-call";
import { readIgnoreChange } from "@/lib/core/actions/shell/ignore-files";
import { touchAll } from "@/lib/core/actions/shell/behaviours";
import { isMadeFrom, readEmptying, readRestoring } from "@/lib/core/actions/shell/output-files";
import { type Arg, pathsOf } from "@/lib/core/actions/shell/scope";
import { brief } from "@/lib/core/actions/phrases";

const TEMPLATE = /[._-](?:example|sample|template|dist)(?=(?:\.(?!md$|html$)\w+)?$)/;
const WASTE = /^\/(?:dev\/null$|tmp(?:\/|$))|^nul$|^(?:~\/appdata\/local|c:(?:\/windows)?)\/temp(?:\/|$)/i;
const HAS_EXTENSION = /[^/.]\.(?!d$)\w+$/;

function sourcesAndTarget({ rest, options }: ProgramCall): { sources: Arg[]; target?: Arg } {
  const folder = options.value("-t", "--target-directory");
  if (folder) return { sources: rest, target: { ...folder, text: folder.text.replace(/\/?$/, "/") } };
  return { sources: rest.slice(0, -1), target: rest.at(-1) };
}

function isFolder(target: Arg, { run, scope }: ProgramCall): boolean {
  return /(?:^|\/)\.{0,2}$/.test(target.text) || run.history.isFolder(target, scope);
}

function nameInFolder({ text }: Arg): string {
  const name = posix.basename(text);
  return name === "." ? EVERY_FILE : name;
}

/** What is replaced where `sources` arrive. The target may be a folder, and then their own names say what is written. */
export function readArrivals(call: ProgramCall, sources: Arg[], target: Arg, keepsExisting: boolean): Found[] {
  const { run, scope } = call;
  const access: Access = keepsExisting ? "append" : "write";
  const origins = sources.map((source) => run.history.originOf(source, scope));
  run.spend(origins.reduce((total, origin) => total + (origin?.names.length ?? 0) * 20, 0));
  const isDevice = [target, ...sources].some(({ text }) => text.startsWith("/dev/"));
  const mayBeFolder = !isDevice && (sources.length > 1 || !HAS_EXTENSION.test(target.text));
  const inside = sources.map((source) => ({
    text: `${target.text.replace(/\/$/, "")}/${nameInFolder(source)}`,
    known: target.known,
  }));
  if (isFolder(target, call)) return [...touchAll(access, inside, call), ...touchAll("append", [target], call)];
  // `jq … a > tmp && mv tmp a` changes a file as an editor would.
  const isEdit = origins.some((origin) => isMadeFrom(target, origin, scope));
  return [
    ...touchAll(isEdit ? "edit" : access, [mayBeFolder ? { ...target, varies: undefined } : target], call),
    ...(mayBeFolder ? touchAll(access, inside, call) : []),
    ...(isEdit
      ? readIgnoreChange(
          [target],
          origins.flatMap((origin) => origin?.names ?? []),
        )
      : []),
    ...(keepsExisting ? [] : origins.flatMap((origin) => readRestoring(target, origin, scope))),
  ];
}

function keepsExisting({ program, args, options, stdin }: ProgramCall): boolean {
  if (options.has("-b", "--backup")) return true;
  if (options.has("-f", "--force")) return false;
  const asksFirst = options.has("-i", "--interactive") && stdin === undefined;
  return (
    program === "ln" ||
    asksFirst ||
    options.has("-n", "--no-clobber") ||
    args.some(({ text }) => /^--update=none/.test(text))
  );
}

/** In a loop, each file that is given the same name replaces the one before. */
function readCollision(call: ProgramCall, sources: Arg[], target: Arg): Found[] {
  if (target.varies || keepsExisting(call)) return [];
  const isMove = call.program === "mv";
  const namesake = sources.find(
    ({ text, varies }) => (varies === "match" || /[*?]/.test(text)) && !/[*?(]/.test(posix.basename(text)),
  );
  if (isMove && namesake)
    return worded(
      "loses-file-contents",
      `Moves every ${brief(posix.basename(namesake.text))} to the same place, so only one is kept.`,
    );
  // A move to a folder that turns out not to exist loses every file but the last. A copy loses none.
  const isOneFile = !isFolder(target, call) && (isMove || HAS_EXTENSION.test(target.text));
  return isOneFile && sources.some(({ varies }) => varies)
    ? worded(
        "loses-file-contents",
        `Gives one file after another the same name, ${brief(target.text)}, so only the last is kept.`,
      )
    : [];
}

/** A project ships `a.example.yml` because each person's own `a.yml` is kept out of git. */
function readTemplateOverOwn(call: ProgramCall, [source]: Arg[], target: Arg): Found[] {
  const isOwn = source !== undefined && TEMPLATE.test(source.text) && source.text.replace(TEMPLATE, "") === target.text;
  const isMissing = pathsOf(target.text, call.scope).every((path) => call.scope.absent?.includes(path));
  const isAtRisk = isOwn && !isMissing && !keepsExisting(call) && !canOverwrite(target, call.scope);
  return isAtRisk ? found("overwrites-unversioned-file", { path: target.text }) : [];
}

/** A template holds no secret, and a secret that is copied to a secret's name beside it is shown to nobody. */
function staysPrivate({ text }: Arg, target: Arg): boolean {
  const isBeside = posix.dirname(text) === posix.dirname(target.text) && isSecretFile(`/${target.text}`);
  return isBeside || /\.(?:example|sample|template|dist)$/.test(text);
}

export const copies: Behaviour = (call) => {
  const { sources, target } = sourcesAndTarget(call);
  if (!target) return EDITS;
  // Before the copy itself counts as a change to the target.
  const overOwn = readTemplateOverOwn(call, sources, target);
  return [
    ...EDITS,
    ...sources.flatMap((source) => touchAll(staysPrivate(source, target) ? "use" : "read", [source], call)),
    ...readArrivals(call, sources, target, keepsExisting(call)),
    ...readCollision(call, sources, target),
    ...overOwn,
  ];
};

/** Whatever lies there is deleted unasked, so moving work there is the last step that can be asked about. */
function isDiscardedAt(target: Arg, sources: Arg[], { scope }: ProgramCall): boolean {
  if (WASTE.test(target.text)) return true;
  // To set one file aside under its own name is the start of replacing it.
  const isSetAside = sources.every(({ text }) => HAS_EXTENSION.test(text) && target.text.startsWith(`${text}.`));
  const isSwept = (path: string): boolean => /^(?:build|temporary)$/.test(zoneOf(path, scope.site));
  if (isSetAside || target.text.length > READ_LIMITS.path) return false;
  return pathsOf(target.text, scope).some((path) => isSwept(path) || isSwept(`${path}/file`));
}

export const moves: Behaviour = (call) => {
  const { sources, target } = sourcesAndTarget(call);
  const isDiscarded = target !== undefined && isDiscardedAt(target, sources, call);
  return [
    ...copies(call),
    ...touchAll(isDiscarded ? "delete" : "append", sources, call),
    ...readIgnoreChange(
      sources.filter(({ text }) => /^(?:\.\/)?\.gitignore$/.test(text)),
      [".env"],
    ),
  ];
};

/** A link in the project to something outside it would make a later write there look like a local edit. */
export const links: Behaviour = (call) => [
  ...copies(call),
  ...touchAll("append", sourcesAndTarget(call).sources, call),
];

/** `tee` empties its files at once, and `sponge` only when it has read everything. */
export const pipesInto: Behaviour = (call) => {
  const { program, rest, stdin, scope, run } = call;
  run.spend(rest.length * (stdin?.origin?.names.length ?? 0) * 20);
  return [
    ...READS,
    ...rest.flatMap((file) =>
      program === "sponge" && isMadeFrom(file, stdin?.origin, scope)
        ? touchAll("edit", [file], call)
        : [
            ...touchAll("write", [/[*?]/.test(file.text) ? { ...file, varies: "match" } : file], call),
            ...readEmptying(file, stdin?.origin, scope),
          ],
    ),
  ];
};
