import { useState, type ReactNode, type SubmitEvent } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions, DialogFooter } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Tabs } from "@/components/ui/tabs";
import type { Rule } from "@/lib/contract/policy";
import { THEN_LOOKS } from "./labels";
import {
  BudgetFields,
  ExampleFields,
  MatchFields,
  type RuleEditor,
  SignerFields,
  textInput,
  WaiverFields,
} from "./rule-fields";
import { formOf, ruleOf, type RuleForm } from "./rule-form";

const THEN_TABS = (["allow", "ask", "stop", "deny"] as const).map((value) => ({
  value,
  label: THEN_LOOKS[value].label,
}));

interface RuleDialogProps {
  /** Absent for a new rule. */
  rule?: Rule;
  isOrganisation?: boolean;
  takenIds: string[];
  onDone: (rule: Rule) => void;
  onClose: () => void;
}

export function RuleDialog({ rule, isOrganisation, takenIds, onDone, onClose }: RuleDialogProps): ReactNode {
  const [opened] = useState(() => formOf(rule ?? { id: "", then: "ask", match: {} }));
  const [form, setForm] = useState(opened);
  const [refusedCloses, setRefusedCloses] = useState(0);
  const [wasSubmitted, setSubmitted] = useState(false);
  const result = ruleOf(form, takenIds);
  const errors = wasSubmitted ? result.errors : new Map<string, string>();
  const change = (changes: Partial<RuleForm>): void => setForm({ ...form, ...changes });
  const editor: RuleEditor = { form, opened, errors, change };

  /** Escape has closed the browser's element by now, so a new key opens another. */
  function closeUnlessEdited(): void {
    if (JSON.stringify(form) === JSON.stringify(opened)) onClose();
    else setRefusedCloses(refusedCloses + 1);
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    setSubmitted(true);
    if (result.rule) onDone(result.rule);
  }

  return (
    <Dialog
      key={refusedCloses}
      onClose={closeUnlessEdited}
      title={rule ? "Edit rule" : "New rule"}
      className="scroll-pb-24 md:mt-[6vh] md:max-h-[88vh] md:max-w-2xl"
    >
      <form onSubmit={submit} className="space-y-5">
        <div className="grid gap-3 md:grid-cols-2">
          <Field label="Name" error={errors.get("id")}>
            {textInput(editor, "id", { required: true, placeholder: "small-refunds" })}
          </Field>
          <div className="space-y-1.5">
            <p className="text-sm font-medium">What happens</p>
            <Tabs
              label="What happens"
              className="flex"
              tabs={THEN_TABS}
              value={form.then}
              onChange={(then) => change({ then })}
            />
            <p className="text-xs text-faint">{THEN_LOOKS[form.then].hint}</p>
          </div>
        </div>
        <MatchFields editor={editor} isOrganisation={isOrganisation} />
        {form.then === "allow" && <WaiverFields editor={editor} />}
        <SignerFields editor={editor} />
        {form.then !== "allow" && (
          <Field
            label={form.then === "deny" ? "Message for the agent" : "Message on the card"}
            error={errors.get("message")}
          >
            {textInput(editor, "message", { autoCapitalize: "sentences" })}
          </Field>
        )}
        {form.then === "allow" && <BudgetFields editor={editor} />}
        <ExampleFields editor={editor} />
        <DialogFooter>
          {refusedCloses > 0 && (
            <Notice tone="warning" role="alert">
              Your changes are not in the draft yet. Cancel discards them.
            </Notice>
          )}
          <DialogActions>
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" variant="primary">
              {rule ? "Done" : "Add to draft"}
            </Button>
          </DialogActions>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
