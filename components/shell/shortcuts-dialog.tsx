import type { ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { Dialog } from "@/components/ui/dialog";
import { Kbd } from "@/components/ui/kbd";
import { navPagesFor } from "./navigation";

type Shortcut = [does: string, ...keys: string[]];

const ANSWERING: Shortcut[] = [
  ["Yes, or No", "1", "2"],
  ["Yes, without the pause", "1", "Enter"],
  ["Allow for run, project or my agents", "3", "4", "5"],
  ["Answer three questions", "1", "3", "2", "Enter"],
  ["Type into the card's field", "Enter"],
  ["Accept the suggestions", "A"],
  ["Deny with a note, or never", "D"],
  ["Ask the agent a question", "Q"],
  ["Add a note to the answer", "M"],
  ["Edit the action", "E"],
  ["Change a value from earlier", "C"],
  ["Back to the last stage", "B"],
];

const MOVING: Shortcut[] = [
  ["Next, or previous", "J", "K"],
  ["Select, to answer several", "X"],
  ["Review the selection", "R"],
  ["Clear the selection", "Esc"],
  ["Leave a field, turn keys back on", "Esc"],
  ["Search", "/"],
  ["Commands", "⌘ or Ctrl", "K"],
];

const REPLAYING: Shortcut[] = [
  ["Previous, or next step", "←", "→"],
  ["Next, or previous decision", "J", "K"],
  ["Verbose view", "V"],
];

function ShortcutList({ title, shortcuts }: { title: string; shortcuts: Shortcut[] }): ReactNode {
  return (
    <section className="mb-4 break-inside-avoid">
      <h3 className="mb-1 text-xs font-medium text-faint">{title}</h3>
      <dl>
        {shortcuts.map(([does, ...keys]) => (
          <div key={does} className="flex h-7 items-center justify-between gap-4">
            <dt>{does}</dt>
            <dd className="flex gap-1 text-muted">
              {keys.map((key, index) => (
                <Kbd key={index}>{key}</Kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const pages = navPagesFor(useMe()).map(({ label, chord }): Shortcut => [label, "G", chord.toUpperCase()]);
  return (
    <Dialog onClose={onClose} title="Keyboard shortcuts" className="md:max-w-2xl">
      <div className="gap-10 md:columns-2">
        <ShortcutList title="Answer" shortcuts={ANSWERING} />
        <ShortcutList title="Move" shortcuts={MOVING} />
        <ShortcutList title="Replay" shortcuts={REPLAYING} />
        <ShortcutList title="Go to" shortcuts={pages} />
      </div>
    </Dialog>
  );
}
