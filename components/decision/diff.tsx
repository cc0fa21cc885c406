import { UnfoldVertical } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { plural } from "@/components/ui/format";
import type { DiffBlock } from "./action-parts";
import { countLines, foldDiff, markLines, type Stretch } from "./diff-lines";
import { CODE, DRAWN_AT_ONCE, Segments } from "./marked-text";

// The signs are drawn by the style sheet, so that a copy of the lines is the code alone.
const LOOKS = {
  added: { tag: "ins", word: "added", className: "bg-success-soft *:before:content-['+']" },
  removed: { tag: "del", word: "removed", className: "bg-danger-soft *:before:content-['−']" },
  same: { tag: "span", word: "unchanged", className: "text-muted" },
} as const;
const LINE = "relative block pr-3 pl-7 before:absolute before:left-2.5 before:text-muted";

function Lines({ stretch: { change, text, isFolded }, excerpts }: { stretch: Stretch; excerpts: string[] }): ReactNode {
  const [length, setLength] = useState(isFolded ? 0 : DRAWN_AT_ONCE);
  const { tag: Tag, word, className } = LOOKS[change];
  const left = plural(countLines(text.slice(length)), `${length > 0 ? "more " : ""}${word} line`);
  return (
    <>
      <Tag className={cn("block no-underline", className)}>
        {markLines(text.slice(0, length), excerpts).map((segments, at) => (
          <span key={at} className={LINE}>
            <Segments segments={segments} />
          </span>
        ))}
      </Tag>
      {text.length > length && (
        <button
          type="button"
          onClick={() => setLength(length * 5 || DRAWN_AT_ONCE)}
          className={cn(
            "my-0.5 flex h-8 w-full items-center gap-2 px-2 font-sans text-xs -outline-offset-2 md:h-6",
            change === "same" ? "bg-hover text-muted hover:text-ink" : "bg-warning-soft font-medium text-warning",
          )}
        >
          <UnfoldVertical className="size-3" /> Show {left}
        </button>
      )}
    </>
  );
}

export function Diff({ blocks, excerpts }: { blocks: DiffBlock[]; excerpts: string[] }): ReactNode {
  const stretches = useMemo(() => foldDiff(blocks, excerpts), [blocks, excerpts]);
  return (
    <div role="group" aria-label="Changes" className={cn(CODE, "py-1.5")}>
      {stretches.map((stretch, at) => (
        // What was folded must not stay so if an edit puts a change in its place.
        <Lines key={`${at} ${stretch.isFolded}`} stretch={stretch} excerpts={excerpts} />
      ))}
    </div>
  );
}

export function ChangeCounts({ blocks }: { blocks: DiffBlock[] }): ReactNode {
  const count = (wanted: DiffBlock["change"]): number =>
    blocks.reduce((sum, { change, text }) => sum + (change === wanted ? countLines(text) : 0), 0);
  const [added, removed] = [count("added"), count("removed")];
  const words = `${plural(added, "line")} added, ${removed.toLocaleString("en")} removed`;
  return (
    <span role="img" aria-label={words} title={words} className="flex shrink-0 gap-1.5 pr-2 font-medium tabular-nums">
      {added > 0 && <span className="text-success">+{added.toLocaleString("en")}</span>}
      {removed > 0 && <span className="text-danger">−{removed.toLocaleString("en")}</span>}
    </span>
  );
}
