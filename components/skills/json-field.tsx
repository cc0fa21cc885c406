import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";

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
