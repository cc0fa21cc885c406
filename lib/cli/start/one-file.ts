// The file that the server serves. It carries the installed client's files, and runs them without writing anything.
import type * as Program from "@/lib/cli/program";
import { hookFrom, launch } from "./launch";

/** From the build: each file by its name, compressed, as lines of base64. */
declare const PACKED_FILES: Record<string, string[]>;

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
const isNodeTooOld = major < 20 || (major === 20 && minor < 19);
const NEEDS_NEWER_NODE = `Sayso needs Node 20.19 or later, and this is ${process.versions.node}.`;

function unpack(name: string): string {
  if (isNodeTooOld) throw new Error(NEEDS_NEWER_NODE);
  const packed = Buffer.from(PACKED_FILES[name]?.join("") ?? "", "base64");
  return process.getBuiltinModule("zlib").brotliDecompressSync(packed).toString();
}

/** Stands in for `require`, so that nothing is ever loaded from the folder that the file happens to be in. */
function load(id: string): unknown {
  if (!id.startsWith("./")) return process.getBuiltinModule(id);
  const loaded = { exports: {} };
  const { compileFunction } = process.getBuiltinModule("vm");
  compileFunction(unpack(id.slice(2)), ["module", "require"], { filename: id })(loaded, load);
  return loaded.exports;
}

// In the line that fetches this file, the server's address stands where a script's path would.
const [, script = ""] = process.argv;
if (/^\s*https?:/i.test(script)) {
  process.env.SAYSO_URL = new URL(script).href;
  // The line counts as failed until it gets here.
  process.exitCode = undefined;
}

launch(
  () => hookFrom(unpack("hook.cjs"), load),
  () => {
    if (!isNodeTooOld) return (load("./cli.cjs") as typeof Program).runProgram(process.argv, unpack);
    console.error(NEEDS_NEWER_NODE);
    process.exit(1);
  },
);
