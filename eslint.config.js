import js from "@eslint/js";
import { createTypeScriptImportResolver } from "eslint-import-resolver-typescript";
import { importX } from "eslint-plugin-import-x";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

const TESTS = ["**/*.test.ts", "**/*.test.tsx", "e2e/**", "test/**"];

/** Each folder, and the folders of `lib/` that it may import besides itself. */
const LAYERS = {
  "lib/contract": [],
  "lib/core": ["contract"],
  "lib/sdk": ["contract", "core"],
  "lib/record": ["contract", "core"],
  "lib/http": ["contract", "core", "record"],
  "lib/features": ["contract", "core", "record", "http"],
  "lib/server": ["contract", "core", "record", "http", "features"],
  "lib/cli": ["contract", "core", "record", "http", "features", "server", "sdk"],
  components: ["contract", "core"],
  app: ["contract", "core"],
  "app/api": ["server"],
};

/** Each may import only those before it. To reach a later one, it announces its change: see lib/server/subscribers.ts. */
const FEATURES = [
  "secret",
  "restores",
  "agents",
  "people",
  "machines",
  "policy",
  "skills",
  "runs",
  "decisions",
  "supervision",
  "housekeeping",
  "trials",
  "notifications",
  "mcp",
  "audit",
  "erasure",
  "dashboard",
  "observing",
  "operations",
];

const IMPURE = {
  regex: "^(node:(?!crypto$|path$)|next($|/)|react($|/)|@prisma/)",
  message: "The contract and the core are pure: no I/O, Next or Prisma.",
};

function importDirection([folder, allowed]) {
  // A feature that is missing from the order may import no feature, and none may import it.
  const own = folder === "lib/features" ? [] : [folder];
  const reachable = [...own, ...allowed.map((name) => `lib/${name}`), ...(folder === "app" ? ["components"] : [])];
  const patterns = [
    {
      regex: `^@/(?!(${reachable.join("|")}|package\\.json)($|/))`,
      message: `${folder} imports only ${reachable.join(", ")}.`,
    },
    { regex: "^\\.\\./", message: "Import other folders through @/, so that the direction can be checked." },
    ...(["lib/contract", "lib/core"].includes(folder) ? [IMPURE] : []),
  ];
  return { files: [`${folder}/**`], ignores: TESTS, rules: { "no-restricted-imports": ["error", { patterns }] } };
}

function featureDirection(name, place) {
  const earlier = FEATURES.slice(0, place).map((feature) => `features/${feature}`);
  return importDirection([`lib/features/${name}`, [...LAYERS["lib/features"], ...earlier]]);
}

export default defineConfig(
  globalIgnores([".next", "dist", "**/generated", "**/.next", "next-env.d.ts", "test-results", "playwright-report"]),
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    files: ["**/*.ts", "**/*.tsx"],
    ignores: TESTS,
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  { files: ["app/**", "components/**"], ...reactHooks.configs.flat.recommended },
  Object.entries(LAYERS).map(importDirection),
  FEATURES.map(featureDirection),
  {
    files: ["**/*.ts", "**/*.tsx"],
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts", ".tsx"],
      "import-x/ignore": ["node_modules", "/generated/"],
      "import-x/resolver-next": [createTypeScriptImportResolver()],
    },
    rules: { "import-x/no-cycle": ["error", { ignoreExternal: true, includeTypes: true }] },
  },
  {
    files: ["lib/core/**"],
    ignores: TESTS,
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "NewExpression[callee.name='Date'][arguments.length=0], MemberExpression[object.name='Date'][property.name='now']",
          message: "The core has no clock: take the time as an argument.",
        },
        { selector: "Identifier[name=/^random(UUID|Bytes|Int)?$/]", message: "The core has no randomness." },
      ],
    },
  },
  {
    files: TESTS,
    rules: { "@typescript-eslint/no-explicit-any": "off", "@typescript-eslint/no-non-null-assertion": "off" },
  },
);
