import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { describeSeconds } from "@/components/ui/format";
import { Select } from "@/components/ui/input";

interface DurationFieldProps {
  label: string;
  name: string;
  hint?: string;
  /** The label for 0. */
  none: string;
  presets: number[];
  seconds: number;
}

/** Common lengths of time, and whichever one was set through the API. */
export function DurationField({ label, name, hint, none, presets, seconds }: DurationFieldProps): ReactNode {
  const options = [...new Set([0, ...presets, seconds])].sort((a, b) => a - b);
  return (
    <Field label={label} hint={hint}>
      <Select name={name} defaultValue={seconds}>
        {options.map((option) => (
          <option key={option} value={option}>
            {option === 0 ? none : describeSeconds(option)}
          </option>
        ))}
      </Select>
    </Field>
  );
}
