import { posix } from "node:path";
import { EDITS, type Found, found, READS } from "@/lib/core/judge/findings";
import type { Call, Outcome, ProgramTable } from "@/lib/core/judge/shell/call";
import {
  both,
  builds,
  changes,
  deletes,
  erases,
  files,
  opaque,
  read,
  rewrites,
  touchAll,
} from "@/lib/core/judge/shell/outcomes";
import { type Arg, fork, literal, LOST } from "@/lib/core/judge/shell/scope";

const removes: Outcome = (call) => {
  const isTree = call.options.has("-r", "-R", "--r*", "-Recurse");
  return [...EDITS, ...touchAll(isTree ? "delete-tree" : "delete", call.rest, call)];
};

function sourcesAndTarget({ rest, options }: Call): { sources: Arg[]; targets: Arg[] } {
  const folder = options.value("-t", "--target-directory");
  const sources = folder ? rest : rest.slice(0, -1);
  const target = folder ?? rest.at(-1);
  if (!target) return { sources, targets: [] };
  // The target may be a folder, and then the source's own name says what is written.
  const inside = sources.map((source) => ({ ...target, text: `${target.text}/${posix.basename(source.text)}` }));
  return { sources, targets: [target, ...(target.text.startsWith("/dev/") ? [] : inside)] };
}

const copies: Outcome = (call) => {
  const { sources, targets } = sourcesAndTarget(call);
  const isTemplate =
    sources.length > 0 && sources.every(({ text }) => /\.(?:example|sample|template|dist)$/.test(text));
  return [...EDITS, ...touchAll(isTemplate ? "use" : "read", sources, call), ...touchAll("write", targets, call)];
};

const moves: Outcome = (call) => {
  const { sources, targets } = sourcesAndTarget(call);
  const isDiscarded = /^\/(?:dev\/null$|tmp(?:\/|$))/.test(targets[0]?.text ?? "");
  return [...copies(call), ...touchAll(isDiscarded ? "delete" : "append", sources, call)];
};

/** A link in the project to something outside it would make a later write there look like a local edit. */
const links: Outcome = (call) => [...copies(call), ...touchAll("append", sourcesAndTarget(call).sources, call)];

const changesPermissions: Outcome = (call) => {
  const { options, rest } = call;
  // In `chmod -x file` the mode looks like a flag.
  const targets = rest.length > 1 && !options.has("-x", "-w", "-r", "--reference") ? rest.slice(1) : rest;
  const resetsTree = options.has("-R", "--recursive") && /^(?:0?[0-4]\d\d|0?777)$/.test(rest[0]?.text ?? "");
  return [
    ...(resetsTree ? changes("Changes who can use every file in {last}.")(call) : READS),
    ...touchAll("append", targets, call),
  ];
};

const FIND_WRITES = /^-(?:fprint0?|fprintf|fls)$/;

