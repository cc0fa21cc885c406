// The client: the command line without the database. dist/client/ has its files as `sayso install` lays them out, and
// dist/client.cjs carries the same ones, compressed, for the server to serve.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { build } from "esbuild";

const root = path.join(import.meta.dirname, "..");

/** Stands for the build until the files that name it have been hashed. */
const UNHASHED = "unhashed-client-build";
/** Base64 is kept in lines, since Node prints the line at which a file that was cut short ends. */
const LINE = /.{1,1000}/g;

function plugin(name, setup) {
  return { name, setup };
}

/** The module that is imported by this name is a file of its own, beside the script. */
export function apart(filter, file) {
  return plugin(file, ({ onResolve }) => onResolve({ filter }, () => ({ path: `./${file}`, external: true })));
}

const WITHOUT_DATABASE = plugin("without the database", ({ onResolve }) =>
  onResolve({ filter: /^@\/lib\/(server|cli\/admin)\// }, () => ({
    path: path.join(root, "lib/cli/start/no-database.ts"),
  })),
);

const ONLY_ENGLISH = plugin("without Zod's translations", ({ onLoad }) =>
  onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export { default as en } from "./en.js";' })),
);

/** Resolves to the script's text, and the folders of the packages that are in it. */
async function bundle(entry, options = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    write: false,
    metafile: true,
    format: "cjs",
    platform: "node",
    target: "node20.19",
    // Some packages' CommonJS finds its parts only as it runs.
    mainFields: ["module", "main"],
    // A script that is compiled from a string cannot `import`.
    supported: { "dynamic-import": false },
    define: { CLIENT_BUILD: JSON.stringify(UNHASHED) },
    legalComments: "none",
    logLevel: "warning",
    ...options,
  });
  const [{ inputs, imports }] = Object.values(metafile.outputs);
  const foreign = imports.find(({ path: id }) => !isBuiltin(id) && !id.startsWith("./"));
  if (foreign) throw new Error(`The client would need ${foreign.path}, which is not part of Node.`);
  const packages = Object.keys(inputs).flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  return { text: outputFiles[0].text, packages };
}

/** For the few values that this build shares with the product. */
export async function importSource(entry) {
  const { text } = await bundle(entry, { format: "esm" });
  return import(`data:text/javascript,${encodeURIComponent(text)}`);
}

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(path.join(root, folder, "package.json"), "utf8"));
  const notices = readdirSync(path.join(root, folder))
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .sort()
    .map((file) => readFileSync(path.join(root, folder, file), "utf8").trim());
  if (notices.length === 0) throw new Error(`${name} is bundled into the client, and has no licence file.`);
  return [`== ${name} ${version} (${license})`, ...notices].join("\n\n");
}

/** It opens with its first character and closes with its last, so no part of it is a program. */
function wholeOrNothing(script) {
  return `(function () { ${script}}())`;
}

function pack(text) {
  // The highest quality saves 2% more, and takes twice as long.
  const packed = brotliCompressSync(text, { params: { [constants.BROTLI_PARAM_QUALITY]: 10 } });
  return packed.toString("base64").match(LINE);
}

async function oneFile(files, id) {
  const { version } = JSON.parse(readFileSync(path.join(root, "package.json"), "utf8"));
  const { CLIENT_ENDING } = await importSource("lib/contract/client-file.ts");
  const packed = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, pack(text)]));
  const script = [
    `// Sayso's client ${version}, build ${id}. Its files are compressed; \`node client.cjs install\` unpacks them.`,
    ...files["LICENSES.txt"].split(/\r\n|[\r\n\u2028\u2029]/).map((line) => `// ${line}`.trimEnd()),
    `const PACKED_FILES = ${JSON.stringify(packed, null, 1)};`,
    (await bundle("lib/cli/start/one-file.ts")).text,
  ];
  return `${wholeOrNothing(script.join("\n"))}\n${CLIENT_ENDING}`;
}

/** Resolves to the build's id, and the files by name. */
export async function bundleClient(outdir) {
  const facts = apart(/^\.\/gather-facts$/, "facts.cjs");
  const scripts = {
    "sayso.cjs": await bundle("lib/cli/start/installed.ts", { plugins: [apart(/^@\/lib\/cli\/program$/, "cli.cjs")] }),
    "hook.cjs": await bundle("lib/cli/hook/run-hook.ts", {
      plugins: [facts],
      banner: { js: `(function (module, require) { // build ${UNHASHED}` },
      footer: { js: "})" },
    }),
    "facts.cjs": await bundle("lib/cli/facts/gather-facts.ts", { minify: true }),
    "cli.cjs": await bundle("lib/cli/program.ts", {
      plugins: [facts, WITHOUT_DATABASE, ONLY_ENGLISH],
      minify: true,
    }),
  };
  const packages = new Set(Object.values(scripts).flatMap((script) => script.packages));
  const unhashed = {
    ...Object.fromEntries(Object.entries(scripts).map(([name, { text }]) => [name, wholeOrNothing(text)])),
    // It is one expression already, and its value is the hook.
    "hook.cjs": scripts["hook.cjs"].text,
    "LICENSES.txt": `${[".", ...[...packages].sort()].map(licenceOf).join("\n\n")}\n`,
  };
  const id = createHash("sha256").update(JSON.stringify(unhashed)).digest("hex").slice(0, 16);
  const files = Object.fromEntries(
    Object.entries(unhashed).map(([name, text]) => [name, text.replaceAll(UNHASHED, id)]),
  );

  mkdirSync(path.join(outdir, "client"), { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(outdir, "client", name), text);
  writeFileSync(path.join(outdir, "client.cjs"), await oneFile(files, id));
  return { id, files };
}
