import type { ReactNode } from "react";
import { Select } from "./input";
import { useUrlState } from "./use-url-state";

export type Choice = [value: string, label: string];

export function labelled(looks: Record<string, { label: string }>): Choice[] {
  return Object.entries(looks).map(([value, { label }]) => [value, label]);
}

export function named(names: string[]): Choice[] {
  return [...new Set(names)].sort().map((name) => [name, name]);
}

export interface UrlSelectProps<Name extends string> {
  /** The parameter of the query string that holds its value. */
  name: Name;
  label: string;
  choices: Choice[];
}

/** A filter. A value that a link brought stays on offer, though it is not among the choices. */
export function UrlSelect({
  name,
  label,
  choices,
  className,
}: UrlSelectProps<string> & { className?: string }): ReactNode {
  const [{ [name]: value }, update] = useUrlState([name]);
  return (
    <Select
      aria-label={label}
      value={value}
      className={className}
      onChange={({ target }) => update({ [name]: target.value })}
    >
      <option value="">{label}</option>
      {choices.map(([choice, words]) => (
        <option key={choice} value={choice}>
          {words}
        </option>
      ))}
      {value && !choices.some(([choice]) => choice === value) && <option>{value}</option>}
    </Select>
  );
}
