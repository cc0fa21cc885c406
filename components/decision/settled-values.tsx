import { History } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { KeyHint } from "@/components/ui/kbd";
import { Link } from "@/components/ui/link";
import { holdsMask } from "@/lib/contract/mask";
import type { SettledValue } from "@/lib/contract/question";
import { AgentText } from "./agent-text";
import { ValueView } from "./value-view";

const SOURCES = new Map([
  ["person", "Chosen by a person"],
  ["agent", "From the agent"],
  ["derived", "The only option left"],
  ["template", "From a template"],
]);

export function valuesInBrief(values: Pick<SettledValue, "title" | "label">[]): string {
  return values.map(({ title, label }) => `${title}: ${label.slice(0, 80).toWellFormed()}`).join(" · ");
}

interface ValueListProps {
  values: SettledValue[];
  /** Puts a button beside each carried value. */
  onChange?: (id: string) => void;
}

function Source({ value: { source, note, confirmedIn, label } }: { value: SettledValue }): ReactNode {
  const words = <AgentText>{note ?? SOURCES.get(source) ?? `From ${source}`}</AgentText>;
  return (
    <span className={cn("text-xs", source === "carried" ? "basis-full text-muted" : "text-faint")}>
      {source === "carried" && <History className="mr-1 inline size-3 align-[-1px]" />}
      {confirmedIn ? (
        <Link href={`/d/${confirmedIn}`} className="underline underline-offset-2 hover:text-ink">
          {words}
        </Link>
      ) : (
        words
      )}
      {holdsMask(label) && " · Sayso keeps no copy of the secret"}
    </span>
  );
}

function ValueList({ values, onChange }: ValueListProps): ReactNode {
  if (values.length === 0) return null;
  return (
    <dl aria-label="Settled values" className="divide-y rounded-lg border text-sm">
      {values.map((value) => (
        <div key={value.id} className="grid grid-cols-[minmax(0,1fr)_minmax(0,2fr)] gap-3 px-3 py-2 wrap-anywhere">
          <dt className="text-muted">
            <AgentText>{value.title}</AgentText>
          </dt>
          <dd className="flex items-center gap-2">
            <div className="flex min-w-0 flex-1 flex-wrap items-baseline justify-between gap-x-3">
              <ValueView value={value.value} label={value.label} />
              <Source value={value} />
            </div>
            {onChange && value.source === "carried" && (
              <Button
                size="sm"
                data-changes-value
                aria-label={`Change ${value.title}`}
                aria-keyshortcuts="c"
                onClick={() => onChange(value.id)}
              >
                Change <KeyHint>C</KeyHint>
              </Button>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Beside open questions, the values that were never in doubt fold into one line, which still names them. */
export function SettledValues({
  values,
  foldsCertain,
  onChange,
}: ValueListProps & { foldsCertain?: boolean }): ReactNode {
  const folded = foldsCertain ? values.filter(({ silent }) => silent) : [];
  return (
    <>
      <ValueList values={values.filter((value) => !folded.includes(value))} onChange={onChange} />
      {folded.length > 0 && (
        <details className="space-y-2">
          <summary className="truncate text-sm text-muted">
            <AgentText>{valuesInBrief(folded)}</AgentText>
          </summary>
          <ValueList values={folded} />
        </details>
      )}
    </>
  );
}
