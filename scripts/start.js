import { build, install } from "./steps.js";

install();
build();
// The server runs in this process, so that a signal sent to `npm start` reaches it.
process.argv.splice(2, 0, "serve");
await import("../dist/cli.js");
