import type { ReactNode } from "react";
import type { Json } from "@/lib/contract/json";
import { describeValue } from "@/lib/core/questions/values";
import { AgentText } from "./agent-text";

/** Past these, an outline is too slow to draw or too narrow to read. */
const MAX_LENGTH = 20_000;
const MAX_DEPTH = 5;
/** Text that would pass for another kind of value. */
const NEEDS_QUOTES = /^(?:[+-]?[\d.]+|Yes|No|None|null|true|false|[[{"].*)$|^\s|[^\S\n]$/s;

function Plain({ children }: { children: string }): ReactNode {
  return (
    <span className="block min-w-0 font-medium whitespace-pre-wrap">
      <AgentText>{children}</AgentText>
    </span>
  );
}

function Outline({ value, depth }: { value: Json; depth: number }): ReactNode {
  if (typeof value === "string" && NEEDS_QUOTES.test(value)) return <Plain>{`"${value}"`}</Plain>;
  if (typeof value !== "object" || value === null || depth === MAX_DEPTH) return <Plain>{describeValue(value)}</Plain>;
  const parts = Object.entries(value);
  if (parts.length === 0) return <span className="text-muted">None</span>;
  const isList = Array.isArray(value);
  const List = isList ? "ol" : "ul";
  return (
    <List className={isList ? "min-w-0 space-y-1.5" : "min-w-0 space-y-0.5"}>
      {parts.map(([name, part], at) => {
        const isNested = !isList && typeof part === "object" && part !== null && Object.keys(part).length > 0;
        return (
          <li key={name} className={isNested ? undefined : isList ? "flex gap-x-2" : "flex flex-wrap gap-x-2"}>
            <span className={isList ? "shrink-0 text-faint tabular-nums" : "text-muted"}>
              <AgentText>{isList ? `${at + 1}.` : name}</AgentText>
            </span>
            <div className={isNested ? "border-l pl-2" : "min-w-0"}>
              <Outline value={part} depth={depth + 1} />
            </div>
          </li>
        );
      })}
    </List>
  );
}

/** A value by its label, or as an outline where that label is only its JSON. Nothing is left out. */
export function ValueView({ value, label = describeValue(value) }: { value: Json; label?: string }): ReactNode {
  if (typeof value !== "object" || value === null || label !== JSON.stringify(value)) return <Plain>{label}</Plain>;
  if (label.length > MAX_LENGTH) return <Plain>{JSON.stringify(value, null, 1)}</Plain>;
  return (
    <div className="min-w-0 basis-full">
      <Outline value={value} depth={0} />
    </div>
  );
}
