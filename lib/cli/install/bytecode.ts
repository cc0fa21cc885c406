import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { bytecodeName } from "@/lib/cli/start/launch";

/** V8 compiles a function only when it is first called, unless told otherwise. It takes no cache made under other flags. */
export function compileHook(source: string): { name: string; bytes: Buffer } {
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename: "hook.cjs" });
  setFlagsFromString("--lazy");
  return { name: bytecodeName(source), bytes: script.createCachedData() };
}
