import { zoneOf } from "@/lib/core/actions/paths";
import { changesMachine, unfamiliar } from "@/lib/core/actions/shell/behaviours";
import type { Behaviour } from "@/lib/core/actions/shell/program-call";
import { pathsOf } from "@/lib/core/actions/shell/scope";
import { EDITS } from "@/lib/core/actions/findings";

/** These listen on every network unless told not to, and a project's own folder holds its secrets. */
export const servesFiles: Behaviour = (call) => {
  const { options, rest, scope } = call;
  if (options.has("--cgi", "-P", "--proxy*")) return unfamiliar(call);
  const [folder] = [...options.values("-d", "--directory"), ...rest.filter(({ text }) => !/^\d+$/.test(text))];
  const isLocal = /^(?:127\.0\.0\.1|localhost)$/.test(options.value("-b", "--bind", "-a")?.text ?? "");
  const isOutput = pathsOf(folder?.text ?? ".", scope).every((path) => zoneOf(path, scope.site) === "build");
  const isInProject = pathsOf(folder?.text ?? ".", scope).every((path) => /project$/.test(zoneOf(path, scope.site)));
  return folder?.known !== false && (isOutput || (isLocal && isInProject))
    ? EDITS
    : changesMachine("Serves a folder to the whole network with {command}.")(call);
};
