// Bundles the CLI and the SDK into dist/. Every script lands directly in dist/, so `..` is always the package's root.
import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";

const root = path.join(import.meta.dirname, "..");
const outdir = path.join(root, "dist");

/** By the name under which package.json exports each. */
const LIBRARIES = {
  sdk: "lib/sdk/index.ts",
  helpers: "lib/sdk/helpers.ts",
  ai: "lib/sdk/adapters/ai.ts",
  langchain: "lib/sdk/adapters/langchain.ts",
  "openai-agents": "lib/sdk/adapters/openai-agents.ts",
};

const COMMON = {
  absWorkingDir: root,
  outdir,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  packages: "external",
  logLevel: "warning",
};

const ONE_COMMONJS_FILE = {
  ...COMMON,
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  splitting: false,
  plugins: [
    {
      name: "leave out what a routine call does not need",
      setup: ({ onResolve }) => {
        onResolve({ filter: /^\.\/main$/ }, () => ({ path: "./cli.js", external: true }));
        onResolve({ filter: /^\.\/gather-facts$/ }, () => ({ path: "./facts.cjs", external: true }));
      },
    },
  ],
};

/** One function, which lib/cli/launcher.ts compiles itself. Such a script cannot `import`. */
const HOOK = {
  entryPoints: { hook: "lib/cli/hook/run-hook.ts" },
  banner: { js: "(function (module, require) {" },
  footer: { js: "})" },
  supported: { "dynamic-import": false },
};

/** V8 compiles a function only when it is first called, unless told otherwise. It takes no cache made under other flags. */
async function compileHook() {
  const source = await readFile(path.join(outdir, "hook.cjs"), "utf8");
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename: "hook.cjs" });
  setFlagsFromString("--lazy");
  await writeFile(
    path.join(outdir, `hook-${process.version}-${process.platform}-${process.arch}.bin`),
    script.createCachedData(),
  );
}

/** A consumer's compiler knows no `@/`, and under Node's rules it wants each file's extension. */
function withPlainImports(declarations, file, typesDir) {
  return declarations.replace(/(?<=(?:from |import\()")(@|\.)\/[^"]+/g, (specifier, start) => {
    const target = path.join(start === "@" ? typesDir : path.dirname(file), specifier.slice(2));
    const isFolder = existsSync(path.join(root, path.relative(typesDir, target), "index.ts"));
    return `./${path.relative(path.dirname(file), target).replaceAll(path.sep, "/")}${isFolder ? "/index" : ""}.js`;
  });
}

async function emitTypes() {
  const { default: ts } = await import("typescript");
  const typesDir = path.join(outdir, "types");
  const { config } = ts.readConfigFile(path.join(root, "tsconfig.json"), ts.sys.readFile);
  const program = ts.createProgram(
    Object.values(LIBRARIES).map((file) => path.join(root, file)),
    {
      ...ts.parseJsonConfigFileContent(config, ts.sys, root).options,
      ...{ noEmit: false, incremental: false, noCheck: true, declaration: true, emitDeclarationOnly: true },
      rootDir: root,
      outDir: typesDir,
    },
  );
  const write = (file, text) => ts.sys.writeFile(file, withPlainImports(text, file, typesDir));
  const [fault] = program.emit(undefined, write).diagnostics;
  if (fault) throw new Error(`${fault.file?.fileName}: ${ts.flattenDiagnosticMessageText(fault.messageText, "\n")}`);
}

await rm(outdir, { recursive: true, force: true });
await build({
  ...ONE_COMMONJS_FILE,
  entryPoints: { sayso: "lib/cli/launcher.ts", facts: "lib/cli/facts/gather-facts.ts" },
});
await build({ ...ONE_COMMONJS_FILE, ...HOOK });
await compileHook();
// Built apart, so that the SDK shares no file with the server.
await build({ ...COMMON, entryPoints: { cli: "lib/cli/main.ts", "task-thread": "lib/server/task-thread.ts" } });
await build({ ...COMMON, entryPoints: LIBRARIES, chunkNames: "sdk-[hash]" });
if (!process.argv.includes("--no-types")) await emitTypes();