/** Stands for whatever `find` will match: the start folder, narrowed by a name if exactly one must hold. */
function matchesOf(args: Arg[]): Arg[] {
  const named = args.filter(({ text }) => !/^-[HLP]$/.test(text));
  const end = named.findIndex(({ text }) => /^[-(!]/.test(text));
  const starts = end === 0 ? [literal(".")] : named.slice(0, end < 0 ? undefined : end);
  const action = args.findIndex(({ text }) => /^-(?:delete|exec|execdir|ok|okdir)$/.test(text));
  const tests = args.slice(0, action);
  const isNarrowed = !args.some(({ text }) => /^(?:-o|-or|!|-not|,|-L|-follow)$/.test(text));
  const name = isNarrowed ? tests.find((_arg, index) => /^-i?name$/.test(tests[index - 1]?.text ?? "")) : undefined;
  const anything = tests.length > starts.length ? "(matching files)" : "*";
  return starts.map((start) => ({
    text: `${start.text.replace(/\/$/, "")}/${name?.text ?? anything}`,
    known: start.known && name?.known !== false,
  }));
}

const find: Outcome = (call) => {
  const { args } = call;
  const matches = matchesOf(args);
  const findings: Found[] = [...READS];
  for (let index = 0; index < args.length; index++) {
    const { text, computed } = args[index] ?? literal("");
    if (computed && !args[index - 1]?.text.startsWith("-"))
      findings.push(...found("unknown", "Passes find arguments that Sayso can't see."));
    if (text === "-delete")
      findings.push(...touchAll(matches[0]?.text.endsWith("/*") ? "delete-tree" : "delete", matches, call));
    if (FIND_WRITES.test(text)) findings.push(...touchAll("write", args.slice(index + 1, index + 2), call));
    if (!/^-(?:exec|execdir|ok|okdir)$/.test(text)) continue;
    const start = index + 1;
    while (
      index < args.length &&
      !(args[index]?.text === ";" || (args[index]?.text === "+" && args[index - 1]?.text === "{}"))
    )
      index++;
    const command = args.slice(start, index).flatMap((arg) => {
      if (arg.text === "{}") return matches;
      return arg.text.includes("{}") ? [{ ...arg, known: false }] : [arg];
    });
    call.run.command(command, fork(call.scope, text.endsWith("dir") ? { folders: [LOST] } : {}));
  }
  return findings;
};

const fd: Outcome = (call) => {
  const start = call.args.findIndex(({ text }) => /^(?:-[a-zA-Z]*[xX]|--exec(?:-batch)?)$/.test(text));
  if (start < 0)
    return call.options.has("-x", "-X", "--exec*") ? opaque("Runs a command on each file found.")(call) : READS;
  const command = call.args.slice(start + 1).filter(({ text }) => text !== "{}");
  const filled = command.map((arg) => ({ ...arg, known: arg.known && !arg.text.includes("{") }));
  call.run.command([...filled, { text: "the files found", known: false }], fork(call.scope));
  return READS;
};

const dd: Outcome = (call) => {
  const named = (key: string): Arg[] =>
    call.rest.filter(({ text }) => text.startsWith(key)).map((arg) => ({ ...arg, text: arg.text.slice(key.length) }));
  return [...READS, ...touchAll("read", named("if="), call), ...touchAll("write", named("of="), call)];
};

const tar: Outcome = (call) => {
  const { options, args, rest } = call;
  if (
    options.has(
      "--to-command",
      "--checkpoint-action",
      "--use-compress-program",
      "-I",
      "--rsh-command",
      "-P",
      "--absolute-names",
      "-F",
      "--info-script",
    )
  ) {
    return opaque("Runs tar with an option that can run commands or write anywhere.")(call);
  }
  // The first argument may be a cluster of flags without its dash.
  const letters = /^[a-zA-Z]+$/.test(args[0]?.text ?? "") ? (args[0]?.text ?? "") : "";
  const has = (letter: string, name: string): boolean => letters.includes(letter) || options.has(`-${letter}`, name);
  const archive = letters.includes("f") ? rest[1] : options.value("-f", "--file");
  if (archive && /^[^/]+:/.test(archive.text)) return opaque("Uses an archive on another machine.")(call);
  if (options.has("--remove-files", "--delete")) return deletes("Deletes files as it archives them.")(call);
  if (has("t", "--list") && !has("x", "--extract")) return READS;
  if (has("x", "--extract") || options.has("--get")) {
    return [...EDITS, ...touchAll("write", [options.value("-C", "--directory") ?? literal(".")], call)];
  }
  return [...EDITS, ...touchAll("write", archive && archive.text !== "-" ? [archive] : [], call)];
};

export const FILES: ProgramTable = {
  [`ls dir vdir ll exa eza lsd stat file du df dust duf ncdu gdu wc cksum sum md5 md5sum sha1sum sha224sum sha256sum
    sha384sum sha512sum shasum b2sum b3sum lsattr getfacl namei mountpoint findmnt locate plocate mdfind mdls zipinfo
    get-childitem get-location get-item test-path resolve-path`]: { namesOwnFiles: true, does: read },
  tree: { outputFlags: "-o", namesOwnFiles: true, does: read },
  "rm unlink remove-item": { namesOwnFiles: true, does: removes },
  "trash trash-put": { namesOwnFiles: true, does: files("delete") },
  "shred srm wipe": {
    valueFlags: "-n -s --iterations --size",
    does: erases("Overwrites {all} so that it can never be recovered."),
  },
  "mkdir rmdir touch mkfifo": { valueFlags: "-m -d -t -r", namesOwnFiles: true, does: files("append") },
  truncate: { valueFlags: "-s --size -r", namesOwnFiles: true, does: files("delete") },
  fallocate: { valueFlags: "-l -o", does: files("write") },
  cp: {
    valueFlags: "-t --target-directory -S",
    namesOwnFiles: true,
    does: { "-s|-l|--link|--symbolic-link": links, "...": copies },
  },
  install: { valueFlags: "-t -m -o -g", namesOwnFiles: true, does: { "-d": files("append"), "...": copies } },
  mv: { valueFlags: "-t --target-directory -S", namesOwnFiles: true, does: moves },
  ln: { valueFlags: "-t", namesOwnFiles: true, does: links },
  "chmod chown chgrp chattr": { namesOwnFiles: true, does: changesPermissions },
  "tee sponge": { namesOwnFiles: true, does: { "-a|--append": files("append"), "...": files("write") } },
  find: { namesOwnFiles: true, does: find },
  "fd fdfind": { namesOwnFiles: true, does: fd },
  dd: { namesOwnFiles: true, does: dd },
  "tar gtar bsdtar": { valueFlags: "-f --file -C --directory --exclude -T -X", does: tar },
  zip: {
    valueFlags: "-x -P",
    does: {
      "-m|--move|-TT|--unzip-command": deletes("Deletes files as it archives them."),
      "...": files("write", "first"),
    },
  },
  unzip: { outputFlags: "-d", does: { "-l|-t|-p|-v|-Z": read, "...": builds } },
  "7z 7za 7zz unrar": {
    does: {
      "l|t": read,
      "-sdel": deletes("Deletes files as it archives them."),
      "x|e -o*": opaque("Unpacks an archive into another folder."),
      "x|e": builds,
      a: files("write", "first"),
    },
  },
  "gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd lz4 brotli pigz": {
    outputFlags: "-o",
    does: { "-c|--stdout|-l|--list|-t|--test": read, "...": files("write") },
  },
  "split csplit": {
    valueFlags: "-l -b -n -a",
    outputFlags: "-f",
    does: { "--filter": opaque("Runs a command on each piece."), "...": both(builds, files("write", "all but first")) },
  },
  patch: {
    valueFlags: "-i -p",
    outputFlags: "-o",
    folderFlags: "-d --directory",
    dryRun: "--dry-run",
    does: both(builds, files("write", "first")),
  },
  "dos2unix unix2dos optipng oxipng pngquant jpegoptim svgo mogrify strip": rewrites,
  "convert magick ffmpeg sox pdftotext rsvg-convert": {
    does: (call) =>
      call.args.some(({ text }) => text.includes("://"))
        ? opaque("Streams media over the network.")(call)
        : [...builds(call), ...(call.rest.length > 1 ? files("write", "last")(call) : [])],
  },
  "identify ffprobe mediainfo pdfinfo pdffonts": read,
};
