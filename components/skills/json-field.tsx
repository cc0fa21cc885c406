import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { isJsonObject, type JsonObject } from "@/lib/contract/json";

export type Parsed = { value: JsonObject; error?: undefined } | { value?: undefined; error: string };

/** Nothing at all counts as an empty object. */
export function parseObject(text: string): Parsed {
  try {
    const value: unknown = JSON.parse(text.trim() || "{}");
    return isJsonObject(value) ? { value } : { error: "This must be a JSON object, in curly braces." };
  } catch (error) {
    return { error: `This is not JSON. ${(error as Error).message}` };
  }
}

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
