// The tools by which an agent drives a browser.
import { mentionsAddress } from "@/lib/core/actions/addresses";
import { readPageCode, textsOfStayingCode } from "@/lib/core/actions/code/javascript/page-code";
import { changesNothing } from "@/lib/core/actions/effects";
import { type Found, found, READS } from "@/lib/core/actions/findings";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { actingOn, type Gesture, readGesture, type Tab } from "@/lib/core/actions/loopback/pages";
import { isPlainGesture } from "@/lib/core/actions/scoping/sites";
import { textsAt } from "./arguments";
import { touchPaths } from "./built-in";
import { readByName, type ToolCall } from "./by-name";
import { readName } from "./tool-name";

const DRIVES_A_BROWSER = /browser|playwright|puppeteer|chrom(?:e|ium)|firefox|safari|selenium|devtools/i;
const GOES = /^(?:navigate(?: page)?|new page)$/;
/** With any other argument it may run a script, or start the browser in another way. */
const OF_GOING = /^(?:url|type|tab_id|page_id|timeout|wait_until|width|height|headless|ignore_cache|background)$/;
/** These match a tool's name, or the `action` of one that does several things. */
const LOOKS =
  /^(?:resize(?: page| window)?|hover|take snapshot|wait(?: for)?|tabs (?:context|create) mcp|screenshot|zoom|scroll(?:_to)?|list|emulate|performance (?:start|stop) trace)$/;
const WANDERS = /^(?:close|select page|select|navigate (?:back|forward))$/;
const ACTS =
  /^(?:(?:(?:left|right|double|triple)_)?click(?:_drag)?|type(?: text)?|key|press key|fill(?: form)?|form input|select option|drag|file upload|upload file|handle dialog)$/;
const RUNS_CODE = /^(?:evaluate(?: script)?|run code|javascript tool)$/;
/** A scope for one port covers no other host, and no deleting. Two slashes after a space start a comment. */
const EXCEEDS_A_PORT = /delete|\S\/\/|["'`]\s*(?:https?|wss?):|localhost|\d\.\d+\.\d+\.\d/i;
/** An address that is not written out may be any host's, and all ports share their cookies and the clipboard. */
const MAY_REACH_FURTHER = /\bfetch\b(?!\(\s*["'`][\w./])|sendBeacon|WebSocket|EventSource|cookie|clipboard/i;
const MOST_OF_A_NAME = 100;

function isBrowser({ server = "", name }: ToolCall): boolean {
  return DRIVES_A_BROWSER.test(server) || DRIVES_A_BROWSER.test(name);
}

function going({ fields, phrase }: ToolCall): Gesture {
  const [url, ...others] = textsAt(fields, /^url$/);
  const [type = "url"] = textsAt(fields, /^type$/);
  if (others.length > 0 || !fields.every(({ key }) => OF_GOING.test(key))) return { does: "other" };
  if (url === undefined)
    return { does: type === "reload" ? "acts" : /^(?:back|forward)$/.test(type) ? "wanders" : "other" };
  if (/^(?:back|forward)$/.test(url)) return { does: "wanders" };
  const staysBehind = phrase === "new page" && fields.some(({ key, value }) => key === "background" && value);
  return type === "url" && !staysBehind ? { does: "goes", url } : { does: "other" };
}

function running({ fields, phrase, scope }: ToolCall): Gesture {
  const [source, ...others] = textsAt(fields, /^(?:function|code|script|text|expression)$/);
  if (source === undefined || others.length > 0 || fields.some(({ key }) => /path|file/.test(key)))
    return { does: "other" };
  const [code, labels] = [readPageCode(source), textsAt(fields, /^element$/)];
  if (!code) {
    const texts = textsOfStayingCode(source);
    if (!texts || actingOn([...texts, ...labels]).does !== "acts") return { does: "other" };
    // Playwright's own code runs outside the page, where it can reach the machine's files.
    const isInPage = !phrase.endsWith("run code");
    return { does: "stays", isPlain: isInPage && !EXCEEDS_A_PORT.test(source) && !MAY_REACH_FURTHER.test(source) };
  }
  const showsSecret = touchPaths("read", code.files, scope).length > 0;
  return showsSecret ? { does: "other" } : code.acts ? actingOn([...code.texts, ...labels]) : { does: "looks" };
}

function gestureOf(call: ToolCall): Gesture | undefined {
  const { fields, server = "" } = call;
  const phrase = call.phrase.replace(/^(?:browser|playwright|puppeteer) /, "");
  if (GOES.test(phrase)) return going(call);
  // Names as common as these say nothing about a tool of any other server.
  if (!DRIVES_A_BROWSER.test(server)) return undefined;
  if (RUNS_CODE.test(phrase)) return running(call);
  const [deed = "", ...others] = /^(?:computer|tabs)$/.test(phrase) ? textsAt(fields, /^action$/) : [phrase];
  if (others.length > 0) return undefined;
  const uploads = textsAt(fields, /path|file/).filter((path) => path.length <= READ_LIMITS.path);
  if (touchPaths("read", uploads, call.scope).length > 0) return undefined;
  if (ACTS.test(deed) || (phrase === "select" && !fields.some(({ key }) => key === "index")))
    return actingOn(textsAt(fields, /^/), isPlainGesture(deed, fields));
  if (fields.some(({ key }) => /path|file|url/.test(key))) return undefined;
  if (LOOKS.test(deed)) return { does: "looks" };
  return WANDERS.test(deed) && !(phrase === "tabs" && deed === "close") ? { does: "wanders" } : undefined;
}

function tabOf({ server = "", fields }: ToolCall): Tab {
  const named = (text: unknown): string => String(text).slice(0, MOST_OF_A_NAME).toWellFormed();
  const tab = fields.find(({ key }) => /^(?:tab|page|view)_id$/.test(key));
  return tab ? { browser: named(server), tab: named(tab.value) } : { browser: named(server) };
}

/** What a browser's tool does, where its page or its address says more than its name. */
export function readBrowsing(call: ToolCall): Found[] | undefined {
  if (!isBrowser(call)) return undefined;
  const read = (gesture: Gesture): Found[] | undefined => readGesture(gesture, tabOf(call), call.name, call.scope);
  const gesture = gestureOf(call);
  if (gesture) return read(gesture);
  const onlyReads = readByName(call, readName(call.name)).every(changesNothing);
  const findings = read({ does: onlyReads ? "looks" : "other" });
  return findings === READS ? undefined : findings;
}

/** The person may be signed in to Sayso in that browser, and the agent could then answer its own cards. */
export function readVisitToSayso(call: ToolCall): Found[] {
  const { ownAddresses = [] } = call.scope.site;
  const visits = isBrowser(call) && textsAt(call.fields, /^/).some((text) => mentionsAddress(text, ownAddresses));
  return visits ? found("browses-sayso") : [];
}
