import { build, install } from "./steps.js";

// npm passes a signal on to the shell that it runs this script in, and some shells die without passing it on in turn.
const shell = process.ppid;
setInterval(() => process.ppid !== shell && process.kill(process.pid, "SIGTERM"), 250).unref();

install();
build();
process.argv.splice(2, 0, "serve");
await import("../dist/cli.js");
