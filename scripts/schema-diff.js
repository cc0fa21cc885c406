// Prisma's WebAssembly schema engine. The native one is a download, which a closed network cannot make.
import { readFileSync } from "node:fs";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import { schemaFor } from "./prisma-schema.js";

const wasm = readFileSync("node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm");
const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": bindings });
bindings.__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start();

/** `tag` is "schemaDatamodel" for the models themselves, or "schemaDatasource" for the adapter's database. */
export function side(tag, provider, models) {
  return { tag, configDir: ".", files: [{ path: "schema.prisma", content: schemaFor(provider, models) }] };
}

/** The SQL that takes one side to the other; empty when they agree. */
export async function diffSchemas(adapter, from, to) {
  const engine = await bindings.SchemaEngine.new({}, () => {}, bindMigrationAwareSqlAdapterFactory(adapter));
  const filters = { externalTables: [], externalEnums: [] };
  const { exitCode, stdout } = await engine.diff({ from, to, script: true, exitCode: true, filters });
  return exitCode === 0 ? "" : stdout;
}
