import type { Branch, Control, Member } from "@/lib/contract/question";
import { fixedValueOf } from "@/lib/core/questions/reading";
import { describeValue, withoutGaps } from "@/lib/core/questions/values";
import { humanise } from "./entry-of";

const MAX_NAMES = 3;
const TYPE_TITLES = { boolean: "Yes or no", tuple: "List", map: "Keys and values", union: "Other", json: "Any value" };

function inBrief(names: string[]): string {
  return names.slice(0, MAX_NAMES).join(", ") + (names.length > MAX_NAMES ? "…" : "");
}

function titleByContent({ type, format, integer, options = [], members = [], multiple }: Control): string {
  switch (type) {
    case "text":
      return format ? humanise(format) : "Text";
    case "number":
      return integer ? "Whole number" : "Number";
    case "list":
      return "List";
    case "choice":
    case "pick":
      return (multiple ? "Any of " : "") + inBrief(options.map(({ label }) => label));
    case "object": {
      const required = members.filter(({ optional }) => !optional);
      return inBrief((required.length > 0 ? required : members).map(({ title }) => title));
    }
    default:
      return TYPE_TITLES[type];
  }
}

function tagOf(member: Member): string | undefined {
  const value = fixedValueOf(member);
  return value === undefined || typeof value === "string" ? value : `${member.title}: ${describeValue(value)}`;
}

/** Names each kind by its tag, or else its own title, or else what it holds. No two get the same name. */
export function withTitles(kinds: (Control & Partial<Branch>)[]): Branch[] {
  const tags = kinds.map(({ members = [] }) => members.flatMap((member) => tagOf(member) ?? []));
  const isOwn = (tag: string): boolean => tags.filter((others) => others.includes(tag)).length === 1;
  const titles = kinds.map((kind, at) => tags[at]?.find(isOwn) ?? (kind.title || titleByContent(kind)));
  return kinds.map((kind, at) => {
    const title = titles[at] ?? "";
    const earlier = titles.slice(0, at).filter((other) => other === title).length;
    // Choosing a kind must say which, even where the schema lets its tag be left out.
    const members = kind.members?.map((member) =>
      tagOf(member) === title ? withoutGaps({ ...member, optional: undefined }) : member,
    );
    return { ...kind, ...(members && { members }), title: earlier > 0 ? `${title} (${earlier + 1})` : title };
  });
}
