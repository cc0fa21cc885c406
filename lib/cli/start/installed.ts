// The installed client's `sayso.cjs`, which hooks name.
import { DAMAGED } from "@/lib/cli/install/damaged";
import { hookBesideLauncher, launch } from "./launch";

launch(hookBesideLauncher, async () => {
  const { readFileSync } = process.getBuiltinModule("fs");
  try {
    const { runProgram } = await import("@/lib/cli/program");
    await runProgram(process.argv, (name) => readFileSync(`${__dirname}/${name}`, "utf8"));
  } catch (error) {
    // A command reports its own failures, so this one is from loading.
    console.error(`${DAMAGED} (${String(error)})`);
    process.exit(1);
  }
});
