import { found, READS } from "@/lib/core/actions/findings";
import { globsOf } from "@/lib/core/actions/glob";
import { zoneOf } from "@/lib/core/actions/paths";
import { HUNTS_SECRETS, huntsSecrets, picksHarmlessKeys, searchAccess } from "@/lib/core/actions/searching";
import type { ProgramCall, Behaviour, ProgramTable } from "@/lib/core/actions/shell/program-call";
import { exposedVariables } from "@/lib/core/actions/shell/environment";
import { both, files, opaque, read, textsOf, touchAll } from "@/lib/core/actions/shell/behaviours";
import { type Arg, literal, pathsOf } from "@/lib/core/actions/shell/scope";
import { awk, sed } from "./sed-and-awk";
import { scriptsAndFiles, touchInputs } from "./text-inputs";

/** Whether it goes into hidden and ignored files, where secrets are, all over the project or a home folder. */
function searchesEverything({ program, options, scope }: ProgramCall, inputs: Arg[]): boolean {
  const seesAll = program.endsWith("grep")
    ? options.has("-r", "-R", "--recursive")
    : options.has("-u", "--no-ignore*", "--unrestricted");
  const skipsSecrets = options.values("--exclude").some(({ text }) => text.includes("env"));
  const folders = inputs.length > 0 ? inputs.flatMap(({ text }) => pathsOf(text, scope)) : pathsOf(".", scope);
  return seesAll && !skipsSecrets && folders.some((path) => /^(?:whole-project|vital)$/.test(zoneOf(path, scope.site)));
}

const searches: Behaviour = (call) => {
  const { options, program } = call;
  const { scripts, inputs } = scriptsAndFiles(call, "-e", "--regexp", "-f", "--file");
  const patterns = textsOf(scripts);
  const access = searchAccess({
    patterns: scripts.every(({ known }) => known) && !options.has("-f", "--file") ? patterns : [],
    showsLines:
      !options.has("-q", "--quiet", "-c", "--count", "-l", "--files-with*") &&
      !(program.endsWith("grep") && options.has("-L")),
    showsOtherLines: options.has("-v", "--invert-match", "-A", "-B", "-C", "--after*", "--before*", "--context", "-z"),
  });
  const included = textsOf(options.values("--include", "-g", "--glob", "--iglob"))
    .flatMap(globsOf)
    .map(literal);
  const hunts =
    access === "read" && included.length === 0 && patterns.some(huntsSecrets) && searchesEverything(call, inputs);
  return [...READS, ...touchAll(access, [...inputs, ...included], call), ...(hunts ? HUNTS_SECRETS : [])];
};

const queries: Behaviour = (call) => {
  // `--arg` takes a name and a value.
  const isArgument = (index: number): boolean => /^--arg(?:json)?$/.test(call.rest[index]?.after ?? "");
  const operands = call.rest.filter(
    ({ text }, index) => !/^(?:e|eval|eval-all|ea)$/.test(text) && !isArgument(index) && !isArgument(index - 1),
  );
  const filter = operands[0]?.text ?? "";
  const showsEnvironment = /(?:^|[^.\w"])env\b(?![.(])|\$ENV\b(?!\.)/.test(filter);
  const variables = [...filter.matchAll(/(?<![.\w])(?:(?:str)?env|\$ENV)[.(](\w+)/g)].map(([, name]) => `$${name}`);
  const inputs = operands.length === 1 && /^\w/.test(filter) ? operands : operands.slice(1);
  const isInPlace = call.options.has("-i", "--inplace", "--in-place");
  return [
    ...(showsEnvironment ? found("prints-environment") : []),
    ...exposedVariables(
      [...variables.map((text) => ({ text, known: false })), ...(isInPlace ? [] : call.args)],
      "Prints",
    ),
    ...(!isInPlace && picksHarmlessKeys(filter)
      ? [...READS, ...touchAll("search", inputs, call)]
      : touchInputs(call, inputs, isInPlace)),
  ];
};

export const TEXT: ProgramTable = {
  [`cat tac nl head tail less more most bat batcat zcat bzcat xzcat zstdcat zless cut paste join comm column colrm fold
    fmt pr expand unexpand rev tr od hexdump hexyl strings base32 basenc cmp diff diff3 colordiff delta difft
    diffstat look tsort numfmt factor bc cal ncal units glow mdcat cloc tokei scc nm objdump readelf otool
    ldd size c++filt addr2line csvlook csvcut csvstat csvgrep csvjson csvsort in2csv gron htmlq pup jless jc figlet
    cowsay uuidgen pwgen man apropos whatis tldr info lzcat lz4cat zcmp zdiff sdiff wdiff dwdiff icdiff diff-so-fancy
    jd dyff fx jo choose hck tuc ptx lolcat highlight pygmentize chroma mdless lnav multitail ccze tailspin
    csvformat csvjoin csvstack csvclean datamash tidy-viewer enca uchardet chardetect isutf8 sloccount loc gocloc
    cheat dwarfdump checksec xxhsum rhash crc32 md5deep hashdeep`]: read,
  "sort gsort shuf base64 iconv": {
    valueFlags: "-k -t -S",
    outputFlags: "-o --output",
    does: { "--compress-program": opaque("Runs another program while sorting."), "...": read },
  },
  envsubst: ({ stdin }) => [...READS, ...exposedVariables([{ text: stdin?.text ?? "", known: false }], "Prints")],
  "uniq xxd": { valueFlags: "-f -s -w -l -c -g", does: both(read, files("write", "all but first")) },
  "grep egrep fgrep zgrep bzgrep xzgrep ggrep ugrep pcregrep pdfgrep ag ack rg rga": {
    valueFlags: "-e --regexp -f --file -A -B -C -m -g --glob --iglob -t --type --include --exclude --exclude-dir",
    namesOwnFiles: true,
    does: {
      "--pre|--pager|--hostname-bin|--filter": opaque("Runs another program on each file that it searches."),
      "...": searches,
    },
  },
  "sed gsed": { valueFlags: "-e --expression -f --file", namesOwnFiles: true, does: sed },
  "awk gawk mawk nawk": { valueFlags: "-F -v -f --file -e --source -i", namesOwnFiles: true, does: awk },
  "jq gojq jaq yq xq tomlq": { valueFlags: "--indent -o -p", namesOwnFiles: true, does: queries },
  sd: { does: { "-p|--preview": read, "...": (call) => touchInputs(call, call.rest.slice(2), true) } },
  "xmllint xsltproc": { valueFlags: "--xpath --schema", outputFlags: "-o --output", does: read },
  "xsv qsv": {
    outputFlags: "-o --output",
    does: { "headers|count|stats|select|search|slice|sort|table|frequency|sample|join": read },
  },
  "pandoc asciidoctor dot plantuml mmdc": {
    outputFlags: "-o --output",
    does: { "--filter|-F|--lua-filter": opaque("Runs a filter program that Sayso can't see."), "...": read },
  },
};
