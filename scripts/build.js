// `npm run build` builds everything that is out of date; `npm run build cli` leaves the pages out.
import { build, buildCli } from "./steps.js";

if (process.argv[2] === "cli") buildCli();
else build();
