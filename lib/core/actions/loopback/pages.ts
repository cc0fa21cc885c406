// What it means to go to a page in a browser, or to act on the one that is open.
import type { Visit } from "@/lib/contract/events/loopback";
import { hostOf, isLoopback, loopbackPortOf, mentionsAddress } from "@/lib/core/actions/addresses";
import { type Found, found, READS } from "@/lib/core/actions/findings";
import { siteOf } from "@/lib/core/actions/scoping/sites";
import type { Scope } from "@/lib/core/actions/shell/scope";
import { namesProduction } from "@/lib/core/actions/verbs";
import { readRequest } from "@/lib/core/actions/web";
import { isOwnPort, unlessToOwnServer, USES_OWN_SERVER } from "./own-servers";

export type Tab = Omit<Visit, "host">;

/**
 * - `looks` leaves the page as it is, and `acts` clicks or types on it
 * - `goes` opens an address, and `wanders` goes back, to another tab or to none
 * - `stays` could do anything but leave the page, and `other` that too
 *
 * `isPlain` says that a scope for its site or port could cover it.
 */
export type Gesture =
  { does: "goes"; url: string } | { does: "looks" | "acts" | "wanders" | "stays" | "other"; isPlain?: boolean };

/** The browser may be signed in, so that merely opening such a page acts for the person or shows a secret. */
const MORE_THAN_A_PAGE =
  /(?<![a-z])(?:log_?-?out|sign_?-?out|unsubscribe|confirm|approve|accept|invit|verify|activate|authori[sz]e|oauth|reset|cancel|checkout|billing|magic|token|(?:api|access)?[_-]?keys?(?![a-z])|secret|password|credential|vault|env(?:ironment)?(?![a-z])|mail|inbox)/i;
/** The agent describes what it clicks, so these words only ever add a card. */
const LEADS_ELSEWHERE =
  /(?:sign|log) ?(?:in|up) (?:with|via)|continue with|oauth|\bsso\b|google|github|stripe|paypal|sayso|\bpay\b|purchase|deploy|production|external|https?:\/\/(?!localhost|127\.0\.0\.1|example\.)|(?:alt|meta|cmd)\+(?:arrow|left|right|\[|\])/i;

/** `texts` are all that the call says of what it acts on. */
export function actingOn(texts: string[], isPlain = false): Gesture {
  return texts.some((text) => LEADS_ELSEWHERE.test(text)) ? { does: "other" } : { does: "acts", isPlain };
}

/** Nothing if opening it may be more than a read. */
export function readOpening(url: string, scope: Scope): Found[] | undefined {
  const findings = readRequest({ method: "GET", url });
  if (isLoopback(url)) return unlessToOwnServer(findings, url, scope);
  const isPlainPage =
    /^(?:https:\/\/)?[a-z][\w.-]*\.[a-z]+(?:\/[\w./#@~%-]*)?$/i.test(url) && !MORE_THAN_A_PAGE.test(url);
  return isPlainPage && hostOf(url) !== undefined ? findings : undefined;
}

/** Only a plain port is sure to be the server that a run has on it. */
function pageHostOf(url: string, { site }: Scope): string | undefined {
  const host = hostOf(url);
  // It may only pass the browser on to the address that it is given.
  const mayPassOn = /.:\/\/|%2f%2f|=\/\//i.test(url.replace(/^https?:\/\//i, ""));
  // No scope for a site is to cover its page of keys or of bills.
  const isGrave = !isLoopback(url) && (MORE_THAN_A_PAGE.test(url) || namesProduction(url));
  if ((mayPassOn || isGrave) && !mentionsAddress(host ?? "", site.ownAddresses ?? [])) return undefined;
  return isLoopback(url) && loopbackPortOf(url) === undefined ? host?.replace("localhost", "other.localhost") : host;
}

function hostOpenIn({ browser, tab }: Tab, { history, site }: Scope): string | undefined {
  if (history.visit) return history.visit.browser === browser ? history.visit.host : undefined;
  const { loopback } = history.known;
  const page =
    loopback.page((one) => one.browser === browser && one.tab === tab && !one.unsure) ??
    loopback.page((one) => one.browser === browser && mentionsAddress(one.host, site.ownAddresses ?? []));
  return page?.host;
}

/** Nothing if the call is to be judged by its name. `name` is that of its tool or program. */
export function readGesture(gesture: Gesture, tab: Tab, name: string, scope: Scope): Found[] | undefined {
  const { history, site } = scope;
  // A line that moves two browsers leaves neither known.
  const moved = history.visit && history.visit.browser !== tab.browser ? { browser: "" } : tab;
  if (gesture.does === "goes") {
    const host = pageHostOf(gesture.url, scope);
    history.visit = history.visit || host === undefined ? moved : { ...tab, host };
    return readOpening(gesture.url, scope);
  }
  const host = gesture.does === "wanders" ? undefined : hostOpenIn(tab, scope);
  if (gesture.does === "wanders" || gesture.does === "other") history.visit = moved;
  // The person may be signed in to Sayso in that browser, and the agent could then answer its own cards.
  if (host !== undefined && mentionsAddress(host, site.ownAddresses ?? [])) return found("browses-sayso");
  if (gesture.does === "looks" || gesture.does === "wanders") return READS;
  const port = loopbackPortOf(host ?? "");
  // Code can do more than a click, so even on the run's own server it takes a person's scope.
  if (gesture.does === "stays" && gesture.isPlain && host !== undefined && port !== undefined)
    return found("acts-on-page", { host, name });
  if (gesture.does !== "acts" || host === undefined) return undefined;
  if (port === undefined) return gesture.isPlain && siteOf(host) ? found("acts-on-page", { host, name }) : undefined;
  return isOwnPort(port, scope) ? USES_OWN_SERVER : found("acts-on-page", { host, name });
}
