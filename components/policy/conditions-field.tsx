import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Input, Select } from "@/components/ui/input";
import { OPERATORS } from "@/lib/contract/policy";
import { OPERATOR_LABELS } from "./labels";
import type { ConditionForm } from "./rule-form";

interface ConditionsFieldProps {
  conditions: ConditionForm[];
  errors: Map<string, string>;
  onChange: (conditions: ConditionForm[]) => void;
}

export function ConditionsField({ conditions, errors, onChange }: ConditionsFieldProps): ReactNode {
  return (
    <div className="space-y-2">
      {conditions.map((condition, index) => {
        const change = (changes: Partial<ConditionForm>): void =>
          onChange(conditions.with(index, { ...condition, ...changes }));
        const error = errors.get(`where.${index}`);
        return (
          <div key={index} role="group" aria-label={`Condition ${index + 1}`} className="space-y-1">
            <div className="grid grid-cols-[8rem_1fr_auto] items-center gap-2 md:grid-cols-[1fr_8rem_1fr_auto]">
              <Input
                required
                aria-label="Argument"
                autoCapitalize="none"
                placeholder="input.cents"
                className="font-mono max-md:col-span-3"
                value={condition.path}
                onChange={(event) => change({ path: event.target.value })}
              />
              <Select
                aria-label="Comparison"
                value={condition.op}
                onChange={(event) => change({ op: event.target.value as ConditionForm["op"] })}
              >
                {OPERATORS.map((op) => (
                  <option key={op} value={op}>
                    {OPERATOR_LABELS[op]}
                  </option>
                ))}
              </Select>
              <Input
                required
                aria-label="Value"
                autoCapitalize="none"
                placeholder={condition.op === "in" ? "usd, eur" : "5000"}
                className="font-mono"
                value={condition.value}
                onChange={(event) => change({ value: event.target.value })}
              />
              <Button
                variant="ghost"
                size="icon"
                aria-label="Remove condition"
                onClick={() => onChange(conditions.toSpliced(index, 1))}
              >
                <X />
              </Button>
            </div>
            {error && (
              <p role="alert" className="text-xs text-danger">
                {error}
              </p>
            )}
          </div>
        );
      })}
      <Button size="sm" onClick={() => onChange([...conditions, { path: "", op: "==", value: "" }])}>
        <Plus /> Add a condition
      </Button>
    </div>
  );
}
