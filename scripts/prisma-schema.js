import { readFileSync } from "node:fs";

export const PROVIDERS = ["sqlite", "postgresql"];

function readModels() {
  return readFileSync(new URL("../prisma/models.prisma", import.meta.url), "utf8");
}

export function schemaFor(provider, models = readModels()) {
  return `generator client {
  provider     = "prisma-client"
  output       = "../../lib/record/generated/${provider}"
  moduleFormat = "esm"
  previewFeatures = ["partialIndexes"]
}

datasource db {
  provider = "${provider}"
}

${models}`;
}
