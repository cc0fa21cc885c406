import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useSettingsChange } from "@/components/settings/queries";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { describeDays, plural } from "@/components/ui/format";
import { Select } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { previewRetention, setRetention } from "@/lib/contract/endpoints/erasure";
import type { ProjectRetention } from "@/lib/contract/erasure";

const PRESETS = [1, 7, 14, 30, 90, 180, 365, 730, 2555];

interface DaysFieldProps {
  label: string;
  hint: string;
  saved: number | null;
  onChange: (days: number | null) => void;
}

function DaysField({ label, hint, saved, onChange }: DaysFieldProps): ReactNode {
  const choices = [...new Set([...PRESETS, ...(saved === null ? [] : [saved])])].sort((a, b) => b - a);
  return (
    <Field label={label} hint={hint}>
      <Select defaultValue={saved ?? ""} onChange={({ target }) => onChange(Number(target.value) || null)}>
        {[null, ...choices].map((days) => (
          <option key={days} value={days ?? ""}>
            Keep {describeDays(days)}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function RetentionDialog({ saved, onClose }: { saved: ProjectRetention; onClose: () => void }): ReactNode {
  const [routineDays, setRoutineDays] = useState(saved.routineDays);
  const [answeredDays, setAnsweredDays] = useState(saved.answeredDays);
  const params = { name: saved.project };
  const body = { routineDays: routineDays ?? undefined, answeredDays: answeredDays ?? undefined };
  const preview = useQuery({
    queryKey: ["retention-preview", params, body],
    queryFn: ({ signal }) => api(previewRetention, { params, body, signal }),
    gcTime: 0,
  });
  const save = useSettingsChange((_form: FormData) => api(setRetention, { params, body }), onClose);
  const due = preview.data && preview.data.routine + preview.data.answered;
  return (
    <FormDialog
      title={`Retention in ${saved.project}`}
      description="Both times count from when a decision was settled."
      submitLabel={due ? `Save and erase ${due.toLocaleString("en")}` : "Save"}
      isDangerous={Boolean(due)}
      // Nobody saves before they have been told what it erases.
      change={{ ...save, isPending: save.isPending || preview.isPending, error: save.error ?? preview.error }}
      onClose={onClose}
    >
      <DaysField
        label="Routine work"
        hint="What a rule settled, with no person."
        saved={saved.routineDays}
        onChange={setRoutineDays}
      />
      <DaysField
        label="What people were asked"
        hint="Answered, expired or withdrawn."
        saved={saved.answeredDays}
        onChange={setAnsweredDays}
      />
      <Notice role="status" tone={due ? "warning" : "neutral"}>
        {due === undefined && (preview.isError ? "It is not known how many this would erase." : "Counting…")}
        {due === 0 && "This erases nothing now."}
        {Boolean(due) && `This erases ${plural(due ?? 0, "decision")} now, which cannot be undone.`}
      </Notice>
    </FormDialog>
  );
}
