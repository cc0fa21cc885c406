import { ArrowLeft } from "lucide-react";
import { useState, type ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { SettledValues } from "@/components/decision/settled-values";
import { RiskBadge } from "@/components/decision/status";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { LoadingState } from "@/components/ui/states";
import type { Mode } from "@/lib/contract/decision";
import type { JsonObject } from "@/lib/contract/json";
import type { Preview } from "@/lib/contract/preview";
import { usePreview } from "./queries";
import { TrialStage } from "./trial-stage";

interface Trial {
  draft: object;
  request: object;
}

const MODE_WORDS: Record<Mode, string> = {
  DIRECT_EXECUTE: "Nobody is asked",
  BOOLEAN_CONFIRM: "One yes or no",
  NUMERIC_CONFIRM: "One stage of questions",
  MULTI_STAGE_CONFIRM: "Asked in stages",
  BLOCK_AND_CLARIFY: "Held until a person clears it up",
};

function Ending({ preview: { stage, verdict, parameters } }: { preview: Preview }): ReactNode {
  if (verdict.kind === "DENY") return <Notice tone="danger">Denied by the policy: {verdict.message}</Notice>;
  return (
    <>
      {stage && (
        <Notice tone={verdict.kind === "STOP" ? "danger" : "warning"} className="whitespace-pre-wrap">
          <AgentText>{stage.text}</AgentText>
        </Notice>
      )}
      <div className="space-y-1.5">
        <h3 className="text-sm font-medium">{stage ? "After a yes, the agent gets" : "The agent gets"}</h3>
        <CodeBlock label="parameters" code={JSON.stringify(parameters, null, 2)} />
      </div>
    </>
  );
}

interface PreviewPaneProps {
  trial: Trial | undefined;
  /** Shown while there is no trial. */
  whyNone: string;
  project: string | undefined;
}

/** Plays a trial through its stages. Changing the trial starts it again. */
export function PreviewPane({ trial, whyNone, project }: PreviewPaneProps): ReactNode {
  const trialKey = JSON.stringify(trial);
  const [played, setPlayed] = useState({ trialKey, answers: [] as JsonObject[] });
  const answers = played.trialKey === trialKey ? played.answers : [];
  const { data: preview, error, isPlaceholderData } = usePreview(trial && { ...trial, answers }, project);

  function body(): ReactNode {
    if (!trial) return <p className="text-muted">{whyNone}</p>;
    if (error) return <ErrorNotice error={error} />;
    if (!preview) return <LoadingState rows={3} className="p-0" />;
    const { mode, verdict, stage, values } = preview;
    return (
      <>
        <header className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <h2 className="mr-auto text-base font-semibold">{MODE_WORDS[mode]}</h2>
          <RiskBadge level={verdict.risk.level} />
          <Badge className="font-mono">{mode}</Badge>
        </header>
        <SettledValues values={values} />
        {stage?.kind === "questions" ? (
          <TrialStage
            key={JSON.stringify(stage)}
            stage={stage}
            onAnswer={(given) => isPlaceholderData || setPlayed({ trialKey, answers: [...answers, given] })}
          />
        ) : (
          <Ending preview={preview} />
        )}
      </>
    );
  }
  return (
    <section
      aria-label="Preview"
      aria-busy={isPlaceholderData}
      className="min-w-0 space-y-4 rounded-xl border bg-raised p-4 md:p-5"
    >
      {body()}
      <footer className="flex min-h-7 items-center justify-between gap-3 border-t pt-3 text-xs text-faint">
        Nothing here is recorded or sent to anyone.
        {answers.length > 0 && (
          <Button variant="ghost" size="sm" onClick={() => setPlayed({ trialKey, answers: answers.slice(0, -1) })}>
            <ArrowLeft /> Back
          </Button>
        )}
      </footer>
    </section>
  );
}
