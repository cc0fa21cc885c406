import { CircleCheck, LoaderCircle } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import type { Agent, CreatedKey } from "@/lib/contract/agents";
import { recipeIdFor, RECIPES } from "./recipes";

const GROUPS = [...new Set(RECIPES.map(({ group }) => group))];

interface SetupDialogProps {
  agent: Agent;
  /** Only just after it was made. */
  newKey?: CreatedKey;
  onClose: () => void;
}

export function SetupDialog({ agent, newKey, onClose }: SetupDialogProps): ReactNode {
  const [recipeId, setRecipeId] = useState(recipeIdFor(agent.name));
  const steps = RECIPES.find(({ id }) => id === recipeId)?.steps({
    url: location.origin,
    key: newKey?.key ?? "YOUR_KEY",
  });
  const isConnected = agent.keys.some(({ id, lastUsedAt }) => id === newKey?.id && lastUsedAt !== null);
  return (
    <Dialog
      onClose={onClose}
      isShownOnce={newKey !== undefined}
      title={`Set up ${agent.name}`}
      description={
        newKey ? "Copy the key now. It is shown only this once." : "Put one of this agent's keys in place of YOUR_KEY."
      }
      className="md:max-w-2xl"
    >
      {newKey && <CodeBlock code={newKey.key} label="key" />}
      <Field label="Client">
        <Select value={recipeId} onChange={(event) => setRecipeId(event.target.value)}>
          {GROUPS.map((group) => (
            <optgroup key={group} label={group}>
              {RECIPES.filter((recipe) => recipe.group === group).map(({ id, label }) => (
                <option key={id} value={id}>
                  {label}
                </option>
              ))}
            </optgroup>
          ))}
        </Select>
      </Field>
      {steps?.map(({ text, code }, index) => (
        <div key={code} className="space-y-1.5">
          <p className="text-sm text-muted">{text}</p>
          <CodeBlock code={code} label={`step ${index + 1}`} />
        </div>
      ))}
      {steps?.some(({ code }) => code.includes("sayso/sdk")) && (
        <p className="text-xs text-faint">
          For the SDK, install the file that <code>npm pack</code> makes in your clone of Sayso.
        </p>
      )}
      {newKey && (
        <Notice
          role="status"
          tone={isConnected ? "success" : "neutral"}
          icon={isConnected ? CircleCheck : LoaderCircle}
          className={isConnected ? "" : "[&_svg]:animate-spin"}
        >
          {isConnected ? "Connected. The key has been used." : "Waiting for the first call with this key."}
        </Notice>
      )}
      <DialogActions>
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </DialogActions>
    </Dialog>
  );
}
