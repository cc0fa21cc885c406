import { build, install, node } from "./steps.js";

install();
build();
node(["node_modules/vitest/vitest.mjs", "run"]);
node(["node_modules/@playwright/test/cli.js", "test"]);
