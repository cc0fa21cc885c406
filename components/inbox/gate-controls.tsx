import { useRef, useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { AgentText } from "@/components/decision/agent-text";
import { GatePrompt } from "@/components/decision/gate-prompt";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Input } from "@/components/ui/input";
import { KeyHint } from "@/components/ui/kbd";
import { useHotkeys } from "@/components/ui/use-hotkeys";
import type { GateStage } from "@/lib/contract/decision";
import { whyCannotApprove } from "./eligibility";
import { onSendKey } from "./enter-sends";
import type { AnswerBody } from "./use-card-commands";

const CHOICE = "flex-1 md:min-w-24 md:flex-none";

interface ChoiceProps {
  isReady: boolean;
  canApprove: boolean;
  onYes: () => void;
  onNo: () => void;
}

function YesOrNo({ isReady, canApprove, onYes, onNo }: ChoiceProps): ReactNode {
  useHotkeys({ 1: isReady && canApprove && onYes, 2: isReady && onNo });
  return (
    <>
      <Button
        variant="primary"
        size="lg"
        className={CHOICE}
        disabled={!canApprove}
        aria-keyshortcuts="1"
        onClick={onYes}
      >
        <KeyHint>1</KeyHint> Yes
      </Button>
      <Button size="lg" className={CHOICE} aria-keyshortcuts="2" onClick={onNo}>
        <KeyHint>2</KeyHint> No
      </Button>
    </>
  );
}

function TypedYes({ isReady, canApprove, onYes, onNo }: ChoiceProps): ReactNode {
  const [word, setWord] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const typed = word.trim().toLowerCase();
  const focus = (): void => field.current?.focus();
  function startWord({ key }: KeyboardEvent): void {
    setWord(key);
    focus();
  }
  const takesKeys = isReady && canApprove;
  useHotkeys({
    y: takesKeys && startWord,

    Enter: takesKeys && focus,
    1: takesKeys && focus,
  });
  return (
    <>
      <Input
        ref={field}
        aria-label="Type yes to approve"
        placeholder="Type yes"
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        disabled={!canApprove}
        value={word}
        onChange={(event) => setWord(event.target.value)}
        onKeyDown={onSendKey(() => (typed === "yes" ? onYes() : typed === "no" && onNo()))}
        className="h-12 flex-1 border-danger/50 focus-visible:outline-danger-solid md:h-9 md:w-28 md:flex-none"
      />
      <Button variant="danger" size="lg" disabled={typed !== "yes"} onClick={onYes}>
        Approve
      </Button>
      <Button size="lg" className="min-w-16" onClick={onNo}>
        No
      </Button>
    </>
  );
}

interface GateControlsProps {
  stage: GateStage;
  escalatedTo: string[];
  isReady: boolean;
  onAnswer: (body: AnswerBody) => void;
}

export function GateControls({ stage, escalatedTo, isReady, onAnswer }: GateControlsProps): ReactNode {
  const [remember, setRemember] = useState(false);
  const obstacle = whyCannotApprove(stage, escalatedTo, useMe());
  const Choice = stage.requireExplicitYes ? TypedYes : YesOrNo;
  return (
    <>
      {stage.rememberable.length > 0 && (
        <Checkbox
          checked={remember}
          onChange={(event) => setRemember(event.target.checked)}
          className="flex min-h-7 text-sm text-muted"
        >
          <span className="min-w-0 wrap-anywhere">
            Don&apos;t ask again about{" "}
            <code className="text-xs text-ink">
              <AgentText>{stage.rememberable.join(", ")}</AgentText>
            </code>
          </span>
        </Checkbox>
      )}
      <div className="flex gap-x-4 gap-y-2.5 max-md:flex-col md:items-center">
        <GatePrompt stage={stage} />
        <div className="flex gap-2">
          <Choice
            isReady={isReady}
            canApprove={!obstacle}
            onYes={() => onAnswer({ reply: stage.requireExplicitYes ? "yes" : "1", remember: remember || undefined })}
            onNo={() => onAnswer({ reply: stage.requireExplicitYes ? "no" : "2" })}
          />
        </div>
      </div>
      {obstacle && <p className="text-xs text-muted">{obstacle}</p>}
    </>
  );
}
