import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const PROVIDERS = ["sqlite", "postgresql"];

export function readModels() {
  return readFileSync(new URL("../prisma/models.prisma", import.meta.url), "utf8");
}

export function schemaFor(provider, models = readModels()) {
  return `generator client {
  provider     = "prisma-client"
  output       = "../../lib/store/generated/${provider}"
  moduleFormat = "esm"
}

datasource db {
  provider = "${provider}"
}

${models}`;
}

export function schemaFiles(provider, models) {
  return { files: [{ path: "schema.prisma", content: schemaFor(provider, models) }] };
}

/** The SQL that takes `from` to `to`. It uses the WebAssembly schema engine, since the native one is a download. */
export async function diffSchemas(adapter, from, to) {
  const { bindMigrationAwareSqlAdapterFactory } = await import("@prisma/driver-adapter-utils");
  const bindings = await import("@prisma/schema-engine-wasm/schema_engine_bg");
  const wasm = new URL("../node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm", import.meta.url);
  const { instance } = await WebAssembly.instantiate(readFileSync(fileURLToPath(wasm)), {
    "./schema_engine_bg.js": bindings,
  });
  bindings.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
  const engine = await bindings.SchemaEngine.new({}, () => {}, bindMigrationAwareSqlAdapterFactory(adapter));
  const filters = { externalTables: [], externalEnums: [] };
  const { exitCode, stdout } = await engine.diff({ from, to, script: true, exitCode: true, filters });
  return exitCode === 0 ? "" : stdout;
}
