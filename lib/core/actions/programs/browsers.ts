import { mentionsAddress } from "@/lib/core/actions/addresses";
import { readPageCode } from "@/lib/core/actions/code/javascript/page-code";
import { type Found, found, READS } from "@/lib/core/actions/findings";
import { actingOn, type Gesture, readGesture, readOpening } from "@/lib/core/actions/loopback/pages";
import { textsOf, touchAll, unfamiliar } from "@/lib/core/actions/shell/behaviours";
import type { Behaviour, ProgramCall, ProgramTable } from "@/lib/core/actions/shell/program-call";
import { type Arg, isHere } from "@/lib/core/actions/shell/scope";

/** Anything else that `open` is given may be a program. */
const DOCUMENT = /^[^-:][^:]*\.(?:html?|md|txt|pdf|png|jpe?g|gif|svg|webp|mp4)$/i;
const STARTS_A_TOOL = /^-a (?:Docker|OrbStack|Simulator)$/;
/** Others choose the browser, or what is loaded into it. */
const PLAIN_FLAG = /^(?:-[icd]|--(?:json|full|full-page|headed|interactive|compact|load|text|url))$/;

function unlessAtSayso(behaviour: Behaviour): Behaviour {
  return (call) =>
    call.args.some(({ text }) => mentionsAddress(text, call.scope.site.ownAddresses ?? []))
      ? [...behaviour(call), ...found("browses-sayso")]
      : behaviour(call);
}

/** Shows a page or a document to the person. */
const opens: Behaviour = (call) => {
  const readOne = ({ text, known }: Arg): Found[] | undefined => {
    if (!known) return undefined;
    if (/^https?:/.test(text)) return readOpening(text, call.scope);
    return DOCUMENT.test(text) ? READS : undefined;
  };
  if (STARTS_A_TOOL.test(textsOf(call.args).join(" "))) return READS;
  const readings = call.args.map(readOne);
  return readings.length === 0 || readings.includes(undefined)
    ? unfamiliar(call)
    : readings.flatMap((one) => one ?? []);
};

function gestureOf({ args, rest, scope }: ProgramCall): Gesture {
  const [verb = "", first = "", ...others] = textsOf(rest);
  const isPlain = args.every(({ text, known }) => known && (!text.startsWith("-") || PLAIN_FLAG.test(text)));
  const isSteered = [...scope.variables.keys()].some((name) => /BROWSER|PLAYWRIGHT/.test(name));
  if (!isPlain || isSteered || !isHere(scope)) return { does: "other" };
  if (/^(?:open|goto|navigate)$/.test(verb) && others.length === 0) return { does: "goes", url: first };
  if (/^(?:snapshot|screenshot|get|is|wait|console|errors|scroll|scrollintoview|hover|resize)$/.test(verb))
    return { does: "looks" };
  if (/^(?:close|back|forward|go-back|go-forward)$/.test(verb)) return { does: "wanders" };
  if (/^(?:click|dblclick|fill|type|press|select|check|uncheck|focus|drag|reload)$/.test(verb))
    return actingOn([first, ...others]);
  const code = verb === "eval" && others.length === 0 ? readPageCode(first) : undefined;
  return code?.acts === false && first !== "" ? { does: "looks" } : { does: "other" };
}

const drivesBrowser: Behaviour = (call) => {
  const { program, rest, run, scope } = call;
  // Only a line's first command is sure to run.
  if (run.parts.length > 0 && /^(?:open|goto|navigate)$/.test(rest[0]?.text ?? ""))
    scope.history.visit ??= { browser: program };
  const saved = rest[0]?.text === "screenshot" ? touchAll("write", rest.slice(1), call) : [];
  return [...(readGesture(gestureOf(call), { browser: program }, program, scope) ?? unfamiliar(call)), ...saved];
};

export const BROWSERS: ProgramTable = {
  "open xdg-open": unlessAtSayso(opens),
  "agent-browser playwright-cli": unlessAtSayso(drivesBrowser),
  "google-chrome chromium firefox": unlessAtSayso(unfamiliar),
};
