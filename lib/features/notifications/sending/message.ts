import type { Member } from "@/lib/contract/team";
import type { DecisionState } from "@/lib/core/decision/state";
import type { Directory } from "@/lib/core/directory";
import { audienceOf } from "./audience";
import { oneLine } from "./text";

/** What a person reads. Its text comes from agents, so each channel must keep it from being read as markup. */
export interface Message {
  subject: string;
  items: { title: string; lines: string[]; url: string }[];
  /** How many more are waiting than are listed. */
  more: number;
  /** The card, or for a digest the inbox. */
  url: string;
  isUrgent: boolean;
}

export interface Notice {
  type: string;
  state: DecisionState;
}

const MAX_LISTED = 8;
const RISK = { high: "High risk", medium: "Medium risk", low: "Low risk" };
const GRAVEST_FIRST = Object.keys(RISK);
const LIST = new Intl.ListFormat("en-GB");
const EITHER = new Intl.ListFormat("en-GB", { type: "disjunction" });

function riskOf({ state }: Notice): keyof typeof RISK {
  return state.assessment.verdict.risk.level;
}

function timeLeft(expiresAt: string, now: string): string {
  const minutes = Math.max(1, Math.round((Date.parse(expiresAt) - Date.parse(now)) / 60_000));
  const words = new Intl.RelativeTimeFormat("en");
  if (minutes < 90) return words.format(minutes, "minute");
  return minutes < 48 * 60
    ? words.format(Math.round(minutes / 60), "hour")
    : words.format(Math.round(minutes / 1440), "day");
}

function askerOf({ agent, owner }: DecisionState): string {
  return owner ? oneLine(`${owner.name}'s ${agent.name}`) : agent.name;
}

function subjectOf({ type, state }: Notice): string {
  const { stage } = state.assessment;
  if (type === "decision.escalated") return `Escalated: ${askerOf(state)} asks`;
  if (type === "decision.reminded") return `Reminder: ${askerOf(state)} asks`;
  const isSigned = stage?.kind === "gate" && stage.approvals.given > 0;
  return isSigned ? `Needs another approval: ${askerOf(state)} asks` : `${askerOf(state)} asks`;
}

/** Who has signed and who is awaited, where it is not simply anyone. */
function peopleLine(state: DecisionState, team: Member[]): string {
  const { stage } = state.assessment;
  const { by = [], needed = 1, approvers = undefined } = stage?.kind === "gate" ? stage.approvals : {};
  const awaited = approvers ? audienceOf(state, team).map(({ name }) => name) : [];
  const backups = team.filter(({ email }) => state.escalatedTo.includes(email)).map(({ name }) => name);
  return [
    needed > 1 && `Needs ${needed} people.`,
    by.length > 0 && `${LIST.format(by.map(({ name }) => name))} said yes.`,
    awaited.length > 0 && `Waiting for ${(needed - by.length >= awaited.length ? LIST : EITHER).format(awaited)}.`,
    backups.length > 0 && `Escalated to ${LIST.format(backups)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

interface Setting {
  publicUrl: string;
  team: Member[];
  directory: Directory;
  now: string;
}

function itemOf(
  notice: Notice,
  { publicUrl, team, directory, now }: Setting,
  isBrief: boolean,
): Message["items"][number] {
  const { state } = notice;
  const named = directory.asNamedNow(state);
  const facts = [
    RISK[riskOf(notice)],
    `${askerOf(named)} in ${named.project}`,
    state.expiresAt && `expires ${timeLeft(state.expiresAt, now)}`,
  ];
  const lines = [
    !isBrief && state.assessment.verdict.message,
    facts.filter(Boolean).join(" · "),
    peopleLine(state, team),
  ];
  return {
    title: oneLine(state.title),
    lines: lines.flatMap((line) => (line ? oneLine(line, 300) : [])),
    url: `${publicUrl}/d/${state.id}`,
  };
}

/** All that a message can say of a notice. A digest sums up hundreds, whose states would not fit in memory together. */
export interface WordedNotice {
  subject: string;
  risk: keyof typeof RISK;
  isUrgent: boolean;
  full: Message["items"][number];
  brief: Message["items"][number];
}

export function wordNotice(notice: Notice, setting: Setting): WordedNotice {
  const risk = riskOf(notice);
  return {
    subject: `${subjectOf({ ...notice, state: setting.directory.asNamedNow(notice.state) })}: ${oneLine(notice.state.title, 100)}`,
    risk,
    isUrgent: risk === "high" || notice.type === "decision.escalated",
    full: itemOf(notice, setting, false),
    brief: itemOf(notice, setting, true),
  };
}

/** One notice in full, or several as a digest with the gravest first. */
export function composeMessage(notices: WordedNotice[], publicUrl: string): Message {
  const isUrgent = notices.some((notice) => notice.isUrgent);
  const [only] = notices;
  if (only && notices.length === 1)
    return { subject: only.subject, url: only.full.url, items: [only.full], more: 0, isUrgent };
  const sorted = notices.toSorted((a, b) => GRAVEST_FIRST.indexOf(a.risk) - GRAVEST_FIRST.indexOf(b.risk));
  const items = sorted.slice(0, MAX_LISTED).map(({ brief }) => brief);
  const subject = `${notices.length} decisions are waiting`;
  return { subject, url: `${publicUrl}/`, items, more: notices.length - items.length, isUrgent };
}

export function testMessage(publicUrl: string, senderName: string): Message {
  const url = `${publicUrl}/`;
  const lines = [oneLine(`${senderName} sent this from the settings. Nothing needs an answer.`)];
  return {
    subject: "A test from Sayso",
    items: [{ title: "Notices arrive here", lines, url }],
    more: 0,
    url,
    isUrgent: false,
  };
}
