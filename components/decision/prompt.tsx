import { useState, type ReactNode } from "react";
import { shorten } from "@/lib/core/shorten";
import { AgentText } from "./agent-text";

const FOLDED = { characters: 240, lines: 3 };

/** How a prompt begins, in quotation marks and on one line. */
export function PromptLine({ task }: { task: string }): ReactNode {
  return (
    <q>
      <bdi>
        <AgentText>{task.replace(/[ \t\r\n]+/g, " ")}</AgentText>
      </bdi>
    </q>
  );
}

function beginningOf(text: string): string {
  const lines = text.split("\n");
  const first = lines.length > FOLDED.lines ? `${lines.slice(0, FOLDED.lines).join("\n").trimEnd()}…` : text;
  return shorten(first, FOLDED.characters);
}

/**
 * The user's words, which Sayso has only from the agent. Once unfolded they stay so: folding them again would draw the
 * buttons up, under the second half of a double click.
 */
export function Prompt({ task, agent, noun = "prompt" }: { task: string; agent: string; noun?: string }): ReactNode {
  const [isUnfolded, setUnfolded] = useState(false);
  const whole = task.replace(/\r\n?/g, "\n");
  const shown = isUnfolded ? whole : beginningOf(whole);
  return (
    <figure aria-label={`The user's ${noun}`} className="space-y-1.5">
      <figcaption className="text-xs text-faint">
        <span className="font-medium text-muted">The user’s {noun},</span> as {agent} reports it
      </figcaption>
      <blockquote
        dir="auto"
        className="overflow-hidden border-s-2 border-line-strong ps-3 wrap-anywhere whitespace-pre-wrap"
      >
        <AgentText>{shown}</AgentText>
      </blockquote>
      {shown !== whole && (
        <button type="button" className="link ml-3.5 min-h-6 text-xs" onClick={() => setUnfolded(true)}>
          Show the whole {noun}
        </button>
      )}
    </figure>
  );
}
