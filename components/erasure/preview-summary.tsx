import type { ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { StatusBadge } from "@/components/decision/status";
import { formatShortTime, plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import type { ErasurePreview } from "@/lib/contract/erasure";

interface GroupProps {
  heading: string;
  tally: ErasurePreview["chosen"];
  note?: string | false;
}

function Group({ heading, tally: { count, examples }, note }: GroupProps): ReactNode {
  if (count === 0) return null;
  return (
    <section aria-label={heading} className="space-y-1.5">
      <h3 className="font-medium">
        {heading}: {plural(count, "decision")}
      </h3>
      {note && <p className="text-xs text-muted">{note}</p>}
      <ul className="divide-y rounded-lg border text-sm">
        {examples.map(({ id, title, status, createdAt }) => (
          <li key={id} className="flex items-center gap-2 px-2.5 py-1.5">
            <span className="min-w-0 flex-1 truncate">
              <AgentText>{title}</AgentText>
            </span>
            <span className="shrink-0 text-xs text-faint tabular-nums max-md:hidden">{formatShortTime(createdAt)}</span>
            <StatusBadge decision={{ status }} />
          </li>
        ))}
        {count > examples.length && (
          <li className="px-2.5 py-1.5 text-xs text-faint">
            and {(count - examples.length).toLocaleString("en")} more
          </li>
        )}
      </ul>
    </section>
  );
}

export function PreviewSummary({ preview }: { preview: ErasurePreview }): ReactNode {
  const { chosen, copies, skipped, withdrawn, grants, hasMore } = preview;
  const waiting = withdrawn > 0 ? ` Sayso first withdraws the ${withdrawn} still waiting.` : "";
  return (
    <>
      {chosen.count === 0 && <Notice>There is nothing here that can be erased.</Notice>}
      <Group
        heading="To be erased"
        tally={chosen}
        note={hasMore && "These are the newest matches. You can go on to the older ones afterwards."}
      />
      <Group
        heading="Erased as well"
        tally={copies}
        note={`These hold a copy, such as a carried value, a shared answer, a note or an error.${waiting}`}
      />
      {chosen.count > 0 && (
        <p className="text-xs text-muted">A call’s prompt and context also go from the other calls that share them.</p>
      )}
      <Group heading="Skipped" tally={skipped} note="A decision can be erased only once it is settled." />
      {grants > 0 && <Notice>This also ends {plural(grants, "scope")} given on them.</Notice>}
    </>
  );
}
