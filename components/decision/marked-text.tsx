import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { plural } from "@/components/ui/format";
import { AgentText } from "./agent-text";
import { markExcerpts, type Segment } from "./highlight";

/** In characters. A request may hold megabytes, which would freeze the page if drawn unasked. */
export const DRAWN_AT_ONCE = 20_000;
export const CODE = "font-mono text-[12.5px] leading-5 wrap-anywhere whitespace-pre-wrap [tab-size:2]";

export function Segments({ segments }: { segments: Segment[] }): ReactNode {
  return segments.map((segment, index) =>
    segment.isMarked ? (
      <mark key={index} className="rounded-sm bg-(--mark) box-decoration-clone py-0.5 text-(--mark-ink)">
        <AgentText>{segment.text}</AgentText>
      </mark>
    ) : (
      <AgentText key={index}>{segment.text}</AgentText>
    ),
  );
}

export function MarkedText({ text, excerpts }: { text: string; excerpts: string[] }): ReactNode {
  const [length, setLength] = useState(DRAWN_AT_ONCE);
  return (
    <>
      <Segments segments={markExcerpts(text.slice(0, length), excerpts)} />
      {text.length > length && (
        <Button size="sm" className="my-2 flex font-sans" onClick={() => setLength(length * 5)}>
          Show more ({plural(text.length - length, "character")} left)
        </Button>
      )}
    </>
  );
}
