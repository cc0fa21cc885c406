import { useId, type ChangeEvent, type ReactNode } from "react";
import { Input, Textarea } from "@/components/ui/input";
import type { Json } from "@/lib/contract/json";
import type { Control } from "@/lib/contract/question";
import { isDateFormat } from "@/lib/core/questions/dates";
import type { Entry } from "./entry";
import { fromLocalTime, toLocalTime, zoneWords } from "./local-time";
import { readFreeForm } from "./read-entry";

export interface ControlProps {
  control: Control;
  entry: Entry;
  onChange: (entry: Entry) => void;
  /** For the element that takes the input. */
  aria: { id?: string; "aria-label": string; "aria-invalid"?: boolean; "aria-describedby"?: string };
  /** Whether its parts say what is wrong with them. */
  showsFaults?: boolean;
  /** An empty list shows a blank row, which saves a click where the list is the question. */
  startsWithOne?: boolean;
  placeholder?: string;
}

const KEYBOARDS: Record<string, "email" | "url"> = { email: "email", uri: "url", url: "url" };

function kindWords(value: Json): string {
  if (typeof value === "string") return "text";
  if (typeof value === "number") return "a number";
  return typeof value === "object" && value !== null ? "JSON" : `the value ${value}`;
}

function DateField({ control, entry, onChange, aria }: ControlProps): ReactNode {
  const zoneId = useId();
  const { format } = control;
  const local = toLocalTime(entry.text, control);
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
      <Input
        {...aria}
        aria-describedby={
          [aria["aria-describedby"], format !== "date" && zoneId].filter(Boolean).join(" ") || undefined
        }
        type={format === "date-time" ? "datetime-local" : format}
        // Without a last day, the year takes six digits.
        max={format === "time" ? undefined : format === "date" ? "9999-12-31" : "9999-12-31T23:59"}
        className="w-auto! max-w-full"
        value={local}
        onChange={({ target }) => onChange({ chosen: [], text: fromLocalTime(target.value, control) })}
      />
      {format !== "date" && (
        <span id={zoneId} className="text-xs text-muted">
          Your time: {zoneWords(local)}
        </span>
      )}
    </div>
  );
}

/** The one field for a number, a date, text, lines of text or a value of any type. */
export function TypedField(props: ControlProps): ReactNode {
  const { control, entry, onChange, aria, placeholder } = props;
  const { type, format = "", min = -1, examples: [example] = [] } = control;
  const field = {
    ...aria,
    value: entry.text,
    autoComplete: "off",
    placeholder:
      placeholder ??
      (type === "json" ? "Text, a number or JSON" : typeof example === "string" ? `Such as ${example}` : undefined),
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      onChange({ chosen: [], text: target.value }),
  };
  if (type === "number") return <Input inputMode={min >= 0 ? "decimal" : "text"} className="max-w-40" {...field} />;
  if (type === "list") return <Textarea {...field} />;
  if (isDateFormat(format)) return <DateField {...props} />;
  const reading = type === "json" ? readFreeForm(entry.text) : undefined;
  return (
    <div className="space-y-1">
      <Textarea
        rows={1}
        data-enter-sends={reading ? undefined : ""}
        inputMode={Object.hasOwn(KEYBOARDS, format) ? KEYBOARDS[format] : undefined}
        autoCapitalize="none"
        className="field-sizing-content max-h-64 min-h-10 resize-none md:min-h-8 md:py-[5px]"
        {...field}
      />
      {reading && "value" in reading && <p className="text-xs text-faint">Read as {kindWords(reading.value)}</p>}
    </div>
  );
}
