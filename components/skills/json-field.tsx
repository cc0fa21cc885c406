import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import type { JsonObject } from "@/lib/contract/json";

/** Indented, with short lists kept on one line so that a schema fits the screen. */
export function formatObject(value: JsonObject = {}): string {
  if (Object.keys(value).length === 0) return "";
  // A line break cannot occur inside a JSON string, so only the layout is touched.
  return JSON.stringify(value, null, 2).replace(/\[\n(?: *[^\s[{][^\n]*\n)+? *\]/g, (list) => {
    const line = list.replace(/,\n */g, ", ").replace(/\n */g, "");
    return line.length <= 60 ? line : list;
  });
}

interface JsonFieldProps {
  label: string;
  hint: string;
  text: string;
  error?: string;
  rows: number;
  onChange: (text: string) => void;
}

export function JsonField({ label, hint, text, error, rows, onChange }: JsonFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint} error={error}>
      <Textarea
        rows={rows}
        value={text}
        placeholder="{}"
        wrap="off"
        spellCheck={false}
        autoCapitalize="off"
        className="bg-sunken font-mono md:text-xs md:leading-5"
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  );
}
