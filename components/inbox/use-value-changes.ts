import type { RefObject } from "react";
import { useMe } from "@/components/api/me";
import type { Decision, ShownGate } from "@/lib/contract/decision";
import { summarizeGate } from "@/lib/core/decision/summarize";
import { isNamedApprover } from "./eligibility";
import { useAnswerKeys, type Readiness } from "./use-answer-keys";
import type { CardCommands } from "./use-card-commands";

interface ValueChanges {
  decision: Decision;
  gate: ShownGate | undefined;
  readiness: Readiness;
  commands: CardCommands;
  body: RefObject<HTMLElement | null>;
}

/** How to change a gate's carried value, if this person may. `c` changes the only one, or steps through their buttons. */
export function useValueChanges(props: ValueChanges): CardCommands["change"] | undefined {
  const { decision, gate, readiness, commands, body } = props;
  const me = useMe();
  const mayChange = gate !== undefined && isNamedApprover(summarizeGate(gate, decision.escalatedTo), me);
  const [first, second] = mayChange ? decision.values.filter(({ source }) => source === "carried") : [];

  function focusNext(): void {
    const buttons = [...(body.current?.querySelectorAll<HTMLElement>("[data-changes-value]") ?? [])];
    buttons[(buttons.findIndex((button) => button === document.activeElement) + 1) % buttons.length]?.focus();
  }
  useAnswerKeys(readiness, {
    c: second ? focusNext : first && commands.byKey(`Change ${first.title}`, () => commands.change(first.id)),
  });
  return mayChange ? commands.change : undefined;
}
